import pLimit, { type LimitFunction } from 'p-limit';
import type { Clock } from '../../model/ports/clock.ts';
import type { Presence, ProbeTarget, ReadGate } from '../../model/ports/prober.ts';

// Confirming an absence takes two reads under a quota, so hundreds take minutes. A few are worth waiting for.
const FIRST_REASONS = 6;
const PATIENCE_MS = 1_000;
// A read that is waiting for its quota cannot be called back.
const IN_FLIGHT_PER_QUOTA = 4;
// Kept free before a deadline, so that the absences found by then can be confirmed.
const CONFIRMING_MS = 5_000;

const UNFINISHED: Presence = { state: 'not-read', cause: 'stack-unfinished' };

export interface RationTerms {
  /** No read begins after this time on the clock. */
  deadline?: number;
  /** Whether a target's absence looks like blocking the deploy. Without it, only the deadline ends the reads. */
  mayBlock?(target: ProbeTarget): boolean;
}

/** Decides which single reads a pre-flight still makes. One that it refuses becomes a gap. */
export function rationReads({ deadline = Number.POSITIVE_INFINITY, mayBlock }: RationTerms, clock: Clock) {
  const lines = new Map<string, LimitFunction>();
  let [reasons, isCut] = [0, false];
  let firstReadAt: number | undefined;

  function hasEnough(now: number): boolean {
    firstReadAt ??= now;
    if (reasons > 0 && now >= deadline - CONFIRMING_MS) return true;
    return reasons >= FIRST_REASONS && now - firstReadAt >= PATIENCE_MS;
  }

  const gateFor =
    (target: ProbeTarget, isFirstLook: boolean): ReadGate =>
    (quota, read) => {
      const line = lines.get(quota) ?? pLimit(IN_FLIGHT_PER_QUOTA);
      lines.set(quota, line);
      return line(async () => {
        if (clock.now() >= deadline || (isFirstLook && hasEnough(clock.now()))) {
          isCut = true;
          return UNFINISHED;
        }
        const presence = await read();
        const isAbsent =
          presence.state === 'gone' || (presence.state === 'not-found-generically' && presence.isVouched);
        if (isAbsent && mayBlock?.(target)) reasons++;
        return presence;
      });
    };
  return { gateFor, isCut: () => isCut };
}
