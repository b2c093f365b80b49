import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Fields } from '../../core/model/values.ts';
import type { Surroundings } from '../../core/properties/compare/comparison.ts';
import { DYNAMIC_REFERENCE, UNRESOLVED } from '../../core/template/unresolved.ts';

const fields = z.record(z.string(), z.unknown());
const paths = z.array(z.string()).default([]);
const names = z.record(z.string(), z.string()).optional();
const rules = z.array(z.unknown()).default([]);

const lineSchema = z.object({
  name: z.string(),
  type: z.string(),
  physicalId: z.string().nullish(),
  declared: fields,
  live: fields,
  schema: z
    .object({
      readOnly: paths,
      writeOnly: paths,
      readOnlyPaths: paths,
      writeOnlyPaths: paths,
      createOnlyPaths: paths,
      unorderedScalarPaths: paths,
      unorderedObjectArrayPaths: paths,
      defaults: fields.default({}),
      defaultPaths: fields.default({}),
    })
    .prefault({}),
  context: z
    .object({
      accountId: z.string().default(''),
      region: z.string().default(''),
      stackTags: names,
      kmsAliasTargets: names,
      siblingSgRules: z.record(z.string(), z.object({ ingress: rules, egress: rules })).optional(),
    })
    .prefault({}),
  driftedPaths: z.array(z.string()).optional(),
});

export interface LiveRead {
  name: string;
  declared: Fields;
  live: Fields;
  surroundings: Surroundings;
  /** For the summary alone. */
  labels?: string[];
}

export function readLiveReads(file: string): LiveRead[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split('\n');
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      return [toLiveRead(lineSchema.parse(JSON.parse(line)))];
    } catch (cause) {
      throw new UnwedgeError('BadInput', `Line ${index + 1} of ${file} is not a live read.`, { cause });
    }
  });
}

function toLiveRead(line: z.infer<typeof lineSchema>): LiveRead {
  const { name, type, live, schema, context } = line;
  const physicalId = line.physicalId ?? '';
  const siblings = context.siblingSgRules?.[physicalId];
  const surroundings: Surroundings = {
    type,
    physicalId,
    account: context.accountId,
    region: context.region,
    stackTags: context.stackTags,
    keyAliases: context.kmsAliasTargets,
    attached: siblings && withSymbols({ SecurityGroupIngress: siblings.ingress, SecurityGroupEgress: siblings.egress }),
    schema: {
      readOnly: [...schema.readOnly, ...schema.readOnlyPaths],
      writeOnly: [...schema.writeOnly, ...schema.writeOnlyPaths],
      createOnly: schema.createOnlyPaths,
      conditionalCreateOnly: [],
      unordered: [...schema.unorderedScalarPaths, ...schema.unorderedObjectArrayPaths],
      defaults: { ...schema.defaults, ...schema.defaultPaths },
    },
  };
  return { name, declared: withSymbols(line.declared), live, surroundings, labels: line.driftedPaths };
}

/** Marks unknown values as the template resolver does. */
function withSymbols<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, part) => {
    if (typeof part !== 'string') return part;
    if (part.includes('__cdkrd_corpus_unresolved__')) return UNRESOLVED;
    return part.includes('{{resolve:') ? DYNAMIC_REFERENCE : part;
  });
}
