import type { ListedEntry } from './bulk.ts';
import type { Demand } from './demand.ts';
import { addProofs, type Proofs } from './proofs.ts';

// Of what the keys not yet shown would cost without the list, this share may be spent on pages in the hope of them.
const STAKE = 0.25;

/** One list, paged only as far as someone waits for it and shared by all the checks of a survey. */
export interface SharedList {
  /** Pages on until these keys are shown or paging stops paying. `costWithout` is their price otherwise, in pages. */
  seek(keys: string[], costWithout: number): Promise<Proofs>;
}

export function shareList(list: AsyncIterable<ListedEntry[]>, demand: Demand): SharedList {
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
