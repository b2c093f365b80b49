import type { Ticket, TicketItem } from '../../model/ticket.ts';

/** What `whatIsLost` says of a resource whose loss needs no more words. */
export const NOTHING_STORED = 'No stored data: only settings that were made outside the template.';

export interface RootCause {
  item: TicketItem;
  /** What depends on it, is gone too, and has nothing of its own for a person to weigh. */
  followers: TicketItem[];
}

/** The ticket's items in its own order, with those that merely went with another folded under that one. */
export function rootCausesOf({ items }: Pick<Ticket, 'items'>): RootCause[] {
  const byId = new Map(items.map((item) => [item.logicalId, item]));
  const followersOf = ({ facts, recommended }: TicketItem) =>
    [
      ...facts.usedBy.filter(({ kind, by }) => kind === 'resource' && by !== 'DependsOn').map(({ name }) => name),
      ...facts.attachments,
    ]
      .flatMap((logicalId) => byId.get(logicalId) ?? [])
      .filter(
        (one) => one.whatIsLost === NOTHING_STORED && (one.recommended === 'leave') === (recommended === 'leave'),
      );
  const following = new Set(items.flatMap(followersOf));
  const told = new Set<TicketItem>();
  const causeOf = (item: TicketItem): RootCause => {
    const family = new Set([item]);
    for (const member of family) {
      told.add(member);
      for (const follower of followersOf(member)) if (!told.has(follower)) family.add(follower);
    }
    return { item, followers: [...family].slice(1) };
  };
  const causes = items.filter((item) => !following.has(item)).map(causeOf);
  // A policy and its host can name each other, and then neither comes first.
  return [...causes, ...items.flatMap((item) => (told.has(item) ? [] : causeOf(item)))];
}
