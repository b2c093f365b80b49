import * as z from 'zod';

/** A rollback that Unwedge can carry out on consent. Resources go by the names that `ResourcesToSkip` takes. */
export const wayOutSchema = z.object({
  verb: z.enum(['continue-rollback', 'roll-back']),
  /** What is known to fail again. */
  skip: z.array(z.string()),
  /** What is tried once more, and skipped only if that fails. */
  retry: z.array(z.string()),
  /** What the failed update made, and the rollback's cleanup deletes. None of it can hold data. */
  deletes: z.array(z.string()),
});
export type WayOut = z.infer<typeof wayOutSchema>;

export const AFTER_SKIPPING =
  'What is skipped keeps the settings that the failed update left it with, and can differ from the template until a deploy changes them.';
