import type { Store } from '../../model/ports/store.ts';
import type { Deferral, Ticket } from '../../model/ticket.ts';
import { readWhole } from '../../records/collection.ts';
import { findingsRecords } from '../../records/findings.ts';
import { currentTickets, type Endorsement, ticketRecords } from '../../records/tickets.ts';
import { type FindingView, markStale } from '../scans/staleness.ts';
import { type Choice, choices } from './records.ts';

export type WaitingConsent = Choice & Pick<Endorsement, 'reason'>;

/** What is stored about a stack now. */
export interface Story {
  findings: FindingView[];
  deferrals: Deferral[];
  ticket?: Ticket | undefined;
  /** Consents that wait for a second approver. */
  waiting: WaitingConsent[];
}

export const choiceId = (digest: string, approver: string): string => `${digest}/${approver}`;

export async function readStory(stackId: string, store: Store): Promise<Story> {
  const [record, current] = await Promise.all([
    findingsRecords(store).get(stackId),
    currentTickets(store).get(stackId),
  ]);
  const findings = await markStale(record?.value.findings ?? [], store);
  const story = { findings, deferrals: record?.value.offer?.deferrals ?? [] };
  if (!current) return { ...story, waiting: [] };
  const { digest, endorsements } = current.value;
  const [ticket, waiting] = await Promise.all([
    ticketRecords(store).get(digest),
    Promise.all(
      endorsements.map(async ({ approver, reason }) => {
        const choice = await readWhole(choices(store), choiceId(digest, approver));
        return choice && { ...choice, reason };
      }),
    ),
  ]);
  return { ...story, ticket: ticket?.value, waiting: waiting.filter((choice) => choice !== undefined) };
}
