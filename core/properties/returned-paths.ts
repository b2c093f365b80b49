import * as z from 'zod';
import type { ScanPorts } from '../detect/request.ts';
import { collection, readWhole } from '../records/collection.ts';
import { type Fields, isFields } from '../template/values.ts';

// The keys of a map can be anything, a secret included. Property names are spelt like this.
const PROPERTY_NAME = /^[A-Z][A-Za-z\d]{1,60}$/;
const MOST_PATHS = 2_000;

/** The dotted paths of a model's plain values, with `*` for a list's entries. */
function pathsIn(value: unknown, path: string[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => pathsIn(entry, [...path, '*']));
  if (!isFields(value)) return value === undefined || value === null ? [] : [path.join('.')];
  return Object.entries(value).flatMap(([key, part]) => (PROPERTY_NAME.test(key) ? pathsIn(part, [...path, key]) : []));
}

/** The declared paths that this read returned. */
export function returnedBy({ declared, live }: { declared: Fields; live: Fields }): string[] {
  const shown = new Set(pathsIn(live));
  return pathsIn(declared).filter((path) => shown.has(path));
}

/** Notes the paths that reads of a type have just returned, and gives all that any has, in this scan or an earlier one. */
export type ReturnedPaths = (type: string, seen: string[]) => Promise<string[]>;

export function returnedPaths({ store, cloud }: ScanPorts): ReturnedPaths {
  const records = collection(store, 'returned-paths', z.array(z.string()));
  const known = new Map<string, Promise<string[]>>();

  return (type, seen) => {
    const id = `${cloud.place.account} ${cloud.place.region} ${type}`;
    const grown = (known.get(id) ?? readWhole(records, id)).then(async (before = []) => {
      const after = [...new Set([...before, ...seen])].slice(0, MOST_PATHS);
      // A path that a lost write forgets is reported as not returned, and is noted again at its next read.
      if (after.length > before.length) await records.put(id, after).catch(() => undefined);
      return after;
    });
    known.set(id, grown);
    return grown;
  };
}
