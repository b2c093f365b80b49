import type { Line } from './terminal.ts';

export const EXIT = { done: 0, error: 1, incomplete: 2, driftOrBlocked: 3, consentNeeded: 4 } as const;

/** What a command has to say, in each form that it may be asked for. */
export interface Outcome {
  /** A sentence that a headline over several regions must carry, whatever their result. */
  caveat?: string;
  json: object;
  lines: () => Line[];
  /** For the commands that take `--markdown`. */
  markdown?: () => string[];
  exitCode?: number;
}
