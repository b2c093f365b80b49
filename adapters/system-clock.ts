import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../core/model/ports/clock.ts';

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds) => setTimeout(milliseconds),
};
