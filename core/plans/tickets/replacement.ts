import type { TypeSchema } from '../../catalog/schema.ts';
import { isCustomResource, NESTED_STACK_TYPE } from '../../model/stack.ts';
import type { Expression } from '../../template/expressions.ts';

export type SchemaOf = (type: string) => Promise<TypeSchema | undefined>;

/**
 * Whether a new value at this place makes CloudFormation replace the resource. Where the schema cannot be had, it
 * may. So may a custom resource, since its provider decides.
 */
export async function replacementAt(
  type: string,
  { path: [attribute, ...path] }: Pick<Expression, 'path'>,
  schemaOf: SchemaOf,
): Promise<'always' | 'maybe' | undefined> {
  if (attribute !== 'Properties' || type === NESTED_STACK_TYPE) return undefined;
  const schema = isCustomResource(type) ? undefined : await schemaOf(type).catch(() => undefined);
  if (!schema) return 'maybe';
  const changed = path.filter((step) => typeof step === 'string');
  const overlaps = (fixed: string) =>
    fixed
      .split('.')
      .filter((step) => step !== '*')
      .every((step, index) => (changed[index] ?? step) === step);
  if (schema.createOnly.some(overlaps)) return 'always';
  return schema.conditionalCreateOnly.some(overlaps) ? 'maybe' : undefined;
}
