import * as z from 'zod';
import { UnwedgeError } from '../../model/errors.ts';
import { printable } from '../../model/printable.ts';
import { type Config, configSchema } from './schema.ts';

const MAX_PROBLEMS_SHOWN = 10;

export type ConfigPath = readonly PropertyKey[];

interface Problem {
  path: ConfigPath;
  cause: string;
}

/** The schema of the value at this path, without its default or optional wrapper. */
export function schemaAt(path: ConfigPath): z.core.$ZodType | undefined {
  let schema: z.core.$ZodType | undefined = configSchema;
  for (const step of path) {
    if (schema instanceof z.ZodArray) schema = schema.element;
    else if (schema instanceof z.ZodRecord) schema = schema.valueType;
    else schema = schema instanceof z.ZodObject ? schema.shape[String(step)] : undefined;
    while (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
      schema = schema.unwrap();
    }
  }
  return schema;
}

const looseSpelling = (key: string) => key.toLowerCase().replace(/[-_ ]/g, '').replace('isation', 'ization');

function unknownKey(parent: ConfigPath, key: string): Problem {
  const section = schemaAt(parent);
  const known = section instanceof z.ZodObject ? Object.keys(section.shape) : [];
  const meant = known.find((candidate) => looseSpelling(candidate) === looseSpelling(key));
  const cause = meant ? `must be written ${meant}` : `is not a known key (known: ${known.join(', ')})`;
  return { path: [...parent, key], cause };
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownKey(issue.path, key));
  return [{ path: issue.path, cause: issue.message }];
}

/** Fills in the defaults, or throws with one line per problem. `locate` says where a value was written. */
export function validateConfig(input: unknown, locate: (path: ConfigPath) => string): Config {
  const parsed = configSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap(problemsOf);
  const lines = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, cause }) => `${locate(path)}: ${z.core.toDotPath([...path]) || 'the configuration'} ${cause}.`);
  if (problems.length > lines.length) lines.push(`And ${problems.length - lines.length} more.`);
  throw new UnwedgeError('BadInput', lines.map((line) => printable(line)).join('\n'));
}
