import * as z from 'zod';

/** What came with a consent beside its verbs. It is kept and shown, and decides nothing. */
export const remarksSchema = z.object({
  reason: z.string().optional().describe("Why, in the approvers' own words."),
  claimedOnBehalfOf: z
    .string()
    .optional()
    .describe('The person whom the approver said it acts for. Nothing verified this, and they are no approver.'),
});
export type Remarks = z.infer<typeof remarksSchema>;

/** The remarks under the labels by which a person reads them. */
export const labelledRemarks = ({ reason, claimedOnBehalfOf }: Remarks) => ({
  'On behalf of (claimed, not verified)': claimedOnBehalfOf,
  'Reason given': reason,
});
