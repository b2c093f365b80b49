import type { Clock } from './ports/clock.ts';

interface Patience {
  /** A time on the clock. Without one, the polling has no end of its own. */
  until?: number;
  firstWaitMs?: number;
  longestWaitMs?: number;
}

/** Reads, less and less often, until the value is final or the time is up. Gives the last one read. */
export async function pollUntil<T>(
  read: () => Promise<T>,
  isFinal: (value: T) => boolean,
  clock: Clock,
  { until = Number.POSITIVE_INFINITY, firstWaitMs = 500, longestWaitMs = 10_000 }: Patience,
): Promise<T> {
  let value = await read();
  let wait = firstWaitMs;
  while (!isFinal(value) && clock.now() + wait < until) {
    await clock.sleep(wait);
    value = await read();
    wait = Math.min(wait * 2, longestWaitMs);
  }
  return value;
}
