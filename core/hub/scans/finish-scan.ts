import pMap from 'p-map';
import { placeKey } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import type { Hub, Publisher } from '../ports.ts';
import { placeGap } from './coverage.ts';
import { releaseLease } from './leases.ts';
import { withOpenFindings } from './open-findings.ts';
import { recordCoverage } from './record-coverage.ts';
import { FLEET_LEASE, type PlaceProgress, progressRecords, type Scan, type ScanRecord, scanRecords } from './scans.ts';
import { EMPTY_TALLY } from './tally.ts';

// The coverage records have them all.
const MAX_GAPS_LISTED = 1000;
// When every worker has failed, thousands of places must be recorded within the coordinator's ten minutes.
const ACCOUNTS_AT_ONCE = 16;
const UNFINISHED = { tally: EMPTY_TALLY, gap: placeGap('scan-failed') };

type Ports = Hub & { publisher: Publisher };

/** A place that no worker finished is a gap too. */
async function outcomeOf(scan: ScanRecord, { accounts, regions }: NonNullable<ScanRecord['plan']>, ports: Ports) {
  const finished = new Map<string, Pick<PlaceProgress, 'gap' | 'tally'>>();
  for await (const entry of progressRecords(ports.store, scan).all()) {
    if (entry.kind === 'whole' && entry.value.isDone) finished.set(entry.id, entry.value);
  }
  const placesOf = (account: string) => regions.map((region) => ({ account, region }));
  async function recordUnfinished(account: string): Promise<void> {
    const unfinished = placesOf(account).filter((place) => !finished.has(placeKey(place)));
    for (const place of unfinished) {
      await recordCoverage(scan, place, UNFINISHED, ports);
      const tally = await withOpenFindings(EMPTY_TALLY, scan, { ...ports.place, ...place }, ports);
      finished.set(placeKey(place), { ...UNFINISHED, tally });
    }
    if (unfinished.length > 0) await releaseLease(account, scan.id, ports);
  }
  await pMap(accounts, recordUnfinished, { concurrency: ACCOUNTS_AT_ONCE });

  const places = accounts.flatMap(placesOf);
  const gaps = [];
  let findings = 0;
  let notRechecked = 0;
  for (const place of places) {
    const progress = finished.get(placeKey(place)) ?? UNFINISHED;
    if (progress.gap) gaps.push({ ...place, ...progress.gap });
    findings += progress.tally.findings;
    notRechecked += progress.tally.notRechecked ?? 0;
  }
  const withoutDrift = gaps.length > 0 || scan.listingError ? 'scan-incomplete' : 'no-drift-detected';
  const result = findings > 0 ? 'drift-findings' : withoutDrift;
  return { result, places: places.length, findings, notRechecked, gaps: gaps.slice(0, MAX_GAPS_LISTED) } as const;
}

export async function finishScan(id: string, ports: Ports): Promise<Scan | undefined> {
  const records = scanRecords(ports.store);
  let scan = (await records.get(id))?.value;
  if (scan?.state === 'running') {
    const outcome = scan.plan && (await outcomeOf(scan, scan.plan, ports));
    scan = { ...scan, ...outcome, state: outcome ? 'completed' : 'failed', finishedAt: isoNow(ports.clock) };
    await records.put(id, scan);
  }
  await releaseLease(FLEET_LEASE, id, ports);
  return scan;
}
