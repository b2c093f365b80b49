import { createHash } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap, { pMapSkip } from 'p-map';
import { lock } from 'proper-lockfile';
import type { Store, StoredItem } from '../../core/model/ports/store.ts';
import { makePrivateFolder, onDisk, readIfPresent, unlessMissing, writePrivateFile } from './disk.ts';

const LEAST_PAGE_SIZE = 1000;
// Each page reads the whole folder's names, so pages grow with it.
const MOST_PAGES = 10;

const revisionOf = (body: string): string => createHash('sha256').update(body).digest('hex');

// A lock is held for one read and one write. That of a killed process is taken over after `stale`, so the
// retries must outlast it.
const LOCKING = {
  realpath: false,
  stale: 5000,
  retries: { retries: 200, minTimeout: 5, maxTimeout: 100, randomize: true },
};

/** A lock is a folder, and Node's recursive `readdir` fails as a whole when a folder goes while it reads. */
async function filesIn(folder: string): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  for (const { name } of entries.filter((entry) => entry.isDirectory())) {
    for (const inner of await filesIn(join(folder, name))) files.push(join(name, inner));
  }
  return files;
}

/** One JSON file per record, readable by its owner alone. Several processes can share the folder. */
export function fileStore(home: string): Store {
  const folderOf = (partition: string) => join(home, 'records', encodeURIComponent(partition));
  const pathOf = (partition: string, id: string) => join(folderOf(partition), fileNameOf(id));

  async function read(partition: string, id: string): Promise<StoredItem | undefined> {
    const body = await readIfPresent(pathOf(partition, id));
    return body === undefined ? undefined : { id, body, revision: revisionOf(body) };
  }

  function exclusively<T>(path: string, work: (assertHeld: () => void) => Promise<T>): Promise<T> {
    return onDisk(home, async () => {
      await makePrivateFolder(dirname(path));
      let lost: Error | undefined;
      const release = await lock(path, { ...LOCKING, onCompromised: (error) => (lost = error) });
      try {
        return await work(() => {
          if (lost) throw lost;
        });
      } finally {
        if (!lost) await release();
      }
    });
  }

  return {
    get: (partition, id) => onDisk(home, () => read(partition, id)),

    put: (partition, id, body, { expect } = {}) =>
      exclusively(pathOf(partition, id), async (assertHeld) => {
        if (expect !== undefined && ((await read(partition, id))?.revision ?? null) !== expect) return undefined;
        assertHeld();
        await writePrivateFile(pathOf(partition, id), body);
        return revisionOf(body);
      }),

    delete: (partition, id, expect) =>
      exclusively(pathOf(partition, id), async (assertHeld) => {
        const current = await read(partition, id);
        if (current && expect !== undefined && current.revision !== expect) return false;
        assertHeld();
        await rm(pathOf(partition, id), { force: true });
        return true;
      }),

    list: (partition, { prefix = '', after = '', limit } = {}) =>
      onDisk(home, async () => {
        // A file that is replaced while its folder is read can show twice.
        const names = [...new Set(await filesIn(folderOf(partition)))];
        const ids = names
          .flatMap((name) => idOfFileName(name) ?? [])
          .filter((id) => id.startsWith(prefix) && id > after)
          .sort();
        const page = ids.slice(0, limit ?? Math.max(LEAST_PAGE_SIZE, Math.ceil(names.length / MOST_PAGES)));
        const items = await pMap(page, async (id) => (await read(partition, id)) ?? pMapSkip, { concurrency: 32 });
        return { items, next: ids.length > page.length ? page.at(-1) : undefined };
      }),
  };
}

// File systems allow 255 bytes for a name, and the lock and the temporary file add a suffix to it.
const SEGMENT = /.{1,200}/g;
const SUFFIX = '.json';

/**
 * A relative path that no other id has, even where the file system ignores letter case: a capital is written `^a`.
 * A long one continues in sub-folders.
 */
function fileNameOf(id: string): string {
  const escaped = encodeURIComponent(id).replace(/%[\dA-F]{2}|[A-Z*.]/g, (match) => {
    if (match.length > 1) return match;
    return /[A-Z]/.test(match) ? `^${match.toLowerCase()}` : `%${match.charCodeAt(0).toString(16).toUpperCase()}`;
  });
  return `${join(...(escaped.match(SEGMENT) ?? []))}${SUFFIX}`;
}

/** Undefined for anything else in the folder, such as a lock or a temporary file. */
function idOfFileName(name: string): string | undefined {
  if (!name.endsWith(SUFFIX)) return undefined;
  const escaped = name.slice(0, -SUFFIX.length).replace(/[\\/]/g, '');
  try {
    const id = decodeURIComponent(escaped.replace(/\^(.)/g, (_, letter: string) => letter.toUpperCase()));
    return fileNameOf(id) === name ? id : undefined;
  } catch {
    return undefined;
  }
}
