import { openApi } from '../../adapters/api/client.ts';
import { byUrgency } from '../../core/model/finding.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { counted } from '../../core/model/phrases.ts';
import { placeKey } from '../../core/model/place.ts';
import type { ScanResult } from '../../core/scan/report.ts';
import { type FleetScan, joinLists, scanFleet } from '../backends/service-scan.ts';
import { withSetupInCures } from '../cure-setup.ts';
import type { CommonOptions } from '../options.ts';
import { withCommands } from '../render/consent-commands.ts';
import { unscannedLines } from '../render/coverage.ts';
import { findingLines } from '../render/findings.ts';
import { paragraphs } from '../render/phrases.ts';
import { scanLines } from '../render/scan.ts';
import { viewOf } from '../render/view.ts';
import { type Line, toned } from '../terminal.ts';

type Options = CommonOptions & { properties?: boolean };

function headline({ result, reports, unscanned, listingError }: FleetScan): Line[] {
  const accounts = counted(new Set(reports.map(({ account }) => account)).size, 'account');
  const scope = `${counted(reports.length, 'region')} scanned in ${accounts}${unscanned.length > 0 ? `, ${unscanned.length} not` : ''}.`;
  const lines: Record<ScanResult, Line> = {
    'drift-findings': toned('red', `Drift found in the fleet: ${scope}`),
    'scan-incomplete': toned('yellow', `The scan of the fleet is incomplete: ${scope}`),
    'no-drift-detected': toned('green', `No drift found in the fleet: ${scope}`),
  };
  return [lines[result], ...(listingError ? [toned('yellow', `New accounts are unknown: ${listingError}`)] : [])];
}

/** `detect --api` with no target. Each printed command names the account that it is for. */
export async function detectFleet(url: string, options: Options) {
  const { account, region, properties, profile } = options;
  const api = await openApi(url, { profile });
  const fleet = withSetupInCures(await scanFleet(api, { account, region, properties }), options);
  const viewIn = (place: { account: string }) => viewOf({ ...options, account: place.account });
  const { reports, notRechecked, result, unscanned, listingError, startedAt } = fleet;
  const shared = (field: 'account' | 'region') => {
    const [only, ...others] = new Set([...reports, ...unscanned].map((place) => place[field]));
    return others.length === 0 ? only : undefined;
  };
  const doubted = new Set(notRechecked.map(placeKey));
  const worthShowing = reports.filter(
    (report) =>
      options.verbose || report.result !== 'no-drift-detected' || (reports.length === 1 && doubted.size === 0),
  );
  return {
    result,
    json: {
      ...{ result, account: shared('account'), region: shared('region'), startedAt, unscanned, listingError },
      ...joinLists(reports.map((report) => withCommands(report, viewIn(report)))),
      findings: [...reports.flatMap(({ findings }) => findings), ...notRechecked].sort(byUrgency),
    },
    lines: () =>
      paragraphs(
        headline(fleet),
        ...worthShowing.map((report) => scanLines(report, viewIn(report))),
        ...[...groupBy(notRechecked, placeKey)].map(([place, findings]) => [
          toned('yellow', `Still open in ${place}, and not checked by this scan:`),
          ...findingLines(findings),
        ]),
        unscannedLines(unscanned),
      ),
  };
}
