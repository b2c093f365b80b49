import * as z from 'zod';

/** One stack's detection, in CloudFormation's own words. Findings come from the resources, never from `stackStatus`. */
export const nativeDetectionSchema = z.object({
  stackId: z.string(),
  stackPath: z.string(),
  detectionId: z.string().optional(),
  /** `NOT_STARTED` where CloudFormation refused to begin. */
  detectionStatus: z.string(),
  stackStatus: z.string().optional(),
  problem: z.string().optional(),
  resources: z.array(
    z.object({
      logicalId: z.string(),
      /** CloudFormation's status, or `STALE` for a row of an earlier detection, or `OMITTED` for no row. */
      status: z.string(),
      differences: z.array(z.object({ path: z.string(), type: z.string() })),
    }),
  ),
});
export type NativeDetection = z.infer<typeof nativeDetectionSchema>;

export const stackSetDetectionSchema = z.object({
  name: z.string(),
  result: z.enum(['drifted', 'incomplete', 'in-sync']),
  operationId: z.string().optional(),
  operationStatus: z.string(),
  detectionStatus: z.string().optional(),
  problem: z.string().optional(),
  instances: z.array(
    z.object({ account: z.string(), region: z.string(), stackId: z.string().optional(), status: z.string() }),
  ),
});
export type StackSetDetection = z.infer<typeof stackSetDetectionSchema>;
