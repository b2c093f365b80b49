import type { Finding } from '../model/finding.ts';
import type { IgnoreRule } from '../model/ignore-rules.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import type { Store } from '../model/ports/store.ts';
import type { Attribution } from '../model/ports/trail.ts';
import type { Selector } from '../stacks/select.ts';
import type { StackStep } from './scan-step.ts';

export interface ScanPorts {
  cloud: Cloud;
  store: Store;
  clock: Clock;
}

/** A deletion that a triggering event told of. It proves nothing: it points the probe, and names who did it. */
export interface ReportedDeletion extends Attribution {
  type: string;
  physicalId: string;
}

export interface ScanRequest extends Selector {
  deletions?: readonly ReportedDeletion[];
  /** The physical ids of resources to read singly, and whose ownership to look into. */
  suspects?: ReadonlySet<string>;
  /** False for a caller that wants verdicts alone, and soon: no ticket is issued, and CloudTrail is not searched. */
  tickets?: boolean;
  /** The true text of the deployed template, for a ticket on one stack. */
  templateText?: string;
  /** The same from a cloud assembly, by `Parent~Child` path. */
  deployedTemplates?: ReadonlyMap<string, string>;
  /** Compare declared properties with a Cloud Control read. */
  properties?: boolean;
  /** Run CloudFormation's own drift detection on each stack. */
  native?: boolean;
  /** StackSets of this account to check with CloudFormation's own drift detection. */
  stackSets?: readonly string[];
  ignore?: readonly IgnoreRule[];
  /** Further checks, run in order on each stack once its resources are probed. */
  steps?: readonly StackStep[];
  /** From the report of a scan with the same request that met its deadline. */
  cursor?: string;
  /** Milliseconds since the epoch. No stack is begun that looks like ending after it, but the first always is. */
  deadline?: number;
  /** The scan ends with a cursor after this many root stacks. */
  mostStacks?: number;
  /** Report the stacks as not checked, because checking them has never come to an end. */
  passOver?: boolean;
  onProgress?: (progress: ScanProgress) => void;
  /** Hears of a stack's drift before its ticket is made. A stack that is looked at again is told of again. */
  onDrift?: (findings: Finding[]) => void;
  /** Runs as soon as a change in a stack's findings or ticket is stored. It must not reject. */
  onChanged?: (stack: { stackId: string; tags: Record<string, string> }) => Promise<void>;
}

export interface ScanProgress {
  stacksDone: number;
  /** Grows as nested stacks are found. */
  stacksTotal: number;
  stackPath: string;
}
