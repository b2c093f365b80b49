import * as z from 'zod';
import { UnwedgeError } from '../model/errors.ts';
import { isClosed, isWorking } from '../model/phases.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import { deferralSchema } from '../model/ticket.ts';
import { enter } from './journal.ts';
import { lockRecords, operationOfLock, releaseLock } from './locks.ts';
import { operationRecords, requireOperation } from './operations.ts';

// In the hub, a function that scans reads what any member writes, so IAM lets it write neither the journal nor a lock.
// It asks the clerk, which makes the three changes that a scan has cause for. None can begin or alter a repair.

const closingSchema = z.object({
  id: z.string(),
  /** The journal's revision when the scan read it. */
  revision: z.string(),
  phase: z.enum(['completed', 'superseded']),
  deferral: deferralSchema.optional(),
});
export type Closing = z.infer<typeof closingSchema>;

export interface Clerk {
  /** Journals the operation that a lock holds, after a crash between the two writes. */
  journal(rootStackId: string): Promise<void>;
  /** Closes an operation that has no worker. False if someone has changed it since it was read. */
  close(closing: Closing): Promise<boolean>;
  /** Frees the lock of an operation that is closed. */
  release(rootStackId: string): Promise<void>;
}

/** The clerk for whoever may write the journal. */
export function clerkOn({ store, clock }: { store: Store; clock: Clock }): Clerk {
  async function holderOf(rootStackId: string) {
    const lock = await lockRecords(store).get(rootStackId);
    return lock && operationOfLock(lock.value, store);
  }
  return {
    journal: async (rootStackId) => void (await holderOf(rootStackId)),
    async close({ id, revision, phase, deferral }) {
      const { value: operation } = await requireOperation(id, store);
      if (isWorking(operation.phase) || isClosed(operation.phase)) return false;
      const items = operation.items.map((item) =>
        phase === 'completed' ? { ...item, progress: 'done' as const } : item,
      );
      return !!(await operationRecords(store).put(
        id,
        enter({ ...operation, items }, phase, clock, { deferral }),
        revision,
      ));
    },
    async release(rootStackId) {
      const operation = await holderOf(rootStackId);
      if (operation && isClosed(operation.phase)) await releaseLock(operation, store);
    },
  };
}

const requestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.enum(['journal', 'release']), rootStackId: z.string() }),
  closingSchema.extend({ action: z.literal('close') }),
]);

/** Answers a call that has come from another function. */
export async function serveClerk(input: unknown, clerk: Clerk): Promise<{ isClosed?: boolean }> {
  const request = requestSchema.safeParse(input).data;
  if (!request) throw new UnwedgeError('BadInput', 'A scan may not make that change to the journal.');
  if (request.action === 'close') return { isClosed: await clerk.close(request) };
  await clerk[request.action](request.rootStackId);
  return {};
}

/** The clerk whose calls go to `serveClerk` by way of `send`. */
export const remoteClerk = (send: (request: object) => ReturnType<typeof serveClerk>): Clerk => ({
  journal: async (rootStackId) => void (await send({ action: 'journal', rootStackId })),
  close: async (closing) => (await send({ action: 'close', ...closing })).isClosed === true,
  release: async (rootStackId) => void (await send({ action: 'release', rootStackId })),
});
