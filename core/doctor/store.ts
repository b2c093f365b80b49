import { randomUUID } from 'node:crypto';
import type { Store } from '../model/ports/store.ts';
import { type DoctorCheck, failed, passed } from './report.ts';

const PARTITION = 'doctor';

export async function checkStore(store: Store, location: string): Promise<DoctorCheck> {
  const id = randomUUID();
  try {
    await store.put(PARTITION, id, '{}');
    await store.delete(PARTITION, id);
    return passed('store', `${location} can be written.`);
  } catch (error) {
    return failed('store', error);
  }
}
