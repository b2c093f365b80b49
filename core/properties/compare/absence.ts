import { childrenOf, isFields, own, textOf } from '../../model/values.ts';
import { isResolved } from '../../template/unresolved.ts';
import { type Comparison, isSame, merge, SAME } from './comparison.ts';
import { atEntry, atKey, type Compare, differs, isUnder, type Position, shapeOf, skipped } from './position.ts';
import { isKnownToBeReturned, isNeverReturned } from './service-habits.ts';
import { isServiceTag, isTags } from './tags.ts';

// Services leave out a setting that is switched off.
const OFF = /^(false|0|none|disabled|off)$/i;
// For these, off is a restriction, and no value at all lifts it.
const OFF_IS_A_LIMIT = /^(ReservedConcurrentExecutions|Maximum\w+|Throttling\w+Limit|Allow\w+)$/;
const WAF_CHOICES = /^(Allow|Block|Count|Captcha|Challenge|None|UriPath|QueryString|Method|HTTPMethod|IP|All\w*)$/;

export function isEmpty(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return childrenOf(value).every(isEmpty);
  return value === undefined || value === null || value === '';
}

/** Something is declared and the live model has nothing there. That is drift, unless none of it could be expected. */
export function compareAbsent(declared: unknown, at: Position, compare: Compare): Comparison {
  if (at.within)
    return isResolved(declared) && at.within === 'policy' && isEmpty(declared) ? SAME : differs(at, { declared });
  // In WAF an empty block is the choice itself, as in `Block: {}`.
  const isChoice = at.around.type.startsWith('AWS::WAFv2::') && isFields(declared) && WAF_CHOICES.test(at.name);
  if (isEmpty(declared) && !isChoice) return SAME;
  const { createOnly, defaults } = at.around.schema;
  const fallback = own(defaults, shapeOf(at));
  if (fallback !== undefined && isSame(compare(declared, fallback, at))) return SAME;
  // What is fixed at creation cannot have been taken away since.
  if (isUnder(at, createOnly) || isNeverReturned(at)) return skipped(at, 'not-returned');

  const text = textOf(declared);
  if (text !== undefined) {
    if (OFF.test(text) && !OFF_IS_A_LIMIT.test(at.name)) return SAME;
    return mayBeLeftOut(at) ? skipped(at, 'not-returned') : differs(at, { declared });
  }
  const parts = merge(
    partsOf(declared, { ...at, hasVanished: true }).map(([part, position]) => compare(part, undefined, position)),
  );
  return isSame(parts) && !isChoice && !isVanishedList(declared, parts, at) ? parts : differs(at, { declared });
}

/** A lone property may be one that the handler never returns. A vanished block, or a key of a map, is not. */
function mayBeLeftOut(at: Position): boolean {
  const isProperty = /^[A-Z][A-Za-z\d]*[a-z][A-Za-z\d]*$/.test(at.name) && !/Parameters$/.test(at.shape.at(-2) ?? '');
  // An entry that lacks its name, its value or what it points at is another entry.
  const identifiesEntry = at.shape.at(-2) === '*' && /(Key|Name|Id|Arn|Value)$/.test(at.name);
  return isProperty && !identifiesEntry && !at.hasVanished && !isKnownToBeReturned(at);
}

function partsOf(declared: unknown, at: Position): [unknown, Position][] {
  if (isFields(declared)) return Object.entries(declared).map(([key, part]) => [part, atKey(at, key)]);
  const isExpected = (entry: unknown) => !(isTags(at) && isServiceTag(String(own(entry, 'Key')), {}));
  return childrenOf(declared)
    .filter(isExpected)
    .map((entry, index) => [entry, atEntry(at, index, '-')]);
}

const isSwitch = (entry: unknown): boolean => own(entry, 'Enabled') !== undefined;

/** An entry of a list counts by being there, unless it says that it is off. */
function isVanishedList(declared: unknown, parts: Comparison, at: Position): boolean {
  return Array.isArray(declared) && parts.notCompared.length === 0 && !isTags(at) && !declared.every(isSwitch);
}
