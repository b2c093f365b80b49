import { type Finding, findingKey } from '../core/model/finding.ts';
import type { ScanReport } from '../core/scan/report.ts';
import type { Backend } from './backends/backend.ts';

const NOT_COMPARED = { cause: 'not-checked', cure: 'Add --properties to compare it again.' };

const keyOf = (finding: Finding): string => `${finding.stackId} ${findingKey(finding)}`;

/** Changed properties that were found earlier in these stacks. Only another comparison closes them. */
export async function openChangesOf(report: ScanReport, backend: Backend): Promise<Finding[]> {
  const { account, region } = report;
  const scanned = new Set(report.stacks.map(({ stackId }) => stackId));
  const reported = new Set(report.findings.map(keyOf));
  const { items } = await backend.findings({ account, region, verdict: 'modified' });
  return items
    .filter((finding) => scanned.has(finding.stackId) && !reported.has(keyOf(finding)))
    .map((finding) => ({ ...finding, stale: NOT_COMPARED }));
}
