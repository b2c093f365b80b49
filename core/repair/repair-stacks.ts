import { cureStepsOf } from '../model/cure.ts';
import { defer, repairCommand } from '../model/deferrals.ts';
import { UnwedgeError } from '../model/errors.ts';
import { groupBy } from '../model/group-by.ts';
import { type Converge, isOnStuckStack, type Operation } from '../model/operation.ts';
import { isInProgress } from '../model/stack.ts';
import type { Deferral, Ticket, TicketItem } from '../model/ticket.ts';
import type { Verb } from '../model/verbs.ts';
import { inRepairOrder } from '../plans/consent/order.ts';
import { checkApprovals, checkConsentLimits, type NamedVerb, recommendedConsent } from '../plans/consent/request.ts';
import { qualifiedName, reviewConsent, withDistinctNames } from '../plans/consent/review.ts';
import type { ConsentOutcome } from '../plans/consent/submit.ts';
import { nothingRecommended } from '../plans/consent/submit.ts';
import { planRepair } from '../plans/plan.ts';
import { isRepairable } from '../plans/tickets/issue.ts';
import { damagedRecordError } from '../records/collection.ts';
import type { ScanReport } from '../scan/report.ts';
import { statusDeferral } from '../stacks/status.ts';
import { parseTemplate } from '../template/parse.ts';
import { localRepairBackend, type RepairBackend, type RepairRequest } from './backend.ts';
import type { RepairPorts } from './ports.ts';
import { ticketsToDecide, unticketedChanges } from './properties/selection.ts';
import type { Renewal } from './renewal.ts';
import type { RepairReport, RepairResult } from './report.ts';
import { deferralsOf, isApplied, isPartlyApplied, stillStuck } from './resume.ts';

export type { RepairRequest };

export const repairStacks = (request: RepairRequest, ports: RepairPorts): Promise<RepairReport> =>
  repairThrough(request, localRepairBackend(request, ports));

