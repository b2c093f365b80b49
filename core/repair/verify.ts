import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { Finding } from '../model/finding.ts';
import type { OperationItem } from '../model/operation.ts';
import { idsOf, isComingBack, isLeaving } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { isAbsent } from '../model/ports/prober.ts';
import { isInProgress } from '../model/stack.ts';
import { own } from '../model/values.ts';
import { halt } from '../plans/halt.ts';
import { isUnprotected, readersOf } from '../plans/protection.ts';
import { closeFindings } from '../records/findings.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { isTracked, loadDeployed, probeTargetOf } from '../stacks/deployed.ts';
import { historyOf } from '../stacks/history.ts';
import { hasSecretId, lastRecordOf } from '../stacks/recorded.ts';
import { liveStack } from '../stacks/tree.ts';
import { propertyAt } from '../template/expressions.ts';
import { loadBlueprints } from './blueprints.ts';
import { stackChanged, stateOf } from './evidence.ts';
import { loadPins } from './pins.ts';
import type { Step, StepResult } from './step.ts';
import { currentText } from './templates.ts';

/** Shorter ids turn up inside unrelated text. */
const SHORTEST_ID = 8;

/** What is wrong with an item. Undefined if it is as its verb promised. */
type Fault = string | undefined;

/** Holds the stack and the owning services against what each verb promised. Only this closes a finding. */
export async function verify(step: Step): Promise<StepResult> {
  const { operation, cloud } = step;
  const stack = await liveStack(operation.stackId, cloud.stacks);
  if (!stack) throw stackChanged(step);
  if (isInProgress(stack.status)) return 'wait';
  const deployed = await loadDeployed(stack, cloud);
  const isAsLeft = isDeepStrictEqual(stateOf(stack), operation.expected);
  if (isAsLeft && operation.updatesBegun > 0 && operation.trustedTemplate) await currentText(step);

  const items = operation.items.filter(({ route, isVerified }) => route !== 'leave' && !isVerified);
  const checks = await checksFor(step, deployed, items.filter(isComingBack));
  const faults = await pMap(items, (item) => (isComingBack(item) ? checks(item) : ofForgotten(item, deployed)), {
    concurrency: 10,
  });
  const faultOf = new Map(items.map(({ logicalId }, index) => [logicalId, faults[index]]));
  const judged = operation.items.map((item): OperationItem => {
    if (!faultOf.has(item.logicalId) || !isComingBack(item)) return item;
    // A resume sets again what a recreation or a restore lacks.
    if (faultOf.get(item.logicalId)) return item.route === 'redeploy' ? item : { ...item, progress: 'pending' };
    const physicalId = physicalIdIn(deployed, item.logicalId);
    const newPhysicalId =
      physicalId === item.physicalId || hasSecretId({ type: item.resourceType }) ? undefined : physicalId;
    return { ...item, progress: 'done', isVerified: true, newPhysicalId };
  });
  await step.record({ items: judged });
  const settled = new Set(idsOf(judged.filter((one) => one.isVerified || (one.route === 'forget' && !isLeaving(one)))));
  // An adoption changes nothing, so what differs stays a finding.
  const adopted = new Set(idsOf(judged.filter(({ route }) => route === 'adopt')));
  const isSettled = ({ logicalId, missing, differences }: Finding) =>
    !missing && settled.has(logicalId) && !(differences && adopted.has(logicalId));
  await closeFindings(step.store, stack.id, isSettled);

  const problems = [...faultOf].flatMap(([logicalId, fault]) => (fault ? [`${logicalId} ${fault}`] : []));
  if (problems.length === 0) return requireReaders(step, deployed);
  const explanation = `The repair is not whole: ${problems.slice(0, 10).join('; ')}.`;
  throw halt(operation, 'retry', 'not-verified', explanation, 'To set what is missing and check again:');
}

