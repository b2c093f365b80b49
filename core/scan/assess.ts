import { type Finding, findingKey } from '../model/finding.ts';
import { MISSING_WORDS, stateOf } from '../model/finding-words.ts';
import { rootIdOf } from '../model/stack.ts';
import { isDrift } from '../model/verdict.ts';
import { gapOf, labelsOf } from '../stacks/labels.ts';
import type { Assessment } from '../stacks/scan-step.ts';
import type { StackNode } from '../stacks/tree.ts';
import { type Check, neverCameUp, standingFinding } from './checks.ts';
import { cureFor, toolStackOf } from './cures.ts';
import type { Verdicted } from './judge.ts';
import type { Answer } from './observe.ts';
import type { StackContents } from './read-stack.ts';

/** Holds this scan's answers against the open findings. Only a definite answer, or leaving the stack, closes one. */
export function assess(answers: Answer[], earlier: Finding[], { node, gaps }: StackContents, now: string): Assessment {
  const assessment: Assessment = { findings: [], open: [], gaps: [...gaps] };
  const { findings, open } = assessment;
  if (neverCameUp(node.stack)) assessment.gaps.push(gapOf(node, 'no-live-resource', node.stack.status));
  for (const { check, outcome } of answers) {
    const standing = standingFinding(check);
    if (outcome.kind === 'finding') {
      const { kind: _, ...verdicted } = outcome;
      const finding = findingOf(check, verdicted, node, now);
      findings.push(finding);
      open.push(standing && isDrift(standing.verdict) && !isDrift(finding.verdict) ? standing : finding);
    } else if (outcome.kind === 'sound') {
      if (check.earlier) findings.push(findingOf(check, recovery(check), node, now));
    } else {
      const about = check.missing && `${MISSING_WORDS[check.missing.kind]} ${check.missing.id}`.trim();
      const detail = [about, outcome.detail].filter(Boolean).join(': ') || undefined;
      assessment.gaps.push({ ...gapOf(node, outcome.cause, detail, check), existenceUnknown: check.resource && true });
      if (standing && outcome.cause !== 'no-live-resource') carry(standing, node, assessment);
    }
  }

  const asked = new Set(answers.map(({ check }) => findingKey(check)));
  const held = new Map(answers.flatMap(({ check }) => (check.resource ? [[check.logicalId, check.physicalId]] : [])));
  for (const finding of earlier.filter((one) => !asked.has(findingKey(one)))) {
    if (finding.missing && gaps.length > 0) carry(finding, node, assessment);
    // Presence says nothing about properties: only the step that compares them can close such a finding.
    if (finding.verdict === 'modified' && held.get(finding.logicalId) === finding.physicalId) open.push(finding);
  }
  return assessment;
}

/** For a stack of which nothing could be checked. */
export function carryAll(earlier: Finding[], node: StackNode): Assessment {
  const assessment: Assessment = { findings: [], open: [], gaps: [] };
  for (const finding of earlier) carry(finding, node, assessment);
  return assessment;
}

function carry(finding: Finding, { stack }: StackNode, { findings, open }: Assessment): void {
  const evidence = `It was ${stateOf(finding)} at an earlier scan, and was not checked at this one.`;
  const doubted: Finding = { ...finding, verdict: 'unconfirmed', doubt: 'not-checked', evidence };
  findings.push({ ...doubted, ...cureFor(doubted, stack) });
  open.push(finding);
}

function recovery(check: Check): Verdicted {
  const evidence = standingFinding(check)
    ? 'The service says that it exists.'
    : 'A deploy has put another in its place.';
  return { verdict: 'recovered', evidence };
}

function findingOf(check: Check, verdicted: Verdicted, node: StackNode, now: string): Finding {
  const { logicalId, resourceType, physicalId, missing } = check;
  const standing = standingFinding(check);
  // The hold on a spike runs from `firstSeenAt`, so an older doubt must not shorten it.
  const startsHold = verdicted.doubt === 'absence-spike' && standing?.doubt !== 'absence-spike';
  const finding: Finding = {
    ...labelsOf(node),
    rootStackId: rootIdOf(node.stack),
    logicalId,
    resourceType,
    physicalId,
    missing,
    ...verdicted,
    toolStack: toolStackOf(node.stack),
    lastWrittenAt: check.resource && (standing?.lastWrittenAt ?? check.resource.updatedAt),
    dependants: [],
    firstSeenAt: standing && !startsHold ? standing.firstSeenAt : now,
  };
  if (standing?.verdict === finding.verdict) {
    const { dependants, constructPath, deletedBy, deletedAt, snoozedUntil } = standing;
    Object.assign(finding, { dependants, constructPath, deletedBy, deletedAt, snoozedUntil });
  }
  return { ...finding, ...cureFor(finding, node.stack, check.target) };
}
