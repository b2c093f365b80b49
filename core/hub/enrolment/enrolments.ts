import * as z from 'zod';
import type { Place } from '../../model/place.ts';
import { placeKey } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { collection } from '../../records/collection.ts';

const enrolmentSchema = z.object({
  /** The member stack that owns the record. */
  stackId: z.string(),
  repair: z.boolean(),
  recreateIam: z.boolean(),
  revert: z.boolean().optional(),
  stagingBucket: z.string().optional(),
  enrolledAt: z.iso.datetime(),
});
export type Enrolment = z.infer<typeof enrolmentSchema>;

/** By `account/region`. */
export const enrolmentRecords = (store: Store) => collection(store, 'enrolments', enrolmentSchema);

export async function enrolmentOf(place: Omit<Place, 'partition'>, store: Store): Promise<Enrolment | undefined> {
  return (await enrolmentRecords(store).get(placeKey(place)))?.value;
}
