import type { Finding } from '../../core/model/finding.ts';
import { stateOf } from '../../core/model/finding-words.ts';
import { idsOf } from '../../core/model/operation.ts';
import { dependantNames, someOf } from '../../core/model/phrases.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import type { Verb } from '../../core/model/verbs.ts';
import type { RootCause } from '../../core/plans/tickets/root-causes.ts';
import { rootCausesOf } from '../../core/plans/tickets/root-causes.ts';
import type { Line } from '../terminal.ts';
import { toned } from '../terminal.ts';
import { approvalCommand, consentCommands } from './consent-commands.ts';
import { differenceLines, fields, paragraphs } from './phrases.ts';
import type { View } from './view.ts';

const WHAT_BROKE: Record<string, string> = {
  confirmed: 'was deleted',
  modified: 'was changed',
  replaced: 'was made again outside the stack',
  unfinished: 'was left unfinished by a repair',
};

/** What broke, who did it, what the plan does and what is lost, and then one command. `--verbose` adds every verb. */
export function ticketLines(ticket: Ticket, view: View, findings: readonly Finding[]): Line[] {
  const own = new Map(
    findings
      .filter(({ stackId, missing }) => stackId === ticket.stackId && !missing)
      .map((one) => [one.logicalId, one]),
  );
  const approval = approvalCommand(ticket, view);
  const byName = view.verbose || !approval ? consentCommands(ticket, view) : [];
  const causes = view.verbose ? ticket.items.map((item) => ({ item, followers: [] })) : rootCausesOf(ticket);
  return paragraphs(
    [
      toned('cyan', `Ticket for ${ticket.stackPath} (${ticket.stackStatus}) in ${ticket.account}/${ticket.region}`),
      ...(ticket.facts.templateBucket
        ? [`  The template is large, so it goes through your deploy tool's bucket, ${ticket.facts.templateBucket}.`]
        : []),
      ...(view.verbose ? [`  digest: ${ticket.digest}`] : []),
    ],
    ...causes.map((cause) => causeLines(cause, own.get(cause.item.logicalId), view)),
    byName.flatMap(({ verbs, command }) => [
      `To consent to ${verbs.join(' and ')}${verbs.includes('accept') ? ', with your reason' : ''}:`,
      `  ${command}`,
    ]),
    approval
      ? [`To approve this plan${view.verbose ? '' : ' (add -v for other verbs and details)'}:`, `  ${approval}`]
      : [],
  );
}

function causeLines({ item, followers }: RootCause, finding: Finding | undefined, { verbose }: View): Line[] {
  const { logicalId, resourceType, verdict, recommended, recoverableUntil, facts } = item;
  const { constructPath, deletedBy, deletedAt } = finding ?? {};
  const what =
    facts.recoverable && finding?.reversal
      ? 'is scheduled for deletion'
      : (WHAT_BROKE[verdict] ?? `is ${stateOf({ verdict })}`);
  const isLeft = recommended === 'leave';
  const others = item.verbs.filter((verb) => verb !== 'abort' && verb !== 'leave' && verb !== recommended);
  const steps = (verb: Verb) => (item.steps[verb] ?? []).map((step) => `    ${step}`);
  return [
    toned('bold', `${constructPath ?? logicalId} (${resourceType}) ${what}.`),
    ...fields(
      {
        Name: item.physicalId,
        By: [deletedBy, deletedAt && `at ${deletedAt}`].filter(Boolean).join(' '),
        'Recoverable until': recoverableUntil,
        'Also gone': someOf(idsOf(followers)),
        ...(verbose && {
          'Logical id': constructPath && logicalId,
          'Consent as': item.consentName === item.physicalId ? undefined : item.consentName,
          'Used by': dependantNames(item.dependants),
        }),
        Evidence: verbose || verdict !== 'confirmed' ? item.evidence : undefined,
        Lost: item.whatIsLost,
      },
      '  ',
    ),
    ...differenceLines(item.differences),
    ...(isLeft
      ? ['  Plan: leave it. No other verb is safe without its name.']
      : [`  Plan: ${recommended}.`, ...steps(recommended)]),
    ...(verbose || isLeft
      ? [
          ...others.flatMap((verb) => [`  Or ${verb}:`, ...steps(verb)]),
          ...item.withheld.flatMap(({ verb, explanation, cure }) => [
            `  No ${verb}: ${explanation}`,
            ...cure.map((step) => `    ${step}`),
          ]),
        ]
      : []),
  ];
}

/** The findings that none of these tickets tells of. */
export function offTickets<T extends Finding>(findings: readonly T[], tickets: readonly Ticket[]): T[] {
  const told = new Set(
    tickets.flatMap(({ stackId, items }) => items.map((item) => `${stackId} ${item.logicalId} ${item.verdict}`)),
  );
  return findings.filter(({ stackId, logicalId, verdict }) => !told.has(`${stackId} ${logicalId} ${verdict}`));
}
