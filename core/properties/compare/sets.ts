import { UNNAMED_ENTRY } from '../../model/finding.ts';
import { isFields, listOf, own } from '../../model/values.ts';
import { isResolved, unresolvedCause } from '../../template/unresolved.ts';
import { type Comparison, isSame, merge, SAME } from './comparison.ts';
import { hasUnknownName, nameOf } from './entry-names.ts';
import { jsonTextOf } from './json-text.ts';
import { isFilledByService } from './list-kinds.ts';
import { type Pairing, pairUp } from './matching.ts';
import { atEntry, type Compare, differs, type Position, shapeOf, skipped } from './position.ts';
import { isServiceTag, isTags } from './tags.ts';

// Each difference is fingerprinted, which for a sensitive one is slow on purpose.
const MOST_ENTRIES_REPORTED = 200;

/** Two lists whose order means nothing. A `left` is an index of the declared one, and a `right` of the live one. */
interface Sets {
  declared: unknown[];
  live: unknown[];
  at: Position;
  compare: Compare;
  comparePair(left: number, right: number): Comparison;
}

export function compareAsSets(declared: unknown[], live: unknown[], at: Position, compare: Compare): Comparison {
  const compared = new Map<number, Comparison>();
  function comparePair(left: number, right: number): Comparison {
    const key = left * live.length + right;
    const known =
      compared.get(key) ?? compare(declared[left], live[right], atEntry(at, nameOf(declared[left]) ?? left, right));
    compared.set(key, known);
    return known;
  }
  const sets = { declared, live, at, compare, comparePair };
  const isFromElsewhere = elsewhereTest(sets);
  const isForeign = (right: number) => !isFromElsewhere(live[right]);
  const fits = (left: number, right: number) => isSame(comparePair(left, right));
  const pairing = pairUp(declared, live, { fits, isPreferred: isForeign });

  const spare = new Set(pairing.spare);
  const doubt = takeDoubtful(sets, pairing, spare, isForeign);
  const lacking = withoutRepeats(declared, pairing);
  const unpaired = [
    ...lacking.map((left) => takeSuccessor(sets, left, spare, (right) => lacking.length === 1 && isForeign(right))),
    ...additions(sets, [...spare].filter(isForeign)),
  ];
  return merge([
    ...[...pairing.leftOf].map(([right, left]) => comparePair(left, right)),
    doubt,
    ...[...spare].filter((right) => !isForeign(right)).map((right) => doubtsOnAttached(sets, live[right])),
    ...unpaired.slice(0, MOST_ENTRIES_REPORTED),
    !pairing.spare || unpaired.length > MOST_ENTRIES_REPORTED ? skipped(at, 'list-too-long') : SAME,
  ]);
}

/** Tells whether the service, CloudFormation or another resource of the template accounts for an undeclared entry. */
function elsewhereTest({ declared, at, compare }: Sets): (entry: unknown) => boolean {
  if (isTags(at)) return (entry) => isFields(entry) && isServiceTag(nameOf(entry) ?? '', at.around);
  if (isFilledByService(at, declared)) return () => true;
  const attached = [...attachedAt(at), ...listOf(own(at.around.perhapsAttached, shapeOf(at)))];
  return (entry) => attached.some((one) => isSame(compare(one, entry, atEntry(at, '', '-'))));
}

const attachedAt = (at: Position): unknown[] => listOf(own(at.around.attached, shapeOf(at)));

/** An entry is not known to be another resource's where a part of that, or whom it is attached to, is unknown. */
function doubtsOnAttached({ declared, at, compare }: Sets, entry: unknown): Comparison {
  if (isTags(at) || isFilledByService(at, declared)) return SAME;
  const fitting = attachedAt(at).filter((one) => isSame(compare(one, entry, atEntry(at, '', '-'))));
  return fitting.some(isResolved) ? SAME : skipped(at, unresolvedCause(fitting) ?? 'unresolved');
}

/**
 * Where an unknown declared entry could be any of several live ones, one of them was added, and nobody can say which.
 * They make one difference, whose unknown declared side keeps a revert from removing the wrong one.
 */
function takeDoubtful(sets: Sets, { leftOf }: Pairing, spare: Set<number>, isForeign: (right: number) => boolean) {
  const { declared, live, at, comparePair } = sets;
  const added = [...spare].filter(isForeign).slice(0, MOST_ENTRIES_REPORTED);
  const lefts: number[] = [];
  const rights = new Set<number>();
  for (const [partner, left] of added.length > 0 ? leftOf : []) {
    const rivals = isResolved(declared[left]) ? [] : added.filter((right) => isSame(comparePair(left, right)));
    if (rivals.length === 0) continue;
    lefts.push(left);
    for (const right of [partner, ...rivals]) rights.add(right);
  }
  if (lefts.length === 0) return SAME;
  for (const right of rights) spare.delete(right);
  return differs(at, { declared: lefts.map((left) => declared[left]), live: [...rights].map((right) => live[right]) });
}

/** A service keeps one of two equal entries. Two unknown ones need not be equal. */
function withoutRepeats(declared: unknown[], { leftOf, lacking }: Pairing): number[] {
  if (lacking.length === 0) return [];
  const seen = new Set([...leftOf.values()].map((left) => jsonTextOf(declared[left])));
  return lacking.filter((left) => {
    const text = jsonTextOf(declared[left]);
    const isRepeat = seen.has(text) && isResolved(declared[left]);
    seen.add(text);
    return !isRepeat;
  });
}

/** Compares a declared entry with the spare one that it has plainly turned into. Without one, it is missing. */
function takeSuccessor(sets: Sets, left: number, spare: Set<number>, mayFollowUnnamed: (right: number) => boolean) {
  const { declared, live, at, compare, comparePair } = sets;
  const entry = declared[left];
  const name = nameOf(entry);
  const position = atEntry(at, name ?? left, '-');
  // It may stand for `AWS::NoValue`.
  if (typeof entry === 'symbol') return compare(entry, undefined, position);
  const distance = (right: number) => comparePair(left, right).differences.length;
  const candidates = [...spare].filter((right) => (name ? nameOf(live[right]) === name : mayFollowUnnamed(right)));
  const [right] = name || candidates.length === 1 ? candidates.sort((a, b) => distance(a) - distance(b)) : [];
  if (right === undefined) return differs(position, { declared: entry });
  spare.delete(right);
  return comparePair(left, right);
}

function additions({ declared, live, at, compare }: Sets, rights: number[]): Comparison[] {
  // A name that the template does not spell out can be a secret, and a path is always shown.
  const hidesName = declared.some(hasUnknownName);
  const labelOf = (right: number) => (hidesName ? undefined : nameOf(live[right])) ?? UNNAMED_ENTRY;
  return rights.map((right) => {
    const position = atEntry(at, labelOf(right), right);
    // Another resource's entry that was edited is to be set back, not removed.
    const name = nameOf(live[right]);
    const original = attachedAt(at).find((one) => name !== undefined && nameOf(one) === name);
    return original ? compare(original, live[right], position) : differs(position, { live: live[right] });
  });
}
