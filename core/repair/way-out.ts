import { explainCommand } from '../model/deferrals.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import { isInProgress, isStable, type Stack } from '../model/stack.ts';
import type { WayOut } from '../model/way-out.ts';
import { Halt, halt } from '../plans/halt.ts';
import { judgeRollbackRights } from '../plans/tickets/stuck-item.ts';
import { closeFindings } from '../records/findings.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { namesToSkip } from '../stacks/failed-rollback.ts';
import { cleanupOf, isHarmless } from '../stacks/rollback-cleanup.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { liveStack } from '../stacks/tree.ts';
import { stackBeforeSending } from './continue-rollback.ts';
import { stackChanged, staleTicket } from './evidence.ts';
import { type Step, type StepResult, withItems } from './step.ts';
import { journalledUpdate, outcomeOf } from './update-tracking.ts';

const failedNames = ({ operation, cloud }: Step) => namesToSkip(operation.stackId, cloud.stacks, { isNested: false });

const isCovered = (failed: string[], { skip, retry }: WayOut): boolean =>
  failed.every((name) => skip.includes(name) || retry.includes(name));

/**
 * What to skip now. Someone else's attempt can fail and leave the stack's status and time as they were, so this halts
 * unless the ticket still covers all that has failed and all that will be deleted.
 */
async function checkWayOut(step: Step, stack: Stack, item: OperationItem, wayOut: WayOut): Promise<string[]> {
  const failed = wayOut.verb === 'roll-back' ? [] : await failedNames(step);
  const cleanup = await cleanupOf(stack, step.cloud.stacks);
  const isAsNamed = isHarmless(cleanup) && cleanup.deletes.every((name) => wayOut.deletes.includes(name));
  if (!isAsNamed || !isCovered(failed, wayOut)) throw staleTicket(step.operation, 'The rollback');
  return item.skipped ? failed : failed.filter((name) => wayOut.skip.includes(name));
}

/** All that can be checked before the consent is spent. */
export async function prepareRollback(step: Step, deployed: DeployedStack): Promise<void> {
  for (const item of step.operation.items) {
    const { obstacle } = await judgeRollbackRights(item, deployed, step.cloud.options);
    if (obstacle) throw new Halt('end', obstacle);
    if (item.facts.wayOut) await checkWayOut(step, deployed.stack, item, item.facts.wayOut);
  }
}

/** Rolls a stuck stack back. What may only have failed by chance is tried again, and skipped in a second attempt. */
export async function rollBack(step: Step): Promise<StepResult> {
  const { stackId, items } = step.operation;
  const [item] = items;
  const wayOut = item?.facts.wayOut;
  if (!item || !wayOut || item.progress === 'done') return 'done';
  const update = await journalledUpdate(step, stackId);
  const outcome = await outcomeOf(step, update);
  if (outcome.state === 'running') return 'wait';

  if (outcome.state === 'ended') {
    const skipped = [...(item.skipped ?? []), ...(update.skip ?? [])];
    const ended = (change: Partial<OperationItem>): Partial<Operation> => ({
      items: withItems(step.operation, [item], { skipped, ...change }),
      update: undefined,
      expected: outcome.left ?? step.operation.expected,
    });
    if (outcome.status === 'UPDATE_ROLLBACK_COMPLETE') {
      await step.record(ended({ progress: 'done' }));
      return 'done';
    }
    const failed = outcome.status === ROLLBACK_FAILED && outcome.left ? await failedNames(step) : [];
    const canSkipMore = failed.some((name) => !skipped.includes(name)) && isCovered(failed, wayOut);
    if (!canSkipMore) throw failedAgain(step.operation, failed).after(ended({}));
    await step.record(ended({}));
    return 'again';
  }

  const stack = await stackBeforeSending(step, update, wayOut.verb === 'roll-back' ? 'UPDATE_FAILED' : ROLLBACK_FAILED);
  if (!stack) return 'wait';
  const skip = await checkWayOut(step, stack, item, wayOut);
  await step.record({ update: { ...update, sent: true, skip } });
  await step.fenceChange();
  const { writer } = step.cloud;
  if (wayOut.verb === 'roll-back') await writer.rollBack(stackId, update.token);
  else await writer.continueRollback(stackId, skip, update.token);
  return 'wait';
}

function failedAgain(operation: Operation, failed: string[]): Halt {
  return halt(
    operation,
    'end',
    'rollback-failed-again',
    `The rollback failed${failed.length > 0 ? ` on ${someOf(failed)}` : ''}, and this ticket allows no more to be skipped.`,
    'To see why:',
    explainCommand(operation),
    'For a new ticket:',
  );
}

/** A way out promises a stack that takes a deploy. */
export async function verifyRollback(step: Step): Promise<StepResult> {
  const { operation, cloud, store } = step;
  const stack = await liveStack(operation.stackId, cloud.stacks);
  if (stack && isInProgress(stack.status)) return 'wait';
  if (!stack || !isStable(stack.status)) throw stackChanged(step);
  await step.record({ items: withItems(operation, operation.items, { isVerified: true }) });
  await closeFindings(store, stack.id, ({ verdict }) => verdict === 'stuck');
  return 'done';
}
