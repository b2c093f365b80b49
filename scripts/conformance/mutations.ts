import { createHash } from 'node:crypto';
import { parsedJson } from '../../core/model/parsed-json.ts';
import { type Fields, isFields, listOf, own, textOf } from '../../core/model/values.ts';
import type { LiveRead } from './live-reads.ts';

type Steps = (string | number)[];

export interface Mutation {
  path: string;
  live: Fields;
}

/**
 * Copies of the live model with one value changed: each value that the template declares with the same text, and the
 * schema does not call write-only. They are chosen without asking the comparison, and seeded by the case's name.
 */
export function* mutationsOf({ name, declared, live, surroundings }: LiveRead): Iterable<Mutation> {
  for (const steps of echoedLeaves([declared], live, [])) {
    const shape = `${steps.map((step) => (typeof step === 'number' ? '*' : step)).join('.')}.`;
    if (surroundings.schema.writeOnly.some((path) => shape.startsWith(`${path}.`))) continue;
    const path = steps.join('.');
    const seed = createHash('sha256').update(`${name} ${path}`).digest().readUInt16BE();
    yield { path, live: changedAt(live, steps, seed) as Fields };
  }
}

/** `declared` holds every declared value that could stand at this place, since lists can be in any order. */
function* echoedLeaves(declared: unknown[], given: unknown, steps: Steps): Iterable<Steps> {
  const live = parsedJson(given);
  const candidates = declared.map(parsedJson);
  if (Array.isArray(live)) {
    const entries = candidates.flatMap(listOf);
    for (const [index, entry] of live.entries()) {
      yield* echoedLeaves(
        entries.filter((one) => isEchoed(one, entry)),
        entry,
        [...steps, index],
      );
    }
  } else if (isFields(live)) {
    for (const [key, part] of Object.entries(live)) {
      yield* echoedLeaves(
        candidates.map((one) => own(one, key)),
        part,
        [...steps, key],
      );
    }
  } else if (live !== null && candidates.flatMap(listOf).some((one) => textOf(one) === String(live))) {
    yield steps;
  }
}

/** Whether a live entry of a list repeats the plain values of a declared one. */
function isEchoed(declared: unknown, live: unknown): boolean {
  if (!isFields(declared)) return true;
  const plain = Object.entries(declared).filter(([, value]) => textOf(value) !== undefined);
  return plain.every(([key, value]) => textOf(own(live, key)) === textOf(value));
}

function changedAt(given: unknown, [step, ...rest]: Steps, seed: number): unknown {
  if (step === undefined) return changed(given, seed);
  const value = parsedJson(given);
  const copy = Array.isArray(value)
    ? value.map((entry, index) => (index === step ? changedAt(entry, rest, seed) : entry))
    : { ...(value as Fields), [step]: changedAt(own(value, String(step)), rest, seed) };
  return typeof given === 'string' ? JSON.stringify(copy) : copy;
}

function changed(value: unknown, seed: number): unknown {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1 + (seed % 7);
  const text = String(value);
  if (text === 'true' || text === 'false') return String(text === 'false');
  const options = [
    `${text}x`,
    `x${text}`,
    `other-${seed}`,
    text.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 1) % 10)),
  ];
  const different = options.filter((option) => option !== text);
  return different[seed % different.length];
}
