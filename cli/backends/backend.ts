import type { Coverage } from '../../core/hub/scans/coverage.ts';
import type { FindingView } from '../../core/hub/scans/staleness.ts';
import type { Operation } from '../../core/model/operation.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import type { DiffRequest } from '../../core/preview/diff/diff.ts';
import type { DiffReport } from '../../core/preview/diff/report.ts';
import type { PreflightRequest } from '../../core/preview/preflight/preflight.ts';
import type { PreflightReport } from '../../core/preview/preflight/report.ts';
import type { RepairRequest } from '../../core/repair/repair-stacks.ts';
import type { PhaseListener, RepairReport, ResumeReport } from '../../core/repair/report.ts';
import type { ScanReport } from '../../core/scan/report.ts';
import type { ScanRequest } from '../../core/stacks/scan-request.ts';
import type { CommonOptions } from '../options.ts';

export interface Listing<T> {
  items: T[];
  /** Stored records that could not be read. */
  damaged: string[];
}

/** The use cases, run in this process or by a deployed service. */
export interface Backend {
  /** Undefined where only the service knows. */
  account(): Promise<string | undefined>;
  detect(request: ScanRequest): Promise<ScanReport>;
  repair(request: Omit<RepairRequest, 'approver'>): Promise<RepairReport>;
  resume(operationId: string, onPhase: PhaseListener): Promise<ResumeReport>;
  abandon(operationId: string): Promise<Operation>;
  preflight(request: PreflightRequest): Promise<PreflightReport>;
  diff(request: Omit<DiffRequest, 'native'> & { native: boolean }): Promise<DiffReport>;
  findings(filter: {
    account?: string;
    region?: string;
    stack?: string;
    verdict?: Verdict;
  }): Promise<Listing<FindingView>>;
  coverage(): Promise<Listing<Coverage>>;
  operations(): Promise<Listing<Operation>>;
  operation(operationId: string): Promise<Operation>;
}

export type BackendOptions = CommonOptions & { templateBucket?: string };

export async function gather<T>(
  readPage: (cursor?: string) => Promise<Listing<T> & { next?: string }>,
): Promise<Listing<T>> {
  const all: Listing<T> = { items: [], damaged: [] };
  let cursor: string | undefined;
  do {
    const page = await readPage(cursor);
    all.items.push(...page.items);
    all.damaged.push(...page.damaged);
    cursor = page.next;
  } while (cursor !== undefined);
  return all;
}
