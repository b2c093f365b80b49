export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A key the value itself holds. Names such as `constructor` are data in a template. */
export function own(value: unknown, key: string): unknown {
  return isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function childrenOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isFields(value) ? Object.values(value) : [];
}

/** CloudFormation takes a number or a boolean wherever it wants a string. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : undefined;
}

/** A number only where that loses nothing: `054676820928` and `3.10` stay as written. */
export function numberAsWritten(source: string): number | string {
  const number = Number(source);
  return Number.isFinite(number) && String(number) === source ? number : source;
}

export function intrinsicOf(value: unknown): { name: string; argument: unknown } | undefined {
  if (!isFields(value)) return undefined;
  const [name, second] = Object.keys(value);
  if (name === undefined || second !== undefined) return undefined;
  return name === 'Ref' || name.startsWith('Fn::') ? { name, argument: value[name] } : undefined;
}

/** For `DependsOn` and the like, which take one item or a list. */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}