/** What died with a resource is on its ticket, unless the scan could not confirm that. It is not back then. */
async function requireReaders({ operation, cloud }: Step, deployed: DeployedStack): Promise<StepResult> {
  const onTicket = new Set(idsOf(operation.items));
  const uses = operation.items.filter(isComingBack).flatMap(readersOf);
  const readers = new Set(
    uses.filter(({ kind, name }) => kind === 'resource' && !onTicket.has(name)).map(({ name }) => name),
  );
  const presences = await presencesOf([...readers], deployed, cloud);
  const missing = [...readers].filter((logicalId) => isAbsent(presences.get(logicalId)));
  if (missing.length === 0) return 'done';
  const explanation = `The ticket's resources are back, but ${someOf(missing)} reads as missing too, and was not on it.`;
  throw halt(operation, 'end', 'not-verified', explanation, 'To see what is left to repair:');
}

async function presencesOf(logicalIds: string[], deployed: DeployedStack, { prober }: Cloud) {
  const targets = logicalIds.flatMap((logicalId) => probeTargetOf(deployed, logicalId) ?? []);
  const answers = await prober.survey().check(targets.map((target) => ({ ...target, singly: true })));
  return new Map(targets.map(({ owner }, index) => [owner?.logicalId, answers[index]]));
}

const physicalIdIn = ({ resources }: DeployedStack, id: string): string | undefined =>
  resources.filter(isTracked).find(({ logicalId }) => logicalId === id)?.physicalId;

function ofForgotten(item: OperationItem, deployed: DeployedStack): Fault {
  if (physicalIdIn(deployed, item.logicalId) !== item.physicalId) return undefined;
  if (!isLeaving(item)) return 'is still in the stack';
  const needsRetain = item.protection !== 'flipless' || isUnprotected(item);
  return needsRetain && !deployed.resolver.isRetained(item.logicalId) ? 'has no Retain policy' : undefined;
}

async function checksFor(step: Step, deployed: DeployedStack, items: OperationItem[]) {
  const { cloud } = step;
  const [presences, blueprints, pins = []] = await Promise.all([
    presencesOf(idsOf(items), deployed, cloud),
    loadBlueprints(step),
    loadPins(step),
  ]);
  const history = historyOf(deployed.stack.id, cloud.stacks);

  /** By what CloudFormation recorded that it gave them. A resource that kept its id leaves nothing to find. */
  async function staleReaders(item: OperationItem): Promise<string[]> {
    const { logicalId, physicalId: oldId, route } = item;
    const newId = physicalIdIn(deployed, logicalId) ?? '';
    const hasNewId = route === 'redeploy' && oldId.length >= SHORTEST_ID && !newId.includes(oldId);
    const stale = new Set<string>();
    for (const pin of pins.filter(({ section, reads }) => section === 'Resources' && reads.includes(logicalId))) {
      if (route === 'redeploy' && !hasNewId) break;
      // A reader that was forgotten has left the stack, but its last event still shows the old value.
      if (physicalIdIn(deployed, pin.name) === undefined) continue;
      const oldValue = route === 'redeploy' ? oldId : JSON.stringify(pin.value);
      const given = JSON.stringify(own(await lastRecordOf(pin.name, history), propertyAt(pin)) ?? '');
      const declared = JSON.stringify(deployed.template.Resources[pin.name]?.Properties ?? '');
      if (given.includes(oldValue) && !declared.includes(oldValue)) stale.add(pin.name);
    }
    return [...stale];
  }

  return async (item: OperationItem): Promise<Fault> => {
    const presence = presences.get(item.logicalId);
    if (!presence) return 'is not in the stack';
    // A subscription that is made by name delivers again, under an ARN that its stack never learns.
    if (isAbsent(presence)) return 'does not exist under the id that the stack knows';
    if (presence.state !== 'present' && !(presence.state === 'not-read' && item.route === 'redeploy')) {
      return `could not be read (${presence.state === 'unknown' ? presence.evidence : presence.state})`;
    }
    const blueprint = blueprints.get(item.logicalId);
    const lacking = blueprint ? await cloud.remedies.unfinished(blueprint) : [];
    if (lacking.length > 0) return `lacks ${someOf(lacking)}`;
    const stale = await staleReaders(item);
    return stale.length > 0 ? `is not what ${someOf(stale)} points at` : undefined;
  };
}
