import { ASK_EVERY_MS } from '../../core/model/latest-answer.ts';
import type { Place } from '../../core/model/place.ts';
import type { Clock } from '../../core/model/ports/clock.ts';
import { type Fractions, type Quota, quotaOf, SHARE_BESIDE_DEPLOY } from '../../core/model/quotas.ts';
import type { AwsSession } from './session.ts';

export interface Limiter {
  /** Resolves when one more call fits within Unwedge's share of the quota. */
  admit(place: Place, serviceId: string, operation: string, session?: AwsSession): Promise<void>;
  noteThrottle?(place: Place): void;
}

export interface Call {
  place: Place;
  quota: Quota;
  /** Through which more can be learnt about the place. */
  session?: AwsSession;
}

/** A share that changes while calls wait. */
export interface Share {
  /** What this process may use of the quota now. */
  of(call: Call): Fractions;
  noteWait?(call: Call): void;
  noteDeparture?(call: Call): void;
  noteThrottle?(place: Place): void;
}

export const fixedShare = (share: number): Share => ({ of: () => ({ rate: share, burst: share }) });

/** `owed` counts the calls that the rate has not yet made up for. */
interface Bucket {
  owed: number;
  perSecond: number;
  at: number;
}

// Where a share has no burst to spare, calls at its exact rate are throttled by the network's jitter alone.
const SLACK_WITHOUT_BURST = 1.1;

/** A token bucket per quota. Share one among all sessions of a process. */
export function createLimiter(clock: Clock, given: number | Share = SHARE_BESIDE_DEPLOY): Limiter {
  const share = typeof given === 'number' ? fixedShare(given) : given;
  const lastInLine = new Map<string, Promise<Bucket>>();

  /** Brings the bucket up to now, and gives the milliseconds until it admits a call. */
  function refill(bucket: Bucket, call: Call): number {
    const allowed = share.of(call);
    const burst = Math.max(1, call.quota.burst * allowed.burst);
    const perSecond = (call.quota.perSecond * allowed.rate) / (burst > 1 ? 1 : SLACK_WITHOUT_BURST);
    // The cause of a fall is learnt up to one question late. Giving back what was taken meanwhile refills AWS's bucket.
    const overdrawn = Math.min(bucket.owed, (Math.max(0, bucket.perSecond - perSecond) * ASK_EVERY_MS) / 1000);
    const at = clock.now();
    const madeUp = (Math.min(bucket.perSecond, perSecond) * Math.max(0, at - bucket.at)) / 1000;
    Object.assign(bucket, { owed: Math.max(0, bucket.owed + overdrawn - madeUp), perSecond, at });
    return Math.round(((bucket.owed + 1 - burst) / perSecond) * 1000);
  }

  // A token is taken when the call leaves, so those held up by a busy process do not all leave together afterwards.
  async function take(bucket: Bucket, call: Call): Promise<Bucket> {
    for (let wait = refill(bucket, call); wait > 0; ) {
      share.noteWait?.(call);
      await clock.sleep(Math.min(wait, ASK_EVERY_MS));
      const left = refill(bucket, call);
      wait = wait > ASK_EVERY_MS ? left : 0;
    }
    share.noteDeparture?.(call);
    return { ...bucket, owed: bucket.owed + 1 };
  }

  return {
    async admit(place, serviceId, operation, session) {
      const quota = quotaOf(serviceId, operation);
      const key = `${place.account}/${quota.global ? '' : place.region}/${quota.name}`;
      const before = lastInLine.get(key) ?? Promise.resolve({ owed: 0, perSecond: 0, at: 0 });
      const turn = before.then((bucket) => take(bucket, { place, quota, session }));
      lastInLine.set(key, turn);
      await turn;
    },
    noteThrottle: share.noteThrottle,
  };
}
