import { createReadStream } from 'node:fs';
import { realpath, stat, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { UnwedgeError } from '../../core/model/errors.ts';
import { replaceFile } from './replace-file.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOSPC: 'the disk is full',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text; save it as UTF-8',
};

/** The text of a UTF-8 file, without its byte order mark. No more than `maxBytes` is ever read. */
export async function readUserFile(path: string, maxBytes: number): Promise<string> {
  try {
    const bytes = await buffer(createReadStream(path, { end: maxBytes }));
    if (bytes.length > maxBytes) {
      throw new UnwedgeError('LimitExceeded', `${path} is over the limit of ${maxBytes.toLocaleString('en')} bytes.`);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw explained(`read ${path}`, cause);
  }
}

/** A failure leaves an earlier file of that name whole. A link to it, and its mode, stay. */
export async function writeUserFile(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const earlier = await stat(path).catch(() => undefined);
  // A pipe or a device, such as /dev/stdout, is written to and never replaced.
  const writing = earlier?.isFile() === false ? writeFile(path, text) : replaceFile(target, text, earlier?.mode);
  await writing.catch((cause: unknown) => {
    throw explained(`write ${path}`, cause);
  });
}

function explained(attempt: string, cause: unknown): unknown {
  const { code } = cause as NodeJS.ErrnoException;
  return code ? new UnwedgeError('BadInput', `Cannot ${attempt}: ${REASONS[code] ?? code}.`, { cause }) : cause;
}
