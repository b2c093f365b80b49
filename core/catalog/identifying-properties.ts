import { factsOf } from './facts.ts';
import { OWN_TYPES } from './own-types.generated.ts';

/**
 * Cuts a resource's resolved properties down to the plain JSON that its probe needs. What is declared but did not
 * resolve becomes `null`, so that a probe never takes it for a property left to its default.
 */
export function identifyingProperties(type: string, resolved: Record<string, unknown>): Record<string, unknown> {
  const paths = OWN_TYPES.get(type)?.needs ?? [];
  // Behind a function that stands for the properties as a whole, any of them may be declared.
  const isHidden = Object.keys(resolved).some((name) => name === 'Ref' || name.startsWith('Fn::'));
  const declared = factsOf(type).needs.filter((name) => isHidden || resolved[name] !== undefined);
  return Object.fromEntries(
    declared.map((name) => {
      const fields = paths.filter((path) => path.startsWith(`${name}.`)).map((path) => path.slice(name.length + 1));
      return [name, keep(resolved[name], fields)];
    }),
  );
}

function keep(value: unknown, fields: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => keep(item, fields));
  if (fields.length === 0) return ['string', 'number', 'boolean'].includes(typeof value) ? value : null;
  if (value === null || typeof value !== 'object') return null;
  const entries = Object.entries(value).filter(([field]) => fields.includes(field));
  return Object.fromEntries(entries.map(([field, inner]) => [field, keep(inner, [])]));
}
