import { defer, repairCommand } from '../model/deferrals.ts';
import { UnwedgeError } from '../model/errors.ts';
import { type Gap, gapFields } from '../model/gap.ts';
import type { Operation } from '../model/operation.ts';
import { isClosed, isWorking } from '../model/phases.ts';
import { stackIdPrefix } from '../model/place.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import type { Clerk, Closing } from '../records/clerk.ts';
import { clerkOn } from '../records/clerk.ts';
import { convergenceOf } from '../records/convergence.ts';
import { withdrawSpentTicket } from '../records/journal.ts';
import { lockRecords } from '../records/locks.ts';
import { operationRecords } from '../records/operations.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import { type DamagedRecord, damagedRecordSchema } from './report.ts';

/** A live worker journals at least every 15 seconds, and a slow step within a minute or so. */
const SILENT_FOR_MS = 120_000;

/** Without a clerk, the scan writes the journal itself. */
type Ports = ScanPorts & { clerk?: Clerk };

export interface Settled {
  /** Operations that a deploy has finished, and those whose consent it has voided. */
  closed: string[];
  superseded: string[];
  /** Operations that have work left and no worker. */
  stranded: string[];
  damaged: DamagedRecord[];
  /** Stacks whose operation could not be brought up to date. */
  gaps: Gap[];
}

/** Closes the place's operations that deploys have finished or undone. It writes to the store alone. */
export async function settleOperations(ports: Ports, rootStackIds?: ReadonlySet<string>): Promise<Settled> {
  const settled: Settled = { closed: [], superseded: [], stranded: [], damaged: [], gaps: [] };
  for await (const lock of lockRecords(ports.store).all(stackIdPrefix(ports.cloud.place))) {
    if (rootStackIds && !rootStackIds.has(lock.id)) continue;
    if (lock.kind === 'damaged') settled.damaged.push(damagedRecordSchema.parse(lock));
    else await settle(lock.value, settled, ports).catch((error) => settled.gaps.push(gapFor(lock.value, error)));
  }
  return settled;
}

async function settle(consented: Operation, settled: Settled, ports: Ports): Promise<void> {
  const { store, clock, clerk = clerkOn(ports) } = ports;
  const { id, rootStackId } = consented;
  const entry = await operationRecords(store).read(consented.id);
  if (entry?.kind === 'damaged') {
    settled.damaged.push(damagedRecordSchema.parse(entry));
  } else if (!entry) {
    await clerk.journal(rootStackId);
    settled.stranded.push(id);
  } else if (isClosed(entry.value.phase)) {
    await withdrawSpentTicket(entry.value, store);
    await clerk.release(rootStackId);
  } else if (isWorking(entry.value.phase)) {
    const isUntouched = !entry.value.lease && entry.value.updatedAt === entry.value.createdAt;
    if (isUntouched || clock.now() - Date.parse(entry.value.updatedAt) > SILENT_FOR_MS) settled.stranded.push(entry.id);
  } else {
    const closed = await closure(entry.value, ports).catch(leaveOpen);
    if (!closed || !(await clerk.close({ id, revision: entry.revision, ...closed }))) return;
    (closed.phase === 'completed' ? settled.closed : settled.superseded).push(entry.id);
    await withdrawSpentTicket(entry.value, store);
    await clerk.release(rootStackId);
  }
}

/** One operation that the journal will not take must not keep a whole place from being scanned. */
function gapFor({ id, account, region, stackId, stackName, stackPath }: Operation, error: unknown): Gap {
  if (!(error instanceof UnwedgeError)) throw error;
  const stack = { account, region, stackId, stackName, stackPath, logicalId: stackName };
  const detail = `Operation ${id}: ${error.message}`;
  return { ...stack, resourceType: NESTED_STACK_TYPE, ...gapFields('not-recorded'), detail };
}

/** A stack that cannot be read is reported by the scan itself, and must not stop it. */
function leaveOpen(error: unknown): undefined {
  if (error instanceof UnwedgeError) return undefined;
  throw error;
}

async function closure(
  operation: Operation,
  { cloud }: Ports,
): Promise<Pick<Closing, 'phase' | 'deferral'> | undefined> {
  const convergence = await convergenceOf(operation, cloud);
  if (convergence.state === 'converged') return { phase: 'completed' };
  // The stack may have been changed by the operation's own update, which only its token can tell.
  if (convergence.state === 'busy' || operation.update?.sent) return undefined;
  if (convergence.state === 'undone') return { phase: 'superseded', deferral: convergence.deferral };
  if (operation.phase === 'flip-applied' || !operation.expected || convergence.isUnchanged) return undefined;
  const explanation = 'The stack was deployed while the operation was stopped, which voids its consent.';
  const deferral = defer(operation, 'stack-changed', explanation, [repairCommand(operation)]);
  return { phase: 'superseded', deferral };
}
