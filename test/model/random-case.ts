import { allSwitches } from '../../sandbox/switches.ts';
import { diceOf } from './dice.ts';
import { mentions, randomStack } from './random-stack.ts';

const WRONG_CONSENTS = ['missing', 'misspelt', 'surplus', 'illegal', 'duplicate', 'abort', 'stranger', 'stale'];
const FAULTS = { deny: 2, throttle: 2, fail: 2, 'lose request': 2, 'lose reply': 4, 'stale reads': 2 };
const ACCIDENTS = { crash: 8, takeover: 5, 'rival consent': 2 };
const MEDDLING = {
  release: 3,
  'slow release': 2,
  'waiting change set': 3,
  'come back': 12,
  delete: 1,
  'delete again': 3,
  'move value': 1,
};

/**
 * It strikes once the repair has made `writes` writes to AWS, or entered `phases` phases, and then `steps` more calls.
 * It never waits past the next write.
 */
const randomMishap = (dice) => ({
  kind: dice.weighted({ ...FAULTS, ...ACCIDENTS, ...MEDDLING }),
  ...(dice.chance(0.6)
    ? { writes: dice.pick([0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7]), steps: dice.below(dice.pick([4, 30, 30])) }
    : { phases: dice.pick([2, 2, 3, 3, 4, 5, 6]), steps: dice.below(dice.pick([4, 12])) }),
  side: dice.pick(['before', 'after']),
  times: dice.pick([1, 1, 2, 50]),
});

/** Each switch has dice of its own, so that a new one leaves the cases as they were. */
const isFlipped = (seed, { name }) => diceOf(`${seed} ${name}`).chance(name.startsWith('pin') ? 0.35 : 0.15);

/** A case as plain data. What depends on the ticket, such as the verbs, is rolled while it runs. */
export function randomCase(seed) {
  const dice = diceOf(seed);
  const stack = randomStack(dice);
  const flipped = allSwitches().filter((one) => isFlipped(seed, one));
  // Half of the cases lose only what something reads, since those take the most updates.
  const { Link, Ingress, Mapping } = stack.template.Resources;
  const isRead = (id) => mentions([Link, Ingress, Mapping, stack.template.Outputs], [id]);
  const read = stack.deletable.filter(isRead);
  const deleted = dice.some(read.length > 0 && dice.chance(0.5) ? read : stack.deletable, dice.pick([1, 1, 2, 2, 3]));
  return {
    seed,
    ...stack,
    switches: Object.fromEntries(flipped.map(({ name, default: usual }) => [name, !usual])),
    pageSizes: dice.weighted({ aws: 4, small: 1 }),
    deleted,
    soft: deleted.filter((id) => (id === 'Key' || id === 'Secret') && dice.chance(0.7)),
    namesakes: dice.chance(0.12),
    failedDeploy: dice.chance(deleted.includes('Function') ? 0.6 : 0.1),
    valueMoves: dice.chance(0.6),
    scanFault: dice.chance(0.2) ? dice.pick(['deny', 'throttle', 'fail', 'lose request']) : undefined,
    wrongConsent: dice.chance(0.2) ? dice.pick(WRONG_CONSENTS) : undefined,
    door: dice.weighted({ service: 3, cli: 1 }),
    liking: dice.weighted({ forget: 3, back: 2, recommended: 2, any: 2 }),
    converge: dice.pick(['deploy', 'now']),
    mishaps: Array.from({ length: dice.pick([0, 0, 1, 1, 1, 2, 2, 3]) }, () => randomMishap(dice)),
    failingUpdate: dice.chance(0.35)
      ? { number: dice.pick([1, 1, 2, 2, 3]), rollbackToo: dice.chance(0.5) }
      : undefined,
    whenStopped: dice.weighted({ resume: 4, abandon: 1, deploy: 1 }),
    afterwards: dice.weighted({ nothing: 2, 'come back': 4, release: 1, 'another machine': 1, 'second incident': 2 }),
    keepsSource: dice.chance(0.5),
  };
}
