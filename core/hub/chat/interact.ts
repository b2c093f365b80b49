import type { Ticket } from '../../model/ticket.ts';
import { isDrift } from '../../model/verdict.ts';
import type { Consent } from '../../plans/consent/submit.ts';
import { readWhole } from '../../records/collection.ts';
import { readTicket } from '../../records/tickets.ts';
import { repairBarrier } from '../repairs/repair-barrier.ts';
import { type ConsentHub, type TakenConsent, takeConsent } from '../repairs/take-consent.ts';
import { type ApprovalDraft, type Confirmation, confirmationFor } from './approval.ts';
import { type Answers, type Draft, type Form, formFor, type Mistake, readPage, verbsIn } from './form.ts';
import { listMembers } from './groups.ts';
import { isSlackApprover } from './people.ts';
import type { Card, ChatHub, Target } from './ports.ts';
import { type Choice, choices, keptUntil, members } from './records.ts';
import { stackCard } from './stack-card.ts';
import { choiceId, readStory } from './story.ts';

export interface InteractionPorts extends ChatHub, ConsentHub {
  /** Has the stack's message brought up to date. */
  refresh(stackId: string): Promise<void>;
}

export type Screen = { form: Form } | { confirmation: Confirmation } | { notice: Card };

/** What a person sees after pressing a button. It changes nothing. */
export async function openTarget(approver: string, target: Target, ports: ChatHub): Promise<Screen> {
  if (!isSlackApprover(ports.slack, approver)) return { notice: NOT_AN_APPROVER };
  if ('digest' in target) return openTicket(target.digest, ports, target.approve ? 0 : undefined);
  const member = await readWhole(members(ports.store, target.groupKey), target.memberId);
  if (!member) return { notice: NOTHING_OPEN };
  const story = await readStory(member.stackId, ports.store);
  if (story.ticket) return openTicket(story.ticket.digest, ports);
  return {
    notice: stackCard(member, { ...story, findings: story.findings.filter(({ verdict }) => isDrift(verdict)) }),
  };
}

/** The dialog, or with `approvalFrom` the confirmation of an approval, from that resource on. */
async function openTicket(digest: string, ports: ChatHub, approvalFrom?: number): Promise<Screen> {
  const ticket = await readTicket(digest, ports);
  if (!ticket) return { notice: outcomeNotice({ kind: 'unknown-ticket' }) };
  if (ticket.state !== 'open') return { notice: outcomeNotice({ kind: 'stale', state: ticket.state }) };
  const [{ waiting }, barrier] = await Promise.all([
    readStory(ticket.stackId, ports.store),
    repairBarrier(ticket, ports),
  ]);
  if (approvalFrom !== undefined) {
    if (barrier) return { notice: outcomeNotice({ kind: 'barred', barrier }) };
    return { confirmation: confirmationFor(ticket, approvalFrom, waiting) };
  }
  const form = formFor(ticket, '', waiting);
  const warning = barrier ? [`It can only be declined for now. ${barrier.detail} ${barrier.cure}`] : [];
  return { form: { ...form, intro: [...form.intro, ...warning] } };
}

/** The stacks of a summary whose name holds the query. */
export async function searchGroup(approver: string, groupKey: string, query: string, ports: ChatHub) {
  if (!isSlackApprover(ports.slack, approver)) return [];
  const stacks = await listMembers(groupKey, ports.store);
  return stacks.filter(({ stackPath }) => stackPath.toLowerCase().includes(query.trim().toLowerCase()));
}

