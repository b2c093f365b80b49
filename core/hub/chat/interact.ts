import { isDrift } from '../../model/verdict.ts';
import { readWhole } from '../../records/collection.ts';
import { readTicket } from '../../records/tickets.ts';
import { repairBarrier } from '../repairs/repair-barrier.ts';
import { type ConsentHub, takeConsent } from '../repairs/take-consent.ts';
import { type Answers, type Draft, type Form, formFor, type Mistake, readPage, verbsIn } from './form.ts';
import { listMembers } from './groups.ts';
import { NOT_AN_APPROVER, NOTHING_OPEN, outcomeNotice } from './notices.ts';
import { isSlackApprover } from './people.ts';
import type { Card, ChatHub, Target } from './ports.ts';
import { choices, keptUntil, members } from './records.ts';
import { stackCard } from './stack-card.ts';
import { choiceId, readStory } from './story.ts';

export interface InteractionPorts extends ChatHub, ConsentHub {
  /** Has the stack's message brought up to date. */
  refresh(stackId: string): Promise<void>;
}

export type Screen = { form: Form } | { notice: Card };

/** What a person sees after pressing a button. It changes nothing. */
export async function openTarget(approver: string, target: Target, ports: ChatHub): Promise<Screen> {
  if (!isSlackApprover(ports.slack, approver)) return { notice: NOT_AN_APPROVER };
  if ('digest' in target) return openTicket(target.digest, ports);
  const member = await readWhole(members(ports.store, target.groupKey), target.memberId);
  if (!member) return { notice: NOTHING_OPEN };
  const story = await readStory(member.stackId, ports.store);
  if (story.ticket) return openTicket(story.ticket.digest, ports);
  return {
    notice: stackCard(member, { ...story, findings: story.findings.filter(({ verdict }) => isDrift(verdict)) }),
  };
}

async function openTicket(digest: string, ports: ChatHub): Promise<Screen> {
  const ticket = await readTicket(digest, ports);
  if (!ticket) return { notice: outcomeNotice({ kind: 'unknown-ticket' }) };
  if (ticket.state !== 'open') return { notice: outcomeNotice({ kind: 'stale', state: ticket.state }) };
  const [{ waiting }, barrier] = await Promise.all([
    readStory(ticket.stackId, ports.store),
    repairBarrier(ticket, ports),
  ]);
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
  const isApprover = (person: string) => isSlackApprover(ports.slack, person);
  if (!isApprover(approver)) return { notice: NOT_AN_APPROVER };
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
  const approversNeeded = ports.slack.twoApprovers ? 2 : 1;
  const outcome = await takeConsent(
    ticket,
    { remediate, converge, approver, reason: answers.reason },
    { ...ports, isApprover, approversNeeded },
  );
  if (outcome.kind === 'awaiting-approver') {
    const verbs = chosen.map(({ item, verb }) => ({ logicalId: item.logicalId, verb }));
    const choice = { approver, verbs, converge, expiresAt: keptUntil(ports.clock) } as const;
    await choices(ports.store).put(choiceId(ticket.digest, approver), choice);
    await ports.refresh(ticket.stackId);
  }
  return { notice: outcomeNotice(outcome) };
}
