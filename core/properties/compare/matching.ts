import { groupBy } from '../../model/group-by.ts';
import { jsonTextOf } from './json-text.ts';

// Enough for 300 entries in any order when none comes back exactly as it was declared.
const MOST_TRIES = 50_000;
// In a list this short there are tries enough to part two equal entries, where that lets one more be paired.
const SHORT_LIST = 100;

interface Rules {
  fits(left: number, right: number): boolean;
  /** Such live entries are offered first. */
  isPreferred(right: number): boolean;
}

export interface Pairing {
  /** The declared index of each paired live index. */
  leftOf: Map<number, number>;
  /** Declared entries for which no live one is left. */
  lacking: number[];
  /** Live entries that were not needed, in the order of their text. Undefined if the tries ran out first. */
  spare?: number[];
}

const textsOf = (entries: unknown[]): string[] => entries.map((entry) => jsonTextOf(entry) ?? '');

const inOrderOf = (texts: string[], indices: number[]): number[] =>
  indices.sort((a, b) => ((texts[a] ?? '') < (texts[b] ?? '') ? -1 : Number(texts[a] !== texts[b])));

/** The largest one-to-one pairing, whatever the order of the live entries. Equal entries take no tries. */
export function pairUp(declared: unknown[], live: unknown[], { fits, isPreferred }: Rules): Pairing {
  const [declaredTexts, liveTexts] = [textsOf(declared), textsOf(live)];
  const waiting = groupBy([...live.keys()].reverse(), (right) => liveTexts[right] ?? '');
  const leftOf = new Map<number, number>();
  const lefts: number[] = [];
  for (const [left, text] of declaredTexts.entries()) {
    const right = waiting.get(text)?.pop();
    if (right === undefined) lefts.push(left);
    else leftOf.set(right, left);
  }
  const open = [...live.keys()].filter((right) => live.length <= SHORT_LIST || !leftOf.has(right));
  const rights = inOrderOf(liveTexts, open);
  const offered = lefts.length > 0 ? [...rights.filter(isPreferred), ...rights.filter((one) => !isPreferred(one))] : [];
  const { lacking, isWhole } = pairByTrying(inOrderOf(declaredTexts, lefts), offered, leftOf, fits);
  const spare = isWhole ? rights.filter((right) => !leftOf.has(right)) : undefined;
  return { leftOf, lacking: lacking.sort((a, b) => a - b), spare };
}

/** The first fit is not enough: a sparse or unresolved entry fits several, and could take the only one that another fits. */
function pairByTrying(lefts: number[], rights: number[], leftOf: Map<number, number>, fits: Rules['fits']) {
  let tries = 0;
  const tryPair = (left: number, right: number) => ++tries <= MOST_TRIES && fits(left, right);

  function place(left: number, visited: Set<number>): boolean {
    const displaces = (right: number) => {
      const holder = leftOf.get(right);
      if (holder === undefined || visited.has(right) || !tryPair(left, right)) return false;
      return place(holder, visited.add(right));
    };
    const partner = rights.find((right) => !leftOf.has(right) && tryPair(left, right)) ?? rights.find(displaces);
    if (partner !== undefined) leftOf.set(partner, left);
    return partner !== undefined;
  }

  const lacking: number[] = [];
  for (const left of lefts) {
    if (place(left, new Set())) continue;
    if (tries > MOST_TRIES) return { lacking, isWhole: false };
    lacking.push(left);
  }
  return { lacking, isWhole: true };
}
