import { UnwedgeError } from '../model/errors.ts';

/** What pasting from a page leaves on a line, which a parser reports as some other fault. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, 'a Markdown code fence'],
  [/(?:^\s*|[:-])\u00A0/, 'a no-break space in place of a space'],
];

/** Names the place and the cause. A parser's own message is never used, as it quotes the text. */
export function syntaxError(text: string, offset: number, cause: string): UnwedgeError {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length;
  const content = text.split(/\r\n?|\n/, line).at(-1) ?? '';
  const pasted = PASTED.find(([pattern]) => pattern.test(content))?.[1];
  return new UnwedgeError('BadTemplate', `The template cannot be read at line ${line}: ${pasted ?? cause}.`);
}
