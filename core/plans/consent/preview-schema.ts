import * as z from 'zod';
import { CONVERGE_MODES } from '../../model/operation.ts';
import { ticketItemSchema } from '../../model/ticket.ts';
import { VERBS } from '../../model/verbs.ts';

/** What a plan does with one resource, in a ticket's words. */
export const shownItemSchema = ticketItemSchema
  .pick({ logicalId: true, resourceType: true, physicalId: true, whatIsLost: true })
  .extend({ verb: z.enum(VERBS), steps: z.array(z.string()) });

export const consentPreviewSchema = z.object({
  dryRun: z.literal(true),
  digest: z.string(),
  would: z
    .enum(['start', 'decline', 'follow'])
    .describe('What the consent would do. `follow`: the same consent has started `operationId` already.'),
  operationId: z.string().optional(),
  converge: z.enum(CONVERGE_MODES).optional(),
  plan: z.array(shownItemSchema).describe('What it would start, in the order of work.'),
});
export type ConsentPreview = z.infer<typeof consentPreviewSchema>;
