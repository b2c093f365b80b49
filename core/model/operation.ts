import * as z from 'zod';
import { restorationSchema } from './backup.ts';
import { differenceSchema } from './finding.ts';
import { grantSchema } from './grant.ts';
import { PHASE_NAMES, PHASES, WORKING_PHASES } from './phases.ts';
import { remarksSchema } from './remarks.ts';
import { stackLabelFields } from './stack-labels.ts';
import type { Consequences } from './ticket.ts';
import { deferralSchema, itemFactsSchema } from './ticket.ts';
import { VERB_RULES, VERBS } from './verbs.ts';

export const CONVERGE_MODES = ['deploy', 'now'] as const;
export type Converge = (typeof CONVERGE_MODES)[number];

export const OPERATION_ID = /^[0-9a-f]{16}$/;

/** How a verb is carried out. `forget` and `redeploy` take the resource out of the stack. */
const ROUTES = [
  'restore',
  'by-name',
  'with-host',
  'redeploy',
  'adopt',
  'forget',
  'accept',
  'revert',
  'continue-rollback',
  'roll-back',
  'leave',
] as const;
export type Route = (typeof ROUTES)[number];

const operationItemSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string(),
  verb: z.enum(VERBS),
  route: z.enum(ROUTES),
  /** How a resource that leaves the stack is kept from deletion. Only version 0.1 journalled `blocked`. */
  protection: z.enum(['flip', 'flipped', 'journal-only', 'flipless', 'blocked']).optional(),
  /** `removed` lies between the two updates of a redeploy. */
  progress: z.enum(['pending', 'removed', 'done']),
  /** Set while readers hold an attribute that it had before it was deleted. */
  readers: z.enum(['stale', 'pinned']).optional(),
  /** Set once the last phase has found it as its verb promised. */
  isVerified: z.boolean().optional(),
  /** The id under which CloudFormation made it anew. */
  newPhysicalId: z.string().optional(),
  /** When its service says that it was created, once it is back by name or adopted. */
  madeAt: z.string().optional(),
  restoration: restorationSchema.optional(),
  /** For an adopted resource: the declared settings that it lacks. */
  lacks: z.array(z.string()).optional(),
  /** For a stuck stack, once an attempt has ended: what its rollback has skipped. */
  skipped: z.array(z.string()).optional(),
  /** What the session policy must allow on the owning service. */
  grants: z.array(grantSchema).optional(),
  facts: itemFactsSchema,
  /** For a modified resource: the paths that were consented to. */
  differences: z.array(differenceSchema.pick({ path: true, fingerprint: true, source: true })).optional(),
  /** A revert's request: its token from before it is sent, and its id once that is known. */
  request: z.object({ token: z.string(), id: z.string().optional() }).optional(),
});
export type OperationItem = z.infer<typeof operationItemSchema>;

export const operationSchema = z.object({
  id: z.string(),
  digest: z.string(),
  ...stackLabelFields,
  rootStackId: z.string(),
  approvers: z.array(z.string()),
  ...remarksSchema.shape,
  converge: z.enum(CONVERGE_MODES),
  /** Why the accepted items were accepted, and for how many days from the consent. */
  acceptance: z.object({ reason: z.string(), days: z.number() }).optional(),
  /** In the order of work: a resource comes after those it uses. */
  items: z.array(operationItemSchema),
  /** Present when a failed rollback is to be continued. */
  rollback: z.object({ skip: z.array(z.string()), isContinued: z.boolean().optional() }).optional(),
  /** Set while the failed rollback of one of its own updates is continued. It then stops in that update's phase. */
  recovery: z
    .object({
      stackId: z.string(),
      phase: z.enum(WORKING_PHASES),
      deferral: deferralSchema,
      isContinued: z.boolean().optional(),
    })
    .optional(),
  phase: z.enum(PHASE_NAMES),
  history: z.array(z.object({ phase: z.enum(PHASE_NAMES), at: z.iso.datetime(), by: z.string().optional() })),
  /** Why it is stopped or ended early, with the cure. */
  deferral: deferralSchema.optional(),
  resumeAt: z.enum(WORKING_PHASES).optional(),
  /** The status in which the root stack is stuck, where this plan does not free it. */
  leavesRootIn: z.string().optional(),
  /** Whether anything but a change set has been written to AWS. */
  hasWritten: z.boolean(),
  /** Where its forensics are. */
  forensics: z.string().optional(),
  /** The stack as the ticket found it, or the operation last left it. Unset while a resting one is taken up again. */
  expected: z.object({ status: z.string(), changedAt: z.string() }).optional(),
  /** The forensics file that holds the deployed template's true text. */
  trustedTemplate: z.string().optional(),
  /** Whether the stack has live nested stacks, whose changes its change sets must show. */
  hasNestedStacks: z.boolean().optional(),
  templateBucket: z.string().optional(),
  /** Set once a person was told to restore a resource by hand: the flip then protects what has come back. */
  expectsRestore: z.boolean().optional(),
  /** The stack update under way. Its token is also its change set's name. */
  update: z
    .object({
      token: z.string(),
      /** The root stack, unless this says otherwise. */
      stackId: z.string().optional(),
      afterEventId: z.string().optional(),
      sent: z.boolean(),
      /** For the rollback of a stuck stack: what this attempt skips. */
      skip: z.array(z.string()).optional(),
    })
    .optional(),
  updatesBegun: z.number(),
  /** Since when AWS has kept it waiting. */
  waitingSince: z.iso.datetime().optional(),
  /** Steps that failed in a row. */
  failures: z.number(),
  /** Held for one step. */
  lease: z.object({ worker: z.string(), token: z.string(), until: z.iso.datetime() }).optional(),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});
