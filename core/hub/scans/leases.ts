import * as z from 'zod';
import { OVERTAKEN, untilNotOvertaken } from '../../model/contention.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { collection } from '../../records/collection.ts';
import type { Hub } from '../ports.ts';

// Twice a worker's longest run, and renewed at half, so that a lease never runs out under a live scan.
const LEASE_MS = 40 * 60_000;

const leaseSchema = z.object({ holder: z.string(), until: z.iso.datetime() });

const leases = ({ store }: Hub) => collection(store, 'scan-leases', leaseSchema, ({ until }) => until);

/** Takes or renews the lease if it can, and gives whoever holds it afterwards. */
export function claimLease(name: string, claimant: string, hub: Hub): Promise<string> {
  const inMs = (milliseconds: number) => new Date(hub.clock.now() + milliseconds).toISOString();
  return untilNotOvertaken(`scan-leases/${name}`, async () => {
    const entry = await leases(hub).read(name);
    if (entry?.kind === 'whole') {
      const { holder, until } = entry.value;
      if (until > (holder === claimant ? inMs(LEASE_MS / 2) : isoNow(hub.clock))) return holder;
    }
    const lease = { holder: claimant, until: inMs(LEASE_MS) };
    return (await leases(hub).put(name, lease, entry?.revision ?? null)) ? claimant : OVERTAKEN;
  });
}

export async function releaseLease(name: string, holder: string, hub: Hub): Promise<void> {
  const entry = await leases(hub).read(name);
  if (entry?.kind === 'whole' && entry.value.holder === holder) await leases(hub).delete(name, entry.revision);
}
