import { randomBytes } from 'node:crypto';
import { defer, operationInFlight, repairCommand } from '../../model/deferrals.ts';
import { digestOf } from '../../model/digest.ts';
import type { Converge, Operation } from '../../model/operation.ts';
import { type Clock, isoNow } from '../../model/ports/clock.ts';
import type { Store } from '../../model/ports/store.ts';
import type { Remarks } from '../../model/remarks.ts';
import { stackLabelsOf } from '../../model/stack-labels.ts';
import type { Deferral, Ticket } from '../../model/ticket.ts';
import { lockHolder, operationOfLock, takeLock } from '../../records/locks.ts';
import { currentTickets, type Endorsement, readTicket, ticketRecords } from '../../records/tickets.ts';
import { type Plan, planRepair } from '../plan.ts';
import {
  checkApprovals,
  checkConsentLimits,
  DEFAULT_ACCEPT_DAYS,
  type NamedVerb,
  recommendedConsent,
  type Terms,
} from './request.ts';
import { type NameVerdict, reviewConsent } from './review.ts';

export interface Consent extends Terms {
  digest: string;
  remediate: readonly NamedVerb[];
  /** Stands for the ticket's recommended verbs. */
  approve?: boolean;
  converge: Converge;
  /** Who consents, as the front door authenticated them. */
  approver: string;
  /** Whom the approver says it acts for. It is recorded, and never counts as an approver. */
  onBehalfOf?: string;
  templateBucket?: string;
  /** Saves the template that the person supplied to forensics, before the operation exists, and gives its name. */
  saveTemplate?: (operationId: string) => Promise<string | undefined>;
}

export interface ConsentPorts {
  store: Store;
  clock: Clock;
  isApprover(approver: string): boolean;
  /** How many different approvers must give the same consent. One unless set. */
  approversNeeded?: number;
}

export type ConsentOutcome =
  /** 202. Start a worker whenever the phase is a working one: a second worker does no harm. */
  | { kind: 'accepted'; operation: Operation; isNew: boolean }
  | { kind: 'awaiting-approver'; approvers: string[] }
  | { kind: 'declined'; ticket: Ticket }
  | ConsentRefusal;

type Work = Plan & Pick<Operation, 'digest' | 'converge' | 'acceptance'>;

/** What a consent that has passed every check asks for. */
export type ConsentIntent =
  | { kind: 'start'; ticket: Ticket; work: Work; key: string }
  | { kind: 'decline'; ticket: Ticket }
  /** The same consent has started this operation already. */
  | { kind: 'follow'; ticket: Ticket; operation: Operation };

export type ConsentRefusal =
  /** 403 */
  | { kind: 'forbidden' }
  /** 404 */
  | { kind: 'unknown-ticket' }
  /** 409 */
  | { kind: 'stale'; state: 'superseded' | 'expired' }
  /** 409: another operation holds the root stack. */
  | { kind: 'busy'; operation: Operation; deferral: Deferral }
  /** 422. `problems` say why verbs that are each legal cannot run as asked. */
  | { kind: 'rejected'; verdicts: NameVerdict[]; problems: Deferral[] };

/** Every check of a consent. It reads the store, and writes nothing. */
export async function checkConsent(consent: Consent, ports: ConsentPorts): Promise<ConsentIntent | ConsentRefusal> {
  if (!ports.isApprover(consent.approver)) return { kind: 'forbidden' };
  checkConsentLimits(consent.remediate, consent);
  checkApprovals(consent.approve ? [consent.digest] : [], consent.remediate);
  const ticket = await readTicket(consent.digest, ports);
  if (!ticket) return { kind: 'unknown-ticket' };

  const remediate = consent.approve ? recommendedConsent(ticket) : consent.remediate;
  const { verdicts, isComplete, verbs } = reviewConsent([ticket], remediate, consent);
  const chosen = [...verbs].map(([{ logicalId }, verb]) => ({ logicalId, verb }));
  const acceptance = chosen.some(({ verb }) => verb === 'accept') ? acceptanceOf(consent) : undefined;
  const terms = { digest: ticket.digest, converge: consent.converge, acceptance };
  const key = consentKey({ ...terms, items: chosen });

  // A running operation outdates its own ticket, and the consent that started it must still find it.
  const holder = await lockHolder(ticket.rootStackId, ports.store);
  if (holder && isComplete && consentKey(holder) === key) return { kind: 'follow', ticket, operation: holder };
  if (ticket.state !== 'open') return { kind: 'stale', state: ticket.state };
  if (!isComplete) return { kind: 'rejected', verdicts, problems: [] };
  if (holder) return busy(ticket, holder);
  const leavesAll = chosen.every(({ verb }) => verb === 'leave');
  if (leavesAll && consent.approve) return { kind: 'rejected', verdicts, problems: [nothingRecommended(ticket)] };
  if (leavesAll || chosen.some(({ verb }) => verb === 'abort')) return { kind: 'decline', ticket };

  const planned = planRepair(ticket, verbs, consent.converge);
  if ('problems' in planned) return { kind: 'rejected', verdicts, problems: planned.problems };
  return { kind: 'start', ticket, work: { ...terms, ...planned.plan }, key };
}

