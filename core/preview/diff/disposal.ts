import { valuesAt } from '../../template/paths.ts';
import type { Planned } from './plan.ts';
import type { Stage } from './sides.ts';

/** What CloudFormation does with the physical resource that a deploy lets go of. The worst comes first. */
const POLICIES = ['Delete', 'Snapshot', 'Retain'] as const;

export interface Disposal {
  isCertain: boolean;
  policy: (typeof POLICIES)[number];
}

/** For any other type, CloudFormation reads `Snapshot` as `Delete`. */
const TAKES_SNAPSHOT =
  /^AWS::((DocDB|Neptune)::DBCluster|EC2::Volume|ElastiCache::(CacheCluster|ReplicationGroup)|RDS::DB(Cluster|Instance)|Redshift::Cluster)$/;

/** Undefined where the resource is sure to stay. A policy that cannot be resolved counts as `Delete`. */
export function disposalOf(planned: Planned, { deployed, before, after, transforms }: Stage): Disposal | undefined {
  const { logicalId, action, heldType } = planned;
  if (heldType === undefined) return undefined;
  const next = after.template.Resources[logicalId];
  const isHidden = action === 'unknown' || transforms?.mayChange(logicalId) === true;
  // A removal obeys the deployed template, and a replacement the new one.
  const onRemoval = deployed.resolver.deletionPolicyOf(logicalId);
  const side = next ? after : deployed;
  const onReplacement = side.resolver.resolve(side.template.Resources[logicalId]?.UpdateReplacePolicy);
  const isDropped = action === 'remove' || (!next && logicalId in before.template.Resources);
  const mayReplace = action === 'replace' || (action === 'may-replace' && !keepsItsName(planned, after));
  const policies = [
    ...(action === 'remove' || isHidden || heldType !== planned.resourceType ? [onRemoval] : []),
    ...(mayReplace || (isHidden && !isDropped) ? [onReplacement] : []),
  ].map((declared) => {
    if (declared === 'Retain' || declared === 'RetainExceptOnCreate') return 'Retain';
    return declared === 'Snapshot' && TAKES_SNAPSHOT.test(heldType) ? declared : 'Delete';
  });
  const policy = POLICIES.find((one) => policies.includes(one));
  return policy && { policy, isCertain: action === 'remove' || action === 'replace' };
}

/** The property that gives the resource a custom name under this template, if that name is known. */
export function customNameOf({ logicalId, resourceType }: Planned, { resolver }: Stage['after']) {
  const noun = resourceType.split('::').at(-1)?.replace('GlobalTable', 'Table');
  const properties = resolver.propertiesOf(logicalId);
  const key = [`${noun}Name`, `${noun}Identifier`, 'Name'].find((one) => properties[one] !== undefined);
  const [name] = key === undefined ? [] : valuesAt(properties, [key]);
  return typeof name === 'string' ? { key, name } : undefined;
}

/** A secret's ARN ends in its name and six characters. */
export const secretNameOf = (type: string, physicalId: string): string | undefined =>
  type === 'AWS::SecretsManager::Secret' ? /:secret:(.+)-\w{6}$/.exec(physicalId)?.[1] : undefined;

/** CloudFormation refuses to replace a resource whose custom name stays the same. */
export function keepsItsName(planned: Planned, after: Stage['after']): boolean {
  const { name } = customNameOf(planned, after) ?? {};
  const { physicalId = '', resourceType } = planned;
  const names = [physicalId, physicalId.replace(/.*[/:]/, '')];
  const secretName = secretNameOf(resourceType, physicalId);
  if (secretName !== undefined) return name === secretName;
  // RDS lowers the case of a name.
  return name !== undefined && names.includes(resourceType.startsWith('AWS::RDS::') ? name.toLowerCase() : name);
}