/** Scans afresh, and repairs if the consent covers every ticket exactly. Otherwise it changes nothing in AWS. */
export async function repairThrough(
  request: Omit<RepairRequest, 'approver'>,
  backend: RepairBackend,
): Promise<RepairReport> {
  const { approvals = [] } = request;
  checkConsentLimits(request.remediate, request);
  checkApprovals(approvals, request.remediate);
  if (request.templateText !== undefined) parseTemplate(request.templateText);
  const scanned = await backend.scan();
  requireTickets(scanned);
  const isApproved = ({ digest }: { digest: string }) => approvals.some((start) => digest.startsWith(start));
  const approved = withDistinctNames(scanned.tickets.filter(isApproved));
  const isApproval = approvals.length > 0 && approved.length > 0;
  const tickets = inRepairOrder(
    isApproval ? approved : withDistinctNames(ticketsToDecide(scanned.tickets, request.remediate)),
  );
  const isConsent = request.remediate.length + approvals.length > 0;
  const holders = isConsent ? await openOperations(scanned, backend) : [];
  const open = holders.filter((holder) => isApproved(holder) || isConsentedTo(holder, request.remediate));
  const unticketed = request.properties
    ? await unticketedChanges(scanned, request.remediate, backend.openOperation)
    : [];
  const deferrals = [...scanned.deferrals, ...unticketed, ...unproved(scanned, request.remediate)];
  const underWay = namesOf(
    open.flatMap(({ stackName, items }) => items.map((item) => ({ ...item, stackName }))),
    tickets,
  );
  const deferred = namesOf(deferrals, tickets);
  const given = isApproval ? tickets.flatMap(recommendedConsent) : request.remediate;
  const remediate = given.filter(({ name }) => !deferred.has(name) && !underWay.has(name));
  const isUnused = ({ name, verb }: NamedVerb) =>
    verb !== 'leave' && verb !== 'abort' && deferred.has(name) && !underWay.has(name);
  const { verdicts, isComplete, verbs } = reviewConsent(tickets, remediate, request);
  const report: Omit<RepairReport, 'result'> = {
    findings: scanned.findings,
    notChecked: scanned.notChecked,
    failures: scanned.failures,
    tickets,
    consents: given.length > 0 ? verdicts : [],
    staleDigests: [
      ...staleDigests(request.digests, tickets, open),
      ...approvals.filter((start) => ![...tickets, ...open].some(({ digest }) => digest.startsWith(start))),
    ],
    declined: [],
    operations: open,
    deferrals: [...deferrals, ...wedgedStacks(scanned)],
    failed: given.some(isUnused) || !open.every(isApplied),
  };
  // A digest cannot be matched while what its ticket listed is deferred, and then the deferral is the answer.
  const isWrong = !isComplete || (report.staleDigests.length > 0 && !(tickets.length === 0 && report.failed));
  if (tickets.length === 0 && !isWrong) {
    const isIdle = report.deferrals.length + open.length === 0;
    return { ...report, result: isIdle ? 'no-confirmed-deletions' : 'drift-repair-deferred' };
  }
  const refusals = [
    ...withheldVerbs(tickets, remediate),
    ...(isComplete ? conflicts(tickets, verbs, request.converge) : []),
    ...(isApproval ? tickets.filter((ticket) => leavesAll(ticket, verbs)).map(nothingRecommended) : []),
  ];
  if (isWrong || refusals.length > 0) {
    return { ...report, deferrals: [...report.deferrals, ...refusals], result: 'destruction-consent-required' };
  }
  if (request.templateText !== undefined && tickets.length > 1) {
    throw new UnwedgeError('BadInput', '--template is for one stack, and several need repair.', {
      cure: 'Add --stack.',
    });
  }

  const started: Operation[] = [];
  const wanted = tickets.filter((ticket) => !leavesAll(ticket, verbs));
  const renewals = new Map<Ticket, Renewal | undefined>();
  for (const ticket of wanted) {
    const isFirstOfRoot = wanted.find(({ rootStackId }) => rootStackId === ticket.rootStackId) === ticket;
    if (!isFirstOfRoot) renewals.set(ticket, await backend.prepareRenewal?.(ticket));
  }
  for (const ticket of wanted) {
    const isOvertaken = started.some((one) => one.rootStackId === ticket.rootStackId && one.hasWritten);
    const current = (isOvertaken && (await renewals.get(ticket)?.())) || ticket;
    const outcome = await consentTo(current, verbsOn(ticket, verbs), backend);
    if (outcome.kind === 'declined') report.declined.push(ticket.digest);
    else if (outcome.kind === 'accepted') started.push(await backend.drive(outcome.operation));
    else report.deferrals.push(...deferralsOfRefusal(ticket, outcome));
  }
  report.operations.push(...started);
  const stuck = leftStuck(started);
  report.deferrals.push(
    ...started.flatMap(deferralsOf),
    ...stuck,
    ...(await hiddenByRollback(scanned, started, backend)),
  );
  const failed = report.failed || started.filter(isApplied).length + report.declined.length < wanted.length;
  if (stuck.length > 0) return { ...report, failed: true, result: 'drift-repair-partial' };
  return { ...report, failed, result: resultOf(report, started) };
}

const freesRoot = (one: Operation): boolean => isApplied(one) && (one.rollback !== undefined || isOnStuckStack(one));

/** Once for each root stack, unless another operation of the same run has freed it. */
function leftStuck(started: Operation[]): Deferral[] {
  return [...groupBy(started, ({ rootStackId }) => rootStackId).values()]
    .filter((ofRoot) => !ofRoot.some(freesRoot))
    .flatMap((ofRoot) => ofRoot.flatMap(stillStuck).slice(0, 1));
}