/** Takes one page of the dialog. The last page, or one with an `abort`, is the consent. */
export async function submitPage(
  approver: string,
  draft: Draft,
  answers: Answers,
  ports: InteractionPorts,
): Promise<Screen | { mistakes: Mistake[] }> {
  if (!isSlackApprover(ports.slack, approver)) return { notice: NOT_AN_APPROVER };
  const ticket = await readTicket(draft.digest, ports);
  if (!ticket) return { notice: outcomeNotice({ kind: 'unknown-ticket' }) };
  const form = formFor(ticket, draft.chosen, []);
  const page = readPage(form, answers);
  if ('mistakes' in page) return page;

  const chosen = verbsIn(ticket, page.chosen);
  if (!form.isLastPage && !chosen.some(({ verb }) => verb === 'abort')) {
    if (ticket.state !== 'open') return { notice: outcomeNotice({ kind: 'stale', state: ticket.state }) };
    return { form: formFor(ticket, page.chosen, (await readStory(ticket.stackId, ports.store)).waiting) };
  }
  const remediate = chosen.map(({ item, verb }) => ({ name: item.consentName, verb }));
  const converge = answers.removeNow && chosen.some(({ verb }) => verb === 'forget') ? 'now' : 'deploy';
  const verbs = chosen.map(({ item, verb }) => ({ logicalId: item.logicalId, verb }));
  return giveConsent(ticket, { remediate, converge, approver, reason: answers.reason }, verbs, ports);
}

/** Takes one page of a confirmation. The last is the approval. */
export async function submitApproval(approver: string, draft: ApprovalDraft, ports: InteractionPorts): Promise<Screen> {
  if (!isSlackApprover(ports.slack, approver)) return { notice: NOT_AN_APPROVER };
  const ticket = await readTicket(draft.digest, ports);
  if (!ticket || draft.shown < ticket.items.length) return openTicket(draft.digest, ports, draft.shown);
  const verbs = ticket.items.map(({ logicalId, recommended }) => ({ logicalId, verb: recommended }));
  return giveConsent(ticket, { approve: true, remediate: [], converge: 'deploy', approver }, verbs, ports);
}

/** `verbs` are kept for a second approver to read. */
async function giveConsent(
  ticket: Ticket,
  consent: Omit<Consent, 'digest'>,
  verbs: Choice['verbs'],
  ports: InteractionPorts,
): Promise<Screen> {
  const isApprover = (person: string) => isSlackApprover(ports.slack, person);
  const approversNeeded = ports.slack.twoApprovers ? 2 : 1;
  const outcome = await takeConsent(ticket, consent, { ...ports, isApprover, approversNeeded });
  if (outcome.kind === 'awaiting-approver') {
    const { approver, converge } = consent;
    const choice = { approver, verbs, converge, expiresAt: keptUntil(ports.clock) };
    await choices(ports.store).put(choiceId(ticket.digest, approver), choice);
    await ports.refresh(ticket.stackId);
  }
  return { notice: outcomeNotice(outcome) };
}

const notice = (title: string, ...lines: string[]): Card => ({ title, lead: [{ lines }] });

const refusal = (...lines: string[]): Card => notice('Nothing was changed', ...lines);

const NOT_AN_APPROVER = refusal('You are not an approver. The hub lists them under slack.approvers.');

const NOTHING_OPEN = notice('Nothing to review', 'The stack is resolved, or has a message of its own by now.');

function outcomeNotice(outcome: TakenConsent): Card {
  switch (outcome.kind) {
    case 'accepted':
      return notice('The repair has begun', `The stack's message follows operation ${outcome.operation.id}.`);
    case 'awaiting-approver':
      return notice('One more approver is needed', 'Your consent is noted. Someone else must choose the same.');
    case 'declined':
      return notice('The ticket is declined', 'Nothing was changed. An approver can still consent to it later.');
    case 'forbidden':
      return NOT_AN_APPROVER;
    case 'unknown-ticket':
      return refusal('There is no such ticket any more.');
    case 'stale':
      return refusal(`The ticket is ${outcome.state}. If the stack still needs a repair, a scan offers it again.`);
    case 'barred':
      return refusal(outcome.barrier.detail, outcome.barrier.cure);
    case 'busy':
      return refusal(outcome.deferral.explanation, ...outcome.deferral.cure);
    case 'rejected': {
      const wrong = outcome.verdicts.filter(({ verdict }) => verdict !== 'accepted');
      const details = [
        ...wrong.map(({ name, detail }) => ({ lines: [`${name}: ${detail}`] })),
        ...outcome.problems.map(({ explanation, cure }) => ({ lines: [explanation, ...cure] })),
      ];
      return { ...refusal('These verbs cannot run as chosen.'), details };
    }
  }
}
