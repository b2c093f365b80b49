import * as z from 'zod';
import { DAY_MS } from '../../model/durations.ts';
import type { Store } from '../../model/ports/store.ts';
import { collection } from '../../records/collection.ts';
import { SCAN_RESULTS, scanReportSchema } from '../../scan/report.ts';
import { accountIdSchema, type Config, regionSchema } from '../config/schema.ts';
import { placeGapSchema } from './coverage.ts';
import { tallySchema } from './tally.ts';
import { workerLoadSchema } from './worker-load.ts';

export const SCAN_TIMEOUT_HOURS = 12;
export const FLEET_LEASE = 'fleet';
const KEPT_MS = 7 * DAY_MS;

const names = z.array(z.string().min(1).max(1024)).min(1).max(500);

export const scanScopeSchema = z.strictObject({
  account: accountIdSchema.optional().describe("Defaults to the hub's when stacks are named, else to every account."),
  region: regionSchema.optional().describe("Defaults to the hub's when stacks are named, else to every region."),
  targets: names.optional().describe('Stack names, globs or Parent~Child paths.'),
  stacks: names.optional().describe('Exact stack names or ids.'),
  include: names.optional().describe('Names or globs of root stacks. Unlike a target, one may match nothing.'),
  properties: z.boolean().optional().describe('Compare declared properties with live ones too.'),
});
export type ScanScope = z.infer<typeof scanScopeSchema>;

export const namesStacks = ({ targets, stacks, include }: ScanScope): boolean => Boolean(targets ?? stacks ?? include);

export const isWholeFleet = (scope: ScanScope): boolean => !namesStacks(scope) && !scope.account && !scope.region;

export const scanSchema = z.object({
  id: z.string(),
  scope: scanScopeSchema,
  requestedBy: z.string().optional().describe('Left out for a scheduled scan, which keeps no reports.'),
  state: z.enum(['running', 'completed', 'skipped', 'failed']),
  skippedFor: z.string().optional().describe('The scan of the whole fleet that was running already.'),
  result: z.enum(SCAN_RESULTS).optional(),
  listingError: z.string().optional().describe('Organizations was not read, so the last known accounts were scanned.'),
  places: z.number().optional(),
  findings: z.number().optional().describe('Unless stacks are named, all that are open in its places.'),
  notRechecked: z.number().optional().describe('How many of those this scan could not check, or was not asked to.'),
  gaps: z.array(placeGapSchema.extend({ account: z.string(), region: z.string() })).optional(),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
});
export type Scan = z.infer<typeof scanSchema>;

const planSchema = z.object({
  accounts: z.array(z.string()),
  suspended: z.array(z.string()),
  regions: z.array(z.string()),
});
const scanRecordSchema = scanSchema.extend({ plan: planSchema.optional() });
export type ScanRecord = z.infer<typeof scanRecordSchema>;

const progressSchema = z.object({
  isDone: z.boolean(),
  cursor: z.string().optional(),
  /** How many workers have saved their part. */
  slices: z.number(),
  /** A worker that finds this set takes over from one that timed out or crashed. */
  isUnderWay: z.literal(true).optional(),
  /** How much the next worker takes on. Stored records have it under this key. */
  stride: workerLoadSchema.optional(),
  tally: tallySchema,
  gap: placeGapSchema.optional(),
});
export type PlaceProgress = z.infer<typeof progressSchema>;

const expiryOf = ({ createdAt }: Scan) => new Date(Date.parse(createdAt) + KEPT_MS).toISOString();

export const scanRecords = (store: Store) => collection<ScanRecord>(store, 'scans', scanRecordSchema, expiryOf);

/** One scan's progress, by `account/region`. */
export const progressRecords = (store: Store, scan: Scan) =>
  collection(store, `scan-progress/${scan.id}`, progressSchema, () => expiryOf(scan));

/** One scan's reports, cut into parts that each fit a record. */
export const reportRecords = (store: Store, scan: Scan) =>
  collection(store, `scan-reports/${scan.id}`, scanReportSchema, () => expiryOf(scan));

/** What a request names, within the hub's own stack filters. */
export function selectorOf(scope: ScanScope, { stacks: filters }: Config) {
  const { targets, stacks, include } = scope;
  return namesStacks(scope) ? { targets, stacks, include, watched: filters } : filters;
}
