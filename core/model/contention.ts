import { UnwedgeError } from './errors.ts';

const MAX_ATTEMPTS = 20;

/** What an attempt gives when its conditional write met a newer record. */
export const OVERTAKEN = Symbol('overtaken');

/** Reads and writes again until nobody else gets in between. `record` is its `partition/id`. */
export async function untilNotOvertaken<T>(record: string, attempt: () => Promise<T | typeof OVERTAKEN>): Promise<T> {
  for (let count = 0; count < MAX_ATTEMPTS; count++) {
    const result = await attempt();
    if (result !== OVERTAKEN) return result;
  }
  throw new UnwedgeError('StoreConflict', `The record ${record} keeps changing.`, { cure: 'Try again.' });
}
