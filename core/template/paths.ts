import { own } from '../model/values.ts';

/** What a resolved value holds at a schema's path, where `*` is every entry of a list. An unknown part stands for it. */
export function valuesAt(value: unknown, steps: readonly string[]): unknown[] {
  if (value === undefined || value === null) return [];
  const [step, ...rest] = steps;
  if (step === undefined || typeof value === 'symbol') return [value];
  if (!Array.isArray(value)) return valuesAt(own(value, step), rest);
  return value.flatMap((entry) => valuesAt(entry, step === '*' ? rest : steps));
}
