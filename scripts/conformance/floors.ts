import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseTemplate } from '../../core/template/parse.ts';
import { overlap } from './compare.ts';
import { readLiveReads } from './live-reads.ts';

// Runs the conformance commands on the public data in the given folder, and fails where a figure is under its floor.

interface Figure {
  what: string;
  part: number;
  whole: number;
  /** The least share, in percent. */
  floor: number;
  /** The least that must have been measured, so that data which has shrunk passes nothing. */
  atLeast: number;
}

function linesOf<Line>(mode: string, path: string, variables: Record<string, string> = {}): Line[] {
  const output = execFileSync('npm', ['run', '-s', 'conformance', '--', mode, path], {
    encoding: 'utf8',
    env: { ...process.env, ...variables },
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return output.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

const share = <Item>(items: Item[], holds: (item: Item) => boolean) => ({
  part: items.filter(holds).length,
  whole: items.length,
});

function edits(folder: string): Figure[] {
  const lines = linesOf<{ logicalId: string; retained?: string }>('edit', folder);
  const retained = share(
    lines,
    ({ logicalId, retained }) =>
      !!retained && parseTemplate(retained).Resources[logicalId]?.DeletionPolicy === 'Retain',
  );
  return [{ what: 'Edits that set Retain', ...retained, floor: 99, atLeast: 1100 }];
}

function coverage(folder: string): Figure[] {
  const lines = linesOf<{ count: number; probe: string }>('coverage', folder);
  const probes = lines.flatMap(({ count, probe }) => Array<string>(count).fill(probe));
  return [
    {
      what: 'Resources with a probe of their own',
      ...share(probes, (probe) => probe === 'own'),
      floor: 94,
      atLeast: 4300,
    },
    { what: 'Resources with any probe', ...share(probes, (probe) => probe !== 'none'), floor: 96, atLeast: 4300 },
  ];
}

function comparisons(file: string): Figure[] {
  const lines = linesOf<{ driftedPaths: string[] }>('compare', file);
  const cases = readLiveReads(file).map(({ labels }, index) => ({ labels, found: lines[index]?.driftedPaths }));
  const clean = share(
    cases.filter(({ labels }) => labels?.length === 0),
    ({ found }) => found?.length === 0,
  );
  const drifted = share(
    cases.flatMap(({ labels = [], found = [] }) => labels.map((label) => ({ label, found }))),
    ({ label, found }) => found.some((path) => overlap(path, label)),
  );
  return [
    { what: 'Clean reads with no alarm', ...clean, floor: 99, atLeast: 650 },
    { what: 'Labelled drift found', ...drifted, floor: 99, atLeast: 19 },
  ];
}

/** One deletion in twelve, since all of them take twenty minutes of CPU. */
function cures(folder: string): Figure[] {
  const lines = linesOf<{ cured: boolean; why?: string }>('cure', folder, { CURE_SHARD: '1/12', CURE_ONLY: '' });
  const safe = share(lines, ({ why = '' }) => !/^(HARM|FALSE DONE)/.test(why));
  return [
    { what: 'Deletions cured by one approval', ...share(lines, ({ cured }) => cured), floor: 97, atLeast: 170 },
    { what: 'Repairs with no harm and no false success', ...safe, floor: 100, atLeast: 170 },
  ];
}

const [data = ''] = process.argv.slice(2);
const [templates, liveReads] = [join(data, 'templates'), join(data, 'live-reads.jsonl')];
const apps = join(data, 'apps');
const missing = [templates, liveReads, apps].filter((path) => !existsSync(path));
if (missing.length > 0) {
  console.error(`Missing: ${missing.join(', ')}`);
  process.exit(1);
}
for (const { what, part, whole, floor, atLeast } of [
  ...edits(templates),
  ...coverage(templates),
  ...comparisons(liveReads),
  ...cures(apps),
]) {
  const holds = whole >= atLeast && 100 * part >= floor * whole;
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${what}: ${part} of ${whole} (needs ${floor}% of ${atLeast} or more)`);
  if (!holds) process.exitCode = 1;
}
