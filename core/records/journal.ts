import type { Operation } from '../model/operation.ts';
import { isClosed, isWorking, type Phase } from '../model/phases.ts';
import { type Clock, isoNow } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import { releaseLock } from '../records/locks.ts';
import { withdrawCurrentTicket } from '../records/tickets.ts';

/** The operation in another phase, with no worker holding it. */
export function enter(
  operation: Operation,
  phase: Phase,
  clock: Clock,
  { deferral, by, resumeAt }: Pick<Operation, 'deferral' | 'resumeAt'> & { by?: string } = {},
): Operation {
  const at = isoNow(clock);
  return {
    ...operation,
    phase,
    history: [...operation.history, { phase, at, by }],
    deferral,
    resumeAt: resumeAt ?? (phase === 'stopped' && isWorking(operation.phase) ? operation.phase : undefined),
    waitingSince: undefined,
    failures: 0,
    lease: undefined,
    updatedAt: at,
  };
}

/** What follows the journal entry that closes an operation. A crash before it is harmless, and a scan repeats it. */
export async function releaseIfClosed(operation: Operation, store: Store): Promise<void> {
  if (!isClosed(operation.phase)) return;
  const hasBegun = operation.history.some(({ phase }) => phase !== 'capturing' && isWorking(phase));
  const isSpent = hasBegun || operation.deferral?.reason === 'stale-ticket';
  if (isSpent) await withdrawCurrentTicket(store, operation.stackId, operation.digest);
  await releaseLock(operation, store);
}
