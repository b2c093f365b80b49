import { type Coverage, coverageOf, coverageRecords, gapOfError, gapOfTally } from '../../core/hub/scans/coverage.ts';
import { addToTally, EMPTY_TALLY } from '../../core/hub/scans/tally.ts';
import { hasCode } from '../../core/model/errors.ts';
import { type Place, placeKey } from '../../core/model/place.ts';
import type { Store } from '../../core/model/ports/store.ts';
import type { ScanReport } from '../../core/scan/report.ts';

/** Runs a scan of a whole region, and keeps what it counted, or why it failed, for `unwedge report`. */
export async function recordingCoverage(
  scan: () => Promise<ScanReport>,
  place: Place,
  store: Store,
): Promise<ScanReport> {
  const { account, region } = place;
  const attemptedAt = new Date().toISOString();
  async function record(outcome: Partial<Coverage>): Promise<void> {
    try {
      const before = await coverageOf(place, store);
      await coverageRecords(store).put(placeKey(place), {
        ...before,
        account,
        region,
        scanId: 'cli',
        attemptedAt,
        ...outcome,
      });
    } catch (error) {
      // The findings matter more, and the older record that stays shows its age.
      if (!hasCode(error, 'StoreFailure')) throw error;
    }
  }
  const report = await scan().catch(async (error: unknown) => {
    if (hasCode(error, 'AccessDenied', 'NoCredentials', 'Throttled', 'Unreachable', 'AwsFailure')) {
      await record({ gap: { ...gapOfError(error), cure: error.cure ?? 'Scan again.' } });
    }
    throw error;
  });
  const counts = addToTally(EMPTY_TALLY, report);
  await record({ scannedAt: report.startedAt, counts, gap: gapOfTally(counts) });
  return report;
}
