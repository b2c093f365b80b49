import type { Coverage } from '../../core/hub/scans/coverage.ts';
import type { FindingView } from '../../core/hub/scans/staleness.ts';
import type { Operation } from '../../core/model/operation.ts';

export type PageFinding = Omit<FindingView, 'stackId' | 'stackName' | 'rootStackId'>;

export type PageOperation = Pick<
  Operation,
  'id' | 'account' | 'region' | 'stackPath' | 'phase' | 'approvers' | 'updatedAt'
>;

/** All that the page shows. It travels inside the page, as JSON. */
export interface PageData {
  generatedAt: string;
  findings: PageFinding[];
  coverage: Coverage[];
  /** Those that are still open. */
  operations: PageOperation[];
  damaged: string[];
}

export const DATA_ELEMENT_ID = 'data';
