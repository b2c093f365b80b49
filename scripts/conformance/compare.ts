import { compareProperties } from '../../core/compare/compare.ts';
import { type LiveRead, readLiveReads } from './live-reads.ts';
import { mutationsOf } from './mutations.ts';

type Verdict = ReturnType<typeof verdictOn>;

const unique = (paths: string[]) => [...new Set(paths)];
export const overlap = (a: string, b: string) => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(2)}%)`;

/** Compares each case's declared properties with its live read. */
export function* run(file: string): Iterable<object> {
  const results = readLiveReads(file).map((read) => ({ read, verdict: verdictOn(read) }));
  for (const { read, verdict } of results) yield { name: read.name, ...verdict };
  console.error([`${results.length} cases`, ...againstLabels(results), ...againstMutations(results)].join('\n'));
}

function verdictOn({ declared, live, surroundings }: LiveRead) {
  const { differences, notCompared } = compareProperties(declared, live, surroundings);
  return {
    driftedPaths: unique(differences.map(({ property }) => property.join('.'))),
    notComparedPaths: unique(notCompared.map(({ path }) => path)),
  };
}

function againstLabels(results: { read: LiveRead; verdict: Verdict }[]): string[] {
  const clean = results.filter(({ read }) => read.labels?.length === 0);
  const alarms = clean.filter(({ verdict }) => verdict.driftedPaths.length > 0);
  const labelled = results.flatMap(({ read, verdict }) => (read.labels ?? []).map((path) => ({ read, verdict, path })));
  const missed = labelled.filter(({ verdict, path }) => !verdict.driftedPaths.some((found) => overlap(found, path)));
  if (clean.length + labelled.length === 0) return [];
  return [
    `False alarms on clean cases: ${share(alarms.length, clean.length)}`,
    ...alarms.map(({ read, verdict }) => `  ${read.name}: ${verdict.driftedPaths.join(', ')}`),
    `Labelled drift found: ${share(labelled.length - missed.length, labelled.length)}`,
    ...missed.map(({ read, path }) => `  missed ${read.name}: ${path}`),
  ];
}

function againstMutations(results: { read: LiveRead; verdict: Verdict }[]): string[] {
  const missed: string[] = [];
  let count = 0;
  for (const { read } of results.filter(({ verdict }) => verdict.driftedPaths.length === 0)) {
    for (const { path, live } of mutationsOf(read)) {
      count++;
      const isFound = verdictOn({ ...read, live }).driftedPaths.some((found) => overlap(found, path));
      if (!isFound) missed.push(`  missed ${read.name}: ${path}`);
    }
  }
  return [`Seeded single-value mutations found: ${share(count - missed.length, count)}`, ...missed];
}
