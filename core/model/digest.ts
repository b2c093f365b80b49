import { createHash, type ScryptOptions, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { stringify } from 'safe-stable-stringify';

/** SHA-256 of a JSON value in hex, whatever the order of its keys. */
export function digestOf(value: unknown): string {
  return createHash('sha256')
    .update(stringify(value) ?? '')
    .digest('hex');
}

const stretch = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** For a value that can hold a secret: each guess at it is slow. `cost` is scrypt's, a power of two. */
export async function slowDigestOf(value: unknown, salt: string, cost = 2 ** 14): Promise<string> {
  return (await stretch(digestOf(value), salt, 32, { N: cost })).toString('hex');
}
