import { isFields } from '../../model/values.ts';

// The keys of a map can be anything, a secret included. Property names are spelt like this.
const PROPERTY_NAME = /^[A-Z][A-Za-z\d]{1,60}$/;

/** The dotted paths of a model's plain values, with `*` for a list's entries. */
export function pathsIn(value: unknown, path: string[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => pathsIn(entry, [...path, '*']));
  if (!isFields(value)) return value === undefined || value === null ? [] : [path.join('.')];
  return Object.entries(value).flatMap(([key, part]) => (PROPERTY_NAME.test(key) ? pathsIn(part, [...path, key]) : []));
}
