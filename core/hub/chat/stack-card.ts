import { cureStepsOf, stepText, unwedgeIn } from '../../model/cure.ts';
import { byUrgency } from '../../model/finding.ts';
import { stateOf } from '../../model/finding-words.ts';
import { type Operation, summaryOf } from '../../model/operation.ts';
import { isClosed } from '../../model/phases.ts';
import { counted, dependantNames, staleWords } from '../../model/phrases.ts';
import { placeOfStack } from '../../model/place.ts';
import { labelledRemarks, type Remarks } from '../../model/remarks.ts';
import { shellCommand } from '../../model/shell.ts';
import type { Deferral, Ticket } from '../../model/ticket.ts';
import { recommendsRepair } from '../../plans/consent/request.ts';
import type { FindingView } from '../scans/staleness.ts';
import type { Card, Part } from './ports.ts';
import type { Story, WaitingConsent } from './story.ts';

export interface StackName {
  stackId: string;
  stackPath: string;
}

export const labelled = (rows: Record<string, string | undefined>): string[] =>
  Object.entries(rows).flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []));

export function whereIs({ stackId, stackPath }: StackName): string {
  const { account, region } = placeOfStack(stackId);
  return `${stackPath} in ${account}/${region}`;
}

/** How often each word occurs, as in `2 deleted, 1 modified`. */
function tally(words: string[]): string {
  const countOf = (word: string) => words.filter((other) => other === word).length;
  return [...new Set(words)].map((word) => `${countOf(word)} ${word}`).join(', ');
}

export const gistOf = (findings: FindingView[]): string => withStaleness(tally(findings.map(stateOf)), findings);

export const withStaleness = (gist: string, findings: FindingView[]): string =>
  findings.some(({ stale }) => stale) ? `${gist} (stale)` : gist;

const deferralLines = ({ explanation, cure }: Deferral): string[] => [explanation, ...cure];

function findingPart(finding: FindingView, { ticket, deferrals }: Story, isUnderRepair: boolean): Part {
  const { logicalId, resourceType, physicalId, missing, verdict } = finding;
  const item = missing ? undefined : ticket?.items.find((one) => one.logicalId === logicalId);
  const deferral = deferrals.find((one) => (one.logicalId ?? logicalId) === logicalId);
  if (verdict === 'stuck') {
    const steps = deferral ? deferralLines(deferral) : (cureStepsOf(finding) ?? []).map(stepText);
    const stale = labelled({ Stale: finding.stale && staleWords(finding.stale) });
    return { lines: [finding.evidence, ...stale, ...(isUnderRepair ? [] : steps)] };
  }
  const facts = labelled({
    Name: physicalId,
    Stale: finding.stale && staleWords(finding.stale),
    Missing: missing?.id,
    'Recoverable until': finding.recoverableUntil,
    'Deleted by': finding.deletedBy,
    Differs: finding.differences?.map(({ path }) => path).join(', '),
    'Used by': dependantNames(finding.dependants),
  });
  const cure = deferral ? ['Deferred:', ...deferralLines(deferral)] : labelled({ Cure: finding.cure });
  const next = item ? [`Verbs: ${item.verbs.join(', ')}`] : cure;
  return { lines: [`${logicalId} (${resourceType}): ${stateOf(finding)}`, ...facts, ...(isUnderRepair ? [] : next)] };
}

/** Only the latest are shown, so that they fit. */
export const latestOf = (waiting: WaitingConsent[]): WaitingConsent[] => waiting.slice(-5);

function remarkParts(remarks: Remarks): Part[] {
  const lines = labelled(labelledRemarks(remarks));
  return lines.length > 0 ? [{ lines }] : [];
}

function choiceParts({ approver, verbs, converge, reason }: WaitingConsent): Part[] {
  const chosen = tally(verbs.map(({ verb }) => verb)) + (converge === 'now' ? ', with removal now' : '');
  return [
    { people: [approver], text: `consented (${chosen}). A second approver must choose the same.` },
    ...remarkParts({ reason }),
  ];
}

function ticketParts({ digest, items, declined }: Ticket, waiting: WaitingConsent[]): Part[] {
  const approval: Part = {
    lines: [`Recommended: ${tally(items.map(({ recommended }) => recommended))}.`],
    button: { label: 'Approve', target: { digest, approve: true } },
  };
  const offer = items[0]?.verdict === 'stuck' ? 'a way out' : `a repair for ${counted(items.length, 'resource')}`;
  const lines = [`Ticket ${digest.slice(0, 12)} offers ${offer}.`];
  const decline = declined && waiting.length === 0;
  return [
    { lines, button: { label: 'Review', target: { digest } } },
    ...(recommendsRepair({ items }) ? [approval] : []),
    ...(decline
      ? [{ people: [declined.by], text: 'declined it. Nothing was changed.' }, ...remarkParts(declined)]
      : []),
    ...latestOf(waiting).flatMap(choiceParts),
  ];
}

function operationParts(operation: Operation): Part[] {
  const { id, deferral, approvers, items, ...remarks } = operation;
  return [
    { lines: [`Operation ${id}: ${summaryOf(operation)}.`, ...(deferral ? deferralLines(deferral) : [])] },
    { people: approvers, text: `consented (${tally(items.map(({ verb }) => verb))}).` },
    ...remarkParts(remarks),
  ];
}

export function stackCard(stack: StackName, story: Story, operation?: Operation): Card {
  const { findings, ticket, waiting } = story;
  const isUnderRepair = operation !== undefined && !isClosed(operation.phase);
  const isFinal = findings.length === 0 && !ticket && !isUnderRepair;
  const state = isFinal ? 'resolved' : isUnderRepair ? 'under repair' : gistOf(findings) || 'needs a decision';
  const place = placeOfStack(stack.stackId);
  const [rootName = ''] = stack.stackPath.split('~');
  return {
    title: `${stack.stackPath}: ${state}`,
    lead: [
      { lines: [whereIs(stack), ...(isFinal ? ['Nothing that this message reported is still open.'] : [])] },
      ...(operation ? operationParts(operation) : []),
      ...(ticket && !isUnderRepair ? ticketParts(ticket, waiting) : []),
    ],
    details: findings.toSorted(byUrgency).map((finding) => findingPart(finding, story, isUnderRepair)),
    elsewhere: `To see them all: ${shellCommand(...unwedgeIn(place, 'detect', '--stack', rootName).argv)}`,
    isFinal,
  };
}

export const unwatchedCard = (stack: StackName): Card => ({
  title: `${stack.stackPath}: no longer watched`,
  lead: [{ lines: [whereIs(stack), 'Unwedge no longer scans this stack. What this message reported may still hold.'] }],
  isFinal: true,
});

export const supersededCard = (stack: StackName): Card => ({
  title: `${stack.stackPath}: superseded`,
  lead: [{ lines: [whereIs(stack), 'More has been found in this stack. A newer message has all of it.'] }],
});
