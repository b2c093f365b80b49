import * as z from 'zod';
import { cureStepsSchema } from './cure.ts';
import { stackLabelFields } from './stack-labels.ts';

/** A failure event without its reason, which can quote a secret. Only what a fixed pattern recognises is kept. */
export const failureEventSchema = z.object({
  id: z.string(),
  /** The stack whose event it is: the nested one, where the failure began there. */
  stackId: z.string(),
  logicalId: z.string(),
  resourceType: z.string(),
  status: z.string(),
  at: z.string(),
  /** CloudFormation's handler error code and the kinds of failure that Unwedge knows. Hints, never proof. */
  codes: z.array(z.string()),
  deniedAction: z.string().optional(),
  deniedRole: z.string().optional(),
  /** With `SecretKeyNotFound`: the JSON keys that the resource's dynamic references read, by the deployed template. */
  secretKeys: z.array(z.object({ secret: z.string(), key: z.string() })).optional(),
  /** With `ExportInUse`: the one of the stack's own exports that the reason names. */
  exportName: z.string().optional(),
});
export type FailureEvent = z.infer<typeof failureEventSchema>;

export const failureSchema = z.object({
  /** `unexplained`: the last operation failed, and no probe shows why. `stalled`: it has made no progress for long. */
  kind: z.enum(['unexplained', 'stalled']),
  ...stackLabelFields,
  event: failureEventSchema,
  cure: z.string(),
  cureSteps: cureStepsSchema,
});
export type Failure = z.infer<typeof failureSchema>;
