import { unresolvedCause } from '../../template/unresolved.ts';
import { type Comparison, isSame, merge, SAME } from './comparison.ts';
import { nameOf } from './entry-names.ts';
import { isOrdered, isStrictWhenEmpty } from './list-kinds.ts';
import { atEntry, type Compare, differs, type Position, skipped } from './position.ts';
import { compareAsSets } from './sets.ts';

export function compareLists(declared: unknown[], live: unknown[], at: Position, compare: Compare): Comparison {
  if (declared.length === 0 && !isStrictWhenEmpty(at)) return SAME;
  return isOrdered(at) ? compareInOrder(declared, live, at, compare) : compareAsSets(declared, live, at, compare);
}

function compareInOrder(declared: unknown[], live: unknown[], at: Position, compare: Compare): Comparison {
  if (declared.length !== live.length) {
    const mayBeSame = declared.length > live.length && lacksOnlyUnknowns(declared, live, at, compare);
    return mayBeSame ? skipped(at, unresolvedCause(declared) ?? 'unresolved') : differs(at, { declared, live });
  }
  const byPosition = merge(
    declared.map((entry, index) => compare(entry, live[index], atEntry(at, nameOf(entry) ?? index, index))),
  );
  const isOnlyReordered = !isSame(byPosition) && isSame(compareAsSets(declared, live, at, compare));
  return isOnlyReordered ? differs(at, { declared, live }) : byPosition;
}

/** An unknown entry may stand for `AWS::NoValue`. The known ones must all be there, in their order. */
function lacksOnlyUnknowns(declared: unknown[], live: unknown[], at: Position, compare: Compare): boolean {
  const known = declared.filter((entry) => typeof entry !== 'symbol');
  let found = 0;
  for (const [index, entry] of live.entries()) {
    if (found < known.length && isSame(compare(known[found], entry, atEntry(at, index, index)))) found++;
  }
  return found === known.length;
}
