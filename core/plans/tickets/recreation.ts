import {
  cloudControlIdentifier,
  hangsOn,
  isAttachment,
  isMadeByCloudControl,
  isRecreatableByName,
  unsupportedProperties,
} from '../../catalog/remedies.ts';
import { descriptionOf } from '../../catalog/types.ts';
import { defer, inTwoDeploys, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { idsOf } from '../../model/operation.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Blueprint } from '../../model/ports/remedies.ts';
import type { Deferral } from '../../model/ticket.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { handlerCalls, type OwnCall } from '../../stacks/own-calls.ts';
import { isDoomed } from '../../stacks/status.ts';
import { isIntact } from '../../stacks/true-text.ts';
import { hasDoubtfulText } from '../../template/lost-text.ts';
import { isResolved } from '../../template/unresolved.ts';
import { backupDeferral } from './backups.ts';
import type { Blueprints } from './blueprints.ts';
import { dependencyDeferral, updateObstacle } from './edit-obstacle.ts';
import { missingOutside } from './outside-needs.ts';
import { attachedElsewhere, isProtection, namesOf, rivalPolicies } from './protections.ts';
import { deniedToRepairer } from './rights.ts';
import type { Situation } from './situation.ts';
import { nonAsciiHalt } from './template-obstacles.ts';

/** By logical id. One that refers to the host counts even if its other hosts cannot be resolved: it then defers. */
export function attachmentsOf(hostId: string, blueprints: Blueprints, { resolver, template }: DeployedStack): string[] {
  const host = blueprints.get(hostId);
  if (!host || !isRecreatableByName(host.type)) return [];
  const withoutUnknowns = ({ type, properties }: Blueprint) => {
    const known = Object.entries(properties).map(([key, value]) => [
      key,
      Array.isArray(value) ? value.filter(isResolved) : value,
    ]);
    return { type, properties: Object.fromEntries(known) };
  };
  return [...blueprints]
    .filter(([id, { type }]) => isAttachment(type) && id in template.Resources && resolver.isActive(id))
    .filter(([, blueprint]) => hangsOn(withoutUnknowns(blueprint), host))
    .map(([id]) => id);
}

interface Context {
  situation: Situation;
  blueprints: Blueprints;
  attachments: string[];
  hasDeletedHost: boolean;
  /** It is not to come back empty, so its backup is no obstacle. */
  isFromBackup?: boolean;
}

type Recreation = 'by-name' | 'with-host' | 'redeploy' | Deferral;

/** How a deleted resource could come back, taken by itself, or why it cannot. */
export async function recreationOf(finding: Finding, context: Context, cloud: Cloud): Promise<Recreation> {
  const recreation = await ownRecreationOf(finding, context, cloud);
  const { situation, blueprints } = context;
  const host = blueprints.get(finding.logicalId);
  if (!host || (recreation !== 'by-name' && recreation !== 'redeploy')) return recreation;

  const own = context.attachments.flatMap((name) => {
    const blueprint = blueprints.get(name);
    return blueprint ? [{ ...blueprint, name }] : [];
  });
  const elsewhere = await attachedElsewhere(host, situation.deployed, cloud);
  // Only CloudFormation can pass on a new id, and by name the resource would be open until it has.
  const awaiting = awaitingNewIds(situation);
  const waiters = [finding.logicalId, ...own.filter(isProtection).map(({ name }) => name)];
  const isRedeployed = recreation === 'redeploy' || waiters.some((id) => awaiting.has(id));
  const obstacles = [
    ...elsewhere.obstacles,
    ...rivalPolicies([...(isRedeployed ? [] : own), ...elsewhere.attachments]),
  ];
  if (isRedeployed && elsewhere.attachments.length > 0) {
    obstacles.push(`Only CloudFormation can create it, and would do so without ${namesOf(elsewhere.attachments)}.`);
  }
  const subject = { ...finding, verb: 'recreate' as const };
  if (obstacles.length === 0) {
    const isHeldUpByPolicy = waiters.slice(1).some((id) => awaiting.has(id));
    return isHeldUpByPolicy ? (updateObstacle(situation, subject) ?? 'redeploy') : recreation;
  }
  return defer(subject, 'protection-at-risk', `${finding.logicalId} could lose a protection. ${obstacles.join(' ')}`, [
    `Create ${finding.physicalId} by hand, and give it its policies before anything uses it. Or clear the cause, and then:`,
    repairCommand(subject),
  ]);
}

/** The deleted resources that read, at any remove, a deleted one that comes back under another id. */
function awaitingNewIds({ confirmed, deployed }: Situation): Set<string> {
  const deleted = new Set(idsOf(confirmed));
  const keepsId = ({ reversal, resourceType: type }: Finding) =>
    reversal !== undefined || isRecreatableByName(type) || isAttachment(type);
  const awaiting = new Set(idsOf(confirmed.filter((one) => !keepsId(one))));
  for (const id of awaiting) {
    for (const { section, kind, logicalId } of deployed.graph.dependantsOf(id)) {
      if (section === 'Resources' && kind !== 'DependsOn' && deleted.has(logicalId)) awaiting.add(logicalId);
    }
  }
  return awaiting;
}

async function ownRecreationOf(finding: Finding, context: Context, cloud: Cloud): Promise<Recreation> {
  const { situation, blueprints } = context;
  const { logicalId, resourceType } = finding;
  const subject = { ...finding, verb: 'recreate' as const };
  const obstacle = updateObstacle(situation, subject);
  if (finding.reversal) {
    return defer(subject, 'still-recoverable', `${logicalId} can still be restored, with its contents.`, [
      `Cancel its deletion with ${finding.reversal}, which is what the verb restore does.`,
    ]);
  }
  if (obstacle && isDoomed(situation.root.status)) return obstacle;
  const dependency = situation.missingDependencies.find((missing) => missing.logicalId === logicalId);
  if (dependency) return dependencyDeferral(subject, dependency);
  const backup = !context.isFromBackup && (await backupDeferral(subject, situation.deployed, cloud));
  if (backup) return backup;
  const outside = await missingOutside(subject, situation.deployed, cloud);
  if (outside) return outside;
  // A failed update can leave a resource in the stack that the template lacks.
  if (!(logicalId in situation.deployed.template.Resources)) {
    return defer(subject, 'template-not-editable', `The deployed template does not declare ${logicalId}.`, [
      'Deploy your source.',
    ]);
  }

  if (context.hasDeletedHost) {
    // A subscription that is made by hand gets a new ARN, which the stack would never learn.
    return resourceType === 'AWS::SNS::Subscription' ? (obstacle ?? 'redeploy') : 'with-host';
  }
  if (!isRecreatableByName(resourceType)) {
    return (await suitsCloudControl(logicalId, context, cloud)) ? 'by-name' : (obstacle ?? 'redeploy');
  }

  const unmakeable = whyNotByName(finding, context);
  if (unmakeable) return obstacle ? unmakeable : 'redeploy';
  const doubtful = [logicalId, ...context.attachments].filter(
    (id) => hasDoubtfulText(blueprints.get(id)) && !isIntact(id, situation.deployed, situation.texts.processed),
  );
  return doubtful.length === 0 ? 'by-name' : nonAsciiHalt(subject, doubtful).deferral;
}

/** What keeps a type that has a name from coming back under it, if a property of its own or of an attachment does. */
export function whyNotByName(
  finding: Finding,
  { blueprints, attachments }: Pick<Context, 'blueprints' | 'attachments'>,
): Deferral | undefined {
  const { logicalId, physicalId, resourceType } = finding;
  if (isAttachment(resourceType)) return undefined;
  const subject = { ...finding, verb: 'recreate' as const };
  const byHand = [
    `Create ${physicalId} by hand as the template declares it, or else:`,
    inTwoDeploys(logicalId, 'the source'),
  ];
  const pathsIn = (pathsOf: (blueprint: Blueprint) => string[]) =>
    [logicalId, ...attachments].flatMap((id) => {
      const blueprint = blueprints.get(id);
      // Deeper keys can be a user's own words, such as the names of environment variables.
      return blueprint ? [...new Set(pathsOf(blueprint).map((path) => `${id}.${path.split('.')[0]}`))] : [];
    });
  const unresolved = pathsIn(({ properties }) => Object.keys(properties).filter((key) => !isResolved(properties[key])));
  if (unresolved.length > 0) {
    const explanation = `Unwedge cannot know the value of ${unresolved.join(', ')}: it is secret, or set by AWS.`;
    return defer(subject, 'unresolved-property', explanation, byHand);
  }
  const unsupported = pathsIn(unsupportedProperties);
  if (unsupported.length === 0) return undefined;
  return defer(subject, 'unsupported-property', `Unwedge cannot set ${unsupported.join(', ')}.`, byHand);
}

/** Whether Cloud Control can safely make this resource under its old name, with the rights of whoever repairs here. */
async function suitsCloudControl(
  logicalId: string,
  { situation: { deployed }, blueprints }: { situation: Situation; blueprints: Blueprints },
  cloud: Cloud,
): Promise<boolean> {
  const blueprint = blueprints.get(logicalId);
  if (!blueprint || !isMadeByCloudControl(blueprint.type)) return false;
  const isKnown = isResolved(blueprint.properties) && !hasDoubtfulText(blueprint);
  if (!isKnown || unsupportedProperties(blueprint).length > 0 || !cloudControlIdentifier(blueprint, cloud.place))
    return false;
  // Its resource policy went with it, and would come back only in a later update.
  const hadPolicy = deployed.graph.dependantsOf(logicalId).some((dependant) => {
    const type = deployed.template.Resources[dependant.logicalId]?.Type ?? '';
    return type.endsWith('Policy') && serviceOf(type) === serviceOf(blueprint.type);
  });
  if (hadPolicy) return false;

  const { scopedRole, simulator } = (await cloud.repairRights?.()) ?? {};
  if (scopedRole) return descriptionOf(blueprint.type).cloudControl?.grants !== undefined;
  const calls: OwnCall[] = [
    { logicalId, does: 'create', actions: ['cloudformation:CreateResource'], arn: '*' },
    ...deployed.resources
      .flatMap((one) => (one.logicalId === logicalId ? handlerCalls(deployed, one, 'create') : []))
      .map((call) => ({ ...call, arn: call.arn ?? '*' })),
  ];
  return !simulator || (await deniedToRepairer(calls, deployed.stack.id, simulator)).length === 0;
}

const serviceOf = (type: string) => type.split('::')[1];
