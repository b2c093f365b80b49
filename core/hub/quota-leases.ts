import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { latestAnswers } from '../model/latest-answer.ts';
import type { Place } from '../model/place.ts';
import { isoNow } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import type { Fractions, Quota } from '../model/quotas.ts';
import { collection } from '../records/collection.ts';
import type { Hub } from './ports.ts';

/** A deploy waits for a pre-flight, and gives up on a slow one. So it goes first, and keeps a part even in a crowd. */
const READERS = {
  scan: { weight: 1, leastPart: 0 },
  preflight: { weight: 4, leastPart: 0.25 },
};
export type Reader = keyof typeof READERS;

// It is renewed every second while calls are made, and never released.
const LEASE_MS = 3000;

const leaseSchema = z.object({
  holder: z.string(),
  region: z.string(),
  weight: z.number().positive(),
  until: z.iso.datetime(),
});
type Lease = z.infer<typeof leaseSchema>;

export const quotaLeaseRecords = (store: Store) => collection(store, 'quota-leases', leaseSchema, ({ until }) => until);

/** Divides the quota share among the functions that read one account at the same time. Nothing here waits or fails. */
export interface QuotaLeases {
  /** Tells the others that this function is making calls in the place. */
  hold(place: Place): void;
  /** How much of the share is this function's. */
  partOf(place: Place, quota: Pick<Quota, 'global'>): Fractions;
}

export function quotaLeases(reader: Reader, { store, clock }: Pick<Hub, 'store' | 'clock'>): QuotaLeases {
  const { weight, leastPart } = READERS[reader];
  const holder = randomUUID();
  const leases = quotaLeaseRecords(store);
  const rivals = latestAnswers<Lease[]>(clock, LEASE_MS);

  // Each writes before it reads, so of two that start together at least one sees the other.
  async function renew({ account, region }: Place): Promise<Lease[]> {
    const until = new Date(clock.now() + LEASE_MS).toISOString();
    await leases.put(`${account}/${region}/${holder}`, { holder, region, weight, until });
    const others: Lease[] = [];
    for await (const entry of leases.all(`${account}/`)) {
      // The table would keep a lapsed lease for days, and every reader would page through them.
      if (entry.kind !== 'whole' || entry.value.until <= isoNow(clock)) {
        leases.delete(entry.id, entry.revision).catch(() => {});
      } else if (entry.value.holder !== holder) others.push(entry.value);
    }
    return others;
  }

  return {
    hold: (place) => rivals.refresh(place, () => renew(place)),
    partOf(place, { global }) {
      const seen = rivals.of(place)?.filter(({ region }) => global || region === place.region);
      // Until the store has answered, room is left for one scan.
      const weights = seen
        ? new Map(seen.map((lease) => [lease.holder, lease.weight])).values()
        : [READERS.scan.weight];
      const rate = Math.max(leastPart, weight / [...weights].reduce((sum, other) => sum + other, weight));
      // The others learn of a newcomer up to a second late. Half of the burst is kept back for what it takes meanwhile.
      return { rate, burst: reader === 'preflight' && rate === 1 ? 1 : rate / 2 };
    },
  };
}
