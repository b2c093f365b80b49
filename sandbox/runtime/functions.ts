import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { AwsError } from '../aws-error.ts';
import { gatewayOf } from '../gateway.ts';
import { credentialVariables, issueCredentials } from '../iam/credentials.ts';
import type { Resource } from '../resource-table.ts';
import { defineState, type World } from '../world.ts';
import { executionRole } from './access.ts';
import { hasRoom, occupy } from './concurrency.ts';
import { type Code, FunctionThread, failure, type Result } from './function-thread.ts';
import { isRunning, miswired, pause, stateOf } from './state.ts';

export interface Invocation {
  functionName: string;
  logicalId: string | undefined;
  event: unknown;
  /** What it wrote to standard output and standard error. */
  logs: string;
  outcome: Result['outcome'] | 'running';
  result?: unknown;
}

export const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;
const MAX_THREADS_PER_FUNCTION = 6;
const ASYNC_RETRY_SECONDS = [60, 120];

interface Pool {
  idle: FunctionThread[];
  limit: LimitFunction;
}

const threadsOf = defineState((world: World) => {
  const pools = new Map<string, Pool>();
  const busy = new Map<FunctionThread, Invocation>();
  world.signal.addEventListener('abort', () => {
    for (const thread of [...busy.keys(), ...[...pools.values()].flatMap(({ idle }) => idle)]) thread.kill();
  });
  return { pools, busy };
});

/** Only the code of a running stack is ever run: a template from elsewhere may hold anything. */
export function codeOf(world: World, fn: Resource): Code | undefined {
  const { ZipFile, S3Key } = fn.properties.Code ?? {};
  if (!isRunning(world, fn) || !String(fn.properties.Runtime).startsWith('nodejs')) return undefined;
  const folder = stateOf(world).codeFolders.get(S3Key);
  return folder ? { folder } : ZipFile && { source: ZipFile };
}

function startThread(world: World, fn: Resource): FunctionThread {
  const code = codeOf(world, fn);
  if (!code)
    throw new AwsError('NotImplemented', `The sandbox has no code to run for ${fn.physicalId}.`, { status: 501 });
  const { Role, Handler, Environment, MemorySize = 128 } = fn.properties;
  const caller = executionRole(world, Role, 'lambda.amazonaws.com', fn);
  const declared = Object.entries(Environment?.Variables ?? {}).map(([name, value]) => [name, String(value)]);
  return new FunctionThread(code, Handler, {
    ...Object.fromEntries(declared),
    ...credentialVariables(issueCredentials(world, caller)),
    ...('folder' in code && { LAMBDA_TASK_ROOT: code.folder }),
    AWS_REGION: fn.region,
    AWS_DEFAULT_REGION: fn.region,
    AWS_LAMBDA_FUNCTION_NAME: fn.physicalId,
    AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(MemorySize),
    AWS_ENDPOINT_URL: gatewayOf(world).endpoint,
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  });
}

/** A change to the function's properties starts a new pool, as an update ends Lambda's warm environments. */
function poolOf(world: World, fn: Resource): Pool {
  const { pools } = threadsOf(world);
  const key = JSON.stringify([fn.attributes.Arn, fn.properties]);
  const reserved = Number(fn.properties.ReservedConcurrentExecutions) || MAX_THREADS_PER_FUNCTION;
  const pool = pools.get(key) ?? { idle: [], limit: pLimit(Math.min(reserved, MAX_THREADS_PER_FUNCTION)) };
  pools.set(key, pool);
  return pool;
}

async function runOn(world: World, thread: FunctionThread, fn: Resource, payload: string): Promise<Result> {
  const invocation: Invocation = {
    functionName: fn.physicalId,
    logicalId: fn.stack?.logicalId,
    event: JSON.parse(payload),
    logs: '',
    outcome: 'running',
  };
  stateOf(world).invocations.push(invocation);
  threadsOf(world).busy.set(thread, invocation);
  let result = await thread.run({
    payload,
    timeoutSeconds: Number(fn.properties.Timeout ?? 3),
    log: (text) => {
      invocation.logs += text;
    },
    context: {
      awsRequestId: randomUUID(),
      functionName: fn.physicalId,
      functionVersion: '$LATEST',
      invokedFunctionArn: fn.attributes.Arn,
      memoryLimitInMB: String(fn.properties.MemorySize ?? 128),
      logGroupName: `/aws/lambda/${fn.physicalId}`,
      logStreamName: '[$LATEST]sandbox',
    },
  });
  threadsOf(world).busy.delete(thread);
  if (Buffer.byteLength(result.payload) > MAX_PAYLOAD_BYTES) {
    result = failure('error', 'Function.ResponseSizeTooLarge', 'Response payload size exceeded the maximum allowed.');
  }
  if (result.outcome === 'unloadable') miswired(world, `${fn.physicalId} could not start: ${result.payload}`);
  Object.assign(invocation, { outcome: result.outcome, result: JSON.parse(result.payload) });
  return result;
}

export function invoke(world: World, fn: Resource, payload: string): Promise<Result> {
  const pool = poolOf(world, fn);
  const vacate = occupy(world, fn);
  const result = pool
    .limit(async () => {
      world.signal.throwIfAborted();
      const thread = pool.idle.splice(-1).find(({ alive }) => alive) ?? startThread(world, fn);
      const outcome = await runOn(world, thread, fn, payload);
      if (thread.alive) pool.idle.push(thread);
      return outcome;
    })
    .finally(vacate);
  world.track(Promise.allSettled([result]));
  return result;
}

/** Lambda holds an event or a queue's messages back while it has no room for them. */
export async function invokeInTurn(world: World, fn: Resource, payload: string): Promise<Result> {
  while (!hasRoom(world, fn)) await pause(world, 1);
  return invoke(world, fn, payload);
}

/** Lambda's own queue: a failed invocation is tried twice more. Gives whether any attempt succeeded. */
export async function invokeWithRetries(world: World, fn: Resource, payload: string): Promise<boolean> {
  for (const seconds of [0, ...ASYNC_RETRY_SECONDS]) {
    await pause(world, seconds);
    if ((await invokeInTurn(world, fn, payload)).outcome === 'ok') return true;
  }
  return false;
}

/** Ends running invocations as a crash would, and gives their number. */
export async function killInvocations(world: World, which: (invocation: Invocation) => boolean): Promise<number> {
  const victims = [...threadsOf(world).busy].filter(([, invocation]) => which(invocation));
  await Promise.all(victims.map(([thread]) => thread.kill()));
  return victims.length;
}
