import * as z from 'zod';
import { findingSchema } from '../model/finding.ts';
import { operationSchema } from '../model/operation.ts';
import { remarksSchema } from '../model/remarks.ts';
import { placeGapSchema } from './scans/coverage.ts';
import { tallySchema } from './scans/tally.ts';
import { recommendedPlanSchema, triageSchema } from './triage.ts';

export const CHANGE_SOURCE = 'unwedge';

/** EventBridge and SNS take 256 KB. The API has the rest. */
export const MAX_FINDINGS_PER_CHANGE = 25;

const aboutPlace = z.object({
  ...triageSchema.shape,
  changeId: z.string().describe('Delivery is at least once, and a repeat carries the same id.'),
  account: z.string(),
  region: z.string(),
  firstScan: z.boolean().describe("The place's first scan found this, so it may be old news."),
});

const aboutStack = aboutPlace.extend({
  stackId: z.string(),
  stackName: z.string(),
  tags: z.record(z.string(), z.string()),
  unwatched: z
    .literal(true)
    .optional()
    .describe('The stack is no longer scanned: its findings were dropped, not mended.'),
});

const briefFindingSchema = findingSchema
  .pick({
    verdict: true,
    logicalId: true,
    resourceType: true,
    physicalId: true,
    recoverableUntil: true,
    deletedBy: true,
    missing: true,
    snoozedUntil: true,
  })
  .extend(triageSchema.shape);

/** `type` is also the event's `detail-type`. */
export const changeSchema = z.discriminatedUnion('type', [
  aboutStack.extend({
    type: z.literal('Findings Changed'),
    total: z.number().describe("The stack's open findings, not counting unconfirmed ones. Zero once all are cleared."),
    findings: z.array(briefFindingSchema).max(MAX_FINDINGS_PER_CHANGE),
  }),
  aboutStack.extend({
    type: z.literal('Ticket Changed'),
    digest: z.string(),
    state: z.enum(['open', 'declined', 'withdrawn']),
    supersedes: z.string().optional().describe("The digest of the stack's ticket before this one."),
    plan: recommendedPlanSchema.optional().describe('For an open ticket: what an approval stands for.'),
  }),
  aboutStack.extend({
    type: z.literal('Operation Changed'),
    operationId: z.string(),
    ...operationSchema.pick({ digest: true, phase: true, approvers: true }).shape,
    consent: remarksSchema,
    reason: z.string().optional().describe('Why it stopped or ended early.'),
  }),
  aboutPlace.extend({
    type: z.literal('Coverage Changed'),
    gap: placeGapSchema.optional(),
    counts: tallySchema.omit({ unchecked: true }).optional(),
  }),
]);
export type Change = z.infer<typeof changeSchema>;
