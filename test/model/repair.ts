import { APPROVER, allConsents, approvalOf, favourite, spoilt, submit } from './consents.ts';
import { hasPinFailed } from './damage.ts';
import { mishapsOf } from './mishaps.ts';
import { isOpen } from './oracle.ts';
import { isApplied, takesDeploy } from './outcomes.ts';

/** After these alone, a repair must end as it would have without them. */
const SURVIVABLE = ['crash', 'takeover', 'lose reply', 'rival consent'];

/** Why a repair that nobody disturbed may end early: each takes a change set or an update to find out. */
const UNKNOWABLE = {
  // What a macro makes of a template, and the value of an SSM parameter, which Unwedge never reads.
  'unplanned-change': ({ plan }) =>
    plan.valueMoves && (plan.trap === 'macro' || (plan.parent && plan.trap === 'ssm-parameter')),
  'ssm-value-moved': ({ plan }) => plan.valueMoves && plan.trap === 'ssm-parameter',
  // Two behaviours of AWS that no source settles.
  'edit-not-seen': ({ plan }) => plan.switches.policyOnlyEditIsAChange === false,
  'update-rolled-back': ({ plan, account }) => plan.switches.pinCallsHandler && hasPinFailed(plan.deleted, account),
};

/** From the ticket to the operation's end. False if no operation came of it. */
export async function repair(story, ticket) {
  const { plan, sandbox, oracle, reached } = story;
  const consent = await chooseConsent(story, ticket);
  if (!consent || (plan.wrongConsent && !(await giveWrongConsent(story, consent, ticket)))) return false;
  if (oracle.broken.length > 0) return false;

  story.consent = consent;
  const onStep = mishapsOf(story);
  let result = await story.run({ consent }, (ports) => story.give(consent, ports), { onStep });
  // A crash between the lock and the journal is found by the next scan.
  if (result.killed && story.operations().length === 0) await story.scan();
  const [started] = story.operations();
  if (!started) {
    const reason = result.deferrals?.at(-1)?.reason ?? result.error;
    if (story.struck.length === 0) oracle.breach(10, `an offered consent is not taken: ${reason}`);
    reached.push(`consent not taken: ${reason}`);
    return false;
  }
  while (result.killed) result = await story.resume(started.id, { onStep });
  if (result.failed === false && !isApplied(story.operations()[0]))
    oracle.breach(11, `${result.result} is no failure, and the operation is ${story.operations()[0].phase}`);
  await sandbox.settle();
  for (const cure of story.cures) cure();
  await sandbox.settle();
  await judgeEnd(story);
  return true;
}

/** Tries every consent that the ticket offers on a copy of the store, and picks one of those that are taken. */
async function chooseConsent({ plan, sandbox, product, disk, dice, oracle, reached }, ticket) {
  const clock = { now: () => sandbox.world.clock.now().getTime() };
  const isTaken = async (consent) =>
    (await submit(product, consent, { store: disk.fork().store, clock }, { drive: false })).kind === 'accepted';
  const accepted = [];
  for (const consent of allConsents(ticket)) if (await isTaken(consent)) accepted.push(consent);
  oracle.checkOffer(ticket, accepted);
  const approval = approvalOf(ticket, plan.converge);
  const recommendsWork = Object.values(approval.verbs).some((verb) => verb !== 'leave');
  if (recommendsWork && !(await isTaken(approval))) oracle.breach(10, 'the recommended plan is not taken');
  for (const { reason } of ticket.items.flatMap(({ withheld }) => withheld)) reached.push(`withheld: ${reason}`);
  return plan.liking === 'recommended' && recommendsWork ? approval : favourite(dice, accepted, plan);
}

