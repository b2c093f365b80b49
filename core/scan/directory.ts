import { LRUCache } from 'lru-cache';
import type { NamedResource } from '../catalog/deletion-events.ts';
import { groupBy } from '../model/group-by.ts';
import { type Place, placeKey } from '../model/place.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import { inventoryRecords } from '../records/inventory.ts';

/** A resource that a stack holds, or else depends on. */
export interface DirectoryEntry extends NamedResource {
  stackId: string;
  isHeld: boolean;
}

/** What the scans of a place have recorded, by resource type. */
export type Directory = (place: Place) => Promise<Map<string, DirectoryEntry[]>>;

// A busy account deletes something every second, and each event would read every inventory. Kept this long for each
// of its entries, a directory costs the same in any place: a small one is all but fresh, and 100,000 last 200 seconds.
const KEEP_MS_PER_ENTRY = 2;
const MAX_ENTRIES = 200_000;

async function readEntries(place: Place, store: Store): Promise<DirectoryEntry[]> {
  const entries: DirectoryEntry[] = [];
  for await (const record of inventoryRecords(store, place).all()) {
    if (record.kind === 'damaged') continue;
    const stackId = record.id;
    for (const { type, physicalId, properties, seen } of record.value.resources) {
      entries.push({ stackId, isHeld: true, type, physicalId, properties, seen: { uniqueId: seen?.uniqueId } });
    }
    for (const { target } of record.value.dependencies) {
      if (typeof target === 'object') entries.push({ stackId, isHeld: false, ...target });
    }
  }
  return entries;
}

export function createDirectory({ store, clock }: { store: Store; clock: Clock }): Directory {
  const kept = new LRUCache<string, Map<string, DirectoryEntry[]>>({
    maxSize: MAX_ENTRIES,
    perf: clock,
    ttlResolution: 0,
  });
  return async (place) => {
    const known = kept.get(placeKey(place));
    if (known) return known;
    const entries = await readEntries(place, store);
    const byType = groupBy(entries, ({ type }) => type);
    const size = entries.length;
    if (size > 0) kept.set(placeKey(place), byType, { size, ttl: size * KEEP_MS_PER_ENTRY });
    return byType;
  };
}
