import type { NativeRow } from '../../model/ports/native-drift.ts';
import { type Fields, own } from '../../model/values.ts';
import { unresolvedCause } from '../../template/unresolved.ts';

/** The declared properties in which CloudFormation saw a difference, with its values for those we cannot resolve. */
export function disputedProperties(declared: Fields, row: NativeRow): Fields {
  const disputed = new Set(row.differences.map(({ path }) => path.split('/')[1]));
  // An undeclared list counts as empty, so that a policy which CloudFormation saw added to a role is not dropped.
  const lists = Object.keys(row.actual).filter((name) => Array.isArray(row.actual[name]));
  const whole: Fields = { ...Object.fromEntries(lists.map((name) => [name, []])), ...declared };
  const entries = Object.entries(whole).filter(([name]) => disputed.has(name));
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      unresolvedCause(value) === 'unresolved' ? (own(row.expected, name) ?? value) : value,
    ]),
  );
}
