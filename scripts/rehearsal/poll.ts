import { pollUntil } from '../../core/model/polling.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { Inconclusive } from './trial.ts';

const PATIENCE_MS = 20 * 60_000;

/** Looks until there is an answer. */
export async function poll<T>(clock: Clock, awaited: string, look: () => Promise<T | undefined>): Promise<T> {
  const patience = { until: clock.now() + PATIENCE_MS, firstWaitMs: 250, longestWaitMs: 5000 };
  const answer = await pollUntil(look, (value) => value !== undefined, clock, patience);
  if (answer !== undefined) return answer;
  throw new Inconclusive(`Gave up waiting for ${awaited}.`);
}
