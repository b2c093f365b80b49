import type { Tag } from '@aws-sdk/client-cloudformation';
import type { Properties, Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import { objectsIn } from '../access.ts';
import { holderOf, importable } from '../change-sets/auto-import.ts';
import { dynamicReferencesIn, resolveDynamicReferences } from '../dynamic-references.ts';
import { Failure } from '../failure.ts';
import type { Desired, Identity } from '../model.ts';
import { buildResource, HandlerError } from '../provider.ts';
import { stacksOf } from '../stacks.ts';
import { isOn } from '../switches.ts';
import { changedKeys, listOf, member, sameValue } from '../template/values.ts';
import { genericRef } from '../types/generic.ts';
import { findLive, notFound, providerOf, setProperties } from '../types/live.ts';
import { coerce, typeSpec } from '../types/specs.ts';
import type { Handler, Job } from './handler.ts';
import { requireCall, requireHandlerRights } from './rights.ts';

const FORCE_DELETED = 'AWS::SecretsManager::Secret';

/** The handler of every type that lives in the resource table. */
export const nativeHandler: Handler = {
  create(job, desired) {
    const { stack, record } = job;
    const { region } = stack;
    const provider = providerOf(record.type);
    const properties = handlerInput(job, desired);
    const owner = { stackId: stack.id, stackName: stack.name, logicalId: record.logicalId };
    const { importsExisting } = stacksOf(region).changeSets.get(job.operation.changeSetId ?? '') ?? {};
    const existing = importsExisting && !record.instance && importable(region, desired.blueprint);
    if (existing) return identityOf(region.resources.put({ ...existing, stack: owner }));
    const resource = buildResource(region, { type: record.type, properties, stack: owner }, provider);
    requireHandlerRights(region, job.operation.actor, { type: record.type, work: 'create', resource });
    refuseTakenName(job, resource);
    if (record.type === 'AWS::Lambda::Function') requireArchive(region, properties.Code);
    provider.create?.(resource, region);
    return identityOf(region.resources.put(resource));
  },

  update(job, current, desired) {
    const { stack, record, operation } = job;
    const { region } = stack;
    // The previous properties go to the handler too, so a deleted secret blocks even the update that drops it.
    const previous = handlerInput(job, current);
    const next = handlerInput(job, desired);
    const resource = findLive(region, record.type, current.key);
    const changed = changedKeys(previous, next);
    requireHandlerRights(region, operation.actor, { type: record.type, work: 'update', resource, changed });
    if (!resource) throw notFound(record.type, current.physicalId);
    if (record.type === 'AWS::Lambda::Function' && !sameValue(previous.Code, next.Code)) {
      requireArchive(region, next.Code);
    }
    const undeclared = Object.entries(resource.properties).filter(([name]) => !Object.hasOwn(previous, name));
    setProperties(region, resource, { ...Object.fromEntries(undeclared), ...next });
    return { ...identityOf(resource), physicalId: current.physicalId };
  },

  /** Goes by the id alone, so a resource of the same name made since is deleted for real. */
  delete({ stack: { region }, record: { type }, operation }, current) {
    resolveDynamicReferences(region, current.declared.Properties);
    const resource =
      type === FORCE_DELETED ? region.resources.get(type, current.key) : findLive(region, type, current.key);
    requireHandlerRights(region, operation.actor, { type, work: 'delete', resource });
    if (!resource) {
      if (isOn(region, 'deletingWhatIsGoneSucceeds')) return;
      throw notFound(type, current.physicalId);
    }
    const provider = providerOf(type);
    if (provider.delete) provider.delete(resource, region);
    else region.resources.remove(type, current.key);
  },
};

function handlerInput({ stack: { region }, operation }: Job, desired: Desired): Properties {
  for (const { service } of dynamicReferencesIn(desired.declared.Properties)) {
    const action = service === 'secretsmanager' ? 'secretsmanager:GetSecretValue' : 'ssm:GetParameters';
    requireCall(region, operation.actor, action);
  }
  return typedProperties(desired, resolveDynamicReferences(region, desired.declared.Properties));
}

/** Properties with the schema's types, and the stack's tags among the resource's own. */
export function typedProperties({ blueprint, stackTags }: Desired, declared: Properties): Properties {
  const spec = typeSpec(blueprint.definition.Type);
  if (!spec) return declared;
  const properties = coerce(spec, declared, { properties: spec.properties }) as Properties;
  if (spec.tagProperty && stackTags.length > 0) {
    properties[spec.tagProperty] = withTags(properties[spec.tagProperty], stackTags, spec.tagVariant);
  }
  return properties;
}

function withTags(own: unknown, tags: Tag[], variant: string | undefined): unknown {
  if (variant === 'map') return { ...Object.fromEntries(tags.map(({ Key, Value }) => [Key, Value])), ...Object(own) };
  const taken = new Set(listOf(own).map((tag) => member(tag, 'Key')));
  return [...listOf(own), ...tags.filter(({ Key }) => !taken.has(Key))];
}

function identityOf(resource: Resource): Identity {
  const physicalId = providerOf(resource.type).ref?.(resource) ?? genericRef(resource);
  return { physicalId, key: resource.physicalId, attributes: { ...resource.attributes } };
}

function refuseTakenName({ stack: { region }, record }: Job, { type, physicalId }: Resource): void {
  if (record.instance?.key === physicalId) {
    throw new Failure(
      `CloudFormation cannot update a stack when a custom-named resource requires replacing. Rename ${physicalId} and update the stack again.`,
    );
  }
  const taken =
    type === 'AWS::S3::Bucket' ? region.world.findAnywhere(type, physicalId) : findLive(region, type, physicalId);
  if (!taken) return;
  const owner = holderOf(region, taken);
  if (owner) throw new Failure(`${physicalId} already exists in stack ${owner.id}`);
  throw new HandlerError('AlreadyExists', `Resource of type '${type}' with identifier '${physicalId}' already exists.`);
}

/** A bucket that the sandbox has never seen is taken on trust, so that templates from elsewhere deploy. */
function requireArchive(region: Region, code: Properties | undefined): void {
  if (objectsIn(region, code?.S3Bucket)?.has(code?.S3Key) !== false) return;
  throw new HandlerError(
    'InvalidRequest',
    'Error occurred while GetObject. S3 Error Code: NoSuchKey. S3 Error Message: The specified key does not exist. (Service: Lambda, Status Code: 400)',
  );
}
