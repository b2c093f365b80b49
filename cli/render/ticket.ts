import { CONVERGE_MODES } from '../../core/model/operation.ts';
import { dependantNames } from '../../core/model/phrases.ts';
import { shellCommand } from '../../core/model/shell.ts';
import type { Ticket, TicketItem } from '../../core/model/ticket.ts';
import { isPropertyTicket } from '../../core/model/ticket.ts';
import type { Verb } from '../../core/model/verbs.ts';
import { VERBS } from '../../core/model/verbs.ts';
import { recommendsRepair, SHORT_DIGEST_LENGTH } from '../../core/plans/consent/request.ts';
import { planPreferring } from '../../core/plans/tickets/offer.ts';
import { type Line, toned } from '../terminal.ts';
import { differenceLines, fields } from './phrases.ts';
import type { View } from './view.ts';

interface ConsentCommand {
  verbs: Verb[];
  command: string;
}

/** A report for `--json`, in which each ticket carries its consent commands. */
export function withCommands(report: { tickets: Ticket[] }, view: View): object {
  return {
    ...report,
    tickets: report.tickets.map((ticket) => ({
      ...ticket,
      approval: approvalCommand(ticket, view),
      commands: consentCommands(ticket, view),
    })),
  };
}

export function ticketLines(ticket: Ticket, view: View): Line[] {
  const commands = consentCommands(ticket, view);
  const approval = approvalCommand(ticket, view);
  return [
    toned('cyan', `Ticket for ${ticket.stackPath} (${ticket.stackStatus}) in ${ticket.account}/${ticket.region}`),
    `  digest: ${ticket.digest}`,
    ...ticket.items.flatMap(itemLines),
    ...commands.flatMap(({ verbs, command }) => [
      `  To consent to ${verbs.join(' and ')}${verbs.includes('accept') ? ', with your reason' : ''}:`,
      `    ${command}`,
    ]),
    ...(approval ? ['  To approve the recommended verbs:', `    ${approval}`] : []),
  ];
}

function itemLines(item: TicketItem): Line[] {
  return [
    toned('bold', `  ${item.logicalId} (${item.resourceType})`),
    ...fields({
      'physical name': item.physicalId,
      'consent as': item.consentName === item.physicalId ? undefined : item.consentName,
      evidence: item.evidence,
      'recoverable until': item.recoverableUntil,
      'used by': dependantNames(item.dependants),
      lost: item.whatIsLost,
    }),
    ...differenceLines(item.differences),
    `    legal verbs: ${item.verbs.join(' | ')}`,
    `    recommended: ${item.recommended}`,
    ...item.verbs.flatMap((verb) =>
      verb === 'abort' || verb === 'leave' ? [] : [`      ${verb}: ${item.steps[verb]?.join(' ')}`],
    ),
    ...item.withheld.flatMap(({ verb, explanation, cure }) => [
      `    no ${verb}: ${explanation}`,
      ...cure.map((step) => `      ${step}`),
    ]),
  ];
}

/** For each verb on offer, the consent that uses it wherever it can run, and the safest cure elsewhere. */
function consentCommands(ticket: Ticket, view: View): ConsentCommand[] {
  const commands = new Map<string, ConsentCommand>();
  const offered = VERBS.filter(
    (verb) => verb !== 'abort' && verb !== 'leave' && ticket.items.some(({ verbs }) => verbs.includes(verb)),
  );
  for (const preferred of offered) {
    const plans = CONVERGE_MODES.map((mode) => planPreferring(ticket, ticket.items, preferred, mode));
    const { verbs, converge } = plans.reduce((best, plan) => (plan.dropped.size < best.dropped.size ? plan : best));
    const used = [...new Set(verbs.values())];
    if (!used.includes(preferred)) continue;
    const command = repairCommandFor(
      ticket,
      view,
      ...[...verbs].flatMap(([item, verb]) => ['--remediate', `${item.consentName}=${verb}`]),
      ...(converge === 'now' ? ['--converge', 'now'] : []),
      ...['--destruction-consent-digest', ticket.digest],
      // Left empty, so that the command is refused until a person gives one.
      ...(used.includes('accept') ? ['--reason', ''] : []),
    );
    commands.set(command, { verbs: used, command });
  }
  return [...commands.values()];
}

function approvalCommand(ticket: Ticket, view: View): string | undefined {
  if (!recommendsRepair(ticket)) return undefined;
  return repairCommandFor(ticket, view, '--approve', ticket.digest.slice(0, SHORT_DIGEST_LENGTH));
}

function repairCommandFor(ticket: Ticket, { sameSetup, sameInputs }: View, ...consent: string[]): string {
  return shellCommand(
    ...['unwedge', 'repair', '--stack', ticket.stackName, '--region', ticket.region, ...sameSetup, ...sameInputs],
    ...(isPropertyTicket(ticket) ? ['--properties'] : []),
    ...consent,
  );
}
