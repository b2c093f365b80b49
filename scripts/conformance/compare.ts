import { compareProperties } from '../../core/properties/compare/compare.ts';
import { readFormsOf } from '../../core/properties/compare/transforms.ts';
import { compareAsRead } from '../../core/properties/compare-resource.ts';
import { type LiveRead, readLiveReads } from './live-reads.ts';
import { mutationsOf } from './mutations.ts';

type Verdict = Awaited<ReturnType<typeof verdictOn>>;

const unique = (paths: string[]) => [...new Set(paths)];
export const overlap = (a: string, b: string) => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(2)}%)`;

/** Compares each case's declared properties with its live read. */
export async function* run(file: string): AsyncIterable<object> {
  const results = [];
  for (const read of readLiveReads(file)) results.push({ read, verdict: await verdictOn(read) });
  for (const { read, verdict } of results) yield { name: read.name, ...verdict };
  const summaries = [againstLabels(results), await asUnfittedTypes(results), await againstMutations(results)];
  console.error([`${results.length} cases`, ...summaries.flat()].join('\n'));
}

/** Each clean case under a type that no rule names. It keeps only what the registry says of its real type. */
async function asUnfittedTypes(results: { read: LiveRead }[]): Promise<string[]> {
  const clean = results.map(({ read }) => read).filter(({ labels }) => labels?.length === 0);
  const alarms: string[] = [];
  for (const { name, declared, live, surroundings } of clean) {
    const readForms = await readFormsOf(declared, surroundings);
    const { differences } = compareProperties(declared, live, {
      ...surroundings,
      readForms,
      type: 'AWS::Unfitted::Type',
    });
    if (differences.length > 0) alarms.push(`  ${name}: ${unique(differences.map(({ path }) => path)).join(', ')}`);
  }
  const summary = `False alarms with every rule that names a type switched off: ${share(alarms.length, clean.length)}`;
  return clean.length > 0 ? [summary, ...alarms] : [];
}

async function verdictOn({ declared, live, surroundings }: LiveRead) {
  const { differences, notCompared } = (await compareAsRead(declared, live, surroundings)).comparison;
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

async function againstMutations(results: { read: LiveRead; verdict: Verdict }[]): Promise<string[]> {
  const missed: string[] = [];
  let count = 0;
  for (const { read } of results.filter(({ verdict }) => verdict.driftedPaths.length === 0)) {
    for (const { path, live } of mutationsOf(read)) {
      count++;
      const isFound = (await verdictOn({ ...read, live })).driftedPaths.some((found) => overlap(found, path));
      if (!isFound) missed.push(`  missed ${read.name}: ${path}`);
    }
  }
  return [`Seeded single-value mutations found: ${share(count - missed.length, count)}`, ...missed];
}
