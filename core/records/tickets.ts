import * as z from 'zod';
import { OVERTAKEN, untilNotOvertaken } from '../model/contention.ts';
import { DAY_MS } from '../model/durations.ts';
import { type Clock, isoNow } from '../model/ports/clock.ts';
import type { ListOptions, Page, Store } from '../model/ports/store.ts';
import { type Ticket, ticketSchema } from '../model/ticket.ts';
import { collection } from './collection.ts';

// An old button or command is answered "superseded" or "expired" for this long, and "unknown" after that.
const KEPT_AFTER_EXPIRY_MS = 30 * DAY_MS;

const TICKET_DIGEST = /^[0-9a-f]{64}$/;

/** Every ticket, by digest. */
export const ticketRecords = (store: Store) =>
  collection(store, 'tickets', ticketSchema, ({ expiresAt }) =>
    new Date(Date.parse(expiresAt) + KEPT_AFTER_EXPIRY_MS).toISOString(),
  );

const endorsementSchema = z.object({ approver: z.string(), consentKey: z.string(), reason: z.string().optional() });
export type Endorsement = z.infer<typeof endorsementSchema>;

const currentTicketSchema = z.object({
  digest: z.string(),
  /** Lets a filtered list pass over the stack without reading its ticket. */
  labels: ticketSchema.pick({ stackPath: true, rootStackId: true }).optional(),
  /** Consents that wait for another approver to give the same one. */
  endorsements: z.array(endorsementSchema),
});

/** Which ticket is a stack's current one, by stack id. */
export const currentTickets = (store: Store) => collection(store, 'current-tickets', currentTicketSchema);

type TicketState = 'open' | 'superseded' | 'expired';

export interface TicketView extends Ticket {
  state: TicketState;
}

type Ports = { store: Store; clock: Clock };

const stateByTime = (ticket: Ticket, clock: Clock): TicketState =>
  ticket.expiresAt > isoNow(clock) ? 'open' : 'expired';

export async function readTicket(digest: string, { store, clock }: Ports): Promise<TicketView | undefined> {
  const ticket = TICKET_DIGEST.test(digest) ? (await ticketRecords(store).get(digest))?.value : undefined;
  if (!ticket) return undefined;
  const current = await currentTickets(store).get(ticket.stackId);
  return { ...ticket, state: current?.value.digest === digest ? stateByTime(ticket, clock) : 'superseded' };
}

export type StackLabels = Pick<Ticket, 'stackId' | 'stackPath' | 'rootStackId'>;

/**
 * Each stack's current ticket, in order of stack id, which is what `prefix` and `after` apply to. `isWanted` saves
 * reads, and can leave in a ticket that it would not want.
 */
export async function listTickets(
  options: ListOptions,
  { store, clock }: Ports,
  isWanted: (stack: StackLabels) => boolean = () => true,
): Promise<Page<TicketView> & { damaged: string[] }> {
  const { items, next } = await currentTickets(store).page(options);
  const entries = await Promise.all(
    items.map((entry) => {
      if (entry.kind === 'damaged') return entry;
      const { digest, labels } = entry.value;
      return labels && !isWanted({ ...labels, stackId: entry.id }) ? undefined : ticketRecords(store).read(digest);
    }),
  );
  return {
    items: entries.flatMap((entry) =>
      entry?.kind === 'whole' ? [{ ...entry.value, state: stateByTime(entry.value, clock) }] : [],
    ),
    damaged: entries.flatMap((entry) => (entry?.kind === 'damaged' ? [`${entry.partition}/${entry.id}`] : [])),
    next,
  };
}

/** Leaves the stack without a current ticket. With a digest, only if that is the current one. */
export function withdrawCurrentTicket(store: Store, stackId: string, digest?: string): Promise<void> {
  let unwanted = digest;
  return untilNotOvertaken(`current-tickets/${stackId}`, async () => {
    const current = await currentTickets(store).read(stackId);
    const found = current?.kind === 'whole' ? current.value.digest : unwanted;
    // A later attempt is for the same ticket, which an approval has changed, and never for a newer one.
    unwanted ??= found;
    if (!current || found !== unwanted) return;
    return (await currentTickets(store).delete(stackId, current.revision)) ? undefined : OVERTAKEN;
  });
}
