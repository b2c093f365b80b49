import { targetOfArn } from '../catalog/arn-targets.ts';
import { factsOf, S3_OBJECT_TYPE } from '../catalog/facts.ts';
import type { Missing } from '../model/finding.ts';
import { type Place, placeOfStack } from '../model/place.ts';
import { NESTED_STACK_TYPE, type Stack, type StackResource } from '../model/stack.ts';
import { own } from '../model/values.ts';
import type { Dependency } from '../records/inventory.ts';
import { type DeployedStack, isTracked } from '../stacks/deployed.ts';
import { type DynamicReference, hasDynamicReference } from '../template/dynamic-references.ts';
import { mayHaveLostText } from '../template/unresolved.ts';

type Need = Pick<Dependency, 'missing' | 'target'>;

const SECRET = 'AWS::SecretsManager::Secret';
const ARCHIVE_PROPERTY = new Map([
  ['AWS::Lambda::Function', 'Code'],
  ['AWS::Lambda::LayerVersion', 'Content'],
]);

export function serviceRoleOf({ id, name, roleArn }: Stack): Dependency[] {
  if (roleArn === undefined) return [];
  const { missing, target } = byArn('service-role', roleArn, placeOfStack(id));
  const trusting = typeof target === 'string' ? target : { ...target, properties: { AssumedBy: 'cloudformation' } };
  return [{ logicalId: name, resourceType: NESTED_STACK_TYPE, missing, target: trusting }];
}

/** What the template's resources need from outside the stack. What is inside it gets a finding of its own. */
export function dependenciesOf(deployed: DeployedStack): Dependency[] {
  const tracked = deployed.resources.filter(isTracked);
  const dependencies = tracked.flatMap((resource) =>
    [...providerOf(resource, deployed), ...referencesOf(resource, deployed), ...archiveOf(resource, deployed)].map(
      (need) => ({ logicalId: resource.logicalId, resourceType: resource.type, ...need }),
    ),
  );
  return dependencies.filter(({ target }) => typeof target === 'string' || !isAmong(tracked, target));
}

/** A secret's physical id is its ARN, which ends in six characters that a name or a partial ARN lacks. */
export function isAmong(resources: readonly Partial<StackResource>[], target: { type: string; physicalId: string }) {
  const isSecret = target.type === SECRET;
  return resources.some(({ type, physicalId }) => {
    if (type !== target.type || physicalId === undefined) return false;
    const partialArn = physicalId.slice(0, -7);
    const otherNames = isSecret ? [partialArn, partialArn.split(':secret:')[1]] : [];
    return [physicalId, ...otherNames].includes(target.physicalId);
  });
}

function providerOf({ logicalId, type }: StackResource, { stack, resolver }: DeployedStack): Need[] {
  if (factsOf(type).unprobeable !== 'custom') return [];
  const token = resolver.propertiesOf(logicalId).ServiceToken;
  return [typeof token === 'string' ? byArn('provider', token, placeOfStack(stack.id)) : unresolved('provider')];
}

function referencesOf({ logicalId }: StackResource, { stack, template, resolver }: DeployedStack): Need[] {
  const references = resolver.dynamicReferencesOf(logicalId);
  if (references.length === 0) {
    const text = JSON.stringify(template.Resources[logicalId]?.Properties ?? {});
    return hasDynamicReference(text) ? [unresolved('dynamic-reference')] : [];
  }
  // AWS's public parameters are in no account, so no account can lose them.
  const byName = new Map(references.filter(({ name }) => !name.startsWith('/aws/')).map((one) => [one.name, one]));
  return [...byName.values()].map((reference) => referenceTarget(reference, placeOfStack(stack.id)));
}

function referenceTarget({ service, name }: DynamicReference, place: Place): Need {
  if (name.startsWith('arn:')) return byArn('dynamic-reference', name, place);
  const type = service === 'secretsmanager' ? SECRET : 'AWS::SSM::Parameter';
  return { missing: { kind: 'dynamic-reference', id: name }, target: { type, physicalId: name, properties: {} } };
}

function archiveOf({ logicalId, type }: StackResource, { template, resolver }: DeployedStack): Need[] {
  const property = ARCHIVE_PROPERTY.get(type);
  if (property === undefined) return [];
  const archive = resolver.resolve(own(template.Resources[logicalId]?.Properties, property));
  const [Bucket, Key, VersionId] = ['S3Bucket', 'S3Key', 'S3ObjectVersion'].map((name) => own(archive, name));
  if (Bucket === undefined) return [];
  const isText = (value: unknown) => typeof value === 'string' && !mayHaveLostText(value);
  if (!isText(Bucket) || !isText(Key) || !isText(VersionId ?? '')) return [unresolved('rollback-code')];
  const id = `s3://${Bucket}/${Key}${VersionId ? `?versionId=${VersionId}` : ''}`;
  const target = {
    type: S3_OBJECT_TYPE,
    physicalId: id,
    properties: { Bucket, Key, ...(VersionId ? { VersionId } : {}) },
  };
  return [{ missing: { kind: 'rollback-code', id }, target }];
}

function byArn(kind: Missing['kind'], arn: string, place: Place): Need {
  const target = arn.startsWith('arn:') ? targetOfArn(arn, place) : undefined;
  return target === undefined ? unresolved(kind) : { missing: { kind, id: arn }, target };
}

const unresolved = (kind: Missing['kind']): Need => ({ missing: { kind, id: '' }, target: 'unresolved-identifier' });
