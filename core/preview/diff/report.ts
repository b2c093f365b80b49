import * as z from 'zod';
import { cureStepsSchema } from '../../model/cure.ts';
import { damagedRecordSchema } from '../../scan/report.ts';

const changeSchema = z.object({
  /** Dotted, below Properties. An attribute such as `DeletionPolicy` goes by its name, with `isAttribute`. */
  path: z.string(),
  isAttribute: z.boolean().optional(),
  /** False where the value may turn out the same. */
  isCertain: z.boolean(),
  /** JSON text. All three are left out where the path is sensitive, and `live` unless it differs from `next`. */
  deployed: z.string().optional(),
  next: z.string().optional(),
  live: z.string().optional(),
  /** The resources whose new id or attribute it takes. */
  causedBy: z.array(z.string()),
  replaces: z.enum(['always', 'maybe']).optional(),
});
export type Change = z.infer<typeof changeSchema>;

const driftSchema = z.object({
  path: z.string(),
  declared: z.string().optional(),
  live: z.string().optional(),
  /** `at-risk`: the template leaves it as it was, and the resource's update may or may not set it back. */
  fate: z.enum(['overwritten', 'at-risk', 'adopted', 'kept']),
});
export type Drift = z.infer<typeof driftSchema>;

const rowSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string().optional(),
  action: z.enum(['add', 'update', 'may-update', 'replace', 'may-replace', 'remove', 'unknown', 'none']),
  hazards: z.array(
    z.enum([
      'overwrites-drift',
      'may-overwrite-drift',
      'replaces',
      'may-replace',
      'touches-deleted',
      'destroys-data',
      'may-destroy-data',
      'leaves-only-snapshot',
    ]),
  ),
  changes: z.array(changeSchema),
  drift: z.array(driftSchema),
  notes: z.array(z.string()),
});
export type Row = z.infer<typeof rowSchema>;
export type Action = Row['action'];
export type Hazard = Row['hazards'][number];

const nativeRowSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  action: z.string(),
  replacement: z.string().optional(),
  policyAction: z.string().optional(),
  driftStatus: z.string().optional(),
  properties: z.array(z.string()),
  /** `unexplained`: neither the templates nor a live read account for the row, so it may be a phantom. */
  verdict: z.enum(['agrees', 'reverts-drift', 'unexplained', 'unverified']),
  explanation: z.string().optional(),
});
export type NativeRow = z.infer<typeof nativeRowSchema>;

const nativeSchema = z.object({
  changeSetName: z.string(),
  /** Why there are no rows. Written by Unwedge, never AWS's own text. */
  problem: z.string().optional(),
  rows: z.array(nativeRowSchema),
  /** Resources that the preview is sure will change, and that the change set does not list. */
  omitted: z.array(z.string()),
  /** Set if the change set could not be deleted: the command that deletes it. */
  leftBehind: z.string().optional(),
  leftBehindSteps: cureStepsSchema,
});
export type NativePreview = z.infer<typeof nativeSchema>;

/** Each outranks those before it. */
const RESULTS = ['no-changes', 'changes-previewed', 'hazards-found', 'records-damaged'] as const;

const stackDiffSchema = z.object({
  result: z.enum(RESULTS),
  account: z.string(),
  region: z.string(),
  stackId: z.string(),
  stackPath: z.string(),
  /** The resources that change, have drifted or are deleted. */
  rows: z.array(rowSchema),
  outputs: z.array(z.object({ key: z.string(), action: z.enum(['add', 'update', 'may-update', 'remove']) })),
  /** What the preview had to assume, or could not see. */
  cannotTell: z.array(z.object({ logicalId: z.string().optional(), explanation: z.string() })),
  damagedRecords: z.array(damagedRecordSchema),
  native: nativeSchema.optional(),
});
export type StackDiff = z.infer<typeof stackDiffSchema>;

export const worstResult = (reports: Pick<StackDiff, 'result'>[]): StackDiff['result'] =>
  RESULTS.findLast((one) => reports.some(({ result }) => result === one)) ?? 'no-changes';

/** Its `result` covers the nested stacks that were followed, which are listed at every depth. */
export const diffReportSchema = stackDiffSchema.extend({ nested: z.array(stackDiffSchema).optional() });
export type DiffReport = z.infer<typeof diffReportSchema>;
export type Caveat = DiffReport['cannotTell'][number];
