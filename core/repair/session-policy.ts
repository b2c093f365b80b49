import { allRemedyGrants, allRevertGrants } from '../catalog/remedies.ts';
import { allow, type Grant, policyDocument } from '../model/grant.ts';
import { groupBy } from '../model/group-by.ts';
import { hasLeftovers, type Operation, type OperationItem } from '../model/operation.ts';
import type { WorkingPhase } from '../model/phases.ts';
import { isWorking } from '../model/phases.ts';
import { nameOfStack, type Place, placeOfStack, stackIdPrefix } from '../model/place.ts';
import { STAGING_PREFIX, TOKEN_PREFIX } from '../model/tokens.ts';
import { bootstrapVersion } from '../plans/access/repair-role.ts';
import { type BringBackRoute, byType, itemsOnRoute, nextInLine } from './next-in-line.ts';
import type { RepairOptions } from './ports.ts';

const MAX_SESSION_POLICY_CHARACTERS = 2048;
/** A parameter's name or an object's key can fill the policy by itself. A prefix then stands for it: the longest that fits. */
const ARN_LENGTHS = [320, 200, 130, 100];

const DELETE_CHANGE_SET = 'cloudformation:DeleteChangeSet';
const CHANGE_SET_WRITES = ['cloudformation:CreateChangeSet', 'cloudformation:ExecuteChangeSet', DELETE_CHANGE_SET];
const CONTINUE_ROLLBACK = 'cloudformation:ContinueUpdateRollback';
const ROLL_BACK = 'cloudformation:RollbackStack';

const transforms = ({ partition, region }: Place): Grant =>
  allow(['cloudformation:CreateChangeSet'], [`arn:${partition}:cloudformation:${region}:aws:transform/*`]);

function staging({ partition }: Place, bucket: string | undefined, token: string): Grant[] {
  if (!bucket) return [];
  const objects = `arn:${partition}:s3:::${bucket}/${STAGING_PREFIX}${token}*`;
  return [allow(['s3:PutObject', 's3:GetObject', 's3:DeleteObject'], [objects])];
}

/** What the repair role needs beside the scan role's reads. `place` may hold wildcards or template tokens. */
export function repairRoleStatements(place: Place, options: RepairOptions): Grant[] {
  const { allowIam = false, allowRevert, templateBucket } = options;
  const { partition } = place;
  const reads = ['cloudformation:DescribeChangeSet', 'cloudformation:DescribeEvents', 'cloudformation:ListChangeSets'];
  return [
    allow([...CHANGE_SET_WRITES, CONTINUE_ROLLBACK, ROLL_BACK, ...reads], [`${stackIdPrefix(place)}*`]),
    transforms(place),
    allow(['ssm:DescribeParameters'], ['*']),
    // A stack with no service role resolves its SSM-typed parameters with the caller's rights.
    allow(['ssm:GetParameters'], [bootstrapVersion(place)]),
    ...(templateBucket ? [allow(['s3:ListBucket'], [`arn:${partition}:s3:::${templateBucket}`])] : []),
    ...staging(place, templateBucket, TOKEN_PREFIX),
    ...allRemedyGrants(place, { withIam: allowIam }),
    ...(allowRevert ? allRevertGrants(place) : []),
  ];
}

/** The verbs of the role's reads. */
const LOOKS = ['Describe', 'Detect', 'Get', 'List', 'Lookup', 'Simulate'];

/** The shortest pattern for this write's verb that takes in no read. */
function patternOf(action: string): string {
  const [service, verb = ''] = action.split(':');
  let length = 1;
  while (length < verb.length && LOOKS.some((look) => look.startsWith(verb.slice(0, length)))) length++;
  return `${service}:${verb.slice(0, length)}*`;
}

/** Everything the role allows that is more than a look, shortened: a table's restore needs half of the policy. */
function guardedActions(place: Place): string[] {
  const actions = repairRoleStatements(place, { allowIam: true, allowRevert: true, templateBucket: '*' }).flatMap(
    ({ Action }) => Action,
  );
  const writes = actions.filter((action) => !/:(Describe|Get|List)/.test(action));
  return [...new Set(writes.map(patternOf)), 's3:GetObject*'];
}

