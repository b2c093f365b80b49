import { AwsError } from '../../sandbox/aws-error.ts';
import { steer } from '../support/stacks.ts';
import { isOpen, isWrite } from './oracle.ts';
import { CANARY } from './random-stack.ts';

const ofProduct = (call) => call.caller.process !== undefined;

/** An error whose text claims a deletion and quotes a secret. */
const misleading = () =>
  new AwsError('ServiceFailure', `${CANARY}-error: the resource was not found, it does not exist`);

/** Gives the function that lifts the fault. */
export function injectFault({ faults }, kind, match) {
  const own = { ...match, when: (call) => ofProduct(call) && (match.when?.(call) ?? true) };
  return {
    deny: () => faults.deny(own),
    throttle: () => faults.throttle(own),
    fail: () => faults.fail(own, misleading()),
    'lose request': () => faults.loseRequest(own),
    'lose reply': () => faults.loseReply(own),
  }[kind]();
}

function strike(story, { kind, times }, process, { request, side }) {
  const { sandbox, account, dice, oracle, plan, cures } = story;
  switch (kind) {
    case 'crash':
      return process.kill();
    case 'takeover':
      return takeOver(story, process, request ? isWrite(request) : side === 'after');
    case 'rival consent':
      return story.rivalConsent();
    case 'release':
      return account.release().then(() => sandbox.settle());
    case 'slow release':
      cures.push(steer(sandbox).hold({ status: 'UPDATE_IN_PROGRESS' }).release);
      return account.release();
    case 'waiting change set':
      return account.leaveChangeSet().then(() => sandbox.settle());
    case 'come back':
      return account.comeBack(dice.pick(plan.deleted));
    case 'delete':
      return account.delete(dice.pick(plan.deletable.filter((id) => !(id in process.consent.verbs))));
    case 'delete again':
      return account.delete(dice.pick(plan.deleted));
    case 'move value':
      return account.moveValue();
    case 'stale reads':
      oracle.readsLag = true;
      return cures.push(sandbox.faults.staleReads({ when: ofProduct }, Math.min(times, 2)));
    case 'lose reply':
      return cures.push(injectFault(sandbox, kind, { write: true, times: Math.min(times, 2) }));
    default:
      return cures.push(injectFault(sandbox, kind, { service: request?.service, times }));
  }
}

/** The worker stalls, and another resumes its operation. A write that is past its fence cannot be called back. */
async function takeOver(story, process, mayFinishWrite) {
  const operation = story.operations().find(isOpen);
  if (!operation) return;
  await story.resume(operation.id, { rival: true });
  // A `resume` that stalled before its first write holds nothing yet. It is the later one, and rightly takes over.
  if (!process.hasTouchedDisk) return;
  // Types come back side by side, so each service can have a write on its way.
  const sent = [...process.held].flatMap(({ request }) => (request && isWrite(request) ? [request.service] : []));
  process.ousted = { mayFinishWrite, sentTo: new Set(sent), readSince: new Set() };
}

const NO_REMOVALS = JSON.stringify({
  Statement: [
    { Effect: 'Allow', Action: 'Update:*', Principal: '*', Resource: '*' },
    { Effect: 'Deny', Action: 'Update:Delete', Principal: '*', Resource: '*' },
  ],
});

/** Is told of each execution, and makes one of the operation's own updates fail, and perhaps its rollback too. */
function failingUpdateOf({ plan, sandbox, account, dice, cures }) {
  const executed = new Set();
  const lifts = [];
  function lift() {
    for (const one of lifts.splice(0)) one();
  }
  return ({ ChangeSetName }) => {
    if (executed.has(ChangeSetName)) return;
    lift();
    const own = account.changeSetNamed(ChangeSetName);
    if (executed.add(ChangeSetName).size !== plan.failingUpdate?.number || !own) return;
    const { stack, rows } = own;
    const plant = ({ LogicalResourceId: logicalId }, action) =>
      lifts.push(steer(sandbox).fail({ stack: stack.id, logicalId, action, reason: `${CANARY}-failure`, times: 1 }));
    const isPlaceholder = ({ ResourceType }) => ResourceType.endsWith('WaitConditionHandle');
    const [added, modified, removed] = ['Add', 'Modify', 'Remove'].map((kind) =>
      rows.filter(({ Action }) => Action === kind),
    );
    if (added.length > 0 && (modified.length === 0 || added.some(isPlaceholder) || dice.chance(0.5)))
      plant(dice.pick(added), dice.pick(['create', 'stabilize']));
    else if (added.length > 0 || removed.length === 0) {
      // A row need not come true, so each is made to fail. A nested stack's comes first, and is often spared.
      const isNested = ({ ResourceType }) => ResourceType === 'AWS::CloudFormation::Stack';
      for (const row of modified) if (!isNested(row) || dice.chance(0.5)) plant(row, 'update');
    } else {
      // A removal calls no handler before the cleanup, so only a stack policy can fail it.
      stack.policy = NO_REMOVALS;
      lifts.push(() => Object.assign(stack, { policy: undefined }));
    }
    if (plan.failingUpdate.rollbackToo) for (const row of rows) plant(row, 'rollback');
    cures.push(lift);
    account.planted = ChangeSetName;
  };
}

/** The `onStep` that springs a case's mishaps, counting from the moment when its operation exists. */
export function mishapsOf(story) {
  const waiting = new Set(story.plan.mishaps);
  let writes = 0;
  let steps = 0;
  let hasBegun = false;
  let phases = 0;
  let stepsInPhase = 0;
  const failUpdate = failingUpdateOf(story);
  return async (process, step) => {
    hasBegun ||= story.hasLock();
    if (!hasBegun) return;
    const isWriting = Boolean(step.request && isWrite(step.request));
    const entered = story.operations()[0]?.history.length ?? 0;
    [phases, stepsInPhase] = [entered, entered === phases ? stepsInPhase + Number(step.side === 'after') : 0];
    const isDue = (one) =>
      one.phases
        ? one.phases === phases && (isWriting || stepsInPhase >= one.steps)
        : one.writes === writes && (isWriting || steps >= one.steps);
    const due = [...waiting].filter((one) => one.side === step.side && isDue(one));
    if (step.side === 'after') [writes, steps] = isWriting ? [writes + 1, 0] : [writes, steps + 1];
    for (const mishap of due) {
      waiting.delete(mishap);
      story.struck.push(mishap.kind);
      await strike(story, mishap, process, step);
    }
    if (step.side === 'before' && step.request?.operation === 'ExecuteChangeSet') failUpdate(step.request.input);
  };
}
