import pMap from 'p-map';
import { nameOfStack, placeKey, placeOfStack } from '../../model/place.ts';
import { findingsRecords } from '../../records/findings.ts';
import { withdrawCurrentTicket } from '../../records/tickets.ts';
import { passesFilter } from '../../stacks/select.ts';
import { announcedRecords, announceStack } from '../announce.ts';
import type { Hub, Publisher } from '../ports.ts';
import { dropDepartedInventories } from './departed-places.ts';
import { isInFleet } from './roster.ts';

const STACKS_AT_ONCE = 10;
// Well within the coordinator's time. The next scan takes the rest.
const MAX_STACKS = 2000;

/**
 * Drops the findings and tickets that no scan will look at again, because their place has left the fleet or their
 * stack the filter. Call it after a scan of the whole fleet, which settles the places that are in it.
 */
export async function dropDeparted(ports: Hub & { publisher: Publisher }): Promise<void> {
  const { store } = ports;
  const passes = passesFilter(ports.config.stacks);
  const places = new Map<string, boolean>();
  async function hasDeparted(stackId: string, rootStackId: string | undefined): Promise<boolean> {
    const place = placeOfStack(stackId);
    const isIn = places.get(placeKey(place)) ?? (await isInFleet(place, ports));
    places.set(placeKey(place), isIn);
    return !isIn || (rootStackId !== undefined && !passes(nameOfStack(rootStackId)));
  }

  const stored = new Set<string>();
  const due: { stackId: string; unwatched: boolean; isStored: boolean }[] = [];
  for await (const entry of findingsRecords(store).all()) {
    stored.add(entry.id);
    const rootStackId = entry.kind === 'whole' ? entry.value.findings[0]?.rootStackId : undefined;
    if (await hasDeparted(entry.id, rootStackId)) due.push({ stackId: entry.id, unwatched: true, isStored: true });
  }
  // Subscribers have yet to hear the end of these: a deleted stack's record expired, or a crash came before the event.
  for await (const entry of announcedRecords(store).all()) {
    if (stored.has(entry.id) || entry.kind === 'damaged' || !entry.value.findings) continue;
    due.push({ stackId: entry.id, unwatched: await hasDeparted(entry.id, entry.id), isStored: false });
  }

  async function drop({ stackId, unwatched, isStored }: (typeof due)[number]): Promise<void> {
    if (isStored) {
      await withdrawCurrentTicket(store, stackId);
      await findingsRecords(store).delete(stackId);
    }
    await announceStack(stackId, { unwatched }, ports);
  }
  await pMap(due.slice(0, MAX_STACKS), drop, { concurrency: STACKS_AT_ONCE });
  await dropDepartedInventories(ports);
}
