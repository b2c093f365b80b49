import * as z from 'zod';
import { checkGlobSyntax } from './glob.ts';

const text = (what: string) => z.string(`must be ${what}`).trim().min(1, `must be ${what}`).max(1024, 'is too long');
const isTime = (value: string) => z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(value).success;
/** A leading `!` is an ordinary character here: a slip must not excuse everything else. */
export const asRuleGlob = (glob: string): string => glob.replace(/^!(?!\()/, '\\!');
const glob = (what: string) =>
  text(`${what} or a glob`).superRefine((value, context) => checkGlobSyntax(asRuleGlob(value), context));
const A_DATE = 'a date such as 2027-06-30';

export const ignoreRuleSchema = z
  .strictObject(
    {
      account: text('an account id')
        .regex(/^\d{12}$/, 'must be an account id of 12 digits')
        .optional(),
      stack: glob('a stack name').optional(),
      type: glob('a resource type').optional(),
      path: glob('a dotted property path').optional(),
      snoozeDeletions: z.boolean('must be true or false').optional(),
      reason: text('a reason, in words'),
      expires: text(A_DATE).refine(isTime, `must be ${A_DATE}`),
    },
    'must be a set of keys and values',
  )
  .refine(({ path, snoozeDeletions }) => path !== undefined || snoozeDeletions, {
    error: 'needs a path to ignore, or snoozeDeletions: true',
  });
export type IgnoreRule = z.infer<typeof ignoreRuleSchema>;

/** A difference that was found, and left out of the findings. */
export const ignoredSchema = z.object({
  stackId: z.string(),
  stackPath: z.string(),
  logicalId: z.string(),
  path: z.string(),
  reason: z.string(),
  expiresAt: z.string(),
  /** Set for an accepted difference, and not for one that a rule ignores. */
  approver: z.string().optional(),
});
export type Ignored = z.infer<typeof ignoredSchema>;
