import pMap from 'p-map';
import { UnwedgeError } from '../../model/errors.ts';
import type { ScannerPorts } from '../ports.ts';
import { claimLease, releaseLease } from './leases.ts';
import { scanPlace } from './scan-place.ts';
import { FLEET_LEASE, isWholeFleet, scanRecords } from './scans.ts';

// Bounds a worker's memory. Regions left at the deadline go to the next worker.
const REGIONS_AT_ONCE = 4;

export interface AccountTask {
  scanId: string;
  account: string;
}

/** `wait` means that another scan is reading the account: they take turns, so that together they keep to the quota share. */
export type AccountOutcome = 'done' | 'continue' | 'wait';

/** One worker reads all regions of an account, because the IAM and Route 53 quotas span regions. */
export async function scanAccount(task: AccountTask, deadline: number, ports: ScannerPorts): Promise<AccountOutcome> {
  const { scanId, account } = task;
  const scan = (await scanRecords(ports.store).get(scanId))?.value;
  if (!scan?.plan) throw new UnwedgeError('DamagedRecord', 'The scan has no plan.');
  if (isWholeFleet(scan.scope)) await claimLease(FLEET_LEASE, scanId, ports);
  if ((await claimLease(account, scanId, ports)) !== scanId) return 'wait';

  try {
    const finished = await pMap(
      scan.plan.regions,
      (region, index) =>
        (index < REGIONS_AT_ONCE || ports.clock.now() < deadline) &&
        scanPlace(scan, { partition: ports.place.partition, account, region }, deadline, ports),
      // One region's failure must not leave the others running behind a worker that has returned.
      { concurrency: REGIONS_AT_ONCE, stopOnError: false },
    );
    return finished.every(Boolean) ? 'done' : 'continue';
  } catch (error) {
    throw error instanceof AggregateError ? error.errors[0] : error;
  } finally {
    await releaseLease(account, scanId, ports);
  }
}
