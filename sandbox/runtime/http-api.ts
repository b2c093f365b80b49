import { AwsError } from '../aws-error.ts';
import { isAllowed } from '../iam/authorize.ts';
import type { Caller } from '../iam/caller.ts';
import { credentialsOf, identify } from '../iam/credentials.ts';
import type { Resource } from '../resource-table.ts';
import { credentialScope, type Reply, type Request, serve } from '../wire/http.ts';
import { defineState, type World } from '../world.ts';
import { admitService, findFunction } from './access.ts';
import { hasRoom } from './concurrency.ts';
import { invoke, MAX_PAYLOAD_BYTES } from './functions.ts';
import { eventFor, replyFor } from './http-payload.ts';
import { selectRoute } from './http-routes.ts';
import { isSignedBy } from './signature.ts';
import { isRunning, miswired } from './state.ts';

/** The loopback URL of each API, by its id. */
export const apiUrlsOf = defineState((_: World) => new Map<string, string>());

function refusal(status: number, message: string): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify({ message }) };
}

function partsOf(world: World, api: Resource, kind: 'Stage' | 'Route' | 'Integration'): Resource[] {
  const parts = world.region(api.account, api.region).resources.list(`AWS::ApiGatewayV2::${kind}`);
  return parts.filter(({ properties }) => properties.ApiId === api.physicalId);
}

/** An HTTP API has no resource policy, so only its own account's callers get in. */
async function authenticate(world: World, api: Resource, request: Request, resource: string): Promise<Caller> {
  const accessKeyId = credentialScope(request)?.accessKeyId;
  const caller = accessKeyId ? identify(world, accessKeyId) : undefined;
  const isAdmitted =
    caller?.account === api.account &&
    (await isSignedBy(request, credentialsOf(caller), 'execute-api', api.region)) &&
    isAllowed(world, caller, { action: 'execute-api:Invoke', resource });
  if (!caller || !isAdmitted) throw new AwsError('Forbidden', 'Forbidden', { status: 403 });
  return caller;
}

function functionBehind(world: World, api: Resource, { properties }: Resource, sourceArn: string): Resource {
  const id = String(properties.Target).replace('integrations/', '');
  const integration = partsOf(world, api, 'Integration').find(({ physicalId }) =>
    physicalId.split(/[|/]/).includes(id),
  );
  const { IntegrationUri = '', PayloadFormatVersion } = integration?.properties ?? {};
  const fn = findFunction(world, /arn:aws:lambda:[^/]+/.exec(IntegrationUri)?.[0] ?? '');
  if (!fn || PayloadFormatVersion !== '2.0') throw new Error('The route leads to no function with payload format 2.0.');
  admitService(world, 'apigateway.amazonaws.com', 'lambda:InvokeFunction', fn.attributes.Arn, sourceArn);
  return fn;
}

async function answer(world: World, api: Resource, request: Request): Promise<Reply> {
  const stages: string[] = partsOf(world, api, 'Stage').map(({ properties }) => properties.StageName);
  const stage = stages.find((name) => request.path.startsWith(`/${name}/`)) ?? '$default';
  const path = stage === '$default' ? request.path : request.path.slice(stage.length + 1);
  const found = stages.includes(stage) && selectRoute(partsOf(world, api, 'Route'), request.method, path);
  if (!found) return refusal(404, 'Not Found');
  const { RouteKey: routeKey, AuthorizationType = 'NONE' } = found.route.properties;
  if (!['NONE', 'AWS_IAM'].includes(AuthorizationType))
    throw new Error(`The sandbox has no ${AuthorizationType} auth.`);
  const stageArn = `arn:aws:execute-api:${api.region}:${api.account}:${api.physicalId}/${stage}`;
  const arn = `${stageArn}/${request.method}${path}`;
  const caller = AuthorizationType === 'AWS_IAM' ? await authenticate(world, api, request, arn) : undefined;
  // A function's permission names the route with its variables, where a caller's policy names the actual path.
  const fn = functionBehind(world, api, found.route, `${stageArn}/${routeKey.replace(/^\w+ /, request.method)}`);
  const event = JSON.stringify(eventFor(request, { api, stage, routeKey, parameters: found.parameters, caller }));
  if (Buffer.byteLength(event) > MAX_PAYLOAD_BYTES) return refusal(413, 'Request Entity Too Large');
  if (!hasRoom(world, fn)) return refusal(503, 'Service Unavailable');
  const { outcome, payload } = await invoke(world, fn, event);
  return outcome === 'ok' ? replyFor(payload) : refusal(500, 'Internal Server Error');
}

/** Gives each HTTP API of the running stacks a port of its own, so that its paths are the real ones. */
export async function serveApis(world: World): Promise<void> {
  const apis = world.regions().flatMap(({ resources }) => resources.list('AWS::ApiGatewayV2::Api'));
  for (const api of apis.filter((each) => isRunning(world, each) && !apiUrlsOf(world).has(each.physicalId))) {
    const server = await serve((request) =>
      answer(world, api, request).catch((error: Error) => {
        if (error instanceof AwsError && error.status === 403) return refusal(403, 'Forbidden');
        miswired(world, `${request.method} ${request.path}: ${error.message}`);
        return refusal(500, 'Internal Server Error');
      }),
    );
    world.signal.addEventListener('abort', server.close);
    apiUrlsOf(world).set(api.physicalId, server.url);
  }
}
