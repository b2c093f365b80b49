import { type Fields, isFields, own, textOf } from '../../model/values.ts';
import { unresolvedCause } from '../../template/unresolved.ts';
import { compareAbsent, isEmpty } from './absence.ts';
import { type Comparison, isSame, merge, SAME, type Surroundings } from './comparison.ts';
import { compareDocuments } from './documents.ts';
import { nameOf } from './entry-names.ts';
import { isOrdered, isStrictWhenEmpty } from './list-kinds.ts';
import { pathsIn } from './model-paths.ts';
import { atEntry, atKey, type Compare, differs, isUnder, type Position, skipped } from './position.ts';
import { compareScalars } from './scalars.ts';
import { automaticChanges } from './service-habits.ts';
import { compareAsSets } from './sets.ts';
import { compareReshapedTags, isServiceTag, isTags } from './tags.ts';
import { fitsPattern } from './transforms.ts';

const VARIABLES = /^(Variables|EnvironmentVariables|Environment|StageVariables)$/;
// A service may number a policy and its statements, and none of that changes what they allow.
const POLICY_LABELS = new Set(['Sid', 'Id', 'Version']);

/** Holds what a template declares against a live model. What the template leaves out is the service's to choose. */
export function compareProperties(declared: Fields, live: Fields, surroundings: Surroundings): Comparison {
  const managed = [...(surroundings.managed ?? []), ...automaticChanges(declared, live)];
  const returned = [...new Set([...(surroundings.returned ?? []), ...pathsIn(live)])];
  return compareFields(declared, live, {
    around: { ...surroundings, managed, returned },
    path: [],
    shape: [],
    pointer: '',
    name: '',
  });
}

function compare(declared: unknown, live: unknown, at: Position): Comparison {
  const { readOnly, writeOnly } = at.around.schema;
  if (declared === undefined || declared === null) return SAME;
  if (typeof declared === 'symbol') return skipped(at, unresolvedCause(declared) ?? 'unresolved');
  if (isUnder(at, writeOnly)) return skipped(at, 'write-only');
  if (live === undefined || live === null) {
    return isUnder(at, readOnly) ? SAME : compareAbsent(declared, at, compare);
  }
  return compareDocuments(declared, live, at, compare) ?? comparePresent(declared, live, at);
}

function comparePresent(declared: unknown, live: unknown, at: Position): Comparison {
  const reshaped = isTags(at) && compareReshapedTags(declared, live, at, compare);
  if (reshaped) return reshaped;
  if (Array.isArray(live)) return compareLists(asList(declared, at), live, at, compare);
  if (Array.isArray(declared)) {
    const comparison = compareLists(declared, asList(live, at), at, compare);
    return comparison.differences.length > 0 ? differs(at, { declared, live }) : comparison;
  }
  if (isFields(declared) && isFields(live)) return compareFields(declared, live, at);
  const [declaredText, liveText] = [textOf(declared), textOf(live)];
  if (declaredText === undefined || liveText === undefined) {
    return isEmpty(declared) && isEmpty(live) ? SAME : differs(at, { declared, live });
  }
  const verdict = compareScalars(declaredText, liveText, at);
  if (verdict === 'same') return SAME;
  return verdict === 'different' ? differs(at, { declared, live }) : skipped(at, verdict);
}

/** Where one side has a list, the other may have its one entry, or its entries joined by commas. */
function asList(value: unknown, at: Position): unknown[] {
  if (Array.isArray(value)) return value;
  if (isEmpty(value)) return [];
  return typeof value === 'string' && !at.within ? value.split(',').map((item) => item.trim()) : [value];
}

function compareFields(declared: Fields, live: Fields, outer: Position): Comparison {
  const isVariables = VARIABLES.test(outer.name) && isMapOfVariables(declared, outer);
  const isUserMap = outer.shape.at(-1) !== '*' && (isTags(outer) || isVariables);
  const at: Position = isUserMap && !outer.within ? { ...outer, within: 'user-map' } : outer;
  const liveKeys = new Map(Object.keys(declared).map((key) => [key, liveKeyOf(key, live, at)]));
  const parts = [...liveKeys].map(([key, liveKey]) =>
    compareMember(declared, key, own(live, liveKey), atKey(at, key, liveKey)),
  );
  if (!at.within) return merge(parts);

  const expected = new Set(liveKeys.values());
  const isNoCondition = (key: string) =>
    key === 'Condition' && isFields(live[key]) && Object.keys(live[key]).length === 0;
  const isExcused = (key: string) =>
    (isTags(at) && isServiceTag(key, at.around)) ||
    (at.within === 'policy' && (POLICY_LABELS.has(key) || isNoCondition(key)));
  const added = Object.keys(live).filter((key) => !expected.has(key) && !isExcused(key) && live[key] !== null);
  return merge([...parts, ...added.map((key) => differs(atKey(at, key), { live: live[key] }))]);
}

function compareMember(block: Fields, key: string, live: unknown, at: Position): Comparison {
  const comparison = compare(block[key], live, at);
  if (isSame(comparison)) return comparison;
  const isRead = (form: unknown) => {
    if (form instanceof RegExp) return fitsPattern(form, block[key], live, at.around);
    // A rule for every protocol is read with -1 for its ports, or with none.
    if (form === null || live === undefined) return isEmpty(live) && (isEmpty(form) || form === -1);
    return isSame(compare(form, live, at));
  };
  return at.around.readForms?.get(block)?.[key]?.some(isRead) ? SAME : comparison;
}

/** `Environment` is a block of settings in some types, and the variables themselves in others. */
function isMapOfVariables(declared: Fields, at: Position): boolean {
  return (
    at.name !== 'Environment' ||
    at.around.type.startsWith('AWS::SageMaker::') ||
    !Object.keys(declared).some((key) => /^[A-Z][a-z]/.test(key))
  );
}

/** Properties that take free JSON accept `camelCase` keys, and return them in `PascalCase`. */
function liveKeyOf(key: string, live: Fields, at: Position): string {
  const keepsCase = (at.within !== undefined && at.within !== 'policy') || Object.hasOwn(live, key);
  return keepsCase ? key : (Object.keys(live).find((other) => other.toLowerCase() === key.toLowerCase()) ?? key);
}

function compareLists(declared: unknown[], live: unknown[], at: Position, compare: Compare): Comparison {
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
