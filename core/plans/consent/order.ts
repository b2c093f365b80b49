import type { Ticket } from '../../model/ticket.ts';

const passesValuesTo = (from: Ticket, to: Ticket): boolean =>
  from !== to &&
  from.items
    .flatMap(({ facts }) => [facts.ofNewId, facts.ofNewAttributes])
    .some((consequences) => consequences?.readers.some(({ stackPath }) => stackPath === to.stackPath));

/**
 * A new id updates the stacks that it reaches, and such an update fails on what is still deleted in them. So those
 * go first.
 */
export function inRepairOrder(tickets: readonly Ticket[]): Ticket[] {
  const seen = new Set<Ticket>();
  function withThoseReached(ticket: Ticket): Ticket[] {
    if (seen.has(ticket)) return [];
    seen.add(ticket);
    return [...tickets.filter((other) => passesValuesTo(ticket, other)).flatMap(withThoseReached), ticket];
  }
  // The first repair continues the root's rollback, which gets further once what it failed on is back.
  const holdsRollback = ({ facts }: Ticket) => Number(Boolean(facts.failedRollback?.length));
  return tickets.toSorted((a, b) => holdsRollback(b) - holdsRollback(a)).flatMap(withThoseReached);
}
