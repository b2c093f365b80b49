import type { Coverage } from '../../core/hub/scans/coverage.ts';
import type { FindingView } from '../../core/hub/scans/staleness.ts';
import type { Unchecked } from '../../core/hub/scans/unchecked.ts';
import type { Operation } from '../../core/model/operation.ts';

/** A piece of a cure. A command is quoted for a shell already. */
export type PageStep = string | { command: string };

export type PageFinding = Omit<
  FindingView,
  'stackId' | 'stackName' | 'rootStackId' | 'lastWrittenAt' | 'cure' | 'cureSteps'
> & { steps: PageStep[] };

export interface PageOperation
  extends Pick<Operation, 'id' | 'account' | 'region' | 'stackPath' | 'approvers' | 'updatedAt'> {
  state: string;
  /** The verb for each resource. */
  plan: string[];
  reason?: string;
  /** What came with the consent, by label. */
  remarks: Record<string, string | undefined>;
  steps: PageStep[];
}

export interface Explained {
  cause: string;
  meaning: string;
  cure: string;
}

/** `resources` add up to those that a place has and did not check. `unsorted` is what version 0.1.0 counted. */
export type GapKind = 'resources' | 'parts' | 'unsorted';

export type PageGap = Explained & Pick<Unchecked, 'count' | 'named'> & { kind: GapKind };

export interface PagePlace extends Pick<Coverage, 'account' | 'region' | 'scannedAt'> {
  counts?: { stacks: number; resources: number; checked: number };
  gap?: Explained & { detail?: string };
  unchecked: PageGap[];
  /** Scans the place, and names all that it does not check. */
  scanSteps: PageStep[];
}

/** All that the page shows. It travels inside the page, as gzipped JSON in base 64. */
export interface PageData {
  generatedAt: string;
  findings: PageFinding[];
  coverage: PagePlace[];
  /** Those that are still open. */
  operations: PageOperation[];
  damaged: string[];
}

export const DATA_ELEMENT_ID = 'data';
