import * as z from 'zod';
import type { Operation } from '../model/operation.ts';
import type { Store } from '../model/ports/store.ts';
import { collection, readWhole } from './collection.ts';
import { operationRecords } from './operations.ts';

const recreationsSchema = z.object({ operationIds: z.array(z.string()) });

/** The operations that set out to make a stack's resources again by name, or to update its root, by stack id. An index of the journal. */
export const recreationRecords = (store: Store) => collection(store, 'recreations', recreationsSchema);

export async function noteRecreation({ id, stackId }: Operation, store: Store): Promise<void> {
  await recreationRecords(store).update(stackId, ({ operationIds } = { operationIds: [] }) =>
    operationIds.includes(id) ? undefined : { operationIds: [...operationIds, id] },
  );
}

export async function recreationsIn(stackId: string, store: Store): Promise<Operation[]> {
  const { operationIds = [] } = (await readWhole(recreationRecords(store), stackId)) ?? {};
  const operations = await Promise.all(operationIds.map((id) => readWhole(operationRecords(store), id)));
  return operations.filter((operation) => operation !== undefined);
}
