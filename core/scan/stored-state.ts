import { stringify } from 'safe-stable-stringify';
import { type Place, stackIdPrefix } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import type { Collection, Entry } from '../records/collection.ts';
import { type FindingsRecord, findingsRecords } from '../records/findings.ts';
import { type Inventory, inventoryRecords } from '../records/inventory.ts';
import type { DamagedRecord } from './report.ts';

/** A record as it was before the probes, and a write that fails if anyone has changed it since. */
export interface Slot<T> {
  /** Undefined for a damaged record too. */
  value: T | undefined;
  exists: boolean;
  /** Undefined removes the record. False when another scan wrote first. */
  replace(value: T | undefined): Promise<boolean>;
}

export interface Shelf<T> {
  /** The first call for a stack answers from the pages read at the start, if any were. Later calls read afresh. */
  open(stackId: string): Promise<Slot<T>>;
  /** For a look at another stack's record. A damaged one is left for that stack's own scan to report. */
  peek(stackId: string): Promise<T | undefined>;
  /** Ids of the records in those pages. */
  ids: readonly string[];
}

export interface StoredState {
  findings: Shelf<FindingsRecord>;
  inventory: Shelf<Inventory>;
  damaged: Map<string, DamagedRecord>;
}

/** `inPages` suits a scan of many stacks: a page holds hundreds of records. */
export async function openStoredState(store: Store, place: Place, inPages: boolean): Promise<StoredState> {
  const damaged = new Map<string, DamagedRecord>();

  async function shelfOf<T>(records: Collection<T>): Promise<Shelf<T>> {
    const paged = new Map<string, () => Entry<T>>();
    const opened = new Set<string>();
    if (inPages) for await (const { id, open } of records.unopened(stackIdPrefix(place))) paged.set(id, open);
    return {
      ids: [...paged.keys()],
      async peek(id) {
        const entry = inPages && !opened.has(id) ? paged.get(id)?.() : await records.read(id);
        return entry?.kind === 'whole' ? entry.value : undefined;
      },
      async open(id) {
        const entry = inPages && !opened.has(id) ? paged.get(id)?.() : await records.read(id);
        opened.add(id);
        paged.delete(id);
        if (entry?.kind === 'damaged') {
          damaged.set(`${entry.partition}/${id}`, { partition: entry.partition, id, problem: entry.problem });
        }
        return slotOf(records, id, entry);
      },
    };
  }

  const [findings, inventory] = await Promise.all([
    shelfOf(findingsRecords(store)),
    shelfOf(inventoryRecords(store, place)),
  ]);
  return { findings, inventory, damaged };
}

function slotOf<T>(records: Collection<T>, id: string, entry: Entry<T> | undefined): Slot<T> {
  const value = entry?.kind === 'whole' ? entry.value : undefined;
  return {
    value,
    exists: entry !== undefined,
    async replace(next) {
      // All of it can be derived again, so a damaged record is rebuilt. A newer Unwedge's is not ours to touch.
      if (entry?.kind === 'damaged' && entry.problem === 'newer-format') return true;
      if (next === undefined) return entry === undefined || records.delete(id, entry.revision);
      if (value !== undefined && stringify(next) === stringify(value)) return true;
      return (await records.put(id, next, entry?.revision ?? null)) !== undefined;
    },
  };
}
