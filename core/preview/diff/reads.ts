import pLimit from 'p-limit';
import { memoized } from '../../model/once.ts';
import type { Clock } from '../../model/ports/clock.ts';
import type { ProbeTarget } from '../../model/ports/prober.ts';
import type { LiveRead } from '../../model/ports/property-reader.ts';
import type { Caveat } from './report.ts';

export type Read = (target: ProbeTarget) => Promise<LiveRead>;

// A read that waits for its quota cannot be called back. These take two seconds at the default share.
const READS_UNDER_WAY = 10;

/** One read of a resource serves its attributes and both comparisons. */
export const readingOnce = (read: Read): Read => memoized(read, (target) => target.owner?.logicalId);

export function readingUntil(deadline: number, read: Read, clock: Clock, caveats: Caveat[]): Read {
  const inLine = pLimit(READS_UNDER_WAY);
  return (target) =>
    inLine(async (): Promise<LiveRead> => {
      if (clock.now() < deadline) return read(target);
      caveats.push({ explanation: 'Time ran out before every resource was read. Without --api there is no limit.' });
      return { presence: { state: 'not-read', cause: 'read-aborted' } };
    });
}
