import { childrenOf, isFields } from '../model/values.ts';

/** Each of these stands in the place of the smallest value that cannot be known. */
export const UNRESOLVED = Symbol('unresolved');
export const NO_ECHO = Symbol('no-echo');
export const DYNAMIC_REFERENCE = Symbol('dynamic-reference');

export type UnresolvedCause = 'unresolved' | 'no-echo' | 'dynamic-reference';

function holds(value: unknown, test: (leaf: unknown) => boolean): boolean {
  return test(value) || childrenOf(value).some((child) => holds(child, test));
}

/** Whether the value is known all the way down. */
export const isResolved = (value: unknown): boolean => !holds(value, (leaf) => typeof leaf === 'symbol');

/** What stands for anything computed from this value. A secret cause outranks a plain one. */
export function unknownFrom(value: unknown): symbol {
  return [NO_ECHO, DYNAMIC_REFERENCE].find((cause) => holds(value, (leaf) => leaf === cause)) ?? UNRESOLVED;
}

/** Why the value, or a part of it, is not known; undefined when all of it is. */
export function unresolvedCause(value: unknown): UnresolvedCause | undefined {
  return isResolved(value) ? undefined : (unknownFrom(value).description as UnresolvedCause);
}

/** CloudFormation returns `?` for each non-ASCII character of a template or parameter, so any `?` may be one. */
export function mayHaveLostText(value: unknown): boolean {
  const inText = (text: unknown) => typeof text === 'string' && text.includes('?');
  return holds(value, (part) => inText(part) || (isFields(part) && Object.keys(part).some(inText)));
}
