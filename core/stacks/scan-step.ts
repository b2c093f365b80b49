import type { Finding } from '../model/finding.ts';
import type { Gap } from '../model/gap.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import type { StackNode } from '../stacks/tree.ts';

/** What a scan has made of one stack so far. */
export interface Assessment {
  /** To be reported by this scan. */
  findings: Finding[];
  /** To be stored. These include earlier findings that nothing could check this time. */
  open: Finding[];
  gaps: Gap[];
}

/** A further check on a stack. It runs before the ticket is issued and the findings are stored. */
export type StackStep = (
  assessment: Assessment,
  stack: StackNode & { deployed(): Promise<DeployedStack> },
) => Promise<Assessment>;