/** A nested stack that waits for its root's rollback is not checked. Once that has ended, it may show deletions too. */
async function hiddenByRollback(before: ScanReport, started: Operation[], backend: RepairBackend): Promise<Deferral[]> {
  const freed = started.filter(freesRoot);
  const waiting = before.stacks
    .filter(({ status, rootStackId }) => isInProgress(status) && freed.some((one) => one.rootStackId === rootStackId))
    .map(({ stackId }) => stackId);
  if (waiting.length === 0) return [];
  return (await backend.scan()).findings
    .filter(({ verdict, stackId }) => verdict === 'confirmed' && waiting.includes(stackId))
    .map((finding) => {
      const explanation = `${finding.logicalId} is deleted too. Its stack could not be checked until the rollback had ended.`;
      return defer(finding, 'stack-busy', explanation, ['It has a ticket now:', repairCommand(finding)]);
    });
}

const leavesAll = ({ items }: Ticket, verbs: Map<TicketItem, Verb>): boolean =>
  items.every((item) => verbs.get(item) === 'leave');

/** A consent that names a resource whose probe gave no answer is no wrong consent, and cannot be used either. */
function unproved({ findings }: ScanReport, remediate: readonly NamedVerb[]): Deferral[] {
  const names = new Set(remediate.map(({ name }) => name));
  return findings
    .filter(({ verdict, differences }) => verdict === 'unconfirmed' && differences === undefined)
    .filter(
      ({ physicalId, stackName, logicalId }) => names.has(physicalId) || names.has(qualifiedName(stackName, logicalId)),
    )
    .map((finding) =>
      defer(finding, 'absence-unproved', `The consent was not used. ${finding.evidence}`, [
        finding.cure ?? 'Scan again.',
      ]),
    );
}

/** Without its ticket a confirmed deletion would pass for none. */
function requireTickets({ notChecked, damagedRecords }: ScanReport): void {
  const gap = notChecked.find(({ cause }) => cause === 'ticket-not-issued');
  if (!gap) return;
  const [damaged] = damagedRecords;
  if (damaged) throw damagedRecordError(damaged);
  throw new UnwedgeError('AwsFailure', `No ticket could be made for ${gap.stackPath}: ${gap.detail}`, {
    cure: gap.cure,
  });
}

async function openOperations({ findings }: ScanReport, backend: RepairBackend): Promise<Operation[]> {
  const underRepair = findings.filter((finding) => isRepairable(finding) || finding.verdict === 'unfinished');
  const roots = [...new Set(underRepair.map(({ rootStackId }) => rootStackId))];
  return (await Promise.all(roots.map(backend.openOperation))).filter((holder) => holder !== undefined);
}

/** Whether this same consent started the operation. */
function isConsentedTo({ items, stackName }: Operation, remediate: readonly NamedVerb[]): boolean {
  const given = new Map(remediate.map(({ name, verb }) => [name, verb]));
  return items.every(
    ({ physicalId, logicalId, verb }) =>
      (given.get(qualifiedName(stackName, logicalId)) ?? given.get(physicalId) ?? 'leave') === verb,
  );
}

/** The names of those that are on no ticket. A consent for one is answered by its deferral or operation. */
function namesOf(
  named: readonly Pick<Deferral, 'stackName' | 'logicalId' | 'physicalId'>[],
  tickets: readonly Ticket[],
) {
  const names = new Set(
    named.flatMap(({ stackName, logicalId = '', physicalId }) => [physicalId, qualifiedName(stackName, logicalId)]),
  );
  for (const { physicalId, consentName } of tickets.flatMap(({ items }) => items)) {
    names.delete(physicalId);
    names.delete(consentName);
  }
  return names;
}

function staleDigests(given: readonly string[], tickets: readonly Ticket[], open: readonly Operation[]): string[] {
  if (given.length === 0) return [];
  const current = tickets.map(({ digest }) => digest);
  const known = [...current, ...open.map(({ digest }) => digest)];
  return [...given.filter((digest) => !known.includes(digest)), ...current.filter((digest) => !given.includes(digest))];
}

