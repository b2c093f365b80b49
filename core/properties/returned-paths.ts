import * as z from 'zod';
import type { Store } from '../model/ports/store.ts';
import type { Fields } from '../model/values.ts';
import { collection, readWhole } from '../records/collection.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import { pathsIn } from './compare/model-paths.ts';

const MOST_PATHS = 2_000;

/** The declared paths that this read returned. */
export function returnedBy({ declared, live }: { declared: Fields; live: Fields }): string[] {
  const shown = new Set(pathsIn(live));
  return pathsIn(declared).filter((path) => shown.has(path));
}

/** Notes the paths that reads of a type have just returned, and gives all that any has, in this scan or an earlier one. */
export type ReturnedPaths = (type: string, seen: string[]) => Promise<string[]>;

/** By account, region and type. */
export const returnedPathRecords = (store: Store) => collection(store, 'returned-paths', z.array(z.string()));

export function returnedPaths({ store, cloud }: ScanPorts): ReturnedPaths {
  const records = returnedPathRecords(store);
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
