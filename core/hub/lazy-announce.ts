import type { announceStack as announce } from './announce.ts';

/** A consent that starts a repair announces nothing, so it need not wait for the catalog of types to load. */
export const announceStack: typeof announce = async (...given) =>
  (await import('./announce.ts')).announceStack(...given);
