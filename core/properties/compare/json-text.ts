import { stringify } from 'safe-stable-stringify';

/** JSON with its keys in order, and the cause in place of each value that is not known. */
export const jsonTextOf = (value: unknown): string | undefined =>
  stringify(value, (_, part) => (typeof part === 'symbol' ? `<${part.description}>` : part));
