import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import type { Clerk } from '../../core/hub/repairs/clerk.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

export function lambdaClerk(FunctionName: string): Clerk {
  return async (request) => {
    const command = new InvokeCommand({ FunctionName, Payload: JSON.stringify(request) });
    const reply = await callAws('lambda:InvokeFunction', () => new LambdaClient(clientConfig()).send(command));
    // A function that fails does so in a reply that succeeds.
    if (reply.FunctionError) throw new UnwedgeError('StoreFailure', "The journal's clerk failed. Its log says why.");
    return JSON.parse(reply.Payload?.transformToString() ?? '{}');
  };
}