function grantsForPhase(operation: Operation, place: Place, bucket: string | undefined): Grant[] {
  const { phase, items, stackId, rootStackId, id, recovery } = operation;
  // Nested stacks are named after their root, and take part in its change sets.
  const family = [rootStackId, `${stackIdPrefix(place)}${nameOfStack(rootStackId)}-*`];
  const isFamily = operation.hasNestedStacks || stackId !== rootStackId;
  const stacks = isFamily ? [...new Set([stackId, ...family])] : [rootStackId];
  const staged = staging(place, bucket, TOKEN_PREFIX + id);
  const nothing = () => [];
  const updates = () => [allow(CHANGE_SET_WRITES, stacks), transforms(place), ...staged];
  const byPhase: Record<WorkingPhase, () => Grant[]> = {
    capturing: nothing,
    restoring: () => grantsOf(itemsInSession(operation, 'restore')),
    recreating: () => grantsOf(itemsInSession(operation, 'by-name')),
    adopting: nothing,
    'continuing-rollback': () => [allow([CONTINUE_ROLLBACK], [rootStackId])],
    'rolling-back': () => [allow([items[0]?.route === 'roll-back' ? ROLL_BACK : CONTINUE_ROLLBACK], [rootStackId])],
    'checking-root': updates,
    flipping: updates,
    removing: updates,
    redeploying: updates,
    'updating-root': updates,
    accepting: nothing,
    reverting: () => grantsOf(itemsOnRoute(items, 'revert').slice(0, 1)),
    verifying: nothing,
    recovering: () => [allow([CONTINUE_ROLLBACK], [recovery?.stackId ?? rootStackId])],
  };
  if (hasLeftovers(operation)) {
    return [allow([DELETE_CHANGE_SET], stacks), ...staged.map(({ Resource }) => allow(['s3:DeleteObject'], Resource))];
  }
  return isWorking(phase) ? byPhase[phase]() : [];
}

/** A role gets its trust policy last, by a call that the grants which version 0.1 journalled do not name. */
const withTrust = (grant: Grant): Grant =>
  grant.Action.includes('iam:CreateRole')
    ? { ...grant, Action: [...new Set([...grant.Action, 'iam:UpdateAssumeRolePolicy'])] }
    : grant;

const grantsOf = (items: OperationItem[]): Grant[] => items.flatMap(({ grants = [] }) => grants.map(withTrust));

function policyWriter(place: Place) {
  const reads = { Effect: 'Allow', NotAction: guardedActions(place), Resource: '*' };
  return (grants: Grant[], longestArn: number) =>
    JSON.stringify(policyDocument([reads, ...merged(compact(grants, longestArn))]));
}

const fits = (policy: string): boolean => policy.length <= MAX_SESSION_POLICY_CHARACTERS;

/**
 * As many of the items that are next in line as one session policy can name, and at least the first. Each type gets
 * its first before any gets a second, since only different types go side by side. A table fills the policy by
 * itself, so one that AWS is restoring makes way for those that have yet to begin.
 */
export function itemsInSession(operation: Operation, route: BringBackRoute): OperationItem[] {
  const policyOf = policyWriter(placeOfStack(operation.stackId));
  const isWaiting = ({ restoration }: OperationItem) => Number(restoration?.underWay !== undefined);
  const inLine = nextInLine(operation, route).sort((a, b) => isWaiting(a) - isWaiting(b));
  const inRounds = [...byType(inLine).values()]
    .flatMap((ofType) => ofType.map((item, round) => ({ item, round })))
    .sort((a, b) => a.round - b.round);
  const chosen: OperationItem[] = [];
  for (const { item } of inRounds) {
    if (chosen.length === 0 || fits(policyOf(grantsOf([...chosen, item]), Math.max(...ARN_LENGTHS)))) chosen.push(item);
  }
  return chosen;
}

/**
 * Narrows the repair role to what the operation's next step may write: its one stack, or its own names.
 * STS takes 2,048 characters, so this names the resources that are next in line, and is made anew for each step.
 */
export function sessionPolicyFor(operation: Operation, options: Pick<RepairOptions, 'templateBucket'> = {}): string {
  const place = placeOfStack(operation.stackId);
  const policyOf = policyWriter(place);
  const grants = grantsForPhase(operation, place, operation.templateBucket ?? options.templateBucket);
  return policyOf(grants, ARN_LENGTHS.find((length) => fits(policyOf(grants, length))) ?? Math.min(...ARN_LENGTHS));
}

/** One statement for all those that differ in their resources alone. */
function merged(grants: Grant[]): Grant[] {
  const alike = groupBy(grants, ({ Action, Condition }) => JSON.stringify([Action, Condition]));
  return [...alike.values()].map((group) => ({
    ...group[0],
    Resource: [...new Set(group.flatMap(({ Resource }) => Resource))],
  }));
}

/** Without the reads, which the first statement allows. */
function compact(grants: Grant[], longestArn: number): Grant[] {
  const shortened = (arn: string) => (arn.length > longestArn ? `${arn.slice(0, longestArn)}*` : arn);
  return grants.flatMap((grant) => {
    const Action = grant.Action.filter((action) => !/:(Describe|Get(?!Object)|List)/.test(action));
    return Action.length > 0 ? [{ ...grant, Action, Resource: grant.Resource.map(shortened) }] : [];
  });
}
