import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { type Fields, isFields, listOf, numberAsWritten } from '../model/values.ts';
import { enforceLimit } from './limits.ts';
import { splitAttribute } from './substitution.ts';
import { syntaxError } from './syntax-error.ts';

export type AliasListener = (alias: ParsedNode, target: ParsedNode, value: unknown) => void;

// CloudFormation reads YAML 1.1, where these words are booleans too.
const WORDS = new Map<string, boolean | null>([
  ...spellings(['true', 'yes', 'on'], true),
  ...spellings(['false', 'no', 'off'], false),
  ...spellings(['null', '~', ''], null),
]);

function spellings(words: string[], value: boolean | null): [string, boolean | null][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

/** The plain value of a tree: short forms become long forms, and aliases and merge keys are expanded. */
export function yamlValue(root: ParsedNode | null, text: string, onAlias?: AliasListener): unknown {
  const anchors = new Map<string, { node: ParsedNode; value?: unknown }>();
  let mergedKeys = 0;

  function read(node: ParsedNode | null): unknown {
    if (!node) return null;
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (anchor?.value === undefined)
        throw syntaxError(text, node.range[0], 'an alias to no complete, earlier anchor');
      onAlias?.(node, anchor.node, anchor.value);
      return anchor.value;
    }
    const anchor: { node: ParsedNode; value?: unknown } = { node };
    if (node.anchor) anchors.set(node.anchor, anchor);
    if (isScalar(node)) anchor.value = longForm(node.tag, scalarValue(node));
    else anchor.value = longForm(node.tag, isMap(node) ? readMap(node) : node.items.map(read));
    return anchor.value;
  }

  function readMap(map: YAMLMap.Parsed): Fields {
    const fields = new Map<string, unknown>();
    for (const { key, value } of map.items) {
      const keyValue = read(key);
      const name = isScalar(key) ? key.source : keyValue;
      if (typeof name !== 'string') throw syntaxError(text, (key ?? map).range[0], 'a key that is not text');
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') merge(fields, read(value), key);
      else fields.set(name, read(value));
    }
    return Object.fromEntries(fields);
  }

  function merge(fields: Map<string, unknown>, sources: unknown, key: ParsedNode): void {
    for (const source of listOf(sources)) {
      if (!isFields(source)) throw syntaxError(text, key.range[0], 'a merge key whose value is not a mapping');
      enforceLimit('values', ++mergedKeys);
      for (const [name, value] of Object.entries(source)) {
        enforceLimit('values', ++mergedKeys);
        if (!fields.has(name)) fields.set(name, value);
      }
    }
  }

  return read(root);
}

function scalarValue({ source, tag, type }: Scalar.Parsed): unknown {
  const isTyped = tag ? /^tag:yaml.org,2002:(int|float|bool|null)$/.test(tag) : type === 'PLAIN';
  if (!isTyped) return source;
  const word = WORDS.get(source);
  return word === undefined ? numberAsWritten(source) : word;
}

function longForm(tag: string | undefined, value: unknown): unknown {
  if (!tag?.startsWith('!') || tag === '!') return value;
  const name = tag.slice(1);
  if (name === 'Ref' || name === 'Condition') return { [name]: value };
  if (name === 'GetAtt' && typeof value === 'string') return { 'Fn::GetAtt': splitAttribute(value) };
  return { [`Fn::${name}`]: value };
}
