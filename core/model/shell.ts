import { quote } from 'shlex';
import { UNPRINTABLE } from './printable.ts';

/** A command line that a POSIX shell splits into exactly these words. */
export function shellCommand(...words: string[]): string {
  return words.map((word) => (UNPRINTABLE.test(word) ? quoteAsBytes(word) : quote(word))).join(' ');
}

function quoteAsBytes(word: string): string {
  const escaped = word.replace(/[^\w .,:/=@+-]/gu, (character) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  return `$'${escaped}'`;
}
