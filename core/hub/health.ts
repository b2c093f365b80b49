import { isClosed } from '../model/phases.ts';
import { placeKey } from '../model/place.ts';
import { isoNow } from '../model/ports/clock.ts';
import { isDrift } from '../model/verdict.ts';
import { allFindings } from '../records/findings.ts';
import { lockRecords } from '../records/locks.ts';
import { operationRecords } from '../records/operations.ts';
import type { Hub } from './ports.ts';
import { coverageRecords } from './scans/coverage.ts';

export const METRICS_NAMESPACE = 'Unwedge';
/** The value of the one dimension, `service`. */
export const METRICS_SERVICE = 'unwedge';

export const METRIC_UNITS = {
  ScanCompleted: 'Count',
  /** The share of places that the last scan got through. */
  Coverage: 'Percent',
  PlacesUnreached: 'Count',
  PlacesPartlyChecked: 'Count',
  /** Organizations was not read, so new accounts are unknown. */
  ListingFailed: 'Count',
  OpenFindings: 'Count',
  /** Leaves out operations that only wait for the user's next deploy. */
  OldestOpenRepair: 'Seconds',
  /** Not emitted while nothing is recoverable. */
  SoonestRecoveryDeadline: 'Seconds',
} as const;
export type MetricName = keyof typeof METRIC_UNITS;

async function oldestOpenRepair({ store, clock }: Hub): Promise<number> {
  let oldest = 0;
  for await (const lock of lockRecords(store).all()) {
    if (lock.kind !== 'whole') continue;
    const journalled = await operationRecords(store).read(lock.value.id);
    const { phase, createdAt } = journalled?.kind === 'whole' ? journalled.value : lock.value;
    if (!isClosed(phase) && phase !== 'flip-applied') oldest = Math.max(oldest, clock.now() - Date.parse(createdAt));
  }
  return oldest / 1000;
}

/** The state of the fleet after a scan of all of it. */
export async function measureHealth(hub: Hub): Promise<Partial<Record<MetricName, number>>> {
  const places = [];
  for await (const entry of coverageRecords(hub.store).all()) if (entry.kind === 'whole') places.push(entry.value);
  const partly = places.filter(({ gap }) => gap?.cause === 'partly-checked').length;
  const unreached = places.filter(({ gap }) => gap).length - partly;
  // A scan's own counts leave out the open findings that it did not, or could not, check.
  const { findings } = await allFindings(hub.store, {}, isoNow(hub.clock));
  const fleet = new Set(places.map(placeKey));
  const open = findings.filter((finding) => isDrift(finding.verdict) && fleet.has(placeKey(finding)));
  const [deadline] = open.flatMap(({ recoverableUntil }) => recoverableUntil ?? []).sort();
  return {
    ScanCompleted: 1,
    Coverage: (100 * (places.length - unreached)) / Math.max(1, places.length),
    PlacesUnreached: unreached,
    PlacesPartlyChecked: partly,
    OpenFindings: open.length,
    OldestOpenRepair: await oldestOpenRepair(hub),
    ...(deadline && { SoonestRecoveryDeadline: Math.max(0, Date.parse(deadline) - hub.clock.now()) / 1000 }),
  };
}
