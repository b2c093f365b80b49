import { nameOfStack, type Place, stackIdPrefix } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { isDrift } from '../../model/verdict.ts';
import { findingsRecords } from '../../records/findings.ts';
import { passesFilter } from '../../stacks/select.ts';
import type { Hub } from '../ports.ts';
import { namesStacks, type Scan } from './scans.ts';
import type { Tally } from './tally.ts';

/** A finding that a scan of its place could not check, or was not asked to, is still open, and counts. */
export async function withOpenFindings(tally: Tally, scan: Scan, place: Place, hub: Hub): Promise<Tally> {
  if (namesStacks(scan.scope)) return tally;
  const isWatched = passesFilter(hub.config.stacks);
  const now = isoNow(hub.clock);
  let open = 0;
  for await (const entry of findingsRecords(hub.store).all(stackIdPrefix(place))) {
    if (entry.kind === 'damaged' || (entry.value.expiresAt && entry.value.expiresAt <= now)) continue;
    open += entry.value.findings.filter(
      (one) => isDrift(one.verdict) && isWatched(nameOfStack(one.rootStackId)),
    ).length;
  }
  return open > tally.findings ? { ...tally, findings: open, notRechecked: open - tally.findings } : tally;
}
