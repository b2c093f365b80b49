import { type Fields, intrinsicOf, isFields, listOf } from '../model/values.ts';
import type { Path } from './expressions.ts';

// GetTemplate and DescribeStacks give `?` for each non-ASCII character, and a change set need not show the loss.
// So a `?` may be a lost character until something shows what it is.

export interface Text {
  text: string;
  path: Path;
  /** A whole value, and not a key or a function's argument. */
  isPlain: boolean;
}

/** Every key and string of a value. What `Fn::Join` puts together counts as one. */
export function textsIn(value: unknown, path: Path = [], isPlain = true): Text[] {
  if (typeof value === 'string') return [{ text: value, path, isPlain }];
  if (Array.isArray(value)) return value.flatMap((item, index) => textsIn(item, [...path, index], isPlain));
  if (!isFields(value)) return [];
  const [delimiter, parts] = listOf(value['Fn::Join']);
  if (typeof delimiter === 'string' && Array.isArray(parts)) {
    const text = parts.map((part) => (typeof part === 'string' ? part : '{}')).join(delimiter);
    const calls = parts.filter((part) => typeof part !== 'string');
    return [{ text, path, isPlain: false }, ...textsIn(calls, path, false)];
  }
  return Object.entries(value).flatMap(([key, child]) => [
    { text: key, path: [...path, key], isPlain: false },
    ...textsIn(child, [...path, key], isPlain && !intrinsicOf(value)),
  ]);
}

/** These set nothing on a resource, and every call that reads them back shows `?` either way. */
const DESCRIBES =
  /^(Description|Metadata(\/.*)?|Outputs\/\w+\/Description|Parameters\/\w+\/((Constraint)?Description|AllowedPattern))$/s;

/** The texts of a template that hold a `?` and can reach a resource. */
export const questionMarksIn = (document: Fields): Text[] =>
  textsIn(document).filter(({ text, path }) => text.includes('?') && !DESCRIBES.test(path.join('/')));

/** Where a language has `?` as an operator, and another character would not parse. */
const OPERATORS = {
  cron: /\bcron\((?:[\w*,/#-]+ ){2,4}\?(?: [\w*,/#-]+){1,3}\)/g,
  uri: /\?(?=[\w-]{1,100}=)(?<=(?:https?:\/|:path)\/[^\s?]{1,300}\?)/g,
  regularExpression: /\(\?(?=[:=!]|<[=!])|\bhttps\?(?=:)/g,
  shell: /(?:-e |--exit-code |exit |=)"?\$\?(?![\w?])|\$\?(?="? (?:-eq|-ne|-gt|[=!]=) )/g,
};
const ANY_OF_TERMS = /^\?(?:\w+|"[^"?]+")(?: +\?(?:\w+|"[^"?]+"))+$/;

/** The weakest evidence, and all there is for a value that cannot be read because it is deleted or secret. */
export function isSyntax({ text, path }: Text): boolean {
  if (path.at(-1) === 'FilterPattern' && ANY_OF_TERMS.test(text)) return true;
  return !Object.values(OPERATORS)
    .reduce((rest, operator) => rest.replace(operator, ''), text)
    .includes('?');
}

/** Whether a value, taken by itself, holds a `?` that may stand for a lost character. */
export const hasDoubtfulText = (value: unknown): boolean =>
  textsIn(value).some((one) => one.text.includes('?') && !isSyntax(one));
