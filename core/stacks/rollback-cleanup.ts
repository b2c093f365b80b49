import { storesData } from '../catalog/stored-data.ts';
import { groupBy } from '../model/group-by.ts';
import { nameOfStack } from '../model/place.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import { isStable, NESTED_STACK_TYPE, type Stack, type StackEvent } from '../model/stack.ts';
import { isTracked, loadDeployed } from './deployed.ts';
import { eventsSince, historyOf, isStackOwnEvent, MAX_EVENTS } from './history.ts';
import { liveStack } from './tree.ts';

/** What a rollback deletes once it has set everything back. Names are as in `ResourcesToSkip`. */
export interface Cleanup {
  deletes: string[];
  /** Those of them that can hold data. */
  data: string[];
  /** False where the events do not lead back to a stable state, so that more may be deleted: even the stack. */
  isKnown: boolean;
}

export const nameInRoot = (stackId: string, rootId: string, logicalId: string): string =>
  stackId === rootId ? logicalId : `${nameOfStack(stackId)}.${logicalId}`;

export const isHarmless = ({ data, isKnown }: Cleanup): boolean => isKnown && data.length === 0;

/** Oldest first. With rollback disabled, several failed updates can follow each other, and a rollback undoes them all. */
async function eventsSinceStable(stackId: string, stacks: StackReader): Promise<StackEvent[] | undefined> {
  const events: StackEvent[] = [];
  for await (const event of historyOf(stackId, stacks)) {
    if (isStackOwnEvent(event) && isStable(event.status)) return events.reverse();
    events.push(event);
  }
  return undefined;
}

/** The physical ids that one resource's events gave it, by creation or replacement, and have not taken away again. */
function idsMadeIn(events: StackEvent[]): string[] {
  const [first] = events;
  const gone = events.filter(({ status }) => /^DELETE_(COMPLETE|SKIPPED)$/.test(status));
  const spared = [first?.status.startsWith('CREATE_') ? undefined : first, ...gone].map((one) => one?.physicalId);
  return [
    ...new Set(events.flatMap(({ physicalId }) => (physicalId && !spared.includes(physicalId) ? physicalId : []))),
  ];
}

/** What the failed updates of a root stack have made, in it and in its nested stacks. */
export async function cleanupOf(root: Stack, stacks: StackReader): Promise<Cleanup> {
  const events = await eventsSinceStable(root.id, stacks);
  const since = events?.[0]?.at ?? '';
  const doomed = new Map<string, string>();
  let isKnown = events !== undefined;

  async function doom(stackId: string, logicalId: string, type: string, physicalId: string): Promise<void> {
    doomed.set(nameInRoot(stackId, root.id, logicalId), type);
    if (type !== NESTED_STACK_TYPE || !(await liveStack(physicalId, stacks))) return;
    for (const inner of (await stacks.listResources(physicalId)).filter(isTracked)) {
      await doom(physicalId, inner.logicalId, inner.type, inner.physicalId);
    }
  }

  async function visit(stack: Stack, ofStack: StackEvent[]): Promise<void> {
    const ofResources = ofStack.filter((event) => !isStackOwnEvent(event));
    // Once a rollback has begun, the failed template and its policies are no longer to be had.
    const failedWith = stack.status === 'UPDATE_FAILED' ? await loadDeployed(stack, { stacks }) : undefined;
    for (const [logicalId, own] of groupBy(ofResources, (event) => event.logicalId)) {
      const [{ type, status, physicalId }] = own;
      const isCreated = status.startsWith('CREATE_');
      const isKept = isCreated && failedWith?.resolver.deletionPolicyOf(logicalId) === 'Retain';
      for (const id of isKept ? [] : idsMadeIn(own)) await doom(stack.id, logicalId, type, id);
      const child = type === NESTED_STACK_TYPE && !isCreated && physicalId && (await liveStack(physicalId, stacks));
      if (!child) continue;
      const ofChild = await eventsSince(historyOf(child.id, stacks), since);
      isKnown &&= ofChild.length < MAX_EVENTS;
      await visit(child, ofChild);
    }
  }

  await visit(root, events ?? []);
  const holdsData = (type = '') => type !== NESTED_STACK_TYPE && storesData(type) !== 'no';
  const deletes = [...doomed.keys()].sort();
  return { deletes, data: deletes.filter((name) => holdsData(doomed.get(name))), isKnown };
}
