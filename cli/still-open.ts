import { type Finding, findingKey } from '../core/model/finding.ts';
import { resultOf, type ScanReport } from '../core/scan/report.ts';
import type { Backend } from './backends/backend.ts';

const NOT_COMPARED = { cause: 'not-checked', cure: 'Add --properties to compare it again.' };

const keyOf = (finding: Finding): string => `${finding.stackId} ${findingKey(finding)}`;

/** Only a comparison of properties closes a change that an earlier scan found. Until then it counts, as in the hub. */
export async function withOpenChanges(report: ScanReport, backend: Backend): Promise<ScanReport> {
  const { account, region } = report;
  const scanned = new Set(report.stacks.map(({ stackId }) => stackId));
  const reported = new Set(report.findings.map(keyOf));
  const { items } = await backend.findings({ account, region, verdict: 'modified' });
  const open = items.filter((finding) => scanned.has(finding.stackId) && !reported.has(keyOf(finding)));
  if (open.length === 0) return report;
  const findings = [...report.findings, ...open.map((finding) => ({ ...finding, stale: NOT_COMPARED }))];
  return { ...report, findings, result: resultOf({ ...report, findings }) };
}
