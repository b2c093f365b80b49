import { UnwedgeError } from '../model/errors.ts';
import { childrenOf, isFields } from '../model/values.ts';

/** CloudFormation accepts 1 MB. The rest is room for what a transform makes of it. */
export const TEMPLATE_LIMITS = {
  characters: 4_000_000,
  levels: 100,
  values: 500_000,
  'YAML tokens': 500_000,
};

export function enforceLimit(unit: keyof typeof TEMPLATE_LIMITS, count: number): void {
  if (count <= TEMPLATE_LIMITS[unit]) return;
  const limit = TEMPLATE_LIMITS[unit].toLocaleString('en-US');
  throw new UnwedgeError('LimitExceeded', `The template has more than ${limit} ${unit}, with any aliases expanded.`);
}

/** Counts an aliased value each time it is used, as every later walk over the template will. */
export function enforceExpandedLimits(document: unknown): void {
  let values = 0;
  let characters = 0;
  const measure = (value: unknown, level: number): void => {
    if (typeof value === 'string') characters += value.length;
    if (isFields(value)) for (const key in value) characters += key.length;
    enforceLimit('characters', characters);
    enforceLimit('values', ++values);
    if (typeof value !== 'object' || value === null) return;
    enforceLimit('levels', level);
    for (const child of childrenOf(value)) measure(child, level + 1);
  };
  measure(document, 1);
}

/** A larger template reaches CloudFormation only through a bucket. */
export const MAX_BODY_BYTES = 51_200;
