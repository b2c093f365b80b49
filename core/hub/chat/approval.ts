import * as z from 'zod';
import type { Ticket, TicketItem } from '../../model/ticket.ts';
import { factLines, inOrder, introOf } from './form.ts';
import type { WaitingConsent } from './story.ts';
import { valueLines } from './values.ts';

// Together these keep a page within the 100 blocks of a dialog, with no text cut.
const ITEMS_PER_PAGE = 40;
const CHARACTERS_PER_PAGE = 30_000;

/** `shown` counts the resources on this page and those before it. */
export const approvalDraftSchema = z.object({ digest: z.string(), shown: z.int().min(1) });
export type ApprovalDraft = z.infer<typeof approvalDraftSchema>;

/** A page of what an approval would do, with nothing to fill in. */
export interface Confirmation {
  draft: ApprovalDraft;
  intro: string[];
  /** The lines about each resource. */
  resources: string[][];
  isLastPage: boolean;
}

const resourceLines = (item: TicketItem, ticket: Ticket, waiting: WaitingConsent[]): string[] => [
  `${item.logicalId} (${item.resourceType}): ${item.recommended}`,
  ...(item.steps[item.recommended] ?? []),
  ...factLines(item, waiting),
  ...valueLines(item, ticket),
];

/** The page that follows the resources shown so far. */
export function confirmationFor(ticket: Ticket, from: number, waiting: WaitingConsent[]): Confirmation {
  const resources: string[][] = [];
  for (const item of inOrder(ticket).slice(from, from + ITEMS_PER_PAGE)) {
    if (resources.flat().join('\n').length > CHARACTERS_PER_PAGE) break;
    resources.push(resourceLines(item, ticket, waiting));
  }
  const shown = from + resources.length;
  const intro = introOf(ticket, from, shown, waiting);
  return { draft: { digest: ticket.digest, shown }, intro, resources, isLastPage: shown >= ticket.items.length };
}
