import { OVERTAKEN, untilNotOvertaken } from '../model/contention.ts';
import { type Operation, operationSchema } from '../model/operation.ts';
import { isClosed } from '../model/phases.ts';
import type { Place } from '../model/place.ts';
import { stackIdPrefix } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import { collection } from './collection.ts';
import { operationRecords, requireOperation } from './operations.ts';

/**
 * One lock per root stack id. It holds the operation as first consented to, so whoever finds a lock with no journal
 * entry can write that entry: a crash between the two writes loses nothing.
 */
export const lockRecords = (store: Store) => collection(store, 'locks', operationSchema);

/** The journal entry of a lock's operation, which this writes if it is not there yet. */
export async function operationOfLock(consented: Operation, store: Store): Promise<Operation> {
  const journalled = await operationRecords(store).get(consented.id);
  if (journalled) return journalled.value;
  if (await operationRecords(store).put(consented.id, consented, null)) return consented;
  return (await requireOperation(consented.id, store)).value;
}

/** The open operation that holds this root stack. A lock that outlived its operation counts as free. */
export async function lockHolder(rootStackId: string, store: Store): Promise<Operation | undefined> {
  const lock = await lockRecords(store).get(rootStackId);
  const operation = lock && ((await operationRecords(store).get(lock.value.id))?.value ?? lock.value);
  return operation && !isClosed(operation.phase) ? operation : undefined;
}

/** Locks the root stack and journals the operation. Gives whichever operation holds the lock afterwards. */
export function takeLock(wanted: Operation, store: Store): Promise<Operation> {
  const locks = lockRecords(store);
  return untilNotOvertaken(`locks/${wanted.rootStackId}`, async () => {
    const lock = await locks.get(wanted.rootStackId);
    const holder = lock && (await operationOfLock(lock.value, store));
    if (holder && (holder.id === wanted.id || !isClosed(holder.phase))) return holder;
    const isTaken = await locks.put(wanted.rootStackId, wanted, lock?.revision ?? null);
    return isTaken ? operationOfLock(wanted, store) : OVERTAKEN;
  });
}

export async function releaseLock({ id, rootStackId }: Operation, store: Store): Promise<void> {
  const lock = await lockRecords(store).read(rootStackId);
  if (lock?.kind === 'whole' && lock.value.id === id) await lockRecords(store).delete(rootStackId, lock.revision);
}

export async function lockedRoots(store: Store, place: Place): Promise<Set<string>> {
  const ids = new Set<string>();
  for await (const { id } of lockRecords(store).unopened(stackIdPrefix(place))) ids.add(id);
  return ids;
}
