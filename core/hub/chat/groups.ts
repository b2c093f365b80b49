import { digestOf } from '../../model/digest.ts';
import { byUrgency, type Finding, type Missing, missingSchema } from '../../model/finding.ts';
import { MISSING_WORDS } from '../../model/finding-words.ts';
import { counted } from '../../model/phrases.ts';
import { placeKey } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { show } from './board.ts';
import type { Card, NotifierPorts, Part } from './ports.ts';
import { type Group, type Member, members } from './records.ts';
import { labelled, whereIs } from './stack-card.ts';

// A stack that has lost fifty parameters is not fifty messages: the rest go in its own.
const MAX_INCIDENTS_PER_STACK = 5;

export const keyOfGroup = (group: Group): string => digestOf(group);

function incidentOf(finding: Finding, { kind, id }: Missing, channel: string): Group {
  // Archives go by the bucketful, when a lifecycle rule or a clean-up reaches them.
  const shared = kind === 'rollback-code' ? id.split('/').slice(0, 3).join('/') : id;
  const place = /^(arn|s3):/.test(id) ? undefined : placeKey(finding);
  return { kind: 'incident', channel, missing: { kind, id: shared }, place };
}

export interface Share {
  group: Group;
  findings: Finding[];
}

/** The findings whose cause lies outside the stack, and so can be other stacks' too, by that cause. */
export function incidentsIn(findings: Finding[], channel: string): Share[] {
  const shares = new Map<string, Share>();
  for (const kind of missingSchema.shape.kind.options) {
    for (const finding of findings) {
      if (finding.missing?.kind !== kind) continue;
      const group = incidentOf(finding, finding.missing, channel);
      const share = shares.get(keyOfGroup(group)) ?? { group, findings: [] };
      share.findings.push(finding);
      shares.set(keyOfGroup(group), share);
    }
  }
  return [...shares.values()].slice(0, MAX_INCIDENTS_PER_STACK);
}

type Listed = Member & { memberId: string };

/** The most urgent first. */
export async function listMembers(groupKey: string, store: Store): Promise<Listed[]> {
  const listed = [];
  for await (const entry of members(store, groupKey).all()) {
    if (entry.kind === 'whole') listed.push({ ...entry.value, memberId: entry.id });
  }
  return listed.sort(
    (a, b) =>
      byUrgency({ recoverableUntil: a.deadline }, { recoverableUntil: b.deadline }) ||
      Number(b.hasTicket) - Number(a.hasTicket) ||
      a.stackPath.localeCompare(b.stackPath),
  );
}

function summaryCard(place: string, groupKey: string, stacks: Listed[]): Card {
  const title = `First scan of ${place}`;
  if (stacks.length === 0) {
    const lines = ['Each stack that it listed is resolved, or has a message of its own.'];
    return { title, lead: [{ lines }], isFinal: true };
  }
  const tickets = counted(stacks.filter(({ hasTicket }) => hasTicket).length, 'ticket');
  const partOf = ({ stackPath, gist, deadline, hasTicket, memberId }: Listed): Part => ({
    lines: [`${stackPath}: ${gist}`, ...labelled({ 'Recoverable until': deadline })],
    button: { label: hasTicket ? 'Review' : 'Details', target: { groupKey, memberId } },
  });
  return {
    title: `${title}: drift in ${counted(stacks.length, 'stack')}`,
    lead: [
      {
        lines: [`This drift was there before Unwedge first reported on this place, and may be old. It has ${tickets}.`],
      },
      { menuOfGroup: groupKey },
    ],
    details: stacks.map(partOf),
    elsewhere: 'The menu above finds any of them.',
  };
}

function incidentCard({ missing, place }: Extract<Group, { kind: 'incident' }>, stacks: Listed[]): Card {
  const what = MISSING_WORDS[missing.kind];
  const name = place ? `${missing.id} in ${place}` : missing.id;
  if (stacks.length === 0) {
    const lines = [name, 'No stack is reported to lack it any more.'];
    return { title: `Missing ${what}: resolved`, lead: [{ lines }], isFinal: true };
  }
  return {
    title: `Missing ${what}: ${counted(stacks.length, 'stack')} affected`,
    lead: [{ lines: [name, ...labelled({ Cure: stacks[0]?.cure })] }],
    details: stacks.map((stack) => ({ lines: [`${whereIs(stack)}: ${stack.gist}`] })),
    elsewhere: 'The findings list of the API has them all.',
  };
}

export async function showGroup(group: Group, ports: NotifierPorts): Promise<void> {
  const key = keyOfGroup(group);
  const stacks = await listMembers(key, ports.store);
  if (group.kind === 'incident') return show(key, group.channel, incidentCard(group, stacks), ports);
  return show(key, ports.slack.channel, summaryCard(placeKey(group), key, stacks), ports);
}
