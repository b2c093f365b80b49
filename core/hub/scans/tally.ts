import * as z from 'zod';
import { isDrift } from '../../model/verdict.ts';
import type { ScanReport } from '../../scan/report.ts';
import { addUnchecked, uncheckedSchema } from './unchecked.ts';

export const tallySchema = z.object({
  stacks: z.number(),
  resources: z.number(),
  checked: z.number(),
  findings: z.number(),
  /** How many of those were open already, and not checked again. */
  notRechecked: z.number().optional(),
  unconfirmed: z.number(),
  tickets: z.number(),
  /** By cause. */
  notChecked: z.record(z.string(), z.number()),
  /** The same with names, and with unconfirmed resources. Version 0.1.0 did not store it. */
  unchecked: z.array(uncheckedSchema).optional(),
  /** What a cure would add to `checked`: unconfirmed findings, gaps that are not permanent, and damaged records. */
  curable: z.number(),
  /** What kept the first few of those from being checked. */
  obstacles: z.array(z.string()),
  soonestRecoveryDeadline: z.iso.datetime().optional(),
});
export type Tally = z.infer<typeof tallySchema>;

export const EMPTY_TALLY: Tally = {
  stacks: 0,
  resources: 0,
  checked: 0,
  findings: 0,
  unconfirmed: 0,
  tickets: 0,
  notChecked: {},
  curable: 0,
  obstacles: [],
};

const MAX_OBSTACLES = 5;

export function addToTally(tally: Tally, report: ScanReport): Tally {
  const notChecked = { ...tally.notChecked };
  for (const { cause } of report.notChecked) notChecked[cause] = (notChecked[cause] ?? 0) + 1;
  const unconfirmed = report.findings.filter(({ verdict }) => verdict === 'unconfirmed');
  const obstacles = [
    ...unconfirmed.map(({ resourceType, evidence }) => `${resourceType}: ${evidence}`),
    ...report.notChecked.filter(({ permanent }) => !permanent).map(({ cause, detail }) => detail ?? cause),
    ...report.damagedRecords.map(({ partition, id }) => `The record ${partition}/${id} is damaged.`),
  ];
  const deadlines = [tally.soonestRecoveryDeadline, ...report.findings.map((finding) => finding.recoverableUntil)];
  return {
    stacks: tally.stacks + report.stacks.length,
    resources: report.stacks.reduce((sum, { resources }) => sum + resources, tally.resources),
    checked: report.stacks.reduce((sum, { checked }) => sum + checked, tally.checked),
    findings: tally.findings + report.findings.filter(({ verdict }) => isDrift(verdict)).length,
    unconfirmed: tally.unconfirmed + unconfirmed.length,
    tickets: tally.tickets + report.tickets.length,
    notChecked,
    unchecked: addUnchecked(tally.unchecked ?? [], report),
    curable: tally.curable + obstacles.length,
    obstacles: [...new Set([...tally.obstacles, ...obstacles])].slice(0, MAX_OBSTACLES),
    // `sort` puts undefined last.
    soonestRecoveryDeadline: deadlines.sort()[0],
  };
}
