import { remedyGrants } from '../catalog/remedies.ts';
import type { OperationItem, Route } from '../model/operation.ts';
import { idsOf, isComingBack, isOnProperties, isOnStuckStack } from '../model/operation.ts';
import type { Presence } from '../model/ports/prober.ts';
import type { StackEvent } from '../model/stack.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { Halt } from '../plans/halt.ts';
import { allTexts, editsProcessed, itemsToFlip, needsRemoval } from '../plans/texts.ts';
import { stackFingerprint } from '../plans/tickets/digest.ts';
import { judgeRights } from '../plans/tickets/rights.ts';
import { mismatchHalt, undamaged } from '../plans/tickets/template-obstacles.ts';
import { endIncident, lastIncidentOf } from '../records/incidents.ts';
import { noteRecreation } from '../records/recreations.ts';
import { ticketRecords } from '../records/tickets.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { loadDeployed, probeTargetOf } from '../stacks/deployed.ts';
import { ROLLBACK_FAILED } from '../stacks/status.ts';
import { trueTextsOf } from '../stacks/true-text.ts';
import { parseTemplate } from '../template/parse.ts';
import { saveBlueprints } from './blueprints.ts';
import {
  idleStack,
  loadForensic,
  PROCESSED_FILE,
  probeItems,
  STACK_FILE,
  staleTicket,
  TARGETS_FILE,
  whichAreBack,
} from './evidence.ts';
import { loadPins, savePins } from './pins.ts';
import { rehearseModified } from './properties/rehearse.ts';
import { requireReachedStacks } from './reached-stacks.ts';
import type { Step, StepResult } from './step.ts';
import { BASE_PROCESSED, BASE_TEMPLATE, bucketFor, trustedText } from './templates.ts';
import { protectOrHalt } from './updates.ts';
import { prepareRollback } from './way-out.ts';

/** Enough to hold the last few deploys of a large stack. */
const EVENTS_KEPT = 300;

/** Checks all that can be checked before the first change, and saves what a person would need to undo any of it. */
export async function capture(step: Step): Promise<StepResult> {
  const { cloud, forensics, operation, save } = step;
  const { stack, root } = await idleStack(step);
  const [deployed, originalText, events, ticket, lastIncident] = await Promise.all([
    loadDeployed(stack, cloud),
    cloud.stacks.getTemplate(stack.id, 'Original'),
    recentEvents(step),
    ticketRecords(step.store).get(operation.digest),
    lastIncidentOf(stack, step.store),
  ]);
  const isSameStack = ticket?.value.facts.fingerprint === (await stackFingerprint(stack, deployed.templateText));
  const isSpent = ![ticket?.value.facts.lastIncident, operation.id].includes(lastIncident);
  if (!isSameStack || isSpent || (operation.rollback && root.status !== ROLLBACK_FAILED))
    throw staleTicket(operation, 'The stack');

  await Promise.all([
    save('original.template', originalText),
    save(PROCESSED_FILE, deployed.templateText),
    save(STACK_FILE, { ...stack, resources: deployed.resources }),
    save('events.json', events),
    save('consent.json', { ticket: ticket?.value, operation }),
    save(
      TARGETS_FILE,
      idsOf(operation.items).map((id) => [id, probeTargetOf(deployed, id)]),
    ),
  ]);
  const answers = await probeItems(step, isOnStuckStack(operation) ? [] : operation.items);
  await save('probes.json', [...answers]);
  const templateBucket = operation.templateBucket ?? ticket?.value.facts.templateBucket;
  await step.record({ forensics: forensics.locate(operation.id), templateBucket });
  await requireRights(step, deployed);
  if (isOnProperties(operation)) await rehearseModified(step, deployed, answers);
  else if (isOnStuckStack(operation)) await prepareRollback(step, deployed);
  else await prepare(step, deployed, originalText, answers);
  // From here on the consent is spent, whatever becomes of the operation.
  await endIncident(stack, operation.id, step.store);
  return 'done';
}

