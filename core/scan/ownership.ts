import { factsOf } from '../catalog/facts.ts';
import { isAttachment } from '../catalog/remedies.ts';
import type { Finding } from '../model/finding.ts';
import { isWorking } from '../model/phases.ts';
import type { Presence } from '../model/ports/prober.ts';
import type { Stack } from '../model/stack.ts';
import type { InventoryResource, SeenIdentity } from '../records/inventory.ts';
import { eventsSince, wasMadeSince } from '../stacks/history.ts';
import { CLOCK_SKEW_MS, isAfter } from '../stacks/written.ts';
import { type Check, standingFinding } from './checks.ts';
import type { StackContents } from './read-stack.ts';
import { hasFailed } from './suspects.ts';

type Present = Extract<Presence, { state: 'present' }>;

const shifted = (time: string, milliseconds: number): string => new Date(Date.parse(time) + milliseconds).toISOString();

/** Undefined where the two reads have nothing to compare. */
export function isSameResource(seen: SeenIdentity | undefined, { uniqueId, createdAt }: Present): boolean | undefined {
  if (seen?.uniqueId !== undefined && uniqueId !== undefined) return seen.uniqueId === uniqueId;
  if (seen?.createdAt === undefined || createdAt === undefined) return undefined;
  // A list and a single read can round one time differently.
  return Math.abs(Date.parse(seen.createdAt) - Date.parse(createdAt)) < 1000;
}

/** The evidence that the resource's name now belongs to one made outside the stack, if there is any. */
export async function evidenceOfReplacement(
  check: Check,
  resource: InventoryResource,
  present: Present,
  contents: StackContents,
) {
  const standing = standingFinding(check);
  const wasReplaced = standing?.verdict === 'replaced';
  const wasGone = wasReplaced || (standing?.verdict === 'confirmed' && !standing.reversal);
  const sign =
    signOfReturn(standing, resource, present, contents.node.stack) ??
    (await signOfReplacement(resource, present, { isSuspect: check.isSuspect || wasReplaced, wasGone }, contents));
  return sign === undefined || (await isOwnByJournal(resource, present, standing, contents)) ? undefined : sign;
}

/**
 * Some services show neither a creation time nor a unique id, or forget them, as CloudWatch does after 30 days. What
 * was once gone for good and exists again was made by someone all the same, until the stack has written it.
 */
function signOfReturn(standing: Finding | undefined, resource: InventoryResource, present: Present, stack: Stack) {
  const showsIdentity = (present.createdAt ?? present.uniqueId ?? present.recreatedBy) !== undefined;
  if (!standing || showsIdentity || factsOf(resource.type).idIsNeverReissued) return undefined;
  const isWrittenSince = !hasFailed(stack) && resource.updatedAt !== (standing.lastWrittenAt ?? resource.updatedAt);
  if (isWrittenSince) return undefined;
  if (standing.verdict === 'replaced') return standing.evidence;
  // A policy or a permission is no more than its settings, and has no namesake.
  const wasGone = standing.verdict === 'confirmed' && !standing.reversal && !isAttachment(resource.type);
  return wasGone ? 'An earlier scan confirmed its deletion, and the stack has not created it since.' : undefined;
}

/** Not every read shows tags, an alias has none, and an adopted resource gets none. So the journal is asked too. */
async function isOwnByJournal(
  resource: InventoryResource,
  { createdAt }: Present,
  standing: Finding | undefined,
  contents: StackContents,
) {
  return (await contents.operations()).some(({ items, phase, updatedAt }) => {
    const item = items.find((one) => one.logicalId === resource.logicalId && one.physicalId === resource.physicalId);
    if (item?.route !== 'by-name' && item?.route !== 'with-host' && item?.route !== 'adopt') return false;
    if (isWorking(phase) && item.route !== 'adopt') return true;
    const isOfEarlierIncident = createdAt
      ? isAfter(createdAt, updatedAt)
      : !!standing && standing.firstSeenAt > updatedAt;
    return item.progress === 'done' && !isOfEarlierIncident;
  });
}

async function signOfReplacement(
  resource: InventoryResource,
  present: Present,
  { isSuspect, wasGone }: { isSuspect: boolean; wasGone: boolean },
  { node: { stack }, history }: StackContents,
): Promise<string | undefined> {
  const { seen, updatedAt } = resource;
  const { createdAt } = present;
  const isSame = isSameResource(seen, present);
  if (isSame || present.recreatedBy !== undefined || factsOf(resource.type).idIsNeverReissued) return undefined;
  // A resource that was last written before its stack existed has times that prove nothing.
  if (isAfter(stack.createdAt, updatedAt)) return undefined;

  if (createdAt !== undefined && isAfter(createdAt, updatedAt)) {
    return `It was created at ${createdAt}, after CloudFormation last wrote it at ${updatedAt}.`;
  }
  if (isSame === false && seen?.asOf === updatedAt) {
    return 'It is not the resource that an earlier scan saw under this name, and the stack has not written it since.';
  }
  // A failed update refreshes the last-updated time. A successful one means that the stack has taken the newcomer on.
  const mayBeHidden = hasFailed(stack) && resource.status.startsWith('UPDATE_') && (isSuspect || isSame === false);
  // Within the clocks' skew, only the events tell whether the stack made what was gone or merely wrote its policy.
  const isTooClose = wasGone && createdAt !== undefined && createdAt >= updatedAt;
  if (!(mayBeHidden || isTooClose) || createdAt === undefined || !isAfter(createdAt, stack.createdAt)) return undefined;
  const since = shifted(createdAt, -CLOCK_SKEW_MS);
  const sawAnother = (await eventsSince(history, since)).some(
    ({ logicalId, physicalId = resource.physicalId }) =>
      logicalId === resource.logicalId && physicalId !== resource.physicalId,
  );
  const isStacksOwn = sawAnother || (await wasMadeSince(history, resource, since));
  return isStacksOwn ? undefined : `It was created at ${createdAt}, and the stack's events show no creation then.`;
}

/** What to remember of a resource that is the stack's own. An unchanged one gives what is stored, so nothing is written. */
export function identityToRemember(
  { seen, updatedAt, type }: InventoryResource,
  present: Present,
): SeenIdentity | undefined {
  const isSame = isSameResource(seen, present);
  const identity = factsOf(type).idIsNeverReissued ? undefined : present;
  const showsIdentity = identity?.createdAt !== undefined || identity?.uniqueId !== undefined;
  // A list of bare names cannot tell whether this is the resource seen before, so it leaves what is remembered as it was.
  const kept = isSame || !showsIdentity ? seen : undefined;
  const facts = {
    createdAt: kept?.createdAt ?? identity?.createdAt,
    uniqueId: kept?.uniqueId ?? identity?.uniqueId,
    genericIdentifier: present.genericIdentifier ?? seen?.genericIdentifier,
    revision: present.revision ?? seen?.revision,
  };
  const asOf = showsIdentity ? updatedAt : (seen?.asOf ?? updatedAt);
  return Object.values(facts).some((fact) => fact !== undefined) ? { ...facts, asOf } : undefined;
}
