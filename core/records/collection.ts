import type * as z from 'zod';
import { OVERTAKEN, untilNotOvertaken } from '../model/contention.ts';
import { UnwedgeError } from '../model/errors.ts';
import type { ListOptions, Page, Store, StoredItem } from '../model/ports/store.ts';

const FORMAT_VERSION = 1;

export type Entry<T> =
  | { kind: 'whole'; id: string; revision: string; value: T }
  | { kind: 'damaged'; id: string; revision: string; partition: string; problem: 'unreadable' | 'newer-format' };

export interface Collection<T> {
  read(id: string): Promise<Entry<T> | undefined>;
  /** Like `read`, but a damaged record is an error. */
  get(id: string): Promise<{ value: T; revision: string } | undefined>;
  /** Tells whether a record has changed, without the cost of parsing it. */
  revisionOf(id: string): Promise<string | undefined>;
  /** The new revision, or undefined if `expect` (a revision, or null for none) was not what is stored. */
  put(id: string, value: T, expect?: string | null): Promise<string | undefined>;
  /** Read, change and write until no one else got in between. `change` returns undefined to write nothing. */
  update(id: string, change: (current: T | undefined) => T | undefined): Promise<T | undefined>;
  delete(id: string, expect?: string): Promise<boolean>;
  page(options?: ListOptions): Promise<Page<Entry<T>>>;
  all(prefix?: string): AsyncIterable<Entry<T>>;
  /** Like `all`, but each record is parsed only when it is opened. */
  unopened(prefix?: string): AsyncIterable<{ id: string; open(): Entry<T> }>;
}

export function damagedRecordError(
  entry: Omit<Extract<Entry<unknown>, { kind: 'damaged' }>, 'kind' | 'revision'>,
): UnwedgeError {
  const record = `The stored record ${entry.partition}/${entry.id}`;
  return entry.problem === 'newer-format'
    ? new UnwedgeError('DamagedRecord', `${record} was written by a newer Unwedge.`, { cure: 'Upgrade Unwedge.' })
    : new UnwedgeError('DamagedRecord', `${record} is damaged.`, { cure: 'Restore it from a backup, or remove it.' });
}

/** Typed records in one partition. Each carries a format version and is parsed on every read. */
export function collection<T>(
  store: Store,
  partition: string,
  schema: z.ZodType<T>,
  expiresAt?: (value: T) => string | undefined,
): Collection<T> {
  function open({ id, revision, body }: StoredItem): Entry<T> {
    const envelope = parseEnvelope(body);
    const parsed = envelope?.format === FORMAT_VERSION ? schema.safeParse(envelope.value) : undefined;
    if (parsed?.success) return { kind: 'whole', id, revision, value: parsed.data };
    const isNewer = typeof envelope?.format === 'number' && envelope.format > FORMAT_VERSION;
    return { kind: 'damaged', id, revision, partition, problem: isNewer ? 'newer-format' : 'unreadable' };
  }

  const records: Collection<T> = {
    async read(id) {
      const item = await store.get(partition, id);
      return item && open(item);
    },
    async get(id) {
      const entry = await records.read(id);
      if (entry?.kind === 'damaged') throw damagedRecordError(entry);
      return entry;
    },
    revisionOf: async (id) => (await store.get(partition, id))?.revision,
    put(id, value, expect) {
      // Parsing on the way in keeps out both what could not be read back and fields that the schema does not know.
      const body = JSON.stringify({ format: FORMAT_VERSION, value: schema.parse(value) });
      return store.put(partition, id, body, { expect, expiresAt: expiresAt?.(value) });
    },
    update: (id, change) =>
      untilNotOvertaken(`${partition}/${id}`, async () => {
        const current = await records.get(id);
        const changed = change(current?.value);
        if (changed === undefined) return current?.value;
        return (await records.put(id, changed, current?.revision ?? null)) ? changed : OVERTAKEN;
      }),
    delete: (id, expect) => store.delete(partition, id, expect),
    async page(options) {
      const { items, next } = await store.list(partition, options);
      return { items: items.map(open), next };
    },
    async *all(prefix) {
      for await (const record of records.unopened(prefix)) yield record.open();
    },
    async *unopened(prefix) {
      let after: string | undefined;
      do {
        const page = await store.list(partition, { prefix, after });
        yield* page.items.map((item) => ({ id: item.id, open: () => open(item) }));
        after = page.next;
      } while (after !== undefined);
    },
  };
  return records;
}

/** For records that are simply written anew: a damaged one reads as missing. */
export async function readWhole<T>(records: Collection<T>, id: string): Promise<T | undefined> {
  const entry = await records.read(id);
  return entry?.kind === 'whole' ? entry.value : undefined;
}

function parseEnvelope(body: string): { format?: unknown; value?: unknown } | undefined {
  try {
    return JSON.parse(body) ?? undefined;
  } catch {
    return undefined;
  }
}
