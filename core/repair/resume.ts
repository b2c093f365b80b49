import { randomUUID } from 'node:crypto';
import { defer, operationInFlight, repairCommand } from '../model/deferrals.ts';
import type { Operation } from '../model/operation.ts';
import { progressOf } from '../model/operation.ts';
import { isWorking } from '../model/phases.ts';
import type { Deferral } from '../model/ticket.ts';
import { requireOperation } from '../records/operations.ts';
import { advance, requireSamePlace } from './advance.ts';
import { abandonOperation, reopenOperation } from './control.ts';
import { clearLeftovers } from './leftovers.ts';
import type { RepairPorts } from './ports.ts';
import type { PhaseListener, ResumeReport } from './report.ts';

interface OperationRequest {
  operationId: string;
  by: string;
  onPhase?: PhaseListener;
}

/** Runs in this process the steps that the state machine runs in the service. */
export async function drive(started: Operation, ports: RepairPorts, onPhase?: PhaseListener): Promise<Operation> {
  const workerPorts = { ...ports, worker: ports.worker ?? randomUUID() };
  let operation = started;
  onPhase?.(operation);
  for (;;) {
    const { phase, next, waitSeconds } = await advance(operation.id, workerPorts);
    if (phase !== operation.phase || next === 'stop' || phase === 'recreating') {
      const before = progressOf(operation);
      operation = (await requireOperation(operation.id, ports.store)).value;
      if (progressOf(operation) !== before) onPhase?.(operation);
    }
    if (next === 'stop') return operation;
    if (next === 'wait') await ports.clock.sleep(waitSeconds * 1000);
  }
}

export const isApplied = ({ phase }: Operation): boolean => phase === 'completed' || phase === 'flip-applied';

export const isPartlyApplied = ({ items, rollback }: Operation): boolean =>
  rollback?.isContinued === true ||
  items.some(
    ({ route, progress, protection }) => route !== 'leave' && (progress !== 'pending' || protection === 'flipped'),
  );

export function deferralsOf(operation: Operation): Deferral[] {
  if (isWorking(operation.phase)) return [operationInFlight(operation, operation)];
  return operation.deferral ? [operation.deferral] : [];
}

/** What is left to do where an operation has reached its planned end, and its root stack is still stuck. */
export function stillStuck(operation: Operation): Deferral[] {
  const { rootStackId, leavesRootIn } = operation;
  if (!leavesRootIn || !isApplied(operation)) return [];
  const root = { stackId: rootStackId };
  const explanation = `The repair is not done: it has left the stack in ${leavesRootIn}.`;
  return [
    defer(root, 'stack-status', explanation, [
      'To see the way out, and approve it if Unwedge can take it:',
      repairCommand(root),
    ]),
  ];
}

export async function resume(request: OperationRequest, ports: RepairPorts): Promise<ResumeReport> {
  requireSamePlace((await requireOperation(request.operationId, ports.store)).value, ports);
  const reopened = await reopenOperation(request.operationId, request.by, ports);
  return resumeReportOf(await drive(reopened, ports, request.onPhase));
}

export function resumeReportOf(operation: Operation): ResumeReport {
  const unfinished = isPartlyApplied(operation) ? 'drift-repair-partial' : 'drift-repair-deferred';
  const stuck = stillStuck(operation);
  const isDone = isApplied(operation) && stuck.length === 0;
  return {
    result: isDone ? 'drift-resume-applied' : unfinished,
    operation,
    deferrals: [...deferralsOf(operation), ...stuck],
    failed: !isDone,
  };
}

/** Gives the operation up, and deletes what an update of its has left waiting. */
export async function abandon(request: OperationRequest, ports: RepairPorts): Promise<Operation> {
  requireSamePlace((await requireOperation(request.operationId, ports.store)).value, ports);
  const operation = await abandonOperation(request.operationId, request.by, ports);
  for (;;) {
    const { next, waitSeconds } = await clearLeftovers(operation, ports);
    if (next === 'stop') return operation;
    await ports.clock.sleep(waitSeconds * 1000);
  }
}
