import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../core/model/ports/clock.ts';

export const CALL_MS = 100;
export const CLOUD_CONTROL_READ_MS = 300;
export const NATIVE_DETECTION_MS = 5_000;
export const DELETED_ONE_IN = 100;
/** Of every quota. A deploy uses the rest. */
export const OUR_SHARE = 0.5;
/** Of a regional quota, while there is no deploy. */
export const OUR_IDLE_SHARE = 0.9;
/** The stack that the deploy is updating. It is no part of the fleet. */
export const DEPLOY_STACK = 'being-deployed';

export interface Settings {
  seed: number;
  /** Model seconds to a real second. Above 1, CPU time counts that many times over. */
  speed: number;
  /** Times the baselines A and C on every stack, where a sample would do. */
  whole?: boolean;
}

export function modelClock(speed: number): Clock {
  const start = Date.now();
  return {
    now: () => start + (Date.now() - start) * speed,
    sleep: (milliseconds) => setTimeout(milliseconds / speed),
  };
}

export async function timed<Result>(speed: number, work: () => Promise<Result>) {
  const start = performance.now();
  const result = await work();
  return { result, seconds: ((performance.now() - start) / 1000) * speed };
}
