import type { Operation } from '../model/operation.ts';
import type { StackEvent } from '../model/stack.ts';
import { isInProgress } from '../model/stack.ts';
import { updateToken } from '../model/tokens.ts';
import { isStackOwnEvent } from '../stacks/history.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { isAtWork, stateOf } from './evidence.ts';
import type { Step } from './step.ts';

type Update = NonNullable<Operation['update']>;

/** The update under way. A new one is journalled, with its token, before anything is sent. */
export async function journalledUpdate(step: Step, stackId: string): Promise<Update> {
  const { id, phase, update, updatesBegun } = step.operation;
  if (update) return update;
  let afterEventId: string | undefined;
  for await (const event of step.cloud.stacks.events(stackId)) {
    afterEventId = event.id;
    break;
  }
  const begun = { token: updateToken(id, phase, updatesBegun + 1), stackId, afterEventId, sent: false };
  await step.record({ update: begun, updatesBegun: updatesBegun + 1 });
  return begun;
}

export type UpdateOutcome =
  | { state: 'not-seen' | 'running' }
  | {
      state: 'ended';
      status: string;
      /** The stack as the update left it. Undefined if someone else has updated it since. */
      left?: Operation['expected'];
    };

/** Judges by the events that carry the token: a stack's status may be that of an earlier or a later update. */
export async function outcomeOf(step: Step, update: Update): Promise<UpdateOutcome> {
  if (!update.sent) return { state: 'not-seen' };
  const { stackId, rootStackId, expected } = step.operation;
  const { stacks } = step.cloud;
  const updatedId = update.stackId ?? rootStackId;
  // Read before the events, so that it cannot show an update which they do not.
  const stack = await stacks.describeStack(stackId);
  const events: StackEvent[] = [];
  for await (const event of stacks.events(updatedId)) {
    if (event.id === update.afterEventId) break;
    // A large stack's events fill many pages, and an update ends with an event of the stack's own.
    const isUnderWay = events.length === 0 && event.token === update.token && !isStackOwnEvent(event);
    if (isUnderWay && stack?.id === updatedId && isInProgress(stack.status)) return { state: 'running' };
    events.push(event);
  }
  const ofStack = events.filter(isStackOwnEvent);
  const last = ofStack.find(({ token }) => token === update.token);
  if (!last) return { state: stack && isInProgress(stack.status) ? 'running' : 'not-seen' };
  if (isInProgress(last.status)) return { state: 'running' };

  const left = last === ofStack[0] && stack ? stateOf(stack) : undefined;
  // An update moves the stack's time, also if it rolls back. A rollback that is asked for by itself does not.
  const isOfUpdate = expected?.status !== ROLLBACK_FAILED && step.operation.phase !== 'rolling-back';
  const isStale =
    left &&
    (isAtWork(left, last) ||
      (stackId === updatedId &&
        (left.status !== last.status || (isOfUpdate && left.changedAt === expected?.changedAt))));
  if (isStale) return { state: 'running' };
  const own = events.filter(({ token }) => token === update.token);
  await step.save(`${update.token}.events.json`, own);
  return { state: 'ended', status: last.status, left };
}
