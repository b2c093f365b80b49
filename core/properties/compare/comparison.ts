import type { TypeSchema } from '../../catalog/schema.ts';
import type { UnresolvedCause } from '../../template/unresolved.ts';

/** One property whose live value is not the declared one. The values can be secrets: never store or show them as they are. */
export interface ValueDifference {
  /** Dotted. An entry of a list goes by its key or name where it has one, else by its position, or `+`. */
  path: string;
  /** The path as far as the first list, which the template and the live model have in common. */
  property: string[];
  kind: 'changed' | 'missing' | 'added';
  /** Where a JSON Patch on the live model replaces, adds or removes. */
  pointer: string;
  declared?: unknown;
  live?: unknown;
  /** For a policy: only the statements that differ. */
  excerpt?: { declared: unknown; live: unknown };
}

export type SkipCause = UnresolvedCause | 'write-only' | 'not-returned' | 'service-managed' | 'list-too-long';

export interface Comparison {
  differences: ValueDifference[];
  notCompared: { path: string; cause: SkipCause }[];
}

/** By declared block and key: other values, or patterns for them, that a read may give for the declared one. */
export type ReadForms = Map<object, Record<string, unknown[]>>;

/** What is known of a resource beside its two sets of properties. Paths are dotted, with `*` for a list's entries. */
export interface Surroundings {
  type: string;
  physicalId: string;
  schema: TypeSchema;
  account: string;
  region: string;
  /** CloudFormation copies these onto the resource. */
  stackTags?: Record<string, string>;
  /** Key ids by alias name. */
  keyAliases?: Record<string, string>;
  /** Entries that other resources put into a list of this one, by its path. */
  attached?: Record<string, unknown[]>;
  /** Entries that other resources put into some resource, which may be this one. */
  perhapsAttached?: Record<string, unknown[]>;
  /** Paths that reads of the type are known to return. */
  returned?: string[];
  /** Lists in which any undeclared entry is a difference, also where none is declared. */
  watched?: string[];
  readForms?: ReadForms;
  /** Paths whose values autoscaling or another resource sets. */
  managed?: string[];
}

export const SAME: Comparison = { differences: [], notCompared: [] };

export const isSame = ({ differences }: Comparison): boolean => differences.length === 0;

export const merge = (parts: Comparison[]): Comparison => ({
  differences: parts.flatMap(({ differences }) => differences),
  notCompared: parts.flatMap(({ notCompared }) => notCompared),
});
