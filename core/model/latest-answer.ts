import { type Place, placeKey } from './place.ts';
import type { Clock } from './ports/clock.ts';

export const ASK_EVERY_MS = 1000;

interface Asking<Answer> {
  answer?: Answer;
  askedAt: number;
  pausedUntil: number;
  isUnderWay: boolean;
}

/**
 * A question about each place, which is asked in the background while work goes on. Nothing waits for it and no timer
 * runs, so it suits a function that may be frozen at any moment. A failure is no answer.
 */
export function latestAnswers<Answer>(clock: Clock, validMs: number) {
  const byPlace = new Map<string, Asking<Answer>>();
  function stateOf(place: Place): Asking<Answer> {
    const state = byPlace.get(placeKey(place)) ?? { askedAt: 0, pausedUntil: 0, isUnderWay: false };
    byPlace.set(placeKey(place), state);
    return state;
  }

  return {
    /** An answer ages from when it was asked for, since it may have been out of date on its way back. */
    of(place: Place): Answer | undefined {
      const { answer, askedAt } = stateOf(place);
      return clock.now() < askedAt + validMs ? answer : undefined;
    },

    refresh(place: Place, ask: () => Promise<Answer>): void {
      const state = stateOf(place);
      const askedAt = clock.now();
      if (state.isUnderWay || askedAt < Math.max(state.askedAt + ASK_EVERY_MS, state.pausedUntil)) return;
      state.isUnderWay = true;
      const keep = (answer?: Answer) =>
        Object.assign(state, { answer: askedAt < state.pausedUntil ? undefined : answer, askedAt, isUnderWay: false });
      ask().then(keep, () => keep());
    },

    /** Drops the answer, and any that is on its way, and asks nothing for so long. */
    pause(place: Place, milliseconds: number): void {
      const state = stateOf(place);
      state.answer = undefined;
      state.pausedUntil = Math.max(state.pausedUntil, clock.now() + milliseconds);
    },
  };
}
