import { groupBy } from '../model/group-by.ts';
import type { Operation, OperationItem } from '../model/operation.ts';

/** Keeps a step short: resources of one type take their turns. */
const MOST_OF_A_TYPE = 25;

export type BringBackRoute = 'restore' | 'by-name';

export const itemsOnRoute = (items: readonly OperationItem[], wanted: OperationItem['route']): OperationItem[] =>
  items.filter(({ route, progress }) => route === wanted && progress === 'pending');

/**
 * The pending items of a route that can come back side by side, since none uses an earlier one that is still pending.
 * The first pending item is always among them.
 */
export function nextInLine({ items }: Pick<Operation, 'items'>, route: BringBackRoute): OperationItem[] {
  const pending = new Set(itemsOnRoute(items, route));
  const heldUp = new Set<string>();
  const free: OperationItem[] = [];
  for (const item of items) {
    const { attachments, usedBy } = item.facts;
    const mustWait = [item.logicalId, ...attachments].some((id) => heldUp.has(id));
    if (!mustWait && !pending.has(item)) continue;
    if (!mustWait) free.push(item);
    const users = usedBy.filter(({ kind }) => kind === 'resource').map(({ name }) => name);
    for (const id of [...users, ...attachments]) heldUp.add(id);
  }
  return [...byType(free).values()].flatMap((ofType) => ofType.slice(0, MOST_OF_A_TYPE));
}

export const byType = (items: readonly OperationItem[]) => groupBy(items, ({ resourceType }) => resourceType);
