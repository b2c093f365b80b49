import { targetsNamedIn } from '../../catalog/arn-targets.ts';
import { defer, inTwoDeploys, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { nameOfStack } from '../../model/place.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Deferral } from '../../model/ticket.ts';
import { childrenOf, intrinsicOf } from '../../model/values.ts';
import type { Verb } from '../../model/verbs.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { loadDeployed, probeTargetOf } from '../../stacks/deployed.ts';
import { liveStack } from '../../stacks/tree.ts';
import { referencesIn } from '../../template/references.ts';

/** A policy may name what does not exist, and environment variables and code are only text to AWS. */
const NEEDS_NOTHING = /Polic(y|ies)|Environment|Description|Tags|^Code$|^Value$/;
const MOST_VALUES = 20;

/**
 * Why a resource cannot be made again although its own stack is in order: something that it names outside that stack
 * is gone. CloudFormation would find that out only after the old entry had been removed.
 */
export async function missingOutside(
  subject: Finding & { verb: Verb },
  deployed: DeployedStack,
  cloud: Cloud,
): Promise<Deferral | undefined> {
  const { template, resolver, resources, stack } = deployed;
  const own = new Set(resources.map(({ physicalId }) => physicalId));
  const properties = Object.entries(template.Resources[subject.logicalId]?.Properties ?? {});
  const written = properties.filter(([name]) => !NEEDS_NOTHING.test(name)).map(([, value]) => value);

  const passedIn: unknown[] = [];
  const literals: unknown[] = [];
  (function collect(value: unknown): void {
    const { name, argument } = intrinsicOf(value) ?? {};
    const isParameter = name === 'Ref' && stack.parentId && String(argument) in template.Parameters;
    if (name === 'Fn::ImportValue' || isParameter) passedIn.push(resolver.resolve(value));
    else if (name === 'Fn::If' && Array.isArray(argument)) collect(argument[resolver.isTrue(argument[0]) ? 1 : 2]);
    else if (name && referencesIn(value).every(({ logicalId }) => !(logicalId in template.Resources)))
      literals.push(resolver.resolve(value));
    else if (typeof value === 'string') literals.push(value);
    if (name !== 'Fn::If') childrenOf(value).forEach(collect);
  })(written);
  const texts = (values: unknown[]) => [...new Set(values.flat().filter((one) => typeof one === 'string'))];

  async function heldByStack(physicalId: string) {
    const stackId = own.has(physicalId) ? undefined : await cloud.stacks.findOwner(physicalId).catch(() => undefined);
    const owner = stackId && stackId !== stack.id ? await liveStack(stackId, cloud.stacks) : undefined;
    const other = owner && (await loadDeployed(owner, cloud));
    const logicalId = other?.resources.find((one) => one.physicalId === physicalId)?.logicalId;
    return (other && logicalId && probeTargetOf(other, logicalId)) || [];
  }
  const held = (await Promise.all(texts(passedIn).slice(0, MOST_VALUES).map(heldByStack))).flat();
  const named = targetsNamedIn(texts([...passedIn, ...literals]).join(' '), cloud.place).slice(0, MOST_VALUES);
  const targets = [...held, ...named.filter(({ physicalId }) => !own.has(physicalId))];
  const answers = await cloud.prober.survey().check(targets.map((target) => ({ ...target, singly: true })));
  const gone = targets.find((_, index) => answers[index]?.state === 'gone');
  if (!gone) return undefined;

  const ownerId = gone.owner?.stackId ?? (await cloud.stacks.findOwner(gone.physicalId).catch(() => undefined));
  const where = ownerId ? ` of the stack ${nameOfStack(ownerId)}` : '';
  const explanation = `${subject.logicalId} needs ${gone.physicalId} (${gone.type})${where}, which is gone too.`;
  const first = ownerId
    ? ['Repair that stack first:', repairCommand({ stackId: ownerId })]
    : ['Bring that back first.'];
  // Nothing in a nested stack can be forgotten.
  const withOtherId = stack.parentId
    ? `If it has another id by then, and ${subject.logicalId} is still gone: ${inTwoDeploys(subject.logicalId, 'the source')}`
    : `If it has another id by then, forget ${subject.logicalId} with --converge now, and deploy with that id.`;
  return defer(subject, 'dependency-missing', explanation, [
    ...first,
    withOtherId,
    'Then this one:',
    repairCommand(subject),
  ]);
}
