import { DAY_MS } from '../../model/durations.ts';
import type { OperationItem } from '../../model/operation.ts';
import { isAbsent } from '../../model/ports/prober.ts';
import { isPolicyStatement } from '../../properties/access.ts';
import { acceptDifferences } from '../../properties/ignore/exceptions.ts';
import { loadUnchanged, probeItems } from '../evidence.ts';
import { itemsOnRoute } from '../next-in-line.ts';
import type { Step, StepResult } from '../step.ts';
import { finishItems } from './finish.ts';
import { hasChanged, type LiveState, liveStateReader, wasDeleted } from './live-state.ts';

const ITEMS_PER_STEP = 20;

/** Waits for all, so that nothing is left running after the step, and then fails as the first in the list that failed. */
export async function allInOrder(work: Promise<unknown>[]): Promise<void> {
  const failed = (await Promise.allSettled(work)).find((one) => one.status === 'rejected');
  if (failed) throw failed.reason;
}

/** Halts unless the resource is still what the approver saw. */
export async function requireAcceptable(
  step: Step,
  item: OperationItem,
  stateOf: (item: OperationItem) => Promise<LiveState>,
): Promise<void> {
  // Only Cloud Control's read is repeated. An exception holds for the ticket's values alone in any case.
  if (item.differences?.some((one) => one.source === 'native' || isPolicyStatement(one))) {
    if (isAbsent((await probeItems(step, [item])).get(item.logicalId))) throw wasDeleted(step, item);
  } else if (!(await stateOf(item)).isAsTicketed) throw hasChanged(step, item);
}

export async function accept(step: Step): Promise<StepResult> {
  const { items, stackId, approvers, acceptance, createdAt } = step.operation;
  const pending = itemsOnRoute(items, 'accept').slice(0, ITEMS_PER_STEP);
  if (pending.length === 0) return 'done';
  if (!acceptance) throw new Error('An accept was journalled without its reason.');
  const stateOf = liveStateReader(step, await loadUnchanged(step));
  const terms = {
    approver: approvers.join(', '),
    reason: acceptance.reason,
    expiresAt: new Date(Date.parse(createdAt) + acceptance.days * DAY_MS).toISOString(),
  };
  await allInOrder(pending.map((item) => requireAcceptable(step, item, stateOf)));
  await step.fenceChange();
  await allInOrder(
    pending.map((item) => acceptDifferences({ ...item, stackId }, item.differences ?? [], terms, step.store)),
  );
  await finishItems(step, pending);
  return itemsOnRoute(step.operation.items, 'accept').length > 0 ? 'again' : 'done';
}
