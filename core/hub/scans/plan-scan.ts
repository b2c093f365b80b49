import { UnwedgeError } from '../../model/errors.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { forgetPlacesOutside } from '../enrolment/departed-places.ts';
import { listRoster, type Roster, regionsOf, rosterOf } from '../enrolment/roster.ts';
import type { Directory, Hub } from '../ports.ts';
import { coverageRecords } from './coverage.ts';
import { claimLease } from './leases.ts';
import { FLEET_LEASE, isWholeFleet, type ScanRecord, scanRecords } from './scans.ts';

type Ports = Hub & { directory: Directory };

/** If Organizations cannot be read, the accounts of earlier scans are still worth scanning. */
async function findRoster(ports: Ports): Promise<Roster & { listingError?: string }> {
  try {
    return await listRoster(ports, ports.directory);
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
    const known = [];
    for await (const { id } of coverageRecords(ports.store).all()) known.push({ id: id.slice(0, 12), isActive: true });
    return { ...rosterOf(known, ports), listingError: error.message };
  }
}

/** Gives the accounts to scan: none, if this is a scan of the whole fleet and another is running. */
export async function planScan(id: string, ports: Ports): Promise<string[]> {
  const records = scanRecords(ports.store);
  const scheduled: ScanRecord = { id, scope: {}, state: 'running', createdAt: isoNow(ports.clock) };
  const scan = (await records.get(id))?.value ?? scheduled;
  const { scope } = scan;

  const holder = isWholeFleet(scope) ? await claimLease(FLEET_LEASE, id, ports) : id;
  if (holder !== id) {
    await records.put(id, { ...scan, state: 'skipped', skippedFor: holder, finishedAt: isoNow(ports.clock) });
    return [];
  }
  const { listingError, ...roster } = scope.account
    ? { accounts: [scope.account], suspended: [], listingError: undefined }
    : await findRoster(ports);
  const regions = scope.region ? [scope.region] : regionsOf(ports);
  if (isWholeFleet(scope)) await forgetPlacesOutside(roster.accounts, regions, ports.store);
  await records.put(id, { ...scan, listingError, plan: { ...roster, regions } });
  return roster.accounts;
}

/**
 * A worker runs for minutes, so workers must leave Lambda's executions to the API, the Hook, events and repairs. They
 * take a quarter at most: 2 in a new account's 10, and the default 25 in the 100 that Lambda otherwise keeps unreserved.
 */
export const workersWithin = (executions: number | undefined, { config }: Hub): number =>
  Math.max(1, Math.min(config.concurrency, Math.floor((executions ?? Number.POSITIVE_INFINITY) / 4)));
