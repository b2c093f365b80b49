import type { StackReader } from '../../model/ports/stack-reader.ts';
import { isInProgress, NESTED_STACK_TYPE, type StackEvent, type StackResource } from '../../model/stack.ts';
import { failedInRollback } from '../../stacks/failed-rollback.ts';
import { eventsSince, type History, historyOf, isStackOwnEvent, lastOperation } from '../../stacks/history.ts';
import { ROLLBACK_FAILED } from '../../stacks/status.ts';
import { childNode, liveStack, type StackNode } from '../../stacks/tree.ts';
import { failuresAmong } from '../suspects.ts';

/** An event that failed, or that nothing has followed yet, in the stack where it began. */
export interface Setback {
  node: StackNode;
  event: StackEvent;
  history: History;
  /** The stack that was asked about, and the logical id there of the resource or of the nested stack that it is in. */
  top: StackNode;
  via: string;
}

async function childOf({ path }: StackNode, event: StackEvent, stacks: StackReader, isLiveOnly: boolean) {
  const { type, physicalId } = event;
  if (type !== NESTED_STACK_TYPE || !physicalId || isStackOwnEvent(event)) return undefined;
  const child = await (isLiveOnly ? liveStack(physicalId, stacks) : stacks.describeStack(physicalId));
  return child && childNode(path, [{ ...event, updatedAt: event.at }], child);
}

/** The first failure of the last operation that is no cancellation. A nested stack that a rollback deleted is read too. */
export async function firstFailure(node: StackNode, stacks: StackReader, since?: string): Promise<Setback | undefined> {
  const history = historyOf(node.stack.id, stacks);
  const events = await (since ? eventsSince(history, since) : lastOperation(history));
  // An alarm or a person can set a rollback off, and then all that fails after it is only its consequence.
  const turn = events.findIndex((event) => isStackOwnEvent(event) && event.status.endsWith('ROLLBACK_IN_PROGRESS'));
  const [event] = [...failuresAmong(events.slice(0, turn + 1)), ...failuresAmong(events)];
  if (!event) return undefined;
  const child = await childOf(node, event, stacks, false);
  const below = child && (await firstFailure(child, stacks, since ?? events[0]?.at));
  return { ...(below ?? { node, event, history }), top: node, via: event.logicalId };
}

async function inTheWay({ stack }: StackNode, stacks: StackReader): Promise<StackResource[]> {
  const resources = await stacks.listResources(stack.id);
  if (stack.status === ROLLBACK_FAILED) return failedInRollback(stack.id, resources, stacks);
  const isDeleting = stack.status === 'DELETE_FAILED' || stack.status === 'ROLLBACK_FAILED';
  const ending = isInProgress(stack.status) ? '_IN_PROGRESS' : isDeleting ? 'DELETE_FAILED' : '_FAILED';
  return resources.filter(({ status }) => status.endsWith(ending));
}

/** Every resource on which a stack has stopped or is waiting, each with its latest event. */
export async function blockersOf(node: StackNode, stacks: StackReader): Promise<Setback[]> {
  const history = historyOf(node.stack.id, stacks);
  const unseen = new Set((await inTheWay(node, stacks)).map(({ logicalId }) => logicalId));
  const blockers: Setback[] = [];
  for await (const event of unseen.size > 0 ? history : []) {
    if (isStackOwnEvent(event) || !unseen.delete(event.logicalId)) continue;
    const child = await childOf(node, event, stacks, true);
    const below = child ? await blockersOf(child, stacks) : [];
    const found = below.length > 0 ? below : [{ node, event, history }];
    blockers.unshift(...found.map((one) => ({ ...one, top: node, via: event.logicalId })));
    if (unseen.size === 0) break;
  }
  return blockers;
}
