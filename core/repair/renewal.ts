import { isDeepStrictEqual } from 'node:util';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { Ticket } from '../model/ticket.ts';
import { stackFingerprint, ticketDigest } from '../plans/tickets/digest.ts';

// A repair that updates the root, or continues its rollback, moves the status and time of the root's other stacks. That
// outdates their tickets, though the person consented to all of them in one command.

/** Gives the ticket to consent to by now: its successor if that differs only in status and time, and else itself. */
export type Renewal = () => Promise<Ticket>;

/** Notes what the ticket's stack is like, before any repair has begun. */
export async function prepareRenewal(
  ticket: Ticket,
  stacks: StackReader,
  scanAgain: () => Promise<{ tickets: Ticket[] }>,
): Promise<Renewal> {
  async function read() {
    const stack = await stacks.describeStack(ticket.stackId);
    if (!stack) return undefined;
    const text = await stacks.getTemplate(stack.id, 'Processed');
    const contents = [text, stack.parameters.toSorted((a, b) => a.key.localeCompare(b.key)), stack.tags, stack.roleArn];
    return { contents, fingerprint: await stackFingerprint(stack, text) };
  }
  const before = await read();
  return async () => {
    const now = before?.fingerprint === ticket.facts.fingerprint ? await read() : undefined;
    if (!now || !isDeepStrictEqual(now.contents, before?.contents)) return ticket;
    if (now.fingerprint === before?.fingerprint && !ticket.facts.failedRollback) return ticket;
    const next = (await scanAgain()).tickets.find(({ facts }) => facts.fingerprint === now.fingerprint);
    return next && offersTheSame(next, ticket) ? next : ticket;
  };
}

function offersTheSame(next: Ticket, { digest, facts }: Ticket): boolean {
  const { lastIncident = facts.lastIncident, failedRollback = facts.failedRollback } = next.facts;
  const asBefore = { ...next.facts, fingerprint: facts.fingerprint, lastIncident, failedRollback };
  return ticketDigest({ ...next, facts: asBefore }) === digest;
}
