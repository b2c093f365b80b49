import type { InvokeCommandOutput } from '@aws-sdk/client-lambda';
import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import { defineService } from '../service.ts';
import type { World } from '../world.ts';
import { findFunction } from './access.ts';
import { hasRoom } from './concurrency.ts';
import { authorizeOn } from './cross-account.ts';
import { invoke, invokeWithRetries, MAX_PAYLOAD_BYTES } from './functions.ts';
import { deliverAsRole } from './targets.ts';

const MAX_EVENT_BYTES = 1024 * 1024;

/** An asynchronous invocation. One that fails every attempt goes to the function's dead-letter queue, if it has one. */
export async function invokeLater(world: World, fn: Resource, payload: string): Promise<void> {
  const deadLetters = fn.properties.DeadLetterConfig?.TargetArn;
  if ((await invokeWithRetries(world, fn, payload)) || !deadLetters) return;
  await deliverAsRole(world, fn, 'lambda.amazonaws.com', { Arn: deadLetters, RoleArn: fn.properties.Role }, payload);
}

function checked(payload: string, limit: number): string {
  if (Buffer.byteLength(payload) > limit) {
    throw new AwsError('RequestTooLargeException', `Request must be smaller than ${limit} bytes.`);
  }
  try {
    JSON.parse(payload);
  } catch {
    throw new AwsError('InvalidRequestContentException', 'Could not parse request body into json.');
  }
  return payload;
}

export const functionApi = defineService({
  name: 'lambda',
  sdk: () => import('@aws-sdk/client-lambda'),
  operations: {
    Invoke: {
      action: false,
      async handle({ FunctionName = '', InvocationType, Payload }, call) {
        const { world, region } = call;
        const arn = FunctionName.startsWith('arn:') ? FunctionName : region.arn('lambda', `function:${FunctionName}`);
        authorizeOn(call, 'lambda:InvokeFunction', arn);
        // Lambda finds a function only through its own region's endpoint.
        const fn = arn.split(':')[3] === region.name ? findFunction(world, arn) : undefined;
        if (!fn) throw new AwsError('ResourceNotFoundException', `Function not found: ${arn}`);
        if (InvocationType === 'DryRun') return { StatusCode: 204 };
        const text = Buffer.from((Payload as Uint8Array | undefined) ?? []).toString() || '{}';
        if (InvocationType === 'Event') {
          world.track(invokeLater(world, fn, checked(text, MAX_EVENT_BYTES)));
          return { StatusCode: 202 };
        }
        if (!hasRoom(world, fn)) throw new AwsError('TooManyRequestsException', 'Rate Exceeded.', { status: 429 });
        const { outcome, payload } = await invoke(world, fn, checked(text, MAX_PAYLOAD_BYTES));
        return {
          StatusCode: 200,
          ExecutedVersion: '$LATEST',
          FunctionError: outcome === 'ok' ? undefined : 'Unhandled',
          Payload: new TextEncoder().encode(payload) as InvokeCommandOutput['Payload'],
        };
      },
    },
  },
});