/** Root stacks that take no update for a reason which no ticket or deferral speaks of. */
function wedgedStacks({ stacks, findings }: ScanReport): Deferral[] {
  const stuck = findings.filter(({ verdict }) => verdict === 'stuck');
  const covered = new Set(
    [...stuck, ...findings.filter(({ verdict }) => verdict === 'confirmed')].map((one) => one.rootStackId),
  );
  const byHand = stuck
    .filter(({ wayOut }) => !wayOut)
    .map((one) => defer({ stackId: one.stackId }, 'stack-status', one.evidence, cureStepsOf(one) ?? []));
  const others = stacks
    .filter(
      ({ stackId, rootStackId, status }) =>
        stackId === rootStackId && !covered.has(stackId) && status !== 'DELETE_COMPLETE',
    )
    .flatMap(({ stackId, status, isExpress }) => statusDeferral(stackId, status, [], isExpress) ?? []);
  return [...byHand, ...others];
}

function withheldVerbs(tickets: readonly Ticket[], remediate: readonly NamedVerb[]): Deferral[] {
  const given = new Map(remediate.map(({ name, verb }) => [name, verb]));
  return tickets
    .flatMap(({ items }) => items)
    .flatMap(({ withheld, consentName }) => withheld.filter(({ verb }) => verb === given.get(consentName)));
}

const verbsOn = ({ items }: Ticket, verbs: Map<TicketItem, Verb>) =>
  new Map([...verbs].filter(([item]) => items.includes(item)));

/** Verbs that contradict each other make the consent a wrong one. Any other obstacle defers that one stack. */
function conflicts(tickets: readonly Ticket[], verbs: Map<TicketItem, Verb>, converge: Converge): Deferral[] {
  return tickets.flatMap((ticket) => {
    const own = verbsOn(ticket, verbs);
    const planned = [...own.values()].includes('abort') ? undefined : planRepair(ticket, own, converge);
    return planned && 'problems' in planned
      ? planned.problems.filter(({ reason }) => reason === 'conflicting-verbs')
      : [];
  });
}

async function consentTo(
  ticket: Ticket,
  verbs: Map<TicketItem, Verb>,
  backend: RepairBackend,
): Promise<ConsentOutcome> {
  // The stored ticket qualifies a name only against its own items, not against those of other stacks.
  const stored = await backend.readTicket(ticket.digest);
  const names = new Map(stored?.items.map(({ logicalId, consentName }) => [logicalId, consentName]));
  const remediate = [...verbs].map(([item, verb]) => ({
    name: names.get(item.logicalId) ?? item.consentName,
    verb,
  }));
  return backend.consent(ticket, remediate);
}

function deferralsOfRefusal(ticket: Ticket, outcome: ConsentOutcome): Deferral[] {
  if (outcome.kind === 'busy') return [outcome.deferral];
  if (outcome.kind === 'forbidden') throw new UnwedgeError('AccessDenied', 'You are not an approver of repairs.');
  if (outcome.kind === 'awaiting-approver') {
    const cure = ['Have another approver give the same consent.'];
    return [defer(ticket, 'awaiting-approver', 'The consent is recorded, and needs another approver.', cure)];
  }
  if (outcome.kind === 'rejected' && outcome.problems.length > 0) return outcome.problems;
  return [defer(ticket, 'stale-ticket', 'Another scan has replaced the ticket.', [repairCommand(ticket)])];
}

function resultOf({ tickets, deferrals, declined }: Omit<RepairReport, 'result'>, started: Operation[]): RepairResult {
  if (started.length === 0 && declined.length > 0) return 'destruction-consent-required';
  if (!started.some((operation) => isApplied(operation) || isPartlyApplied(operation))) return 'drift-repair-deferred';
  const isWhole = (operation: Operation) =>
    isApplied(operation) && operation.items.every(({ verb }) => verb !== 'leave');
  const isAll = started.filter(isWhole).length === tickets.length && !deferrals.some(({ physicalId }) => physicalId);
  return isAll ? 'drift-repair-applied' : 'drift-repair-partial';
}
