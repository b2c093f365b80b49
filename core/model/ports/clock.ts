export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export const isoNow = (clock: Clock): string => new Date(clock.now()).toISOString();
