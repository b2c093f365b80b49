import { OVERTAKEN, untilNotOvertaken } from '../../model/contention.ts';
import { digestOf } from '../../model/digest.ts';
import { type Clock, isoNow } from '../../model/ports/clock.ts';
import type { Store } from '../../model/ports/store.ts';
import type { Ticket } from '../../model/ticket.ts';
import { currentTickets, ticketRecords } from '../../records/tickets.ts';

type Ports = { store: Store; clock: Clock };

/** Makes the ticket its stack's current one. One that is stored and unexpired keeps its age, decline and approvals. */
export async function storeTicket(drafted: Ticket, ports: Ports): Promise<Ticket> {
  const { ticket, isNew } = await writeTicket(drafted, ports);
  await makeCurrent(ticket, isNew, ports);
  return ticket;
}

function writeTicket(drafted: Ticket, { store, clock }: Ports): Promise<{ ticket: Ticket; isNew: boolean }> {
  const { digest, items } = drafted;
  return untilNotOvertaken(`tickets/${digest}`, async () => {
    const stored = await ticketRecords(store).read(digest);
    const valid = stored?.kind === 'whole' && stored.value.expiresAt > isoNow(clock) ? stored.value : undefined;
    // The digest leaves out what a reader still needs to be current, above all a recovery deadline.
    const { leavesRootIn, waitsFor } = drafted.facts;
    const ticket = valid ? { ...valid, items, facts: { ...valid.facts, leavesRootIn, waitsFor } } : drafted;
    const isStored =
      digestOf(ticket) === digestOf(valid) ||
      (await ticketRecords(store).put(digest, ticket, stored?.revision ?? null));
    return isStored ? { ticket, isNew: !valid } : OVERTAKEN;
  });
}

function makeCurrent({ digest, stackId, stackPath, rootStackId }: Ticket, isNew: boolean, { store }: Ports) {
  const pointer = { digest, labels: { stackPath, rootStackId }, endorsements: [] };
  let outgoing: string | undefined;
  return untilNotOvertaken(`current-tickets/${stackId}`, async () => {
    const current = await currentTickets(store).read(stackId);
    const found = current?.kind === 'whole' ? current.value.digest : '';
    outgoing ??= found;
    // If another scan got in between, its view is as new as this one. A consent to either is checked against AWS again.
    if (found !== outgoing || (found === digest && !isNew)) return;
    return (await currentTickets(store).put(stackId, pointer, current?.revision ?? null)) ? undefined : OVERTAKEN;
  });
}
