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
  await withdrawSpentTicket(operation, store);
  await releaseLock(operation, store);
}

/** A ticket whose operation was refused before it began can be consented to again. */
export async function withdrawSpentTicket(
  { history, deferral, stackId, digest }: Operation,
  store: Store,
): Promise<void> {
  const hasBegun = history.some(({ phase }) => phase !== 'capturing' && isWorking(phase));
  if (hasBegun || deferral?.reason === 'stale-ticket') await withdrawCurrentTicket(store, stackId, digest);
}
