import * as z from 'zod';
import { CONVERGE_MODES, idsOf, type Operation } from '../../model/operation.ts';
import { type Ticket, ticketItemSchema } from '../../model/ticket.ts';
import { VERBS } from '../../model/verbs.ts';
import { stepsOf } from '../tickets/steps.ts';
import type { ConsentIntent } from './submit.ts';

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

/** The steps come from this very plan, since one item's verb can change how another is brought back. */
function shownPlan(ticket: Ticket, { items }: Pick<Operation, 'items'>): ConsentPreview['plan'] {
  const losses = new Map(ticket.items.map(({ logicalId, whatIsLost }) => [logicalId, whatIsLost]));
  const setting = { ticket, onTicket: new Set(idsOf(ticket.items)), isLastResource: false };
  return items.flatMap((item) => {
    const { logicalId, resourceType, physicalId, verb } = item;
    const whatIsLost = losses.get(logicalId);
    if (whatIsLost === undefined) return [];
    return { logicalId, resourceType, physicalId, whatIsLost, verb, steps: stepsOf(verb, item, setting) };
  });
}

export function previewOf(intent: ConsentIntent): ConsentPreview {
  const about = { dryRun: true, digest: intent.ticket.digest } as const;
  if (intent.kind === 'decline') return { ...about, would: 'decline', plan: [] };
  if (intent.kind === 'follow') return { ...about, would: 'follow', operationId: intent.operation.id, plan: [] };
  return { ...about, would: 'start', converge: intent.work.converge, plan: shownPlan(intent.ticket, intent.work) };
}
