import { defer, repairCommand } from '../model/deferrals.ts';
import { idsOf, isComingBack, type Operation } from '../model/operation.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { isInProgress, isStable, lastChangedAt, type Stack } from '../model/stack.ts';
import type { Deferral } from '../model/ticket.ts';
import { loadDeployed } from '../stacks/deployed.ts';

export type Convergence =
  | { state: 'converged' }
  | { state: 'busy' }
  | { state: 'undone'; deferral: Deferral }
  | { state: 'waiting'; stack: Stack; isUnchanged: boolean; remaining: string[] };

const LET_GO = ['DELETE_COMPLETE', 'DELETE_SKIPPED'];

/** What other people's deploys have made of an operation's forgotten resources. */
export async function convergenceOf(operation: Operation, cloud: Cloud): Promise<Convergence> {
  const { stackId, expected } = operation;
  const hasRested = operation.history.some(({ phase }) => phase === 'flip-applied');
  const pending = operation.items.filter(
    (item) => item.progress !== 'done' || (isComingBack(item) && !item.isVerified && !hasRested),
  );
  const stack = await cloud.stacks.describeStack(stackId);
  if (!stack || stack.status === 'DELETE_COMPLETE') {
    if (pending.every(({ route }) => route === 'forget')) return { state: 'converged' };
    return { state: 'undone', deferral: defer(operation, 'stack-changed', 'The stack was deleted.', []) };
  }
  if (isInProgress(stack.status)) return { state: 'busy' };
  if (stack.status === expected?.status && lastChangedAt(stack) === expected.changedAt) {
    return { state: 'waiting', stack, isUnchanged: true, remaining: idsOf(pending) };
  }

  const { resources, resolver } = await loadDeployed(stack, cloud);
  const held = new Map(resources.filter(({ status }) => !LET_GO.includes(status)).map((one) => [one.logicalId, one]));
  const remaining = pending.filter(
    ({ route, logicalId, physicalId }) => route !== 'forget' || held.get(logicalId)?.physicalId === physicalId,
  );
  if (remaining.length === 0) return { state: 'converged' };
  const again = ['The findings are open again:', repairCommand(operation)];
  const stripped = remaining.filter(
    ({ protection, logicalId }) =>
      (protection === 'flipped' || protection === 'journal-only') && !resolver.isRetained(logicalId),
  );
  if (stripped.length > 0) {
    const explanation = `A deploy took Retain off ${idsOf(stripped).join(', ')} and left it in the stack.`;
    return { state: 'undone', deferral: defer(operation, 'retain-stripped', explanation, again) };
  }
  if (!isStable(stack.status)) {
    const explanation = `A deploy left the stack in ${stack.status}.`;
    return { state: 'undone', deferral: defer(operation, 'stack-changed', explanation, again) };
  }
  return { state: 'waiting', stack, isUnchanged: false, remaining: idsOf(remaining) };
}
