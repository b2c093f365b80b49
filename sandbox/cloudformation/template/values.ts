export type Mapping = Record<string, unknown>;

/** A value that exists only once a resource does. Two are equal when they stand for the same expression. */
export class Pending {
  readonly expression: unknown;

  constructor(expression: unknown) {
    this.expression = expression;
  }

  toJSON(): string {
    return '{{changeSet:KNOWN_AFTER_APPLY}}';
  }
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Pending);
}

/** Reads a key that came from a template, where `constructor` is a name like any other. */
export function member(value: unknown, key: string): unknown {
  return isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function memberAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce(member, value);
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function entriesOf(value: unknown): [string, unknown][] {
  return isMapping(value) ? Object.entries(value) : [];
}

export function mapValues(value: Mapping, change: (item: unknown, key: string) => unknown): Mapping {
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item, key)]));
}

export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return isMapping(value) ? mapValues(value, (item) => mapLeaves(item, change)) : change(value);
}

export function hasPending(value: unknown): boolean {
  if (value instanceof Pending) return true;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasPending);
}

/** CloudFormation holds every scalar as a string, so `5` and `"5"` are one value. */
export function withStringScalars(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === 'number' || typeof leaf === 'boolean' ? String(leaf) : leaf));
}

export function sameValue(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left instanceof Pending && right instanceof Pending) return sameValue(left.expression, right.expression);
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameValue(item, right[index]));
  }
  if (isMapping(left) && isMapping(right)) return changedKeys(left, right).length === 0;
  if (typeof left === 'object' || typeof right === 'object') return false;
  return left !== undefined && right !== undefined && String(left) === String(right);
}

export function changedKeys(before: Mapping, after: Mapping): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !sameValue(member(before, key), member(after, key)));
}

export interface Difference {
  /** A JSON pointer. */
  path: string;
  before: unknown;
  after: unknown;
}

/** The deepest places where two values differ. */
export function differences(before: unknown, after: unknown, path: string): Difference[] {
  if (sameValue(before, after)) return [];
  if (isMapping(before) && isMapping(after)) {
    return changedKeys(before, after).flatMap((key) =>
      differences(member(before, key), member(after, key), `${path}/${key}`),
    );
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ path, before, after }];
  const longer = before.length > after.length ? before : after;
  return longer.flatMap((_, index) => differences(before[index], after[index], `${path}/${index}`));
}

export function asText(value: unknown): string | undefined {
  const plain = value instanceof Pending ? value.toJSON() : value;
  return typeof plain === 'object' ? JSON.stringify(plain) : plain?.toString();
}

/** How CloudFormation's read calls show text. */
export function withoutNonAscii(text: string): string {
  return text.replace(/\P{ASCII}/gu, '?');
}

/** How events and change sets show a resource's values: as strings, and masked where they hold a NoEcho value. */
export function asShown(value: unknown, secrets: string[]): unknown {
  const show = (text: string) => (secrets.some((secret) => text.includes(secret)) ? '****' : withoutNonAscii(text));
  return mapLeaves(withStringScalars(value), (leaf) => (typeof leaf === 'string' ? show(leaf) : leaf));
}
