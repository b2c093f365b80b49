import { HOUR_MS } from '../../model/durations.ts';
import { hasCode } from '../../model/errors.ts';
import { type Place, placeKey, stackIdPrefix } from '../../model/place.ts';
import { readWhole } from '../../records/collection.ts';
import type { ScanReport } from '../../scan/report.ts';
import { scan as scanStacks } from '../../scan/scan.ts';
import type { ScanRequest } from '../../stacks/scan-request.ts';
import { announcedRecords, announceStack } from '../announce.ts';
import { enrolmentOf } from '../enrolment/enrolments.ts';
import type { Hub, ScannerPorts } from '../ports.ts';
import { coverageRecords, gapOfError, gapOfTally, type PlaceGap, placeGap } from './coverage.ts';
import { followUp } from './follow-up.ts';
import { withOpenFindings } from './open-findings.ts';
import { isFirstScan, recordCoverage } from './record-coverage.ts';
import { splitReport } from './report-parts.ts';
import { type PlaceProgress, progressRecords, reportRecords, type Scan, type ScanRecord, selectorOf } from './scans.ts';
import { addToTally, EMPTY_TALLY } from './tally.ts';
import { afterLoss, afterSuccess, limitsOf } from './worker-load.ts';

async function scanSlice(
  scan: ScanRecord,
  place: Place,
  slice: ScanRequest,
  ports: ScannerPorts,
): Promise<ScanReport | PlaceGap> {
  if (scan.plan?.suspended.includes(place.account)) return placeGap('account-suspended');
  if (!(await enrolmentOf(place, ports.store))) return placeGap('not-enrolled');
  const cloud = await ports.members
    .open(place)
    .catch((error: unknown) =>
      hasCode(error, 'AccessDenied') ? placeGap('role-unavailable', error.message) : gapOfError(error),
    );
  if ('cause' in cloud) return cloud;
  return scanStacks(
    { ...selectorOf(scan.scope, ports.config), ignore: ports.config.ignore, ...slice },
    { ...ports, cloud },
  ).catch(gapOfError);
}

async function keepReport(report: ScanReport, scan: ScanRecord, slice: number, { store }: ScannerPorts) {
  const ordinal = (index: number) => String(index).padStart(5, '0');
  const records = reportRecords(store, scan);
  const prefix = `${placeKey(report)}/${ordinal(slice)}/`;
  // An earlier try at this slice may have left more parts than this one has.
  for await (const { id } of records.unopened(prefix)) await records.delete(id);
  for (const [index, part] of splitReport(report).entries()) await records.put(prefix + ordinal(index), part);
}

async function announcePlace(report: ScanReport, place: Place, firstScan: boolean, ports: ScannerPorts): Promise<void> {
  const announced = new Set<string>();
  for await (const { id } of announcedRecords(ports.store).all(stackIdPrefix(place))) announced.add(id);
  await followUp(report, { firstScan, hadNews: (stackId) => announced.has(stackId) }, ports);
}

async function goOn(before: PlaceProgress, scan: ScanRecord, place: Place, deadline: number, ports: ScannerPorts) {
  const properties = await comparesProperties(scan, place, ports);
  const firstScan = await isFirstScan(place, ports.store);
  // What fails here is tried again when the slice ends, and its error counts then.
  const onChanged: ScanRequest['onChanged'] = ({ stackId, tags }) =>
    announceStack(stackId, { tags, firstScan }, ports).catch(() => undefined);
  const slice = { properties, cursor: before.cursor, deadline, onChanged, ...limitsOf(before.stride) };
  const outcome = await scanSlice(scan, place, slice, ports);
  let progress: PlaceProgress;
  if ('cause' in outcome) {
    progress = { ...before, isDone: true, gap: outcome };
  } else {
    if (scan.requestedBy) await keepReport(outcome, scan, before.slices, ports);
    await announcePlace(outcome, place, firstScan, ports);
    const { cursor } = outcome;
    const tally = addToTally(before.tally, outcome);
    const load = afterSuccess(before.stride);
    progress = {
      isDone: cursor === undefined,
      cursor,
      slices: before.slices + 1,
      stride: load,
      tally,
      gap: gapOfTally(tally),
    };
  }
  if (!progress.isDone) return progress;
  const done = { ...progress, tally: await withOpenFindings(progress.tally, scan, place, ports) };
  await recordCoverage(scan, place, { ...done, properties }, ports);
  return done;
}

/** Scans a place from its saved cursor until the deadline, and says whether it is done. */
export async function scanPlace(scan: ScanRecord, place: Place, deadline: number, ports: ScannerPorts) {
  const records = progressRecords(ports.store, scan);
  const key = placeKey(place);
  const saved = (await records.get(key))?.value ?? { isDone: false, slices: 0, tally: EMPTY_TALLY };
  if (saved.isDone) return true;

  const { isUnderWay, ...rest } = saved;
  let progress: PlaceProgress = { ...rest, stride: isUnderWay ? afterLoss(rest.stride) : rest.stride };
  await records.put(key, { ...progress, isUnderWay: true });
  try {
    progress = await goOn(progress, scan, place, deadline, ports);
    return progress.isDone;
  } finally {
    // After an error too, which says nothing against the stacks of this slice.
    await records.put(key, progress);
  }
}

// A schedule fires a little early or late, which must not put the comparison off to the scan after.
const SLACK_MS = 5 * 60_000;

/**
 * Whether this scan is to compare the place's properties too. On a schedule that rides on a scan of the fleet, since a
 * second one that fired at the same time would be skipped, and stays due until one has got through the place.
 */
async function comparesProperties(scan: Scan, place: Place, { config, store }: Hub): Promise<boolean> {
  if (scan.requestedBy !== undefined) return scan.scope.properties ?? false;
  const { everyHours } = config.properties;
  if (everyHours === undefined) return false;
  const last = (await readWhole(coverageRecords(store), placeKey(place)))?.comparedAt;
  // A worker that takes over from one that crashed at the very end must compare as that one did.
  if (last === undefined || last === scan.createdAt) return true;
  return Date.parse(scan.createdAt) >= Date.parse(last) + everyHours * HOUR_MS - SLACK_MS;
}
