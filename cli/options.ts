import type { Terminal } from './terminal.ts';

export interface CommonOptions {
  /** The command that is being run. */
  command?: string;
  region?: string;
  /** Every region of the run, of which `region` is the one at hand. */
  regions?: string[];
  allRegions?: boolean;
  /** Where a cloud assembly's stacks go that name no region, if not to the one at hand. */
  defaultRegion?: string;
  profile?: string;
  api?: string;
  account?: string;
  json?: boolean;
  agent?: boolean;
  markdown?: boolean;
  nonInteractive?: boolean;
  verbose?: boolean;
}

export interface Invocation<Options = unknown> {
  /** The positional arguments. */
  args: string[];
  options: CommonOptions & Options;
  terminal: Terminal;
}

/** The flags that have a value, as the words of a command line. */
export const asWords = (flags: Record<string, string | undefined>): string[] =>
  Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
