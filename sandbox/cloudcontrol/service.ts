import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { CreateResourceInput, ProgressEvent, UpdateResourceInput } from '@aws-sdk/client-cloudcontrol';
import jsonPatch from 'fast-json-patch';
import { AwsError } from '../aws-error.ts';
import { takeAStep } from '../cloudformation/engine/operation.ts';
import { reasonOf } from '../cloudformation/failure.ts';
import { deniedCall, requireHandlerRights } from '../cloudformation/handlers/rights.ts';
import { buildResource, HandlerError } from '../cloudformation/provider.ts';
import { changedKeys, sameValue } from '../cloudformation/template/values.ts';
import type { TypeSpec } from '../cloudformation/types/extract.ts';
import { findLive, notFound, providerOf, setProperties } from '../cloudformation/types/live.ts';
import { readModel } from '../cloudformation/types/read.ts';
import { recreationOf } from '../cloudformation/types/replacement.ts';
import { coerce } from '../cloudformation/types/specs.ts';
import type { Caller } from '../iam/caller.ts';
import { page } from '../paging.ts';
import type { Properties, Resource } from '../resource-table.ts';
import { type Call, defineService } from '../service.ts';
import { defineState, type Region } from '../world.ts';
import { primaryIdentifier, requireResource, requireSupported } from './identifiers.ts';

const requestsOf = defineState((_: Region) => ({
  byRequestToken: new Map<string, ProgressEvent>(),
  byClientToken: new Map<string, { input: object; progress: ProgressEvent }>(),
  updating: new Set<Resource>(),
}));

export const cloudControl = defineService({
  name: 'cloudcontrol',
  signingName: 'cloudcontrolapi',
  iamPrefix: 'cloudformation',
  sdk: () => import('@aws-sdk/client-cloudcontrol'),
  operations: {
    GetResource({ TypeName = '', Identifier = '' }, call) {
      const resource = readResource(call, requireSupported(TypeName, 'READ'), Identifier);
      return { TypeName, ResourceDescription: describe(call, resource) };
    },

    ListResources({ TypeName = '', NextToken, MaxResults }, call) {
      const { world, region } = call;
      requireSupported(TypeName, 'LIST');
      authorizeHandler(call, TypeName, 'list');
      const resources = region.resources.list(TypeName);
      const { items, token } = page(world, resources, { token: NextToken, limit: MaxResults, size: 100 });
      const live = items.filter(({ physicalId }) => findLive(region, TypeName, physicalId));
      return { TypeName, ResourceDescriptions: live.map((resource) => describe(call, resource)), NextToken: token };
    },

    CreateResource: (input, call) => onceForToken(input, call, () => startCreate(call, input)),

    UpdateResource: (input, call) => onceForToken(input, call, () => startUpdate(call, input)),

    GetResourceRequestStatus({ RequestToken = '' }, { region }) {
      const progress = requestsOf(region).byRequestToken.get(RequestToken);
      if (progress) return { ProgressEvent: progress };
      throw new AwsError('RequestTokenNotFoundException', `Request with token ${RequestToken} was not found`);
    },
  },
});

/** A repeated token is answered with the first request's progress, even if that has failed. */
function onceForToken(input: { ClientToken?: string }, { region }: Call, start: () => ProgressEvent) {
  const { ClientToken = randomUUID() } = input;
  const { byClientToken } = requestsOf(region);
  const earlier = byClientToken.get(ClientToken);
  if (earlier && !sameValue({ ...earlier.input }, { ...input })) {
    throw new AwsError('ClientTokenConflictException', 'The client token was already used for another request.');
  }
  const progress = earlier?.progress ?? start();
  byClientToken.set(ClientToken, { input, progress });
  return { ProgressEvent: { ...progress } };
}

/** The request is accepted at once, and its handler runs a moment later. */
function startRequest({ world, region }: Call, request: ProgressEvent, handle: (progress: ProgressEvent) => void) {
  const RequestToken = randomUUID();
  const progress: ProgressEvent = {
    ...request,
    RequestToken,
    OperationStatus: 'IN_PROGRESS',
    EventTime: world.clock.now(),
  };
  requestsOf(region).byRequestToken.set(RequestToken, progress);
  function finish(): void {
    try {
      handle(progress);
      progress.OperationStatus = 'SUCCESS';
    } catch (error) {
      const ErrorCode = error instanceof HandlerError ? error.code : 'GeneralServiceException';
      Object.assign(progress, { OperationStatus: 'FAILED', ErrorCode, StatusMessage: reasonOf(error) });
    }
  }
  world.track(takeAStep(world).then(finish));
  return progress;
}

