/** Control, direction and other invisible characters, which act on a terminal or hide text from its reader. */
export const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
const EVERY_UNPRINTABLE = new RegExp(UNPRINTABLE, 'gu');

/** One line of visible text. The escapes are JSON's, so this can also be applied to a line of JSON. */
export function printable(text: string): string {
  return text.replace(EVERY_UNPRINTABLE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}
