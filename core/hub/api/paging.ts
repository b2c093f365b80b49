import type { Page } from '../../model/ports/store.ts';
import type { Collection } from '../../records/collection.ts';
import { cursorAt, positionOf } from '../../records/cursor.ts';

// Lambda answers with 6 MB at most, and escaping the body into that answer adds to it.
const MAX_PAGE_BYTES = 3 * 1024 * 1024;
// A filter that matches little must not keep a request reading past API Gateway's 30 seconds.
const MAX_READS = 20;
const RECORDS_PER_READ = 100;

type Listing<T> = Page<T> & { damaged: string[] };

export interface Source<T> {
  read(options: { after?: string; limit: number }): Promise<Listing<T>>;
  /** The id that `read` lists the item under. */
  idOf(item: T): string;
}

export async function pageThrough<T>(
  source: Source<T>,
  { limit, cursor }: { limit: number; cursor?: string },
  keeps: (item: T) => boolean = () => true,
): Promise<Listing<T>> {
  const page: Listing<T> = { items: [], damaged: [] };
  let after = cursor === undefined ? undefined : positionOf(cursor).id;
  let bytes = 0;
  for (let reads = 0; reads < MAX_READS; reads++) {
    const size = reads === 0 ? Math.min(limit, RECORDS_PER_READ) : RECORDS_PER_READ;
    const { items, damaged, next } = await source.read({ after, limit: size });
    page.damaged.push(...damaged);
    for (const item of items.filter(keeps)) {
      page.items.push(item);
      bytes += Buffer.byteLength(JSON.stringify(item));
      if (page.items.length >= limit || bytes > MAX_PAGE_BYTES)
        return { ...page, next: cursorAt({ id: source.idOf(item) }) };
    }
    if (next === undefined) return page;
    after = next;
  }
  return { ...page, next: after && cursorAt({ id: after }) };
}

export function recordsOf<T>(records: Collection<T>): Source<{ id: string; value: T }> {
  return {
    async read(options) {
      const { items, next } = await records.page(options);
      const damaged = items.flatMap((entry) => (entry.kind === 'damaged' ? `${entry.partition}/${entry.id}` : []));
      return { items: items.filter((entry) => entry.kind === 'whole'), damaged, next };
    },
    idOf: ({ id }) => id,
  };
}
