import * as z from 'zod';
import type { Ticket, TicketItem } from '../../model/ticket.ts';
import type { Verb } from '../../model/verbs.ts';
import type { NamedVerb, Terms } from './request.ts';

export const nameVerdictSchema = z.object({
  name: z.string(),
  verb: z.string().optional(),
  verdict: z.enum(['accepted', 'missing', 'misspelt', 'surplus', 'illegal', 'duplicate', 'ambiguous']),
  detail: z.string(),
});
export type NameVerdict = z.infer<typeof nameVerdictSchema>;

export interface ConsentReview {
  verdicts: NameVerdict[];
  /** True when every name is accepted and none is missing. */
  isComplete: boolean;
  verbs: Map<TicketItem, Verb>;
}

export const qualifiedName = (stackName: string, logicalId: string): string => `${stackName}/${logicalId}`;

/** The tickets with `stack/logicalId` as the name of every item whose physical id would not tell it from another. */
export function withDistinctNames<T extends Pick<Ticket, 'stackName' | 'items'>>(tickets: readonly T[]): T[] {
  const uses = new Map<string, number>();
  for (const { stackName, items } of tickets) {
    for (const { physicalId, logicalId } of items) {
      for (const name of new Set([physicalId, qualifiedName(stackName, logicalId)])) {
        uses.set(name, (uses.get(name) ?? 0) + 1);
      }
    }
  }
  return tickets.map((ticket) => ({
    ...ticket,
    items: ticket.items.map((item) => ({
      ...item,
      consentName: uses.get(item.physicalId) === 1 ? item.physicalId : qualifiedName(ticket.stackName, item.logicalId),
    })),
  }));
}

/** Holds each name and verb against the tickets, whose items must have distinct names. */
export function reviewConsent(
  tickets: readonly Ticket[],
  remediate: readonly NamedVerb[],
  terms: Terms = {},
): ConsentReview {
  const items = tickets.flatMap((ticket) => ticket.items);
  const byName = new Map(items.map((item) => [item.consentName, item]));
  const shared = new Set(items.filter((item) => item.consentName !== item.physicalId).map((item) => item.physicalId));
  const lookalikes = lookalikesOf(tickets);
  const aborted = new Set(remediate.filter(({ verb }) => verb === 'abort').map(({ name }) => name));
  const standing = tickets.filter((ticket) => !ticket.items.some(({ consentName }) => aborted.has(consentName)));
  const lacksReason = new Set(terms.reason?.trim() ? [] : standing.flatMap((ticket) => ticket.items));
  const named = new Set<TicketItem>();
  const verbs = new Map<TicketItem, Verb>();

  function judge({ name, verb }: NamedVerb): Pick<NameVerdict, 'verdict' | 'detail'> {
    const item = byName.get(name);
    if (!item && shared.has(name)) {
      return { verdict: 'ambiguous', detail: 'Several resources have this name. Name each as stack/logicalId.' };
    }
    if (!item) {
      const meant = lookalikes.get(blurred(name));
      if (meant) return { verdict: 'misspelt', detail: `Names must match exactly. The ticket has ${meant}.` };
      return { verdict: 'surplus', detail: 'No resource on the ticket has this name.' };
    }
    if (named.has(item)) return { verdict: 'duplicate', detail: 'Name each resource once.' };
    named.add(item);
    const legal = item.verbs.find((candidate) => candidate === verb);
    if (!legal) {
      const why = whyNot(item, verb);
      return { verdict: 'illegal', detail: `${why ? `${why} ` : ''}Legal verbs: ${item.verbs.join(', ')}.` };
    }
    if (legal === 'accept' && lacksReason.has(item)) {
      return { verdict: 'illegal', detail: 'To accept a change, give a reason (--reason, or `reason` over HTTP).' };
    }
    verbs.set(item, legal);
    return { verdict: 'accepted', detail: `${item.resourceType} ${item.logicalId}` };
  }

  const verdicts: NameVerdict[] = remediate.map((given) => ({ ...given, ...judge(given) }));
  // One abort declines the whole ticket, so its other items need no verb.
  const undeclined = tickets.filter((ticket) => !ticket.items.some((item) => verbs.get(item) === 'abort'));
  for (const item of undeclined.flatMap((ticket) => ticket.items)) {
    if (named.has(item)) continue;
    verdicts.push({ name: item.consentName, verdict: 'missing', detail: `Choose one of: ${item.verbs.join(', ')}.` });
  }
  return { verdicts, isComplete: verdicts.every(({ verdict }) => verdict === 'accepted'), verbs };
}

function whyNot({ verdict, logicalId, withheld }: TicketItem, verb: string): string | undefined {
  const isOnDeleted = verdict === 'confirmed' && (verb === 'accept' || verb === 'revert');
  if (isOnDeleted) return `${logicalId} is deleted, so there is nothing to ${verb}.`;
  return withheld.find((one) => one.verb === verb)?.explanation;
}

const blurred = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** What people type in place of a name: another case or punctuation, the logical id, the tail, one character less. */
function lookalikesOf(tickets: readonly Ticket[]): Map<string, string> {
  const lookalikes = new Map<string, string>();
  for (const { stackName, items } of tickets) {
    for (const { consentName, logicalId } of items) {
      const tail = consentName.split(/[/:]/).at(-1) ?? '';
      const forms = [consentName, consentName.slice(0, -1), tail, logicalId, qualifiedName(stackName, logicalId)];
      for (const form of forms) lookalikes.set(blurred(form), consentName);
    }
  }
  lookalikes.delete('');
  return lookalikes;
}
