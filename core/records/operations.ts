import { UnwedgeError } from '../model/errors.ts';
import { OPERATION_ID, type Operation, operationSchema } from '../model/operation.ts';
import type { ListOptions, Page, Store } from '../model/ports/store.ts';
import { collection } from './collection.ts';

/** The journal, by operation id. It is the audit trail too, so nothing in it expires. */
export const operationRecords = (store: Store) => collection(store, 'operations', operationSchema);

export async function readOperation(id: string, { store }: { store: Store }): Promise<Operation | undefined> {
  return OPERATION_ID.test(id) ? (await operationRecords(store).get(id))?.value : undefined;
}

export async function requireOperation(id: string, store: Store): Promise<{ value: Operation; revision: string }> {
  const entry = OPERATION_ID.test(id) ? await operationRecords(store).get(id) : undefined;
  if (entry) return entry;
  throw new UnwedgeError('UnknownOperation', `This store has no operation ${JSON.stringify(id.slice(0, 64))}.`, {
    cure: 'Resume it where it was started. If its records are lost, a new repair of the stack says how to finish.',
  });
}

/** Oldest first, since an id starts with its time. */
export async function listOperations(
  options: ListOptions,
  { store }: { store: Store },
): Promise<Page<Operation> & { damaged: string[] }> {
  const { items, next } = await operationRecords(store).page(options);
  return {
    items: items.flatMap((entry) => (entry.kind === 'whole' ? [entry.value] : [])),
    damaged: items.flatMap((entry) => (entry.kind === 'damaged' ? [`${entry.partition}/${entry.id}`] : [])),
    next,
  };
}
