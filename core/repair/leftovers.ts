import { hasCode } from '../model/errors.ts';
import { hasLeftovers, type Operation } from '../model/operation.ts';
import type { Progress } from '../model/phases.ts';
import { needsBucket } from '../plans/tickets/template-obstacles.ts';
import type { RepairPorts } from './ports.ts';
import type { Step } from './step.ts';
import { usableBucket } from './templates.ts';

const PATIENCE_MS = 5 * 60_000;
const POLL_SECONDS = 2;

export const isPreparing = (status: string): boolean => status === 'CREATE_PENDING' || status === 'CREATE_IN_PROGRESS';

/** Takes an update's template out of the bucket, if it went through one. */
export async function unstage(
  step: Pick<Step, 'operation' | 'cloud' | 'forensics' | 'fence'>,
  token: string,
): Promise<void> {
  const text = await step.forensics.load(step.operation.id, `${token}.template`);
  const bucket = text && needsBucket(text) && (await usableBucket(step));
  if (!bucket) return;
  await step.fence();
  await step.cloud.writer.unstageTemplate(bucket, token).catch((error: unknown) => {
    // The right to delete is optional: a bucket of deployment assets often withholds it.
    if (!hasCode(error, 'AccessDenied')) throw error;
  });
}

/**
 * Deletes an abandoned operation's waiting change set and staged template. It needs no fence: both are named after
 * the operation, which nobody can take up again.
 */
export async function clearLeftovers(operation: Operation, ports: RepairPorts): Promise<Progress> {
  const { phase, update, updatedAt } = operation;
  const stackId = update?.stackId ?? operation.stackId;
  const { cloud, clock } = ports;
  const over: Progress = { phase, next: 'stop', waitSeconds: 0 };
  if (!update || !hasLeftovers(operation) || (await ports.repairsAreStopped?.())) return over;
  const changeSet = await cloud.writer.describeChangeSet(stackId, update.token);
  // CloudFormation refuses to delete one that it is still making.
  if (changeSet && isPreparing(changeSet.status)) {
    return clock.now() < Date.parse(updatedAt) + PATIENCE_MS
      ? { phase, next: 'wait', waitSeconds: POLL_SECONDS }
      : over;
  }
  if (changeSet && !changeSet.executionStatus.startsWith('EXECUTE_')) {
    await cloud.writer.deleteChangeSet(stackId, update.token);
  }
  await unstage({ ...ports, operation, fence: async () => {} }, update.token);
  return over;
}
