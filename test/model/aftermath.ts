import { STACK } from './account.ts';
import { APPROVER } from './consents.ts';
import { memoryDisk } from './machine.ts';
import { isApplied } from './outcomes.ts';
import { withoutResources } from './random-stack.ts';

const MINUTE = 60_000;

/** What happens once the operation has ended, however it ended, up to the user's next deploy. */
export async function aftermath(story) {
  const { plan, account, sandbox, consent } = story;
  const [operation] = story.operations();
  const forgotten = Object.keys(consent.verbs).filter((id) => consent.verbs[id] === 'forget');
  await story.scan();
  if (plan.afterwards === 'second incident' && operation.phase === 'completed') return secondIncident(story);
  if (plan.afterwards === 'release') await account.release();
  await sandbox.settle();
  if (plan.afterwards === 'come back' || plan.afterwards === 'release') {
    for (const logicalId of plan.deleted) account.comeBack(logicalId);
  }
  if (plan.afterwards === 'another machine') await tryFromAnotherMachine(story, forgotten);
  // Only a forget that has been applied asks for an edit of the source.
  const isEdited = operation.phase === 'flip-applied' || (operation.phase === 'completed' && !plan.keepsSource);
  await nextDeploy(story, isEdited ? forgotten : []);
}

/** It has no pre-flight, unless an earlier deploy of the user's has taken off the Retain that a forget set. */
async function nextDeploy(story, forgotten) {
  const { plan, account, sandbox, product, oracle, reached } = story;
  const { stack, root, deeds } = account;
  const next = forgotten.length > 0 ? withoutResources(plan.template, forgotten) : plan.template;
  const isStripped = deeds.some(({ phase, text }) => phase && text === stack.deployment.originalText);
  if (isStripped && forgotten.length > 0) {
    const request = { stacks: [STACK], templateText: account.sourceOf(next) };
    const { result } = await story.run({ isLooking: true }, (ports) => product.preflight(request, ports));
    reached.push(`pre-flight: ${result}`);
    if (result !== 'deploy-allowed') return;
  }
  const isDropped = (id) => (id in plan.template.Resources ? !(id in next.Resources) : !next.Outputs);
  for (const id of account.originals.keys()) {
    if (isDropped(id) && !forgotten.includes(id)) account.precious.delete(account.recordOf(id));
  }
  const [before] = story.operations();
  const isCured =
    isApplied(before) &&
    plan.deleted.every((id) => !['leave', undefined].includes(story.consent.verbs[id])) &&
    before.items.every(({ verb }) => verb !== 'leave' && verb !== 'forget') &&
    !deeds.some(({ kind, phase }) => phase && (kind === 'delete' || kind === 'come back'));
  await account.release(next);
  await sandbox.settle();
  if (isCured && root.status !== 'UPDATE_COMPLETE')
    oracle.breach(11, `it is done, and the next deploy ends ${root.status}`);
  const verbs = Object.entries(story.consent.verbs).filter(([id]) => id in next.Resources);
  story.consent = { ...story.consent, verbs: Object.fromEntries(verbs) };
  await story.scan();
  reached.push(`after the deploy: ${story.operations()[0].phase}`);
}

/** The same resources are deleted again, and the consent that cured them is given again. */
async function secondIncident(story) {
  const { plan, account, sandbox, dice, consent, oracle, reached } = story;
  sandbox.world.clock.advance(5 * MINUTE);
  for (const logicalId of plan.deleted) account.delete(logicalId, plan.soft.includes(logicalId));
  sandbox.world.clock.advance(5 * MINUTE);
  const { tickets = [] } = dice.chance(0.7) ? await story.scan() : {};
  if (tickets.some(({ digest }) => digest === consent.digest))
    oracle.breach(4, 'a second incident has the same digest');
  await story.run({}, (ports) => story.give(consent, ports));
  if (story.operations().filter(isApplied).length > 1) oracle.breach(4, 'a spent consent served a second incident');
  reached.push('a spent consent given again');
}

async function tryFromAnotherMachine(story, forgotten) {
  const { account, oracle } = story;
  const marked = account.stack.deployment.template.document.Metadata?.UnwedgeOperation?.Retained ?? [];
  if (!forgotten.some((id) => marked.includes(id) && !account.isLive(account.recordOf(id)))) return;
  const remediate = forgotten.map((id) => ({ name: account.originals.get(id).physicalId, verb: 'forget' }));
  const consent = { remediate, converge: 'now', approver: APPROVER };
  const disk = memoryDisk((_disk, partition, body) => oracle.checkText(`a record in ${partition}`, body));
  await story.run({ isForeign: true }, (ports) => story.repairByCli(consent, ports), { on: disk });
  story.reached.push('another machine met the marker');
}
