import pMap from 'p-map';
import { digestOf } from '../../core/model/digest.ts';
import type { Store } from '../../core/model/ports/store.ts';

export const FIRST_STACK = 'stack-0';

/** Fills a store that holds one stack's findings and ticket, as if so many stacks like it had been scanned. */
export async function multiplyRecords(store: Store, stacks: number): Promise<void> {
  const digest = (await store.list('tickets')).items[0]?.id;
  if (digest === undefined) throw new Error('The scan issued no ticket.');
  const serials = Array.from({ length: stacks - 1 }, (_, index) => index + 1);
  for (const partition of ['findings', 'tickets', 'current-tickets']) {
    const [{ id = '', body = '' } = {}] = (await store.list(partition)).items;
    function copy(serial: number) {
      const ownDigest = digestOf(serial);
      const renamed = (text: string) =>
        text.replaceAll(FIRST_STACK, `stack-${serial}`).replaceAll(digest ?? '', ownDigest);
      return store.put(partition, renamed(id), renamed(body));
    }
    await pMap(serials, copy, { concurrency: 8 });
  }
}
