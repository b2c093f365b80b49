import * as z from 'zod';
import { type Finding, findingSchema } from '../../model/finding.ts';
import { type Place, placeKey } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { type Coverage, coverageOf, wasUnreached } from './coverage.ts';

export const staleSchema = z
  .object({ cause: z.string(), cure: z.string(), lastScannedAt: z.iso.datetime().optional() })
  .describe('Present when the latest scan did not get through this place, so that this may no longer hold.');
export type Stale = z.infer<typeof staleSchema>;

export const findingViewSchema = findingSchema.extend({
  stale: staleSchema.optional(),
  dependantsUnknown: z.literal(true).optional().describe('They could not be read, so `dependants` may lack some.'),
});
export type FindingView = z.infer<typeof findingViewSchema>;

type Where = Omit<Place, 'partition'>;

/** What was first seen after the failed scan is newer than that failure. */
function staleIn(coverage: Coverage | undefined, seenAt: string): Stale | undefined {
  if (!coverage?.gap || !wasUnreached(coverage) || seenAt > coverage.attemptedAt) return undefined;
  return { cause: coverage.gap.cause, cure: coverage.gap.cure, lastScannedAt: coverage.scannedAt };
}

/** Stored findings and tickets do not change when their place is lost, so that is worked out whenever they are shown. */
export async function markStale<Item extends Where & (Pick<Finding, 'firstSeenAt'> | { createdAt: string })>(
  items: Item[],
  store: Store,
): Promise<(Item & { stale?: Stale })[]> {
  const places = new Map(items.map((item) => [placeKey(item), item]));
  const coverages = new Map(
    await Promise.all([...places].map(async ([key, place]) => [key, await coverageOf(place, store)] as const)),
  );
  return items.map((item) => {
    const stale = staleIn(coverages.get(placeKey(item)), 'firstSeenAt' in item ? item.firstSeenAt : item.createdAt);
    return stale ? { ...item, stale } : item;
  });
}
