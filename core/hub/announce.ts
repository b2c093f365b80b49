import * as z from 'zod';
import { OVERTAKEN, untilNotOvertaken } from '../model/contention.ts';
import { digestOf } from '../model/digest.ts';
import { byUrgency, type Finding, identityOf } from '../model/finding.ts';
import { isClosed } from '../model/phases.ts';
import { nameOfStack, placeOfStack } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import { isDrift } from '../model/verdict.ts';
import { collection } from '../records/collection.ts';
import { findingsRecords } from '../records/findings.ts';
import { operationRecords } from '../records/operations.ts';
import { currentTickets, ticketRecords } from '../records/tickets.ts';
import { type Change, changeSchema, MAX_FINDINGS_PER_CHANGE } from './changes.ts';
import type { Publisher } from './ports.ts';
import { triageFindings, triageOperation, triageTicket } from './triage.ts';

const announcedSchema = z.object({
  tags: z.record(z.string(), z.string()),
  /** A digest of all that an event says of the findings. */
  findings: z.string().optional(),
  ticket: z.object({ digest: z.string(), declinedAt: z.string().optional() }).optional(),
  /** Open operations, and how long their history was. */
  operations: z.record(z.string(), z.number()),
});
type Announced = z.infer<typeof announcedSchema>;

/** What subscribers were last told of each stack that has anything open, by stack id. */
export const announcedRecords = (store: Store) => collection(store, 'announced', announcedSchema);

export interface Occasion {
  tags?: Record<string, string>;
  firstScan?: boolean;
  operationId?: string;
  unwatched?: boolean;
}

interface Comparison {
  news: object[];
  told: Partial<Announced>;
}

const factsOf = (finding: Finding): string =>
  [identityOf(finding), finding.reversal, finding.recoverableUntil, finding.deletedBy, finding.snoozedUntil].join();

async function compareFindings(stackId: string, before: Announced, store: Store): Promise<Comparison> {
  const entry = await findingsRecords(store).read(stackId);
  if (entry?.kind === 'damaged') return { news: [], told: {} };
  const open = (entry?.value.findings ?? []).filter(({ verdict }) => isDrift(verdict)).sort(byUrgency);
  const findings = open.length > 0 ? digestOf(open.map(factsOf).sort()) : undefined;
  const change = { type: 'Findings Changed', total: open.length, ...triageFindings(open, MAX_FINDINGS_PER_CHANGE) };
  return { news: findings === before.findings ? [] : [change], told: { findings } };
}

async function compareTicket(stackId: string, before: Announced, store: Store): Promise<Comparison> {
  const current = await currentTickets(store).read(stackId);
  const entry = current?.kind === 'whole' ? await ticketRecords(store).read(current.value.digest) : current;
  if (entry?.kind === 'damaged') return { news: [], told: {} };
  const ticket = entry && { digest: entry.value.digest, declinedAt: entry.value.declined?.at };
  if (digestOf(ticket) === digestOf(before.ticket)) return { news: [], told: {} };
  const earlier = before.ticket?.digest;
  const change = ticket
    ? {
        digest: ticket.digest,
        state: ticket.declinedAt ? 'declined' : 'open',
        supersedes: earlier === ticket.digest ? undefined : earlier,
      }
    : { digest: earlier, state: 'withdrawn' };
  const triage = entry && !entry.value.declined ? triageTicket(entry.value) : { severity: 'info' };
  return { news: [{ type: 'Ticket Changed', ...change, ...triage }], told: { ticket } };
}

async function compareOperations(id: string | undefined, before: Announced, store: Store): Promise<Comparison> {
  const news = [];
  const operations: Announced['operations'] = {};
  for (const operationId of new Set([...Object.keys(before.operations), ...(id ? [id] : [])])) {
    const entry = await operationRecords(store).read(operationId);
    if (entry?.kind !== 'whole') continue;
    const { digest, phase, approvers, deferral, history, reason, claimedOnBehalfOf } = entry.value;
    if (!isClosed(phase)) operations[operationId] = history.length;
    if (before.operations[operationId] === history.length) continue;
    news.push({
      type: 'Operation Changed',
      operationId,
      digest,
      phase,
      approvers,
      reason: deferral?.reason,
      consent: { reason, claimedOnBehalfOf },
      ...triageOperation(entry.value),
    });
  }
  return { news, told: { operations } };
}

type Ports = { store: Store; publisher: Publisher };

/**
 * Publishes how a stack's stored state differs from what was last published. The record moves on only after the
 * events are out, so whatever a crash kept back goes out with the stack's next scan.
 */
export function announceStack(stackId: string, occasion: Occasion, ports: Ports): Promise<void> {
  const unrecorded: Partial<Announced> = {};
  return untilNotOvertaken(`announced/${stackId}`, () => announceOnce(stackId, occasion, unrecorded, ports));
}

/**
 * An announcement that was recorded first may know nothing of this one's operation, or may be the newer of the two. So
 * what an attempt publishes is added to `unrecorded`, and the next attempt corrects that as well as the record.
 */
async function announceOnce(
  stackId: string,
  occasion: Occasion,
  unrecorded: Partial<Announced>,
  { store, publisher }: Ports,
): Promise<typeof OVERTAKEN | undefined> {
  const entry = await announcedRecords(store).read(stackId);
  const before = entry?.kind === 'whole' ? entry.value : { tags: {}, operations: {} };
  const comparisons = await Promise.all(
    [
      (last: Announced) => compareFindings(stackId, last, store),
      (last: Announced) => compareTicket(stackId, last, store),
      (last: Announced) => compareOperations(occasion.operationId, last, store),
    ].map(async (compareWith) => {
      const comparison = await compareWith(before);
      const isFinal = comparison.news.length > 0 || Object.keys(unrecorded).length === 0;
      return isFinal ? comparison : compareWith({ ...before, ...unrecorded });
    }),
  );
  const news = comparisons.flatMap((comparison) => comparison.news);
  if (news.length === 0) return;

  const tags = occasion.tags ?? before.tags;
  const unwatched = occasion.unwatched || undefined;
  const about = { ...placeOfStack(stackId), stackId, stackName: nameOfStack(stackId), tags, unwatched };
  const changes = news.map((item, index): Change => {
    const changeId = digestOf([stackId, entry?.revision, news, index]);
    return changeSchema.parse({ ...about, ...item, changeId, firstScan: occasion.firstScan ?? false });
  });
  await publisher.publish(changes);

  const told = comparisons.map((comparison) => comparison.told);
  Object.assign(unrecorded, ...told);
  const after: Announced = Object.assign({ ...before, tags }, ...told);
  const isSettled = !after.findings && !after.ticket && Object.keys(after.operations).length === 0;
  const isRecorded = isSettled
    ? !entry || (await announcedRecords(store).delete(stackId, entry.revision))
    : await announcedRecords(store).put(stackId, after, entry?.revision ?? null);
  return isRecorded ? undefined : OVERTAKEN;
}
