import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { serveClerk } from '../../core/records/clerk.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

export async function invokeClerk(FunctionName: string, request: object): ReturnType<typeof serveClerk> {
  const command = new InvokeCommand({ FunctionName, Payload: JSON.stringify(request) });
  const reply = await callAws('lambda:InvokeFunction', () => new LambdaClient(clientConfig()).send(command));
  // A function that fails does so in a reply that succeeds.
  if (reply.FunctionError) throw new UnwedgeError('StoreFailure', "The journal's clerk failed. Its log says why.");
  return JSON.parse(reply.Payload?.transformToString() ?? '{}');
}
