import { factsOf } from '../catalog/facts.ts';
import type { StackEvent } from '../model/stack.ts';
import type { InventoryResource } from '../records/inventory.ts';
import { isStackOwnEvent, lastOperation } from '../stacks/history.ts';
import type { StackContents } from './read-stack.ts';

const MAY_BE_HALF_APPLIED = ['UPDATE_FAILED', 'UPDATE_ROLLBACK_FAILED', 'UPDATE_ROLLBACK_COMPLETE'];

/** A rollback marks what it skips as complete, so a completion does not count beside a failure. */
function appliedAmong(events: StackEvent[]): Set<string> {
  const idsWith = (status: RegExp) => events.filter((event) => status.test(event.status)).map((one) => one.logicalId);
  const failed = new Set(idsWith(/^UPDATE_FAILED$/));
  return new Set(idsWith(/^(CREATE|UPDATE)_COMPLETE$/).filter((logicalId) => !failed.has(logicalId)));
}

/**
 * Whether the template may name this resource, or its parent, otherwise than it is named in its service. An update
 * that stopped has left the new template over resources that it never reached. A rollback that stopped, or skipped,
 * has left the old template over resources that it did not take back.
 */
export async function mayBeMisnamed(
  resource: InventoryResource,
  { node: { stack }, inventory, history }: StackContents,
): Promise<boolean> {
  if (factsOf(resource.type).needs.length === 0 || !MAY_BE_HALF_APPLIED.includes(stack.status)) return false;
  const events = await lastOperation(history);
  if (stack.status === 'UPDATE_FAILED') return !appliedAmong(events).has(resource.logicalId);

  const turn = events.findIndex((event) => isStackOwnEvent(event) && event.status === 'UPDATE_ROLLBACK_IN_PROGRESS');
  if (turn < 0) return true;
  const updated = appliedAmong(events.slice(0, turn));
  const takenBack = appliedAmong(events.slice(turn));
  const identifiers = JSON.stringify(resource.properties ?? {});
  return inventory.resources
    .filter(({ logicalId }) => updated.has(logicalId) && !takenBack.has(logicalId))
    .some(
      ({ logicalId, physicalId }) =>
        logicalId === resource.logicalId || (physicalId && identifiers.includes(physicalId)),
    );
}
