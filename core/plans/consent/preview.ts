import { idsOf, type Operation } from '../../model/operation.ts';
import type { Ticket } from '../../model/ticket.ts';
import { stepsOf } from '../tickets/steps.ts';
import type { ConsentPreview } from './preview-schema.ts';
import type { ConsentIntent } from './submit.ts';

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
