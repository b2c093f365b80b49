import type { Dependant, Difference } from './finding.ts';

const MOST_NAMES = 8;

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMES;
  return rest > 1 ? `${names.slice(0, MOST_NAMES).join(', ')} and ${rest} more` : names.join(', ');
}

export function dependantNames(dependants: readonly Dependant[]): string {
  const label = { resource: '', output: 'Output ', importer: 'stack ' };
  return someOf(dependants.map(({ kind, name }) => label[kind] + name));
}

export const differenceWords = ({ path, kind, declared, live }: Difference): string =>
  declared === undefined && live === undefined
    ? `${path}: ${kind} (values not shown)`
    : `${path}: declared ${declared ?? 'nothing'}, live ${live ?? 'nothing'}`;

export const staleWords = ({ cause, cure, lastScannedAt }: { cause: string; cure: string; lastScannedAt?: string }) =>
  `Not checked again${lastScannedAt ? ` since ${lastScannedAt}` : ''}${cause === 'not-checked' ? '' : ` (${cause})`}, so it may no longer hold. ${cure}`;
