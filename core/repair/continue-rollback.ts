import { explainCommand } from '../model/deferrals.ts';
import type { Operation } from '../model/operation.ts';
import { staysDeleted } from '../model/operation.ts';
import { Halt, halt } from '../plans/halt.ts';
import { namesToSkip } from '../stacks/failed-rollback.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { proveAbsent, stackChanged, unchangedStack } from './evidence.ts';
import type { Step, StepResult } from './step.ts';
import { journalledUpdate, outcomeOf } from './update-tracking.ts';

interface Continuation {
  /** The stack whose update failed. */
  stackId: string;
  /** Halts unless it is still right to skip them. */
  namesToSkip(): Promise<string[]>;
  /** What to journal along with the end of the rollback. */
  ended: Partial<Operation>;
}

/** Continues the rollback that had failed before the consent. */
export async function continueRollback(step: Step): Promise<StepResult> {
  const { stackId, rootStackId, rollback, items, expectsRestore } = step.operation;
  if (!rollback || rollback.isContinued) return 'done';
  return goOn(step, {
    stackId: rootStackId,
    async namesToSkip() {
      const names = await namesToSkip(stackId, step.cloud.stacks, {
        isNested: stackId !== rootStackId,
        chosen: rollback.skip,
      });
      // A skip tells CloudFormation that the resource needs no rollback, which is true only while it is gone.
      if (names.length > 0 && !expectsRestore) await proveAbsent(step, items.filter(staysDeleted));
      return names;
    },
    ended: { rollback: { ...rollback, isContinued: true } },
  });
}

/**
 * A failed update of the operation's own rolls readers back to a deleted resource, which can fail too. This brings the
 * stack to a status that takes a deploy, and then stops with the first failure.
 */
export async function recover(step: Step): Promise<StepResult> {
  const { recovery } = step.operation;
  if (!recovery) return 'done';
  const { stackId, phase, deferral } = recovery;
  const ended = { recovery: { ...recovery, isContinued: true } };
  const skip = () => namesToSkip(stackId, step.cloud.stacks, { isNested: false });
  const result = recovery.isContinued ? 'done' : await goOn(step, { stackId, namesToSkip: skip, ended });
  if (result !== 'done') return result;
  throw new Halt('stop', deferral).after({ recovery: undefined, resumeAt: phase });
}

async function goOn(step: Step, { stackId, namesToSkip, ended }: Continuation): Promise<StepResult> {
  const update = await journalledUpdate(step, stackId);
  const outcome = await outcomeOf(step, update);
  if (outcome.state === 'running') return 'wait';
  if (outcome.state === 'ended') {
    if (outcome.status !== 'UPDATE_ROLLBACK_COMPLETE') throw failedAgain(step, stackId);
    await step.record({ ...ended, update: undefined, expected: outcome.left ?? step.operation.expected });
    return 'done';
  }

  if (!(await stackBeforeSending(step, update, ROLLBACK_FAILED))) return 'wait';
  await step.record({ update: { ...update, sent: true } });
  const skip = await namesToSkip();
  await step.fenceChange();
  await step.cloud.writer.continueRollback(stackId, skip, update.token);
  return 'wait';
}

/** The stack to roll back, as the operation left it. Undefined if an earlier attempt has got through after all. */
export async function stackBeforeSending(step: Step, update: NonNullable<Operation['update']>, status: string) {
  try {
    const { stack, root } = await unchangedStack(step);
    const updated = (update.stackId ?? root.id) === root.id ? root : stack;
    if (updated.status !== status) throw stackChanged(step);
    return updated;
  } catch (error) {
    if (error instanceof Halt && update.sent && (await outcomeOf(step, update)).state !== 'not-seen') return undefined;
    throw error;
  }
}

function failedAgain({ operation }: Step, stackId: string): Halt {
  return halt(
    operation,
    'end',
    'rollback-failed-again',
    'The rollback failed again, on something that this ticket does not cover.',
    'To see why:',
    explainCommand({ stackId }),
    'For a new ticket:',
  ).after({ update: undefined });
}
