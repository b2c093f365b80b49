import { hasLeftovers, type Operation } from '../../model/operation.ts';
import type { Progress } from '../../model/phases.ts';
import type { Forensics } from '../../model/ports/forensics.ts';
import { requireOperation } from '../../records/operations.ts';
import { advanceFrom } from '../../repair/advance.ts';
import { clearLeftovers } from '../../repair/leftovers.ts';
import type { RepairCloud, RepairOptions } from '../../repair/ports.ts';
import { announceStack } from '../announce.ts';
import { enrolmentOf } from '../enrolment/enrolments.ts';
import { readKillSwitch } from '../kill-switch.ts';
import type { Hub, Publisher } from '../ports.ts';
import type { ProbeQueue } from '../scans/probe-requests.ts';
import { rightsGranted } from './repair-rights.ts';

export interface RepairTask {
  operationId: string;
  /** The execution's name. */
  worker: string;
  /** How many steps this execution has taken. */
  steps: number;
}

interface DriverPorts extends Hub {
  forensics: Forensics;
  publisher: Publisher;
  queue: ProbeQueue;
  openRepair(operation: Operation, options: RepairOptions): RepairCloud;
}

/** One step of an operation, with no more rights than both the hub and the member have granted. */
export async function driveRepair(task: RepairTask, ports: DriverPorts): Promise<RepairTask & Progress> {
  const { operationId, worker, steps } = task;
  const { store, clock, forensics, config } = ports;
  const entry = await requireOperation(operationId, store);
  const { value: operation } = entry;
  const enrolment = await enrolmentOf(operation, store);
  const options = rightsGranted(config, enrolment);
  const repairPorts = {
    cloud: ports.openRepair(operation, options),
    store,
    forensics,
    clock,
    worker,
    repairsAreStopped: async () => (await readKillSwitch(store)).engaged,
  };
  const progress = hasLeftovers(operation) ? clearLeftovers(operation, repairPorts) : advanceFrom(entry, repairPorts);
  const { phase, next, waitSeconds } = await progress;
  await announceStack(operation.stackId, { operationId }, ports);
  // A restore or a recreation sends no stack event, and its finding should not stand until the next scan.
  if (next === 'stop') await ports.queue.send({ rootStackId: operation.rootStackId, deletions: [] }, worker);
  // A Wait state takes whole seconds.
  return { operationId, worker, steps: steps + 1, phase, next, waitSeconds: Math.round(waitSeconds) };
}
