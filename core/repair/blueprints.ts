import { idsOf, type OperationItem } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import type { Attachment, Blueprint } from '../model/ports/remedies.ts';
import { Halt, halt } from '../plans/halt.ts';
import { backupDeferral } from '../plans/tickets/backups.ts';
import { type Blueprints, blueprintsOf, withRecordedValues } from '../plans/tickets/blueprints.ts';
import { attachedElsewhere, isProtection } from '../plans/tickets/protections.ts';
import { nonAsciiHalt } from '../plans/tickets/template-obstacles.ts';
import { type DeployedStack, loadDeployed } from '../stacks/deployed.ts';
import { isIntact } from '../stacks/true-text.ts';
import { hasDoubtfulText } from '../template/lost-text.ts';
import { isResolved } from '../template/unresolved.ts';
import { idleStack, loadForensic, stackChanged, staleTicket } from './evidence.ts';
import { type BringBackRoute, itemsOnRoute } from './next-in-line.ts';
import type { Step } from './step.ts';
import { currentTexts } from './templates.ts';

/** In forensics, since resolved properties can hold secrets. They stay true while the stack is as journalled. */
const BLUEPRINTS_FILE = 'blueprints.json';

/** What hung on the host, but for what leaves the stack. */
export function attachmentsToPutBack({ facts }: OperationItem, items: readonly OperationItem[]): string[] {
  const leaves = (id: string) =>
    items.some(({ logicalId, route }) => logicalId === id && (route === 'forget' || route === 'redeploy'));
  return facts.attachments.filter((id) => !leaves(id));
}

/** Works out, once for the whole operation, how each of these items is made again by name. */
export async function saveBlueprints(step: Step, deployed: DeployedStack, items: OperationItem[]): Promise<Blueprints> {
  const hosts = itemsOnRoute(items, 'by-name');
  await requireSameBackups(step, deployed, items);
  const elsewhere = await requireProtections(step, deployed, items);
  if (hosts.length === 0) return new Map();
  const wanted = new Set(hosts.flatMap((host) => [host.logicalId, ...attachmentsToPutBack(host, items)]));
  const all = await trueBlueprints(step, deployed, [...wanted]);
  const backups = new Map(hosts.map(({ logicalId, facts }) => [logicalId, facts.backup]));
  // JSON would drop an unresolved value without a word.
  const blueprints = new Map(
    [...all]
      .filter(([id, { properties }]) => wanted.has(id) && isResolved(properties))
      .map(([id, blueprint]) => [id, { ...blueprint, attachments: elsewhere.get(id), backup: backups.get(id) }]),
  );
  const unknown = [...wanted].filter((id) => !blueprints.has(id));
  if (unknown.length > 0) throw staleTicket(step.operation, unknown.join(', '));
  await step.save(BLUEPRINTS_FILE, [...blueprints]);
  return blueprints;
}

/** A ticket can be days old, and a backup can be finished or copied back after it was issued. */
async function requireSameBackups({ operation, cloud }: Step, deployed: DeployedStack, items: OperationItem[]) {
  for (const item of [...itemsOnRoute(items, 'by-name'), ...itemsOnRoute(items, 'redeploy')]) {
    if (item.facts.backup) {
      const newest = await cloud.backups.newestBackup({ type: item.resourceType, physicalId: item.physicalId });
      if (newest?.id === item.facts.backup.id) continue;
      throw staleTicket(operation, `The newest backup of ${item.logicalId}`);
    }
    const deferral = await backupDeferral({ ...item, stackId: operation.stackId }, deployed, cloud);
    if (!deferral) continue;
    if (deferral.reason === 'backup-exists') throw new Halt('end', deferral);
    throw halt(operation, 'retry', 'backup-unknown', deferral.explanation, 'Clear that error. Then:');
  }
}

