import { createScanner } from 'jsonc-parser';
import { type Document, isMap, isNode, isScalar, Lexer, LineCounter, Parser, parseDocument } from 'yaml';
import * as z from 'zod';
import { UnwedgeError } from '../../model/errors.ts';
import { printable } from '../../model/printable.ts';
import type { Config } from './schema.ts';
import { type ConfigPath, schemaAt, validateConfig } from './validate.ts';

export const MAX_CONFIG_BYTES = 256 * 1024;
const MAX_ALIASES = 100;
const MAX_LEVELS = 20;
// Twice the longest list, so that the schema's more exact message comes first for one that is a little too long.
const MAX_ITEMS = 4000;
const STARTS_LIKE_JSON = /^\s*(\{|\/\/|\/\*)/;
const NOTHING = /^(|~|null)$/i;
const DECIMAL = /^(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEAN = /^(true|false)$/i;

/** Scalars arrive as text, so that `012345678901` keeps its zero. The schema says which are numbers or booleans. */
function typed(value: unknown, path: ConfigPath): unknown {
  const schema = schemaAt(path);
  if (schema === undefined) return value;
  if (Array.isArray(value)) return value.map((item, index) => typed(item, [...path, index]));
  if (value !== null && typeof value === 'object') {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typed(item, [...path, key])]));
  }
  const text = String(value);
  // A rule without its `stack`, `type` or `account` applies everywhere, so a blank one must not pass for absent.
  if (NOTHING.test(text)) return path[0] === 'ignore' && path.length > 1 ? '' : undefined;
  if (schema instanceof z.ZodNumber && DECIMAL.test(text)) return Number(text);
  if (schema instanceof z.ZodBoolean && BOOLEAN.test(text)) return text.toLowerCase() === 'true';
  return text;
}

/** Where the key or entry at this path starts, or else its nearest parent. */
function offsetOf(document: Document, path: ConfigPath): number {
  if (path.length === 0) return 0;
  const parentPath = path.slice(0, -1);
  const parent = document.getIn(parentPath, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, parentPath);
}

/** JSON's comments are not YAML's. Blanking them keeps every line where it was. */
function withoutComments(json: string): string {
  const scanner = createScanner(json);
  let result = '';
  while (scanner.getPosition() < json.length) {
    const start = scanner.getPosition();
    scanner.scan();
    const token = json.slice(start, scanner.getPosition());
    result += /^\/[/*]/.test(token) ? token.replace(/[^\n]/g, ' ') : token;
  }
  return result;
}

/** What the library would report as some other fault, or take seconds over: its check for repeated keys is quadratic. */
function earlyFault(source: string): { offset: number; cause: string } | undefined {
  const fence = source.search(/^```/m);
  if (fence >= 0) return { offset: fence, cause: 'a Markdown code fence' };
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    const open = parser.stack.filter((token) => 'items' in token);
    if (open.length > MAX_LEVELS) return { offset: parser.offset, cause: `more than ${MAX_LEVELS} levels of nesting` };
    const long = open.find(({ items }) => items.length > MAX_ITEMS);
    if (long) return { offset: long.offset, cause: 'more entries than any key takes' };
  }
  return undefined;
}

/** Reads YAML, or JSON with or without comments. `name` is the file's name, for messages. */
export function parseConfig(text: string, name: string): Config {
  const lineCounter = new LineCounter();
  // Text pasted from a web page brings no-break spaces, which no key or value has a use for.
  const plain = text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const source = STARTS_LIKE_JSON.test(plain) ? withoutComments(plain) : plain;
  const early = earlyFault(source);
  if (early) {
    throw new UnwedgeError(
      'BadInput',
      `${name}, line ${source.slice(0, early.offset).split('\n').length}: ${early.cause}.`,
    );
  }
  const document = parseDocument(source, { schema: 'failsafe', merge: true, prettyErrors: false, lineCounter });
  const at = (offset: number) => `${name}, line ${lineCounter.linePos(offset).line}`;

  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new UnwedgeError('BadInput', `${at(fault.pos[0])}: ${printable(fault.message)}.`);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (cause) {
    const cure = 'Quote a glob that starts with *.';
    const message = `${name}: an alias has no anchor, or aliases expand more than ${MAX_ALIASES} times. ${cure}`;
    throw new UnwedgeError('BadInput', message, { cause });
  }
  return validateConfig(typed(value, []) ?? {}, (path) => at(offsetOf(document, path)));
}
