import type { Comparison, SkipCause, Surroundings, ValueDifference } from './comparison.ts';

/** Where in a resource the comparison stands. */
export interface Position {
  around: Surroundings;
  path: string[];
  /** The path as a schema writes it, with `*` for a list's entries. */
  shape: string[];
  pointer: string;
  /** The nearest property name. */
  name: string;
  /** Set below a declared block of which the read has nothing. */
  hasVanished?: boolean;
  /** Set within what a service stores as it was given: there, an undeclared key or another spelling is a change. */
  within?: 'user-map' | 'ordered-document' | 'unordered-document' | 'policy';
}

export type Compare = (declared: unknown, live: unknown, at: Position) => Comparison;

export function atKey(at: Position, key: string, liveKey = key): Position {
  const token = liveKey.replaceAll('~', '~0').replaceAll('/', '~1');
  return { ...at, name: key, path: [...at.path, key], shape: [...at.shape, key], pointer: `${at.pointer}/${token}` };
}

/** A live index of `-` is the end of the list, where a missing entry would go. */
export function atEntry(at: Position, label: string | number, liveIndex: number | '-'): Position {
  return { ...at, path: [...at.path, String(label)], shape: [...at.shape, '*'], pointer: `${at.pointer}/${liveIndex}` };
}

export const shapeOf = (at: Position): string => at.shape.join('.');

/** Such as `AWS::EC2::Instance.Volumes`. */
export const fullNameOf = (at: Position): string => `${at.around.type}.${shapeOf(at)}`;

/** Whether the position is one of the paths, or lies below one. */
export function isUnder(at: Position, paths: string[] = []): boolean {
  const shape = `${shapeOf(at)}.`;
  return paths.some((path) => shape.startsWith(`${path}.`));
}

export function differs(at: Position, values: Pick<ValueDifference, 'declared' | 'live' | 'excerpt'>): Comparison {
  if (isUnder(at, at.around.managed)) return skipped(at, 'service-managed');
  const firstList = at.shape.indexOf('*');
  const property = firstList < 0 ? at.path : at.path.slice(0, firstList);
  const kind = values.declared === undefined ? 'added' : values.live === undefined ? 'missing' : 'changed';
  return {
    differences: [{ path: at.path.join('.'), property, kind, pointer: at.pointer, ...values }],
    notCompared: [],
  };
}

export function skipped(at: Position, cause: SkipCause): Comparison {
  return { differences: [], notCompared: [{ path: at.path.join('.'), cause }] };
}
