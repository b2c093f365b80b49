import type { Place } from '../../core/model/place.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { DEFAULT_QUOTA_SHARE, type Quota, quotaOf } from '../../core/model/quotas.ts';

export interface Limiter {
  /** Resolves when one more call fits within Unwedge's share of the quota. */
  admit(place: Place, serviceId: string, operation: string): Promise<void>;
}

// Where a share has no burst to spare, calls at its exact rate are throttled by the network's jitter alone.
const SLACK_WITHOUT_BURST = 1.1;

/** A token bucket per quota, kept as the time at which it is full again. Share one among all sessions of a process. */
export function createLimiter(clock: Clock, share: number = DEFAULT_QUOTA_SHARE): Limiter {
  const lastInLine = new Map<string, Promise<number>>();

  // A token is taken when the call leaves, so those held up by a busy process do not all leave together afterwards.
  async function take({ perSecond, burst }: Quota, fullAt: number): Promise<number> {
    const spacing = (1000 / (perSecond * share)) * (burst * share > 1 ? 1 : SLACK_WITHOUT_BURST);
    const wait = fullAt - clock.now() - spacing * Math.max(0, burst * share - 1);
    if (wait >= 1) await clock.sleep(wait);
    return Math.max(clock.now(), fullAt) + spacing;
  }

  return {
    async admit({ account, region }, serviceId, operation) {
      const quota = quotaOf(serviceId, operation);
      const key = `${account}/${quota.global ? '' : region}/${quota.name}`;
      const turn = (lastInLine.get(key) ?? Promise.resolve(0)).then((fullAt) => take(quota, fullAt));
      lastInLine.set(key, turn);
      await turn;
    },
  };
}
