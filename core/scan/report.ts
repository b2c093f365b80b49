import * as z from 'zod';
import { failureSchema } from '../model/failure.ts';
import { findingSchema } from '../model/finding.ts';
import { gapSchema } from '../model/gap.ts';
import { ignoredSchema } from '../model/ignore-rules.ts';
import { deferralSchema, ticketSchema } from '../model/ticket.ts';
import { isDrift } from '../model/verdict.ts';
import { nativeDetectionSchema, stackSetDetectionSchema } from '../properties/native/report.ts';

export const SCAN_RESULTS = ['drift-findings', 'scan-incomplete', 'no-drift-detected'] as const;
export type ScanResult = (typeof SCAN_RESULTS)[number];

const stackBlockSchema = z.object({
  stackId: z.string(),
  stackName: z.string(),
  /** `Parent~Child` for a nested stack, else the stack name. */
  stackPath: z.string(),
  rootStackId: z.string(),
  status: z.string(),
  /** Present if it was last deployed in express mode. */
  isExpress: z.boolean().optional(),
  tags: z.record(z.string(), z.string()),
  /** How many resources the stack lists, how many of them got a definite answer, and how many are nested stacks. */
  resources: z.number(),
  checked: z.number(),
  nestedStacks: z.number(),
  /** This scan changed the stack's stored verdicts or its ticket. Of concurrent scans, one alone says so. */
  changed: z.boolean(),
});
export type StackBlock = z.infer<typeof stackBlockSchema>;

export const damagedRecordSchema = z.object({
  partition: z.string(),
  id: z.string(),
  problem: z.enum(['unreadable', 'newer-format']),
});
export type DamagedRecord = z.infer<typeof damagedRecordSchema>;

export const scanReportSchema = z.object({
  /** Drift outranks incompleteness. */
  result: z.enum(SCAN_RESULTS),
  account: z.string(),
  region: z.string(),
  startedAt: z.iso.datetime(),
  /** One block for each stack, a parent before its nested stacks. */
  stacks: z.array(stackBlockSchema),
  /** Those that can still be restored come first, the nearest deadline leading. */
  findings: z.array(findingSchema),
  notChecked: z.array(gapSchema),
  tickets: z.array(ticketSchema),
  deferrals: z.array(deferralSchema),
  failures: z.array(failureSchema),
  damagedRecords: z.array(damagedRecordSchema),
  /** Ids of operations that have work left and no worker. */
  strandedOperations: z.array(z.string()),
  /** Ids of operations that this scan found converged, and closed. */
  /** Operations that a deploy has finished. */
  closedOperations: z.array(z.string()),
  /** Operations that a deploy has ended without finishing them. */
  supersededOperations: z.array(z.string()).optional(),
  /** Differences that an ignore rule or an accepted exception excuses. */
  ignored: z.array(ignoredSchema).optional(),
  nativeDetections: z.array(nativeDetectionSchema).optional(),
  stackSets: z.array(stackSetDetectionSchema).optional(),
  /** Set when the deadline cut the scan short. Pass it to the next request to go on. */
  cursor: z.string().optional(),
});
export type ScanReport = z.infer<typeof scanReportSchema>;

export function resultOf(
  report: Pick<ScanReport, 'findings' | 'notChecked' | 'damagedRecords' | 'cursor' | 'stackSets'>,
): ScanResult {
  if (report.findings.some(({ verdict }) => isDrift(verdict))) return 'drift-findings';
  const setResults = report.stackSets?.map(({ result }) => result) ?? [];
  if (setResults.includes('drifted')) return 'drift-findings';
  const isIncomplete =
    setResults.includes('incomplete') ||
    report.cursor !== undefined ||
    report.damagedRecords.length > 0 ||
    report.findings.some(({ verdict }) => verdict === 'unconfirmed') ||
    report.notChecked.some(({ permanent }) => !permanent);
  return isIncomplete ? 'scan-incomplete' : 'no-drift-detected';
}
