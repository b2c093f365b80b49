import { digestOf } from '../../model/digest.ts';
import type { Place } from '../../model/place.ts';
import { placeKey } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import type { Store } from '../../model/ports/store.ts';
import type { Hub, Publisher } from '../ports.ts';
import { coverageOf, coverageRecords, shutsOut, wasUnreached } from './coverage.ts';
import { namesStacks, type PlaceProgress, type Scan } from './scans.ts';

type Where = Omit<Place, 'partition'>;

export async function isFirstScan(place: Where, store: Store): Promise<boolean> {
  return (await coverageOf(place, store))?.scannedAt === undefined;
}

/** A scan that did not get through the place keeps the last counts and their age. */
export async function recordCoverage(
  scan: Pick<Scan, 'id' | 'scope' | 'createdAt'>,
  { account, region }: Where,
  { gap, tally, properties }: Pick<PlaceProgress, 'gap' | 'tally'> & { properties?: boolean },
  { store, clock, publisher }: Hub & { publisher: Publisher },
): Promise<void> {
  const key = placeKey({ account, region });
  const records = coverageRecords(store);
  const before = await coverageOf({ account, region }, store);
  const attemptedAt = isoNow(clock);
  const gotThrough = !wasUnreached({ gap });
  // A scan of named stacks says no more of the place than whether the hub can get in. A denial may be the stack's own.
  if (namesStacks(scan.scope) && (!shutsOut(gap) || gap.cause === 'access-denied')) {
    if (gotThrough && shutsOut(before?.gap))
      await records.update(key, (last) => last && { ...last, reachedAt: attemptedAt });
    return;
  }
  const comparedAt = properties ? scan.createdAt : before?.comparedAt;
  const counted = gotThrough ? { scannedAt: attemptedAt, counts: tally, comparedAt } : {};
  const attempt = { ...before, account, region, scanId: scan.id, attemptedAt, gap, reachedAt: undefined };
  const coverage = { ...attempt, ...counted, isUnpublished: undefined };

  const firstScan = gotThrough && before?.scannedAt === undefined;
  if (firstScan || gap?.cause !== before?.gap?.cause || before?.isUnpublished) {
    // Whoever hears of the change reads the record next. The mark has the next scan publish it if this one crashes.
    await records.put(key, { ...attempt, isUnpublished: true });
    const changeId = digestOf([scan.id, account, region]);
    // The names could take an event over EventBridge's limit.
    const counts = coverage.counts && { ...coverage.counts, unchecked: undefined };
    const triage = { severity: gap ? 'warning' : 'info', cure: gap?.cure } as const;
    await publisher.publish([
      { type: 'Coverage Changed', changeId, account, region, firstScan, gap, counts, ...triage },
    ]);
  }
  await records.put(key, coverage);
}
