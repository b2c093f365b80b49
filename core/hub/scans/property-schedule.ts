import { HOUR_MS } from '../../model/durations.ts';
import { type Place, placeKey } from '../../model/place.ts';
import { readWhole } from '../../records/collection.ts';
import type { Hub } from '../ports.ts';
import { coverageRecords } from './coverage.ts';
import type { Scan } from './scans.ts';

// A schedule fires a little early or late, which must not put the comparison off to the scan after.
const SLACK_MS = 5 * 60_000;

/**
 * Whether this scan is to compare the place's properties too. On a schedule that rides on a scan of the fleet, since a
 * second one that fired at the same time would be skipped, and stays due until one has got through the place.
 */
export async function comparesProperties(scan: Scan, place: Place, { config, store }: Hub): Promise<boolean> {
  if (scan.requestedBy !== undefined) return scan.scope.properties ?? false;
  const { everyHours } = config.properties;
  if (everyHours === undefined) return false;
  const last = (await readWhole(coverageRecords(store), placeKey(place)))?.comparedAt;
  // A worker that takes over from one that crashed at the very end must compare as that one did.
  if (last === undefined || last === scan.createdAt) return true;
  return Date.parse(scan.createdAt) >= Date.parse(last) + everyHours * HOUR_MS - SLACK_MS;
}