/** The model is held against the schema as it is: unlike CloudFormation, Cloud Control converts no scalar. */
function startCreate(call: Call, { TypeName: type = '', DesiredState = '{}' }: CreateResourceInput) {
  const { region, caller } = call;
  const spec = requireSupported(type, 'CREATE');
  const properties: Properties = JSON.parse(DesiredState);
  const converted = coerce(spec, properties, { properties: spec.properties }) as Properties;
  const invalid = Object.keys(properties).find(
    (name) => !Object.hasOwn(spec.properties, name) || !isDeepStrictEqual(properties[name], converted[name]),
  );
  if (invalid) throw new AwsError('ValidationException', `Model validation failed (#/${invalid})`);
  return startRequest(call, { TypeName: type, Operation: 'CREATE' }, (progress) => {
    const provider = providerOf(type);
    const resource = buildResource(region, { type, properties }, provider);
    progress.Identifier = primaryIdentifier(resource);
    requireHandlerRights(region, caller, { type, work: 'create', resource });
    if (findLive(region, type, resource.physicalId)) {
      throw new HandlerError(
        'AlreadyExists',
        `Resource of type '${type}' with identifier '${progress.Identifier}' already exists.`,
      );
    }
    provider.create?.(resource, region);
    region.resources.put(resource);
  });
}

/** Cloud Control runs a handler under its caller's session. */
function authorizeHandler({ region, caller, authorize }: Call, type: string, work: 'read' | 'list'): void {
  const denied = deniedCall(region, caller, { type, work });
  if (denied) authorize(denied);
}

/** A denial comes first, so it hides whether the resource exists. */
function readResource(call: Call, spec: TypeSpec, identifier: string): Resource {
  authorizeHandler(call, spec.typeName, 'read');
  return requireResource(call.region, spec, identifier);
}

function describe({ region, caller }: Call, resource: Resource) {
  const model = { ...readModel(region, resource), ...providerOf(resource.type).concealed?.(resource, region, caller) };
  return { Identifier: primaryIdentifier(resource), Properties: JSON.stringify(model) };
}

function startUpdate(call: Call, { TypeName = '', Identifier = '', PatchDocument = '' }: UpdateResourceInput) {
  const { region, caller } = call;
  const { updating } = requestsOf(region);
  const spec = requireSupported(TypeName, 'UPDATE');
  const resource = readResource(call, spec, Identifier);
  if (updating.has(resource)) {
    throw new AwsError('ConcurrentOperationException', `Another operation is in progress on ${Identifier}.`);
  }
  const changes = patchedProperties(spec, readModel(region, resource), PatchDocument);
  updating.add(resource);
  return startRequest(call, { TypeName, Identifier, Operation: 'UPDATE' }, () =>
    finishUpdate(region, caller, resource, changes),
  );
}

/** The properties that the patch changes, with undefined for those it removes. */
function patchedProperties(spec: TypeSpec, before: Properties, patch: string): Properties {
  let after: Properties;
  try {
    after = jsonPatch.applyPatch(before, JSON.parse(patch), true, false).newDocument;
  } catch (error) {
    throw new AwsError('ValidationException', `Invalid patch: ${error instanceof Error ? error.name : error}`);
  }
  const changed = changedKeys(before, after);
  for (const name of changed) {
    const isWritable = Object.hasOwn(spec.properties, name);
    if (!isWritable && !Object.hasOwn(spec.attributes, name)) {
      throw new AwsError(
        'ValidationException',
        `Model validation failed (#: extraneous key [${name}] is not permitted)`,
      );
    }
    if (isWritable && recreationOf(spec.typeName, name, before, after) !== 'Always') continue;
    const kind = isWritable ? 'createOnlyProperties' : 'readOnlyProperties';
    throw new AwsError(
      'NotUpdatableException',
      `Invalid patch update: ${kind} [/properties/${name}] cannot be updated`,
    );
  }
  return Object.fromEntries(changed.map((name) => [name, after[name]]));
}

function finishUpdate(region: Region, caller: Caller, resource: Resource, changes: Properties): void {
  requestsOf(region).updating.delete(resource);
  const changed = Object.keys(changes);
  requireHandlerRights(region, caller, { type: resource.type, work: 'update', resource, changed });
  if (!findLive(region, resource.type, resource.physicalId)) throw notFound(resource.type, resource.physicalId);
  const properties = Object.entries({ ...resource.properties, ...changes }).filter(([, value]) => value !== undefined);
  setProperties(region, resource, Object.fromEntries(properties));
}
