import { unescape as percentDecoded } from 'node:querystring';
import { parsedJson } from '../../model/parsed-json.ts';
import { isFields } from '../../model/values.ts';
import { type Comparison, isSame, merge, type ValueDifference } from './comparison.ts';
import { canonicalPolicies, isPolicy } from './policy.ts';
import { type Compare, differs, type Position } from './position.ts';

// In these, every key narrows what matches, and every list is a set of alternatives.
const PATTERNS = /^(EventPattern|FilterPolicy|Pattern)$/;
const VERBATIM_DOCUMENTS = /^(Definition|DefinitionString|DashboardBody|Input|Value|Content)$/;

/** IAM's own API gives a policy URL-encoded, and a handler can pass that on. */
export function parsedLive(value: unknown): unknown {
  return typeof value === 'string' && /^%7B.*%7D$/i.test(value) ? parsedJson(percentDecoded(value)) : parsedJson(value);
}

/** Compares policies and JSON text by meaning, and gives one difference for the whole. Undefined for other values. */
export function compareDocuments(
  declared: unknown,
  live: unknown,
  at: Position,
  compare: Compare,
): Comparison | undefined {
  if (at.within) return undefined;
  const [ours, theirs] = [parsedJson(declared), parsedLive(live)];
  if (typeof ours !== 'object' || typeof theirs !== 'object') return undefined;
  const asWhole = (inside: Comparison, excerpt?: ValueDifference['excerpt']) =>
    isSame(inside) ? inside : merge([differs(at, { declared, live, excerpt }), { ...inside, differences: [] }]);

  if (isPolicy(ours) && isFields(theirs)) {
    const [wanted, found] = canonicalPolicies(ours, theirs, at.around);
    const inPolicy = (a: unknown, b: unknown) => compare(a, b, { ...at, within: 'policy' });
    const inside = inPolicy(wanted, found);
    if (isSame(inside)) return inside;
    const lost = wanted.Statement.filter((one) => !found.Statement.some((other) => isSame(inPolicy(one, other))));
    const gained = found.Statement.filter((other) => !wanted.Statement.some((one) => isSame(inPolicy(one, other))));
    return asWhole(inside, lost.length + gained.length > 0 ? { declared: lost, live: gained } : undefined);
  }
  if (PATTERNS.test(at.name)) return asWhole(compare(ours, theirs, { ...at, within: 'unordered-document' }));
  if (ours === declared && theirs === live) return undefined;
  // Other JSON text is a service's own settings, to which it adds defaults.
  const within = VERBATIM_DOCUMENTS.test(at.name) ? 'ordered-document' : undefined;
  return asWhole(compare(ours, theirs, { ...at, within }));
}