async function prepare(step: Step, deployed: DeployedStack, originalText: string, answers: Map<string, Presence>) {
  const { operation } = step;
  const back = checkAnswers(step, answers);
  await requireReachedStacks(step, deployed);
  const withPins = await savePins(step, deployed, operation.items);
  const items = protectOrHalt({ ...operation, items: withPins }, back);
  const given = await trustedText(step, originalText);
  if (operation.trustedTemplate && !given) {
    throw mismatchHalt(operation, await loadForensic(step, operation.trustedTemplate), originalText);
  }
  const planned = { ...step.operation, items };
  const isEdited = itemsToFlip(planned).length > 0 || needsRemoval(planned);
  if (isEdited) {
    const texts = await trueTextsOf(deployed, originalText, given, step.cloud);
    const original = undamaged(operation, texts.original);
    const isProcessed = parseTemplate(original).Transform && editsProcessed(planned, (await loadPins(step)) ?? []);
    const processed = isProcessed ? undamaged(operation, texts.processed) : original;
    if (isProcessed) await step.save(BASE_PROCESSED, processed);
    // Every edit is made on paper, so that none is found impossible after the first has been deployed.
    for (const text of allTexts(planned, { original, processed }, (await loadPins(step)) ?? []))
      await bucketFor(step, text);
    await step.save(BASE_TEMPLATE, original);
  }
  const granted = await withGrants(step, items, deployed);
  if (items.some((item) => isComingBack(item) && item.route !== 'redeploy'))
    await noteRecreation(operation, step.store);
  await step.record({
    items: granted,
    hasNestedStacks: deployed.resources.some((one) => one.type === NESTED_STACK_TYPE && !answers.has(one.logicalId)),
    trustedTemplate: isEdited ? BASE_TEMPLATE : operation.trustedTemplate,
  });
}

async function recentEvents({ cloud, operation }: Step): Promise<StackEvent[]> {
  const events: StackEvent[] = [];
  for await (const event of cloud.stacks.events(operation.stackId)) {
    if (events.push(event) === EVENTS_KEPT) break;
  }
  return events;
}

/** Halts unless every item is as its ticket says. Gives those that a person was asked to restore, and has. */
function checkAnswers(step: Step, answers: Map<string, Presence>): Set<string> {
  const { operation } = step;
  const items = operation.items.filter(({ route }) => route !== 'leave');
  const back = whichAreBack(step, items, answers);
  const changed = items.filter(({ logicalId, route, facts }) => {
    if (route === 'adopt') return !back.has(logicalId);
    if (back.has(logicalId)) return !(operation.expectsRestore && route === 'forget');
    const answer = answers.get(logicalId);
    return facts.recoverable !== (answer?.state === 'gone' && answer.reversal !== undefined);
  });
  if (changed.length > 0) throw staleTicket(operation, idsOf(changed).join(', '));
  return back;
}

/** The ticket was held to the rights of whoever scanned, and a member can take its own back at any time. */
async function requireRights({ operation, cloud }: Step, deployed: DeployedStack): Promise<void> {
  for (const item of operation.items) {
    const { obstacle } = await judgeRights(item, operation, deployed, cloud.options);
    if (obstacle) throw new Halt('end', obstacle);
  }
}

/** The routes on which Unwedge itself writes to the owning service, and whose grants it then needs. */
const WRITTEN_BY: Record<Route, 'restore' | 'recreate' | undefined> = {
  restore: 'restore',
  'by-name': 'recreate',
  'with-host': undefined,
  redeploy: undefined,
  adopt: undefined,
  forget: undefined,
  accept: undefined,
  revert: undefined,
  'continue-rollback': undefined,
  'roll-back': undefined,
  leave: undefined,
};

async function withGrants(step: Step, items: OperationItem[], deployed: DeployedStack): Promise<OperationItem[]> {
  const blueprints = await saveBlueprints(step, deployed, items);
  return items.map((item) => {
    const verb = WRITTEN_BY[item.route];
    if (!verb) return item;
    const resource = blueprints.get(item.logicalId) ?? { ...item, type: item.resourceType, properties: {} };
    const attachments = item.facts.attachments.flatMap((id) => blueprints.get(id) ?? []);
    return { ...item, grants: remedyGrants(verb, resource, step.cloud.place, attachments) };
  });
}