/** Checks a consent and journals its operation. It needs the store alone, and starts no worker. */
export async function submitConsent(consent: Consent, ports: ConsentPorts): Promise<ConsentOutcome> {
  const checked = await checkConsent(consent, ports);
  switch (checked.kind) {
    case 'start':
      return start(checked, consent, ports);
    case 'decline':
      return decline(checked.ticket, consent, ports);
    case 'follow':
      return { kind: 'accepted', operation: await operationOfLock(checked.operation, ports.store), isNew: false };
    case 'busy':
      return { ...checked, operation: await operationOfLock(checked.operation, ports.store) };
    default:
      return checked;
  }
}

async function start(
  { ticket, work, key }: Extract<ConsentIntent, { kind: 'start' }>,
  consent: Consent,
  ports: ConsentPorts,
): Promise<ConsentOutcome> {
  const remarks = remarksOf(consent);
  const own = { approver: consent.approver, consentKey: key, reason: remarks.reason };
  const endorsements = await gatherEndorsements(ticket, own, ports);
  const approvers = endorsements.map(({ approver }) => approver);
  if (approvers.length < (ports.approversNeeded ?? 1)) return { kind: 'awaiting-approver', approvers };

  // Each approval starts one operation at most, even if that one ends with the ticket still open.
  if (approvers.length > 1) await clearEndorsements(ticket, ports.store);
  const reason = [...new Set(endorsements.flatMap((one) => one.reason ?? []))].join(' / ') || undefined;
  const wanted = newOperation(ticket, work, consent, approvers, ports.clock);
  const trustedTemplate = await consent.saveTemplate?.(wanted.id);
  const winner = await takeLock({ ...wanted, ...remarks, reason, trustedTemplate }, ports.store);
  return consentKey(winner) === key
    ? { kind: 'accepted', operation: winner, isNew: winner.id === wanted.id }
    : busy(ticket, winner);
}

const busy = (ticket: Ticket, holder: Operation): ConsentRefusal => ({
  kind: 'busy',
  operation: holder,
  deferral: operationInFlight(ticket, holder),
});

const remarksOf = ({ reason, onBehalfOf }: Consent): Remarks => ({
  reason: reason?.trim() || undefined,
  claimedOnBehalfOf: onBehalfOf,
});

export const nothingRecommended = (ticket: Ticket): Deferral =>
  defer(
    { stackId: ticket.stackId },
    'nothing-recommended',
    'No verb on this ticket is safe enough to be approved by its digest alone.',
    ['Name each resource and its verb:', repairCommand(ticket)],
  );

const acceptanceOf = ({ reason = '', acceptDays = DEFAULT_ACCEPT_DAYS }: Terms) => ({
  reason: reason.trim(),
  days: acceptDays,
});

type Keyed = Pick<Operation, 'digest' | 'converge' | 'acceptance'> & { items: { logicalId: string; verb: string }[] };

/** Without the reason, which two approvers would not word alike. */
function consentKey(consent: Keyed) {
  const verbs = consent.items
    .filter(({ verb }) => verb !== 'leave')
    .map(({ logicalId, verb }) => `${logicalId}=${verb}`)
    .sort();
  return digestOf([consent.digest, consent.converge, verbs, consent.acceptance?.days]);
}

async function clearEndorsements(ticket: Ticket, store: Store): Promise<void> {
  await currentTickets(store).update(ticket.stackId, (current) =>
    current?.digest === ticket.digest && current.endorsements.length > 0 ? { ...current, endorsements: [] } : undefined,
  );
}

async function decline(ticket: Ticket, consent: Consent, { store, clock }: ConsentPorts): Promise<ConsentOutcome> {
  const declined = { by: consent.approver, at: isoNow(clock), ...remarksOf(consent) };
  await clearEndorsements(ticket, store);
  await ticketRecords(store).update(ticket.digest, (stored) => stored && { ...stored, declined });
  return { kind: 'declined', ticket: { ...ticket, declined } };
}

/** Everyone who stands behind this very consent. A person's later consent takes the place of their earlier one. */
async function gatherEndorsements(ticket: Ticket, own: Endorsement, ports: ConsentPorts): Promise<Endorsement[]> {
  if ((ports.approversNeeded ?? 1) <= 1) return [own];
  const current = await currentTickets(ports.store).update(ticket.stackId, (stored) => {
    if (stored?.digest !== ticket.digest) return undefined;
    const others = stored.endorsements.filter(({ approver }) => approver !== own.approver);
    return { ...stored, endorsements: [...others, own] };
  });
  return (current?.endorsements ?? []).filter(
    ({ approver, consentKey }) => consentKey === own.consentKey && ports.isApprover(approver),
  );
}

function newOperation(ticket: Ticket, work: Work, consent: Consent, approvers: string[], clock: Clock): Operation {
  const seconds = Math.floor(clock.now() / 1000);
  const at = isoNow(clock);
  return {
    id: seconds.toString(16).padStart(8, '0') + randomBytes(4).toString('hex'),
    ...stackLabelsOf(ticket),
    approvers,
    ...work,
    phase: 'capturing',
    history: [{ phase: 'capturing', at, by: consent.approver }],
    hasWritten: false,
    expected: { status: ticket.stackStatus, changedAt: ticket.facts.changedAt },
    templateBucket: consent.templateBucket,
    updatesBegun: 0,
    failures: 0,
    createdAt: at,
    updatedAt: at,
  };
}