export type Operation = z.infer<typeof operationSchema>;

/** Whether the resource is still to be taken out of the stack, by Unwedge or by a deploy. */
export const isLeaving = ({ route, progress }: OperationItem): boolean =>
  progress === 'pending' && (route === 'forget' || route === 'redeploy');

/** Whether the resource is deleted when the stack is next updated. */
export const staysDeleted = (item: OperationItem): boolean =>
  isLeaving(item) || (item.route === 'leave' && !item.facts.isPresent);

/** Whether the operation ends with the resource present, and the stack's own. */
export const isComingBack = ({ verb, route }: OperationItem): boolean =>
  VERB_RULES[verb].bringsBack && route !== 'revert';

/** What bringing the resource back does to its readers. */
export const consequencesOf = (item: OperationItem): Consequences | undefined =>
  item.route === 'redeploy' ? item.facts.ofNewId : isComingBack(item) ? item.facts.ofNewAttributes : undefined;

/** Whether the operation ends by deploying the template that it found. */
export const endsOnOriginal = ({ route, readers }: OperationItem): boolean => route === 'redeploy' || !!readers;

export const isOnProperties = ({ items }: Pick<Operation, 'items'>): boolean =>
  items.some(({ route }) => route === 'accept' || route === 'revert');

/** Whether its one item is the stack itself. */
export const isOnStuckStack = ({ items }: Pick<Operation, 'items'>): boolean =>
  items.some(({ facts }) => facts.wayOut !== undefined);

const isToRemove = (item: OperationItem, converge: Converge): boolean =>
  isLeaving(item) && (item.route === 'redeploy' || converge === 'now');

/** What Unwedge itself is still to take out of the stack. */
export const itemsToRemove = ({ items, converge }: Pick<Operation, 'items' | 'converge'>): OperationItem[] =>
  items.filter((item) => isToRemove(item, converge));

/** Whether Unwedge updates the stack for this item's sake. */
export const takesUpdate = (item: OperationItem, { converge }: Pick<Operation, 'converge'>): boolean =>
  item.protection === 'flip' || isToRemove(item, converge) || item.readers !== undefined;

/** Whether it was given up in the middle of a stack update. */
export const hasLeftovers = ({ phase, update }: Operation): boolean => phase === 'abandoned' && update !== undefined;

/** What AWS is doing for each restore that is still running. */
export const restoresUnderWay = ({ items }: Pick<Operation, 'items'>): string[] =>
  items.flatMap(({ logicalId, restoration }) => (restoration?.underWay ? `${logicalId}: ${restoration.underWay}` : []));

/** Where an operation stands, in words. One that leaves its stack stuck is never called done. */
export const summaryOf = ({ phase, leavesRootIn }: Pick<Operation, 'phase' | 'leavesRootIn'>): string =>
  phase === 'completed' && leavesRootIn ? `Ended with the stack still in ${leavesRootIn}` : PHASES[phase].summary;

/** A line for whoever watches. During a restore it changes at least every five minutes. */
export function progressOf(operation: Operation): string {
  const { updatedAt, waitingSince = updatedAt } = operation;
  const minutes = Math.floor((Date.parse(updatedAt) - Date.parse(waitingSince)) / 300_000) * 5;
  const restores = restoresUnderWay(operation);
  const waited = restores.length > 0 && minutes > 0 ? [`${minutes} minutes so far`] : [];
  return [summaryOf(operation), ...restores, ...waited].join('. ');
}

export const idsOf = (items: readonly { logicalId: string }[]): string[] => items.map(({ logicalId }) => logicalId);