/** Halts if a resource would come back without a protection. Gives what other stacks had attached, by logical id. */
async function requireProtections({ operation, cloud }: Step, deployed: DeployedStack, items: OperationItem[]) {
  const blueprints = blueprintsOf(deployed);
  const redeployed = new Set(idsOf(itemsOnRoute(items, 'redeploy')));
  const found = new Map<string, Attachment[]>();
  for (const { logicalId, route, facts } of [...itemsOnRoute(items, 'by-name'), ...itemsOnRoute(items, 'redeploy')]) {
    const host = blueprints.get(logicalId);
    if (!host) continue;
    const { attachments, obstacles } = await attachedElsewhere(host, deployed, cloud);
    if (obstacles.length > 0) {
      const explanation = `${logicalId} could lose a protection. ${obstacles.join(' ')}`;
      throw halt(operation, 'retry', 'protection-at-risk', explanation, 'Clear the cause. Then:');
    }
    const isLate = (id: string) => redeployed.has(id) && isProtection(blueprints.get(id) ?? host);
    const late = route === 'redeploy' ? attachments.map(({ name }) => name) : facts.attachments.filter(isLate);
    if (late.length > 0) {
      const explanation = `${logicalId} would be in use without ${someOf(late)}.`;
      throw halt(operation, 'end', 'protection-at-risk', explanation, 'Create it by hand, with its policies. Then:');
    }
    found.set(logicalId, attachments);
  }
  return found;
}

/** By logical id, the operation's items that are restored or made by name, each with all that is put back on it. */
export async function loadBlueprints(step: Step, route?: BringBackRoute): Promise<Blueprints> {
  const { items } = step.operation;
  const on = (wanted: BringBackRoute) => items.filter((item) => item.route === wanted && (route ?? wanted) === wanted);
  const blueprints: Blueprints = new Map();
  if (on('restore').length > 0) {
    // Not from forensics: a secret's properties can hold its value.
    const { resolver } = await loadDeployed((await idleStack(step)).stack, step.cloud);
    for (const { logicalId, resourceType: type, physicalId } of on('restore')) {
      blueprints.set(logicalId, { type, physicalId, properties: resolver.propertiesOf(logicalId) });
    }
  }
  if (on('by-name').length > 0) {
    const saved: Blueprints = new Map(JSON.parse(await loadForensic(step, BLUEPRINTS_FILE)));
    for (const item of on('by-name')) {
      const host = blueprintIn(saved, item.logicalId, step);
      const own = attachmentsToPutBack(item, items).map((name) => ({ ...blueprintIn(saved, name, step), name }));
      blueprints.set(item.logicalId, { ...host, attachments: [...own, ...(host.attachments ?? [])] });
    }
  }
  return blueprints;
}

export function blueprintIn(blueprints: Blueprints, logicalId: string, step: Step): Blueprint {
  const blueprint = blueprints.get(logicalId);
  if (!blueprint) throw stackChanged(step);
  return blueprint;
}

/** Halts if one of the wanted may hold a character that CloudFormation lost. */
async function trueBlueprints(step: Step, deployed: DeployedStack, wanted: string[]): Promise<Blueprints> {
  const { cloud, operation } = step;
  const deleted = idsOf(operation.items.filter(({ facts }) => !facts.isPresent));
  const resolved = (one: DeployedStack) =>
    withRecordedValues(blueprintsOf(one), { wanted, deleted }, one, cloud.stacks);
  const asDeployed = await resolved(deployed);
  const doubtful = wanted.filter((id) => hasDoubtfulText(asDeployed.get(id)));
  if (doubtful.length === 0) return asDeployed;

  const { processed } = await currentTexts(step, deployed);
  const unsettled = doubtful.filter((id) => !isIntact(id, deployed, processed));
  if (unsettled.length > 0) throw nonAsciiHalt(operation, unsettled);
  const known = { resources: deployed.resources, templateText: processed.text };
  return resolved(await loadDeployed(deployed.stack, cloud, known));
}
