import type { Difference, Finding } from '../../model/finding.ts';
import type { Ignored, IgnoreRule } from '../../model/ignore-rules.ts';
import type { Assessment } from '../../stacks/scan-step.ts';
import type { Exception } from './exceptions.ts';
import { coversPath, endOf, rulesFor } from './rules.ts';

/** Splits a finding's differences into those that stand and those that a rule or an exception excuses. */
export function excuse(finding: Finding, rules: readonly IgnoreRule[], exceptions: Exception[], now: string) {
  const { stackId, stackPath, logicalId } = finding;
  const inForce = rulesFor(finding, rules, now);
  const standing: Difference[] = [];
  const ignored: Ignored[] = [];
  for (const difference of finding.differences ?? []) {
    const { path, fingerprint } = difference;
    const rule = inForce.find((one) => coversPath(one, path));
    const exception = exceptions.find((one) => one.fingerprint === fingerprint && one.expiresAt > now);
    const terms = rule ? { reason: rule.reason, expiresAt: endOf(rule), approver: undefined } : exception;
    if (!terms) standing.push(difference);
    else
      ignored.push({
        stackId,
        stackPath,
        logicalId,
        path,
        reason: terms.reason,
        expiresAt: terms.expiresAt,
        approver: terms.approver,
      });
  }
  return { standing, ignored };
}

/** A snoozed finding keeps its verdict, its ticket and its place in every report. */
export function snooze({ findings, open, gaps }: Assessment, rules: readonly IgnoreRule[], now: string): Assessment {
  // The report and the store share each finding, and later steps know them by identity.
  const marked = new Map<Finding, Finding>();
  for (const finding of new Set([...findings, ...open])) {
    const rule = finding.differences ? undefined : rulesFor(finding, rules, now).find((one) => one.snoozeDeletions);
    marked.set(finding, { ...finding, snoozedUntil: rule && endOf(rule) });
  }
  const mark = (finding: Finding) => marked.get(finding) ?? finding;
  return { findings: findings.map(mark), open: open.map(mark), gaps };
}
