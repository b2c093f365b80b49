import type { ApiClient } from '../../adapters/api/client.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { wasUnreached } from '../../core/hub/scans/coverage.ts';
import type { Scan, ScanScope } from '../../core/hub/scans/scans.ts';
import type { FindingView } from '../../core/hub/scans/staleness.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { byUrgency, type Finding, identityOf } from '../../core/model/finding.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { placeKey } from '../../core/model/place.ts';
import { pollUntil } from '../../core/model/polling.ts';
import { isDrift } from '../../core/model/verdict.ts';
import { resultOf, type ScanReport, type ScanResult } from '../../core/scan/report.ts';
import type { ScanRequest } from '../../core/stacks/scan-request.ts';
import { gather } from './backend.ts';

/** What is left out is the hub's own. */
export interface ServicePlace {
  account: string | undefined;
  region: string | undefined;
}

/** It needs no deadline, since the service ends every scan and step by itself. */
export const pollService = <T>(read: () => Promise<T>, isFinal: (value: T) => boolean): Promise<T> =>
  pollUntil(read, isFinal, systemClock, { firstWaitMs: 100, longestWaitMs: 3000 });

export async function scanThroughService(
  api: ApiClient,
  place: ServicePlace,
  request: ScanRequest,
): Promise<ScanReport> {
  const { targets, stacks, include, properties } = request;
  // Naming stacks, if only by a filter that matches all, keeps the scan to one account and region.
  const scan = await runScan(api, {
    ...place,
    targets,
    stacks,
    properties,
    include: include ?? (targets || stacks ? undefined : ['*']),
  });
  // A place that was partly checked has a report, which says what is missing from it.
  const gap = scan.gaps?.find((one) => wasUnreached({ gap: one }));
  if (gap)
    throw new UnwedgeError('AwsFailure', `${gap.account}/${gap.region} was not scanned: ${gap.detail ?? gap.cause}`, {
      cure: gap.cure,
    });
  const [report] = await reportsOf(api, scan);
  if (!report) throw noWholeReport(scan);
  return report;
}

export interface FleetScan {
  result: ScanResult;
  startedAt: string;
  /** One for each place that was reached. */
  reports: ScanReport[];
  unscanned: NonNullable<Scan['gaps']>;
  listingError: string | undefined;
  /** Open findings that the scan could not check, or was not asked to. */
  notRechecked: FindingView[];
}

const NOT_RECHECKED = {
  cause: 'not-checked',
  cure: 'Clear what kept it from being read. A changed property needs --properties.',
};

export async function scanFleet(api: ApiClient, scope: ScanScope): Promise<FleetScan> {
  const scan = await runScan(api, scope);
  const reports = await reportsOf(api, scan);
  const query = { account: scope.account, region: scope.region, limit: 500 };
  const stored = scan.notRechecked
    ? (await gather((cursor) => api('listFindings', { query: { ...query, cursor } }))).items
    : [];
  const keyOf = (finding: Finding) => `${finding.stackId} ${identityOf(finding)}`;
  const reported = new Set(reports.flatMap(({ findings }) => findings.map(keyOf)));
  return {
    result: scan.result ?? 'scan-incomplete',
    startedAt: scan.createdAt,
    reports,
    unscanned: (scan.gaps ?? []).filter((gap) => wasUnreached({ gap })),
    listingError: scan.listingError,
    notRechecked: stored
      .filter((finding) => isDrift(finding.verdict) && !reported.has(keyOf(finding)))
      .map((finding) => ({ ...finding, stale: finding.stale ?? NOT_RECHECKED })),
  };
}

/** A scan of the fleet that was running already began too early to answer for now, so this waits its turn. */
async function runScan(api: ApiClient, body: object): Promise<Scan> {
  const outcomeOf = (key: string) =>
    pollService(
      () => api('getScan', { key }),
      ({ state }) => state !== 'running',
    );
  const attempt = async () => {
    const scan = await outcomeOf((await api('startScan', { body })).id);
    if (scan.skippedFor) await outcomeOf(scan.skippedFor);
    return scan;
  };
  return pollService(attempt, ({ state }) => state !== 'skipped');
}

const noWholeReport = ({ id, state }: Scan) =>
  new UnwedgeError('AwsFailure', `Scan ${id} gave no whole report (${state}).`, { cure: 'Try again.' });

async function reportsOf(api: ApiClient, scan: Scan): Promise<ScanReport[]> {
  const { items, damaged } = await gather((cursor) => api('listScanReports', { key: scan.id, query: { cursor } }));
  if (scan.state !== 'completed' || damaged.length > 0) throw noWholeReport(scan);
  return [...groupBy(items, placeKey).values()].map((parts) => {
    const whole: ScanReport = { ...parts[0], ...joinLists(parts), cursor: undefined };
    return { ...whole, findings: whole.findings.toSorted(byUrgency), result: resultOf(whole) };
  });
}

/** Each list that these reports have, joined in order. */
export function joinLists(reports: object[]): object {
  const lists = reports.flatMap((report) => Object.entries(report)).filter(([, value]) => Array.isArray(value));
  const byField = groupBy(lists, ([field]) => field);
  return Object.fromEntries([...byField].map(([field, parts]) => [field, parts.flatMap(([, list]) => list)]));
}
