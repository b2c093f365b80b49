import { memoized } from '../../../core/model/once.ts';
import { quotaOf } from '../../../core/model/quotas.ts';
import type { Batch, List, ListedEntry } from './bulk.ts';
import type { Probe } from './declaration.ts';
import type { Demand } from './demand.ts';
import { addProofs, type Proofs } from './proofs.ts';

/** Targets of one check that the same bulk reads can show. */
export interface Group<Client> extends Pick<Probe<Client>, 'call' | 'list' | 'batch'> {
  parent: string;
  keys: string[];
}

/** Gives what the cheapest bulk reads show of a group. Never rejects, and reads nothing where single reads are cheaper. */
export type BulkReader<Client> = (group: Group<Client>) => Promise<Proofs>;

export function createBulkReader<Client>(aws: Client, serviceId: string, demand: Demand): BulkReader<Client> {
  const costOf = (call: string) => 1 / quotaOf(serviceId, call).perSecond;
  const sharedList = memoized((list: List<Client>) => memoized((id: string) => shareList(list.pages(aws, id), demand)));

  async function readBatches(batch: Batch<Client>, { call, keys, parent }: Group<Client>, proofs: Proofs) {
    const unseen = keys.filter((key) => !proofs.has(key));
    for (let start = 0; start < unseen.length; start += batch.size) {
      const chunk = unseen.slice(start, start + batch.size);
      if (chunk.length < 2 || chunk.length * costOf(call) < costOf(batch.call)) return;
      const sightings = await batch.read(aws, chunk, parent).catch(() => undefined);
      if (!sightings) return;
      addProofs(proofs, sightings);
    }
  }

  return async (group) => {
    const { call, list, batch, keys, parent } = group;
    const proofs: Proofs = new Map();
    if (list) {
      const inBatches = batch ? Math.ceil(keys.length / batch.size) * costOf(batch.call) : Number.POSITIVE_INFINITY;
      const costWithout = Math.min(keys.length * costOf(call), inBatches) / costOf(list.call);
      const listed = await sharedList(list)(parent).seek(keys, costWithout);
      for (const key of keys) {
        const proof = listed.get(key);
        if (proof) proofs.set(key, proof);
      }
    }
    if (batch) await readBatches(batch, group, proofs);
    return proofs;
  };
}

// Of what the keys not yet shown would cost without the list, this share may be spent on pages in the hope of them.
const STAKE = 0.25;

/** One list, paged only as far as someone waits for it and shared by all the checks of a survey. */
interface SharedList {
  /** Pages on until these keys are shown or paging stops paying. `costWithout` is their price otherwise, in pages. */
  seek(keys: string[], costWithout: number): Promise<Proofs>;
}

function shareList(list: AsyncIterable<ListedEntry[]>, demand: Demand): SharedList {
  const pages = list[Symbol.asyncIterator]();
  const proofs: Proofs = new Map();
  let isOver = false;
  let pagesRead = 0;
  let asked = 0;
  let saved = 0;
  let paging: Promise<void> | undefined;

  function nextPagePays(): boolean {
    if (isOver || demand.isSmall()) return false;
    const expected = asked * demand.growth();
    // Where the survey covers every stack, most of what a first page shows will be asked for.
    if (pagesRead === 0 && demand.wholePlace) return expected >= 1;
    return pagesRead + 1 <= saved + STAKE * (expected - saved);
  }

  async function readPage(): Promise<void> {
    // A list that fails has simply shown no more. The single reads that follow meet the failure and report it.
    const page = await pages.next().catch(() => undefined);
    if (page?.done === false) addProofs(proofs, page.value);
    else isOver = true;
    pagesRead += 1;
    paging = undefined;
  }

  return {
    async seek(keys, costWithout) {
      asked += costWithout;
      let wanted = keys;
      for (;;) {
        const unseen = wanted.filter((key) => !proofs.has(key));
        saved += (costWithout * (wanted.length - unseen.length)) / keys.length;
        wanted = unseen;
        if (wanted.length === 0 || !(paging || nextPagePays())) return proofs;
        paging ??= readPage();
        await paging;
      }
    },
  };
}
