import type { FindingView } from '../../core/hub/scans/staleness.ts';
import { cureStepsOf, stepText } from '../../core/model/cure.ts';
import type { Failure } from '../../core/model/failure.ts';
import { MISSING_WORDS } from '../../core/model/finding-words.ts';
import { GAP_CAUSES, type Gap } from '../../core/model/gap.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { counted, dependantNames, someOf, staleWords } from '../../core/model/phrases.ts';
import type { Deferral } from '../../core/model/ticket.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import { type Line, type Tone, toned } from '../terminal.ts';
import { differenceLines, fields, paragraphs } from './phrases.ts';

const HEADINGS: Record<Verdict, [Tone, string]> = {
  confirmed: ['red', 'CONFIRMED deleted outside CloudFormation'],
  'dependency-missing': ['red', 'DEPENDENCY MISSING'],
  'stack-missing': ['red', 'STACK MISSING'],
  stuck: ['red', 'STUCK'],
  unfinished: ['red', 'UNFINISHED repair'],
  replaced: ['yellow', 'REPLACED by a resource made outside the stack'],
  modified: ['yellow', 'MODIFIED outside CloudFormation'],
  unconfirmed: ['yellow', 'UNCONFIRMED, so no repair is offered'],
  recovered: ['green', 'RECOVERED'],
};

/** Grouped by verdict, keeping their order, which puts the nearest recovery deadline first. */
export function findingLines(findings: readonly FindingView[]): Line[] {
  const groups = groupBy(findings, ({ verdict }) => verdict);
  return paragraphs(
    ...Object.entries(HEADINGS).map(([verdict, [tone, heading]]) => {
      const group = groups.get(verdict);
      return group
        ? [toned(tone, `${heading} (${group.length})`), ...group.flatMap(verdict === 'stuck' ? stuckStack : oneFinding)]
        : [];
    }),
  );
}

/** The plain cure of a deletion is to ask for its ticket, which would only print the deferral again. */
export function withoutDeferredCures(findings: readonly FindingView[], deferrals: readonly Deferral[]): FindingView[] {
  const deferred = new Set(deferrals.map(({ stackName, logicalId }) => `${stackName} ${logicalId}`));
  const isDeferred = ({ verdict, toolStack, stackName, logicalId }: FindingView) =>
    verdict === 'confirmed' && !toolStack && deferred.has(`${stackName} ${logicalId}`);
  return findings.map((finding) => (isDeferred(finding) ? { ...finding, cure: undefined } : finding));
}

const stuckStack = (finding: FindingView): Line[] => [
  toned('bold', `  ${finding.stackPath}`),
  ...fields({
    stale: finding.stale && staleWords(finding.stale),
    evidence: finding.evidence,
    'snoozed until': finding.snoozedUntil,
  }),
  ...(cureStepsOf(finding) ?? []).map((step) => `    ${stepText(step)}`),
];

function oneFinding(finding: FindingView): Line[] {
  const { stackPath, logicalId, resourceType, physicalId, deletedBy, deletedAt, recoverableUntil, reversal } = finding;
  return [
    toned('bold', `  ${stackPath} > ${logicalId} (${resourceType}) [${physicalId}]`),
    ...fields({
      stale: finding.stale && staleWords(finding.stale),
      missing: finding.missing && `${MISSING_WORDS[finding.missing.kind]} ${finding.missing.id}`,
      evidence: finding.evidence,
      recoverable: reversal && `${recoverableUntil ? `until ${recoverableUntil}` : 'for now'}, by ${reversal}`,
      deleted: [deletedBy && `by ${deletedBy}`, deletedAt && `at ${deletedAt}`].filter(Boolean).join(' '),
      construct: finding.constructPath,
      'used by': [dependantNames(finding.dependants), finding.dependantsUnknown && '(not fully known)']
        .filter(Boolean)
        .join(' '),
      'snoozed until': finding.snoozedUntil,
    }),
    ...differenceLines(finding.differences),
    ...fields({ cure: finding.cure }),
  ];
}

export function failureLines(failures: readonly Failure[]): Line[] {
  return paragraphs(
    ...failures.map(({ kind, stackPath, event, cure }) => [
      toned(
        'yellow',
        kind === 'stalled' ? `STALLED: ${stackPath}` : `FAILED, and nothing that was found explains why: ${stackPath}`,
      ),
      ...fields({
        event: `${event.logicalId} (${event.resourceType}) ${event.status} at ${event.at}, id ${event.id}`,
        hints: event.codes.join(', '),
        denied: event.deniedAction && `${event.deniedAction}${event.deniedRole ? ` to ${event.deniedRole}` : ''}`,
        cure,
      }),
    ]),
  );
}

/** Grouped by cause. Only `verbose` names every resource of a long group. */
export function gapLines(gaps: readonly Gap[], verbose: boolean): Line[] {
  if (gaps.length === 0) return [];
  const nameOf = ({ stackPath, stackName, logicalId }: Gap) =>
    logicalId === stackName ? stackPath : `${stackPath} > ${logicalId}`;
  const namesIn = (group: Gap[]) =>
    verbose ? group.map((gap) => `${nameOf(gap)} (${gap.resourceType})`) : [someOf(group.map(nameOf))];
  return [
    toned(gaps.every(({ permanent }) => permanent) ? 'dim' : 'yellow', `NOT CHECKED (${counted(gaps.length, 'item')})`),
    ...[...groupBy(gaps, ({ cause }) => cause).values()].flatMap((group) => [
      `  ${GAP_CAUSES[group[0].cause].meaning} (${group.length})`,
      ...[...groupBy(group, ({ detail = '' }) => detail)].flatMap(([detail, alike]) =>
        namesIn(alike).map((names) => `    ${names}${detail && `: ${detail}`}`),
      ),
      ...[...new Set(group.map(({ cure }) => `    cure: ${cure}`))],
    ]),
  ];
}
