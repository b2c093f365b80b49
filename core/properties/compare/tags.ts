import { type Fields, isFields, own, textOf } from '../../model/values.ts';
import { type Comparison, isSame, merge, type Surroundings } from './comparison.ts';
import { type Compare, differs, type Position } from './position.ts';

const TAGS_PROPERTY = /^(Tags|TagList|(?!Exclude|Target|Resource|Cost|Variable)[A-Z]\w*Tags)$/;
// Put there by AWS, or by a service that looks after the resource, without the `aws:` prefix.
const SERVICE_TAG = /^(aws:|AmazonECSManaged$|AmazonECSCreated$|elasticbeanstalk:|eks:|unwedge:|lambda:createdBy$)/i;

export const isTagsProperty = (name: string): boolean => TAGS_PROPERTY.test(name);

export const isTags = (at: Position): boolean =>
  isTagsProperty(at.name) && !at.within?.includes('document') && at.within !== 'policy';

export function isServiceTag(key: string, { stackTags }: Pick<Surroundings, 'stackTags'>): boolean {
  return SERVICE_TAG.test(key) || own(stackTags, key) !== undefined;
}

const pairsOf = (tags: Fields) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
const keyOf = (tag: unknown) => textOf(own(tag, 'Key'));
const isUnknown = (tag: unknown) => typeof tag === 'symbol' || typeof own(tag, 'Key') === 'symbol';

/** Some types take tags as a map and return them as a list, or the other way round. Undefined for any other shapes. */
export function compareReshapedTags(
  declared: unknown,
  live: unknown,
  at: Position,
  compare: Compare,
): Comparison | undefined {
  if (Array.isArray(live) && isFields(declared)) return compare(pairsOf(declared), live, at);
  if (!Array.isArray(declared) || !isFields(live)) return undefined;
  const unknown = declared.filter(isUnknown);
  const named = declared.filter((tag) => !isUnknown(tag));
  if (named.some((tag) => keyOf(tag) === undefined)) return undefined;
  const known = Object.fromEntries(named.map((tag) => [keyOf(tag), own(tag, 'Value')]));
  if (unknown.length === 0) return compare(known, live, at);

  const liveTags = (isKnown: boolean) =>
    Object.fromEntries(Object.entries(live).filter(([key]) => Object.hasOwn(known, key) === isKnown));
  const others = compare(unknown, pairsOf(liveTags(false)), at);
  // A map has no positions to point at, and a path must not show a key that may be a secret.
  const whole = isSame(others) ? others : differs(at, { declared: unknown, live: liveTags(false) });
  return merge([compare(known, liveTags(true), at), whole]);
}
