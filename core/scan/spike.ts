import { memoized } from '../model/once.ts';

/** How long a spike of absences is doubted. A real mass deletion is confirmed by the first scan after that. */
export const SPIKE_HOLD_MINUTES = 10;

const MIN_ABSENT = 25;
const MIN_ROOT_STACKS = 5;

/** Counts, by type, what one scan finds present and newly absent. A service in an incident can deny that anything exists. */
export interface SpikeWatch {
  countPresent(type: string): void;
  countAbsent(type: string, rootStackId: string): void;
  /** The service has shown too little of this type so far to rule a spike out. */
  isUndecided(type: string): boolean;
  /** To be asked once all stacks are counted, unless the type is decided. */
  isSpike(type: string): boolean;
}

export function watchForSpikes(rootStackCount: number): SpikeWatch {
  const tallyOf = memoized((_type: string) => ({ present: 0, absent: 0, roots: new Set<string>() }));
  const isUndecided = (type: string) =>
    rootStackCount >= MIN_ROOT_STACKS && tallyOf(type).absent > tallyOf(type).present;
  return {
    countPresent(type) {
      tallyOf(type).present++;
    },
    countAbsent(type, rootStackId) {
      tallyOf(type).absent++;
      tallyOf(type).roots.add(rootStackId);
    },
    isUndecided,
    isSpike(type) {
      const { absent, roots } = tallyOf(type);
      return isUndecided(type) && absent >= MIN_ABSENT && roots.size >= MIN_ROOT_STACKS;
    },
  };
}
