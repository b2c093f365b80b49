import { type ErrorCode, hasCode, UnwedgeError } from '../model/errors.ts';
import { type Operation, restoresUnderWay } from '../model/operation.ts';
import { isWorking, PHASES, type Progress, type WorkingPhase } from '../model/phases.ts';
import { isoNow } from '../model/ports/clock.ts';
import { Halt, halt } from '../plans/halt.ts';
import { enter, releaseIfClosed } from '../records/journal.ts';
import { requireOperation } from '../records/operations.ts';
import type { RepairPorts } from './ports.ts';
import { keepRefusal } from './refusals.ts';
import { beginStep, checkKillSwitch, type Step } from './step.ts';
import { phaseAfter, WORK } from './work.ts';

const NOT_OF_AWS: ErrorCode[] = ['LockLost', 'StoreFailure', 'StoreConflict', 'DamagedRecord'];
const MAX_TRIES = 3;
// With the pauses between them, these give a role that was just made a minute and a half to reach other services.
const MAX_TRIES_FOR_NEW_ROLE = 10;
const SHORTEST_WAIT_SECONDS = 0.5;
const LONGEST_WAIT_SECONDS = 15;

/**
 * Takes an operation one step on. Any number of workers may call it at any time, and it may die at any point.
 * What AWS answers is journalled as a wait, a stop or an end: only a failing store makes it throw.
 */
export async function advance(operationId: string, ports: RepairPorts): Promise<Progress> {
  return advanceFrom(await requireOperation(operationId, ports.store), ports);
}

/** The same for a caller that has just read the operation. If it has changed since, no step is taken. */
export async function advanceFrom(
  entry: { value: Operation; revision: string },
  ports: RepairPorts,
): Promise<Progress> {
  const { phase } = entry.value;
  if (!isWorking(phase)) {
    await releaseIfClosed(entry.value, ports.store);
    return { phase, next: 'stop', waitSeconds: 0 };
  }
  requireSamePlace(entry.value, ports);
  const step = await beginStep(entry, ports);
  if (!step) return { phase, next: 'wait', waitSeconds: 2 };
  try {
    const { operation, waits } = await work(step, phase);
    await step.finish(operation);
    await releaseIfClosed(operation, ports.store);
    if (!isWorking(operation.phase)) return { phase: operation.phase, next: 'stop', waitSeconds: 0 };
    return { phase: operation.phase, next: waits ? 'wait' : 'continue', waitSeconds: waits ? pause(step) : 0 };
  } catch (error) {
    if (hasCode(error, 'LockLost')) return { phase, next: 'stop', waitSeconds: 0 };
    throw error;
  }
}

export function requireSamePlace({ id, account, region }: Operation, ports: RepairPorts): void {
  const { place } = ports.cloud;
  if (place.account !== account || place.region !== region) {
    throw new UnwedgeError('BadInput', `Operation ${id} belongs to account ${account} in ${region}.`, {
      cure: 'Pass that region, and a profile for that account.',
    });
  }
}

async function work(step: Step, phase: WorkingPhase): Promise<{ operation: Operation; waits: boolean }> {
  try {
    const [isHeld] = await Promise.all([step.holdsLock(), checkKillSwitch(step)]);
    if (!isHeld) throw lockLost(step);
    const result = await WORK[phase].run(step);
    const { operation } = step;
    if (result === 'done')
      return { operation: enter(operation, phaseAfter(phase, operation), step.clock), waits: false };
    if (result === 'again') return { operation: { ...operation, waitingSince: undefined, failures: 0 }, waits: false };
    const { patienceMinutes = 0 } = PHASES[phase];
    if (secondsWaited(step) > patienceMinutes * 60 && restoresUnderWay(operation).length === 0) {
      const explanation = `AWS has not finished after ${patienceMinutes} minutes.`;
      throw halt(operation, 'stop', 'timed-out', explanation, 'To wait on:');
    }
    const { waitingSince = isoNow(step.clock) } = operation;
    return { operation: { ...operation, waitingSince, failures: 0 }, waits: true };
  } catch (error) {
    const maxTries = hasCode(error, 'UnknownPrincipal') ? MAX_TRIES_FOR_NEW_ROLE : MAX_TRIES;
    return { operation: afterHalt(step, await asHalt(step, error), maxTries), waits: true };
  }
}

const lockLost = ({ operation }: Step): Halt =>
  halt(operation, 'supersede', 'operation-in-flight', 'The operation no longer holds the lock on its stack.');

async function asHalt(step: Step, error: unknown): Promise<Halt> {
  if (error instanceof Halt) return error;
  if (!(error instanceof UnwedgeError) || NOT_OF_AWS.includes(error.name)) throw error;
  const { message: explanation, cause } = error;
  const why = cause instanceof Error ? [await keepRefusal(step, { explanation, reason: String(cause) })] : [];
  return halt(step.operation, 'retry', 'aws-error', explanation, ...why, `${error.cure ?? 'Clear the cause.'} Then:`);
}

function afterHalt({ operation: before, clock }: Step, { kind, deferral, change }: Halt, maxTries: number): Operation {
  const operation = { ...before, ...change };
  if (kind === 'retry' && operation.failures + 1 < maxTries) return { ...operation, failures: operation.failures + 1 };
  if (kind === 'recover') return enter(operation, 'recovering', clock);
  if (kind === 'retry' || kind === 'stop') {
    return enter(operation, 'stopped', clock, { deferral, resumeAt: change.resumeAt });
  }
  const ended = operation.hasWritten ? 'failed' : 'refused';
  return enter(operation, kind === 'supersede' ? 'superseded' : ended, clock, { deferral });
}

function secondsWaited({ operation, clock }: Step): number {
  return operation.waitingSince ? (clock.now() - Date.parse(operation.waitingSince)) / 1000 : 0;
}

/** Short at first, since most changes take seconds. After that it adds a tenth, at most, to the time that AWS takes. */
function pause(step: Step): number {
  const seconds = Math.max(SHORTEST_WAIT_SECONDS, secondsWaited(step) / 10, step.operation.failures * 2);
  return Math.min(LONGEST_WAIT_SECONDS, seconds);
}
