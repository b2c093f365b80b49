import type { Finding } from '../model/finding.ts';
import type { Attribution } from '../model/ports/trail.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';

/** `isFinal` says that CloudTrail was searched late enough to have had the event, so it is not worth asking again. */
export type Attributor = (
  finding: Finding,
  state: 'new' | 'known' | 'searched',
) => Promise<Partial<Attribution> & { isFinal?: boolean }>;

// Unwedge's share of LookupEvents is one call a second. What finds the queue full waits for a later scan.
const MAX_WAITING = 3;
const TRAIL_LAG_MS = 15 * 60_000;

/** Names who deleted a resource, where that is cheap to learn. It never fails. */
export function createAttributor(
  { deletions = [], tickets = true }: ScanRequest,
  { cloud, clock }: ScanPorts,
): Attributor {
  let waiting = 0;
  let isAvailable = tickets;
  return async ({ verdict, resourceType: type, physicalId, deletedBy, firstSeenAt }, state) => {
    if (deletedBy !== undefined || (verdict !== 'confirmed' && verdict !== 'replaced')) return {};
    const reported = deletions.find((deletion) => deletion.type === type && deletion.physicalId === physicalId);
    if (reported) return { deletedBy: reported.deletedBy, deletedAt: reported.deletedAt };

    const hasCaughtUp = clock.now() >= Date.parse(firstSeenAt) + TRAIL_LAG_MS;
    const isDue = state === 'new' || (state === 'known' && hasCaughtUp);
    if (!isDue || !isAvailable || waiting >= MAX_WAITING) return {};
    waiting++;
    try {
      return { ...(await cloud.trail.findDeletion({ type, physicalId })), isFinal: hasCaughtUp };
    } catch {
      isAvailable = false;
      return {};
    } finally {
      waiting--;
    }
  };
}
