import { type Operation, summaryOf } from '../../core/model/operation.ts';
import { isClosed, isWorking, PHASES } from '../../core/model/phases.ts';
import { someOf } from '../../core/model/phrases.ts';
import { labelledRemarks } from '../../core/model/remarks.ts';
import { AFTER_SKIPPING } from '../../core/model/way-out.ts';
import type { NameVerdict } from '../../core/plans/consent/review.ts';
import { NOTHING_STORED } from '../../core/plans/tickets/root-causes.ts';
import { STILL_BEING_DESTROYED, staleStackSteps, whatIsLost } from '../../core/plans/tickets/steps.ts';
import type { RepairReport, ResumeReport } from '../../core/repair/report.ts';
import { type Line, toned } from '../terminal.ts';
import { findingLines, gapLines, withoutDeferredCures } from './findings.ts';
import { deferralLines, fields, paragraphs } from './phrases.ts';
import { offTickets, ticketLines } from './ticket.ts';
import { commandFor, type View } from './view.ts';

/** `region` is given where the run covers several. */
export function repairLines(report: RepairReport, view: View, region?: string): Line[] {
  const where = region ? ` in ${region}` : '';
  const needsConsent = report.result === 'destruction-consent-required';
  const isEmpty = report.result === 'no-confirmed-deletions';
  return paragraphs(
    needsConsent ? [toned('yellow', `Consent is needed${where}. Nothing was changed.`)] : [],
    region && report.result === 'drift-repair-deferred' ? [toned('yellow', `A repair has to wait${where}.`)] : [],
    isEmpty ? [nothingLine(report, where)] : [],
    // A stuck stack that has no way out by consent is told by its deferral.
    findingLines(
      withoutDeferredCures(offTickets(report.findings, report.tickets), report.deferrals).filter(
        ({ verdict, wayOut }) => verdict !== 'stuck' || wayOut,
      ),
    ),
    gapLines(
      report.notChecked.filter(({ permanent }) => view.verbose || !permanent),
      view.verbose,
    ),
    report.staleDigests.map((digest) =>
      toned(
        'yellow',
        report.tickets.some((ticket) => ticket.digest === digest)
          ? `The current ticket's digest was not given: ${digest}`
          : `No current ticket has the digest ${digest}`,
      ),
    ),
    report.consents.some(({ verdict }) => verdict !== 'accepted') ? verdictTable(report.consents) : [],
    report.declined.map((digest) => `Ticket ${digest} was declined. Nothing was changed for it.`),
    ...report.operations.map((operation) => operationLines(operation, view)),
    ...report.deferrals.map(deferralLines),
    ...(needsConsent ? report.tickets.map((ticket) => ticketLines(ticket, view, report.findings)) : []),
  );
}

function nothingLine({ findings, notChecked }: RepairReport, where: string): Line {
  const isClean =
    findings.every(({ verdict }) => verdict === 'recovered') && notChecked.every(({ permanent }) => permanent);
  return isClean
    ? toned('green', `Nothing to repair${where}: no deletion is confirmed.`)
    : toned('yellow', `No repair is offered${where}: no deletion is confirmed. That does not mean that all is well:`);
}

export function resumeLines({ operation, deferrals }: ResumeReport, view: View): Line[] {
  return paragraphs(operationLines(operation, view), ...deferrals.map(deferralLines));
}

function verdictTable(verdicts: readonly NameVerdict[]): Line[] {
  return [
    toned('bold', 'Consents'),
    ...verdicts.map(({ name, verb, verdict, detail }) =>
      toned(
        verdict === 'accepted' ? 'green' : 'red',
        `  ${verdict.padEnd(9)} ${name}${verb ? `=${verb}` : ''}  ${detail}`,
      ),
    ),
  ];
}

const PROTECTION_NOTES: Partial<Record<string, string>> = {
  flipped: 'given DeletionPolicy: Retain',
  'journal-only': 'it had DeletionPolicy: Retain already',
  flipless: 'without a Retain policy',
};

export function operationLines(operation: Operation, view: View): Line[] {
  const { id, stackPath, phase, items } = operation;
  const isGoingWell =
    (phase === 'completed' && !operation.leavesRootIn) || phase === 'flip-applied' || isWorking(phase);
  return [
    toned(isGoingWell ? 'green' : 'yellow', `Operation ${id} on ${stackPath}: ${summaryOf(operation)}.`),
    ...items.flatMap(
      ({
        verb,
        logicalId,
        physicalId,
        newPhysicalId,
        protection,
        lacks = [],
        differences = [],
        skipped = [],
        ...item
      }) => {
        if (skipped.length > 0)
          return [`  ${verb} ${logicalId}`, `    It skipped ${skipped.join(', ')}. ${AFTER_SKIPPING}`];
        const note = verb === 'forget' && protection && PROTECTION_NOTES[protection];
        const line = `  ${verb} ${logicalId} [${newPhysicalId ? `now ${newPhysicalId}` : physicalId}]${note ? ` (${note})` : ''}`;
        const differing = [...new Set([...differences.map(({ path }) => path), ...lacks])];
        const revert = `To compare it, and revert what differs: ${commandFor(operation, view, 'repair', '--stack', operation.stackName, '--properties')}`;
        if (verb === 'adopt')
          return [
            line,
            `    ${differing.length > 0 ? `It differs from the template in ${someOf(differing)}. ` : ''}${revert}`,
          ];
        if (verb === 'forget' && item.facts.recoverable) return [line, `    ${STILL_BEING_DESTROYED}`];
        if (verb === 'restore' && item.facts.backup)
          return [line, `    Lost: Whatever was written after ${item.facts.backup.takenAt}.`];
        const lost = verb === 'recreate' && item.isVerified ? whatIsLost(item) : NOTHING_STORED;
        return lost === NOTHING_STORED ? line : [line, `    Lost: ${lost}`];
      },
    ),
    ...new Set(
      items
        .filter(({ isVerified }) => isVerified)
        .flatMap(staleStackSteps)
        .map((step) => `  ${step}`),
    ),
    ...fields(
      {
        'approved by': operation.approvers.join(', '),
        ...labelledRemarks(operation),
        'saved files': operation.forensics,
      },
      '  ',
    ),
    ...nextLines(operation, view),
  ];
}

function nextLines(operation: Operation, view: View): Line[] {
  const { id, phase, items, stackName } = operation;
  if (isClosed(phase)) return [];
  if (phase !== 'flip-applied') return [`  next: ${commandFor(operation, view, 'resume', id)}`];
  const forgotten = items.filter(({ route }) => route === 'forget').map(({ logicalId }) => logicalId);
  return [
    `  next: Remove ${someOf(forgotten)} from your template, and deploy. That closes the operation. To check it first:`,
    `    ${commandFor(operation, view, 'preflight', '--stack', stackName, '--template', 'FILE')}`,
  ];
}

export function historyLines({ history }: Operation): Line[] {
  return history.map(({ at, phase, by }) => `  ${at}  ${PHASES[phase].summary}${by ? ` (by ${by})` : ''}`);
}
