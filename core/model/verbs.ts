/** Safest first. */
export const VERBS = [
  'abort',
  'restore',
  'recreate',
  'adopt',
  'forget',
  'accept',
  'revert',
  'continue-rollback',
  'roll-back',
  'leave',
] as const;
export type Verb = (typeof VERBS)[number];

interface VerbRules {
  /** Stands for the verb where space is short, as in a Slack dialog. It never changes. */
  code: string;
  /** Whether it ends with the resource as the stack's own and as declared. No other is recommended for one. */
  bringsBack: boolean;
  /** Whether it gives up a resource's data or its live settings, or stops tracking it. */
  givesSomethingUp: boolean;
}

export const VERB_RULES: Record<Verb, VerbRules> = {
  abort: { code: '0', bringsBack: false, givesSomethingUp: false },
  restore: { code: '1', bringsBack: true, givesSomethingUp: false },
  recreate: { code: '2', bringsBack: true, givesSomethingUp: true },
  forget: { code: '3', bringsBack: false, givesSomethingUp: true },
  accept: { code: '4', bringsBack: false, givesSomethingUp: false },
  revert: { code: '5', bringsBack: true, givesSomethingUp: true },
  leave: { code: '6', bringsBack: false, givesSomethingUp: false },
  adopt: { code: '7', bringsBack: true, givesSomethingUp: false },
  'continue-rollback': { code: '8', bringsBack: false, givesSomethingUp: true },
  'roll-back': { code: '9', bringsBack: false, givesSomethingUp: true },
};

/** The safest of these verbs that brings a resource back, or else `leave`. */
export const safestCure = (verbs: readonly Verb[]): Verb =>
  VERBS.find((verb) => verbs.includes(verb) && VERB_RULES[verb].bringsBack) ?? 'leave';
