import * as z from 'zod';
import { cureStepsSchema } from '../../model/cure.ts';
import { findingSchema } from '../../model/finding.ts';
import { gapSchema } from '../../model/gap.ts';
import { PHASE_NAMES } from '../../model/phases.ts';

const NOTE_REASONS = [
  'resource-deleted',
  'forgotten-still-declared',
  'removal-destroys-data',
  'absence-unproved',
  'dependency-missing',
  'stack-status',
  'operation-running',
  'unconfirmed',
  'replaced',
  'resource-is-back',
  'cannot-tell',
  'removes-deleted-resource',
  'data-in-doubt',
  'data-not-checked',
  'open-finding',
  'name-taken',
  'imports-existing',
  'export-in-use',
  'export-missing',
  'deploy-order',
] as const;

const preflightNoteSchema = z.object({
  stackName: z.string(),
  stackPath: z.string(),
  logicalId: z.string().optional(),
  resourceType: z.string().optional(),
  physicalId: z.string().optional(),
  /** The operation that is forgetting the resource, from the journal or else from its marker. */
  operationId: z.string().optional(),
  exportName: z.string().optional(),
  /** The names of the stacks that hold the name or import the export. */
  otherStacks: z.array(z.string()).optional(),
  /** Set on a warning that would block but for a rule of the configuration. */
  snoozedUntil: z.string().optional(),
  reason: z.enum(NOTE_REASONS),
  explanation: z.string(),
  /** Steps in order. A step that is a shell command is quoted already and starts with `$ `. */
  cure: z.array(z.string()),
  cureSteps: cureStepsSchema,
});
export type PreflightNote = z.infer<typeof preflightNoteSchema>;

const unreadSchema = z.object({
  stackPath: z.string(),
  explanation: z.string(),
  cure: z.string().optional(),
  /** Its check was cut short, at the first blockers or at a time limit. */
  isPartlyRead: z.boolean().optional(),
});

const PREFLIGHT_RESULTS = ['deploy-blocked', 'deploy-unchecked', 'deploy-allowed'] as const;

export const preflightReportSchema = z.object({
  result: z.enum(PREFLIGHT_RESULTS),
  account: z.string(),
  region: z.string(),
  /** Paths of the stacks that were checked. */
  stacks: z.array(z.string()),
  /** The stacks that could not be read. With any of these, the deploy is not allowed. */
  unread: z.array(unreadSchema),
  /** Stacks that a template was given for and that do not exist yet. */
  newStacks: z.array(z.string()),
  blockers: z.array(preflightNoteSchema),
  warnings: z.array(preflightNoteSchema),
  /** Deleted resources that this deploy takes out of the stack. */
  converging: z.array(preflightNoteSchema),
  operations: z.array(z.object({ id: z.string(), stackName: z.string(), phase: z.enum(PHASE_NAMES) })),
  findings: z.array(findingSchema),
  notChecked: z.array(gapSchema),
});
export type PreflightReport = z.infer<typeof preflightReportSchema>;

export function emptyReport({ account, region }: { account: string; region: string }): PreflightReport {
  const lists = { stacks: [], unread: [], newStacks: [], blockers: [], warnings: [], converging: [] };
  return { result: 'deploy-allowed', account, region, ...lists, operations: [], findings: [], notChecked: [] };
}

export function resultOf({
  blockers,
  unread,
}: Pick<PreflightReport, 'blockers' | 'unread'>): PreflightReport['result'] {
  if (blockers.length > 0) return 'deploy-blocked';
  return unread.length > 0 ? 'deploy-unchecked' : 'deploy-allowed';
}
