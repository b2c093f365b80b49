import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { DOUBTS, missingSchema } from '../../core/model/finding.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { VERDICTS } from '../../core/model/verdict.ts';
import { SCAN_RESULTS } from '../../core/scan/report.ts';

const read = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const page = read('verdicts');

it('has every result, verdict, doubt and kind of dependency on the verdicts page', () => {
  const names = [...SCAN_RESULTS, ...VERDICTS, ...DOUBTS, ...missingSchema.shape.kind.options];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

it('has exactly the causes of gaps on the verdicts and property drift pages, each with its kind', () => {
  const pages = page + read('property-drift');
  const rows = [...pages.matchAll(/^\| ([^|]+) \| (permanent|curable) \|/gm)].flatMap(([, names, kind]) =>
    names.split(', ').map((name) => [name.replaceAll('`', ''), kind]),
  );
  const causes = Object.entries(GAP_CAUSES).map(([cause, { permanent }]) => [
    cause,
    permanent ? 'permanent' : 'curable',
  ]);
  expect(new Set(rows.map(String))).toEqual(new Set(causes.map(String)));
});
