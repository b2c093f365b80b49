import * as z from 'zod';
import { UnwedgeError } from '../../model/errors.ts';
import { operationSchema } from '../../model/operation.ts';
import { isClosed, isWorking } from '../../model/phases.ts';
import type { Store } from '../../model/ports/store.ts';
import { deferralSchema } from '../../model/ticket.ts';
import { enter } from '../../records/journal.ts';
import { lockRecords, operationOfLock } from '../../records/locks.ts';
import { operationRecords, requireOperation } from '../../records/operations.ts';
import type { Hub } from '../ports.ts';

// A function that scans reads what any member writes, so IAM lets it write neither the journal nor a lock. The clerk
// makes the three changes that a scan has cause for, and none of them can begin or alter a repair.

const requestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('journal'), rootStackId: z.string() }),
  z.object({ action: z.literal('release'), rootStackId: z.string() }),
  z.object({
    action: z.literal('close'),
    id: z.string(),
    revision: z.string(),
    phase: z.enum(['completed', 'superseded']),
    deferral: deferralSchema.optional(),
  }),
]);
type ClerkRequest = z.infer<typeof requestSchema>;

/** Gives the record's new revision after a `close`, unless someone else has changed it meanwhile. */
export type Clerk = (request: object) => Promise<{ revision?: string }>;

async function close(request: Extract<ClerkRequest, { action: 'close' }>, { store, clock }: Hub) {
  const { id, phase, deferral } = request;
  const { value: operation, revision } = await requireOperation(id, store);
  if (revision !== request.revision || isWorking(operation.phase) || isClosed(operation.phase)) return undefined;
  const items = operation.items.map((item) => (phase === 'completed' ? { ...item, progress: 'done' as const } : item));
  return operationRecords(store).put(id, enter({ ...operation, items }, phase, clock, { deferral }), revision);
}

/** Journals the operation that a lock holds, frees the lock of a closed one, or closes one that rests. */
export async function serveScanner(input: unknown, hub: Hub): ReturnType<Clerk> {
  const request = requestSchema.safeParse(input).data;
  if (!request) throw new UnwedgeError('BadInput', 'A scan may not make that change to the journal.');
  if (request.action === 'close') return { revision: await close(request, hub) };
  const locks = lockRecords(hub.store);
  const lock = await locks.get(request.rootStackId);
  if (!lock) return {};
  const operation = await operationOfLock(lock.value, hub.store);
  if (request.action === 'release' && isClosed(operation.phase)) await locks.delete(request.rootStackId, lock.revision);
  return {};
}

/** The store as a scan uses it, with its writes to the journal and the locks put to the clerk. */
export function throughClerk(store: Store, clerk: Clerk): Store {
  return {
    ...store,
    async put(partition, id, body, options) {
      if (partition !== 'operations') return store.put(partition, id, body, options);
      const { rootStackId, phase, deferral } = operationSchema.parse(JSON.parse(body).value);
      const revision = options?.expect;
      const request = revision
        ? { action: 'close', id, revision, phase, deferral }
        : { action: 'journal', rootStackId };
      return (await clerk(request)).revision;
    },
    async delete(partition, id, expect) {
      if (partition !== 'locks') return store.delete(partition, id, expect);
      await clerk({ action: 'release', rootStackId: id });
      return (await store.get(partition, id)) === undefined;
    },
  };
}
