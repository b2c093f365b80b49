import { safeTextOf } from '../../model/errors.ts';
import { pollUntil } from '../../model/polling.ts';
import type { Clock } from '../../model/ports/clock.ts';
import type { NativeDrift } from '../../model/ports/native-drift.ts';
import type { StackSetDetection } from './report.ts';

// A check changes nothing, so a failed account is no reason to leave the others unchecked.
const LIMITS = { concurrency: 5, failureTolerancePercent: 100 };
const PATIENCE_MS = 60 * 60_000;
const UNDER_WAY = ['QUEUED', 'RUNNING', 'STOPPING'];

/** Never rejects. The set is in sync only if this very operation found every instance so. */
export async function detectStackSet(
  name: string,
  drift: NativeDrift,
  clock: Clock,
  deadline = Infinity,
): Promise<StackSetDetection> {
  const detection: StackSetDetection = { name, result: 'incomplete', operationStatus: 'NOT_STARTED', instances: [] };
  try {
    const operationId = await drift.startSet(name, LIMITS);
    Object.assign(detection, { operationId, operationStatus: 'RUNNING' });
    const { startedAt, ...statuses } = await pollUntil(
      () => drift.setStatus(name, operationId),
      ({ operationStatus }) => !UNDER_WAY.includes(operationStatus),
      clock,
      { until: Math.min(clock.now() + PATIENCE_MS, deadline) },
    );
    Object.assign(detection, statuses);
    const instances = (await drift.instances(name)).map(({ checkedAt, status, ...place }) => ({
      ...place,
      status: status !== 'NOT_CHECKED' && (checkedAt ?? '') < startedAt ? 'STALE' : status,
    }));
    if (instances.some(({ status }) => status === 'DRIFTED')) return { ...detection, instances, result: 'drifted' };
    const isWhole = statuses.operationStatus === 'SUCCEEDED' && instances.every(({ status }) => status === 'IN_SYNC');
    return { ...detection, instances, result: isWhole ? 'in-sync' : 'incomplete' };
  } catch (error) {
    return { ...detection, problem: safeTextOf(error) };
  }
}
