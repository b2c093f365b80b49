import type { SurveyScope } from '../../../core/model/ports/prober.ts';

// A page may show nothing that is wanted. A survey smaller than this never takes that chance.
const TARGETS_WORTH_A_LIST = 100;

/** Guesses the size of the whole survey from the part seen so far, taking each check for one stack. */
export interface Demand {
  note(targetCount: number): void;
  /** How many times as much as has been asked so far will have been asked by the end. */
  growth(): number;
  isSmall(): boolean;
  wholePlace: boolean;
}

export function createDemand({ stackCount, wholePlace }: SurveyScope): Demand {
  let checks = 0;
  let targets = 0;
  const growth = () => Math.max(1, stackCount / checks);
  return {
    wholePlace,
    growth,
    isSmall: () => targets * growth() < TARGETS_WORTH_A_LIST,
    note(targetCount) {
      checks += 1;
      targets += targetCount;
    },
  };
}
