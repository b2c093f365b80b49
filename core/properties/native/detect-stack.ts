import { safeTextOf } from '../../model/errors.ts';
import { pollUntil } from '../../model/polling.ts';
import type { Clock } from '../../model/ports/clock.ts';
import type { NativeDrift, NativeRow } from '../../model/ports/native-drift.ts';
import { shownPath } from '../../model/shown-values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { StackNode } from '../../stacks/tree.ts';
import type { NativeDetection } from './report.ts';

// AWS says that a detection can take "up to several minutes".
const PATIENCE_MS = 10 * 60_000;

export interface NativeResult
  extends Pick<NativeDetection, 'detectionId' | 'detectionStatus' | 'stackStatus' | 'problem'> {
  /** By logical id. A row that an earlier detection left has the status `STALE`. */
  rows: Map<string, NativeRow>;
}

/** Never rejects. A failed detection still has rows for the resources that it could check. */
export async function detectStack(
  stackId: string,
  drift: NativeDrift,
  clock: Clock,
  deadline = Infinity,
): Promise<NativeResult> {
  const result: NativeResult = { detectionStatus: 'NOT_STARTED', rows: new Map() };
  try {
    const detectionId = await drift.start(stackId);
    Object.assign(result, { detectionId, detectionStatus: 'DETECTION_IN_PROGRESS' });
    const hasEnded = ({ detectionStatus }: { detectionStatus: string }) => detectionStatus !== 'DETECTION_IN_PROGRESS';
    const until = Math.min(clock.now() + PATIENCE_MS, deadline);
    const { startedAt, ...statuses } = await pollUntil(() => drift.status(detectionId), hasEnded, clock, { until });
    Object.assign(result, statuses);
    if (!hasEnded(statuses)) return { ...result, problem: 'The detection did not end in time.' };
    for (const row of await drift.rows(stackId)) {
      result.rows.set(row.logicalId, row.checkedAt < startedAt ? { ...row, status: 'STALE', differences: [] } : row);
    }
    return result;
  } catch (error) {
    return { ...result, problem: safeTextOf(error) };
  }
}

/** The statuses alone, with a line for every resource of the stack, and no value. */
export function describeDetection(
  { rows, ...statuses }: NativeResult,
  { stack, path }: StackNode,
  { resources }: DeployedStack,
): NativeDetection {
  const lineOf = ({ logicalId }: { logicalId: string }) => {
    const { status = 'OMITTED', differences = [] } = rows.get(logicalId) ?? {};
    return { logicalId, status, differences: differences.map(({ path, type }) => ({ path: shownPath(path), type })) };
  };
  return { stackId: stack.id, stackPath: path, ...statuses, resources: resources.map(lineOf) };
}
