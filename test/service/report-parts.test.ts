import { expect, it } from 'vitest';
import { splitReport } from '../../core/hub/scans/report-parts.ts';

const lists = [
  'stacks',
  'tickets',
  'deferrals',
  'failures',
  'damagedRecords',
  'strandedOperations',
  'closedOperations',
];

it('cuts a large report into parts that each fit a record, and that join to the whole', () => {
  const many = (make) => Array.from({ length: 10_000 }, (_, index) => make(`${index}`.padEnd(200, '.')));
  const report = {
    ...Object.fromEntries(lists.map((name) => [name, []])),
    findings: many((physicalId) => ({ verdict: 'confirmed', physicalId })),
    ignored: many((path) => ({ path })),
    notChecked: many((logicalId) => ({ permanent: true, logicalId })),
  };
  const parts = splitReport(report);

  expect(Math.max(...parts.map((part) => JSON.stringify(part).length))).toBeLessThan(400_000);
  expect(parts.flatMap(({ findings }) => findings)).toEqual(report.findings);
  expect(parts.flatMap(({ ignored }) => ignored)).toEqual(report.ignored);
  expect(parts.flatMap(({ notChecked }) => notChecked)).toEqual(report.notChecked);
  expect([parts[0].result, parts.at(-1).result]).toEqual(['drift-findings', 'no-drift-detected']);
});