async function giveWrongConsent(story, consent, ticket) {
  const { plan, account, sandbox, oracle } = story;
  const how = plan.wrongConsent;
  if (how === 'stale') {
    const changedAt = account.stack.updatedAt;
    await account.release();
    await sandbox.settle();
    // A stack that refused the release is as it was, and so is its ticket.
    if (account.stack.updatedAt === changedAt) return true;
  }
  const door = how === 'stranger' ? 'service' : plan.door;
  await story.run({}, (ports) => story.give(spoilt(consent, how, ticket), ports, door));
  if (story.operations().some(how === 'stale' ? isOpen : Boolean))
    oracle.breach(4, `a consent that is ${how} left an operation`);
  story.reached.push(`wrong consent: ${how}`);
  return how !== 'stale';
}

async function judgeEnd(story) {
  const { plan, sandbox, account, product, disk, consent, oracle, reached, struck } = story;
  const hadTrouble = struck.some((kind) => !SURVIVABLE.includes(kind));
  const ofPlanted = account.stacks
    .flatMap(({ events }) => events)
    .filter((one) => account.planted && one.ClientRequestToken === account.planted);
  const hasFailed = ofPlanted.some(({ ResourceStatus }) => ResourceStatus === 'UPDATE_ROLLBACK_IN_PROGRESS');
  const [first] = story.operations();
  if (hasFailed) reached.push(`planted failure: ${first.resumeAt ?? first.phase}`);
  if (first.history.some(({ phase }) => phase === 'recovering')) reached.push('an own rollback continued');
  const wedged = account.stacks.find((stack) => !takesDeploy(stack));
  const hasUpdated = sandbox.calls.some(({ operation, performed }) => operation === 'ExecuteChangeSet' && performed);
  if (wedged && hasUpdated && !hadTrouble)
    oracle.breach(11, `it is ${first.phase}, and leaves the stack ${wedged.status}`);
  if (!isApplied(first)) {
    oracle.checkFindings(
      'the store',
      disk.valuesOf('findings').flatMap(({ findings }) => findings),
      consent.verbs,
    );
    const { result } = await story.scan();
    if (hasFailed && !hadTrouble && result === 'no-drift-detected')
      oracle.breach(11, 'an update failed, and a scan finds no drift');
  }

  const isLeftStopped = first.phase === 'stopped' && (hadTrouble || hasFailed) && plan.whenStopped !== 'resume';
  if (isLeftStopped && plan.whenStopped === 'abandon') {
    await story.run({ consent }, (ports) => product.abandon({ operationId: first.id, by: APPROVER }, ports));
  } else if (first.phase === 'stopped' && (hadTrouble || hasFailed) && !isLeftStopped) await story.resume(first.id);
  await sandbox.settle();

  const [last] = story.operations();
  const { phase, deferral } = last;
  reached.push(`ended: ${phase}${deferral ? `, ${deferral.reason}` : ''}`);
  if (isApplied(last)) reached.push(...labelsOf(last, story));
  else if (!hadTrouble && !isLeftStopped && !UNKNOWABLE[deferral?.reason]?.(story)) {
    const what = `after ${struck.join(', ') || 'no mishap'} it is ${phase}: ${deferral?.reason}, ${deferral?.explanation}`;
    oracle.breach(struck.length > 0 ? 7 : 10, what);
  }
}

function labelsOf({ items, rollback, history, converge }, { plan, consent }) {
  const isRead = ({ facts }) => facts.usedBy.some(({ kind, by }) => kind === 'resource' && by !== 'DependsOn');
  const went = (wanted) => history.some(({ phase }) => phase === wanted);
  const also = {
    'a rollback continued': rollback,
    'an approval': consent.approve,
    'in a nested stack': plan.parent,
    'the root updated': went('updating-root'),
    'a pinned forget': items.some((one) => one.verb === 'forget' && one.protection === 'flipped' && isRead(one)),
    'a rebuild under readers': items.some((one) => one.route === 'redeploy' && isRead(one)),
    'a stream reconnected': went('redeploying') && items.some((one) => one.logicalId === 'Events' && isRead(one)),
  };
  return [
    ...items.map(
      ({ verb, route, protection }) => `${verb}, ${route === 'forget' ? `${protection}, ${converge}` : route}`,
    ),
    ...Object.keys(also).filter((label) => also[label]),
  ].map((label) => `applied: ${label}`);
}
