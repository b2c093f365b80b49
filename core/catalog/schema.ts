import * as z from 'zod';
import { type Fields, isFields, listOf, own } from '../model/values.ts';

const paths = z.array(z.string());

/** What the comparison needs of a registry schema. Paths are dotted, with `*` for a list's entries. */
export const typeSchemaSchema = z.object({
  readOnly: paths,
  writeOnly: paths,
  createOnly: paths,
  conditionalCreateOnly: paths,
  unordered: paths,
  defaults: z.record(z.string(), z.unknown()),
});
export type TypeSchema = z.infer<typeof typeSchemaSchema>;

// Some schemas, such as WAF's and QuickSight's, have millions of paths. Deeper ones fall to the general rules.
const MAX_NODES = 5_000;
const MAX_DEPTH = 10;

/** Takes the schema as `DescribeType` gives it, parsed. */
export function summariseSchema(registry: unknown): TypeSchema {
  const pathsOf = (key: string) =>
    listOf(own(registry, key)).map((pointer) => String(pointer).split('/').slice(2).join('.'));
  const unordered: string[] = [];
  const defaults: [string, unknown][] = [];
  const pending: [string[], unknown][] = [[[], registry]];
  for (const [steps, reference] of pending) {
    const node = definitionOf(reference, registry);
    if (node.insertionOrder === false) unordered.push(steps.join('.'));
    if (node.default !== undefined) defaults.push([steps.join('.'), node.default]);
    if (pending.length > MAX_NODES || steps.length >= MAX_DEPTH) continue;
    if (node.items) pending.push([[...steps, '*'], node.items]);
    for (const [name, child] of Object.entries(node.properties ?? {})) pending.push([[...steps, name], child]);
    for (const option of [node.oneOf, node.anyOf, node.allOf].flatMap(listOf)) pending.push([steps, option]);
  }
  return {
    readOnly: pathsOf('readOnlyProperties'),
    writeOnly: pathsOf('writeOnlyProperties'),
    createOnly: pathsOf('createOnlyProperties'),
    conditionalCreateOnly: pathsOf('conditionalCreateOnlyProperties'),
    unordered,
    defaults: Object.fromEntries(defaults),
  };
}

export function definitionOf(node: unknown, registry: unknown): Fields {
  if (!isFields(node)) return {};
  const target = typeof node.$ref === 'string' ? node.$ref.split('/').slice(1).reduce(own, registry) : undefined;
  return isFields(target) ? { ...target, ...node } : node;
}
