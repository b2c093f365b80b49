import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UnwedgeError } from '../../core/model/errors.ts';
import { replaceFile } from '../files/replace-file.ts';

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export const makePrivateFolder = (path: string) => mkdir(path, { recursive: true, mode: 0o700 });

export async function writePrivateFile(path: string, text: string): Promise<void> {
  await makePrivateFolder(dirname(path));
  await replaceFile(path, text, 0o600);
}

export function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  });
}

export const readIfPresent = (path: string) => unlessMissing(readFile(path, 'utf8'));

export async function onDisk<T>(folder: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const code = codeOf(cause);
    if (!code) throw cause;
    const isFull = code === 'ENOSPC' || code === 'EDQUOT';
    throw new UnwedgeError(
      'StoreFailure',
      `Cannot use the store in ${folder} (${isFull ? 'the disk is full' : code}).`,
      {
        cure: isFull
          ? 'Free some space and run the command again.'
          : 'Set UNWEDGE_HOME to a folder that you can write to.',
        cause,
      },
    );
  }
}
