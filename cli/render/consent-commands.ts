import { CONVERGE_MODES } from '../../core/model/operation.ts';
import { shellCommand } from '../../core/model/shell.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import { isPropertyTicket } from '../../core/model/ticket.ts';
import type { Verb } from '../../core/model/verbs.ts';
import { VERBS } from '../../core/model/verbs.ts';
import { recommendsRepair, SHORT_DIGEST_LENGTH } from '../../core/plans/consent/request.ts';
import { planPreferring } from '../../core/plans/tickets/offer.ts';
import { asWords } from '../options.ts';
import type { View } from './view.ts';
import { placeWords } from './view.ts';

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

/** For each verb on offer, the consent that uses it wherever it can run, and the safest cure elsewhere. */
export function consentCommands(ticket: Ticket, view: View): ConsentCommand[] {
  const commands = new Map<string, ConsentCommand>();
  const offered = VERBS.filter(
    (verb) => verb !== 'abort' && verb !== 'leave' && ticket.items.some(({ verbs }) => verbs.includes(verb)),
  );
  const { reason = '', acceptDays } = view.terms;
  const modes = view.terms.converge === 'now' ? CONVERGE_MODES.toReversed() : CONVERGE_MODES;
  for (const preferred of offered) {
    const plans = modes.map((mode) => planPreferring(ticket, ticket.items, preferred, mode));
    const { verbs, converge } = plans.reduce((best, plan) => (plan.dropped.size < best.dropped.size ? plan : best));
    const used = [...new Set(verbs.values())];
    if (!used.includes(preferred)) continue;
    const command = repairCommandFor(
      ticket,
      view,
      ...[...verbs].flatMap(([item, verb]) => ['--remediate', `${item.consentName}=${verb}`]),
      ...(converge === 'now' ? ['--converge', 'now'] : []),
      ...['--destruction-consent-digest', ticket.digest],
      // An empty reason has the command refused until a person gives one.
      ...(used.includes('accept') ? ['--reason', reason, ...asWords({ '--accept-days': acceptDays?.toString() })] : []),
    );
    commands.set(command, { verbs: used, command });
  }
  return [...commands.values()];
}

export function approvalCommand(ticket: Ticket, view: View): string | undefined {
  if (!recommendsRepair(ticket)) return undefined;
  return repairCommandFor(ticket, view, '--approve', ticket.digest.slice(0, SHORT_DIGEST_LENGTH));
}

function repairCommandFor(ticket: Ticket, view: View, ...consent: string[]): string {
  return shellCommand(
    ...['unwedge', 'repair', '--stack', ticket.stackName, ...placeWords(ticket, view), ...view.sameInputs],
    ...(isPropertyTicket(ticket) ? ['--properties'] : []),
    ...consent,
  );
}
