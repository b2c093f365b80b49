import { GetAccountSettingsCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { unlessError } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

/** The Lambda executions that the hub's functions share with the rest of its account. Unknown if a policy hides it. */
export async function unreservedExecutions(): Promise<number | undefined> {
  const settings = await unlessError('lambda:GetAccountSettings', ['AccessDeniedException'], () =>
    new LambdaClient(clientConfig()).send(new GetAccountSettingsCommand()),
  );
  return settings?.AccountLimit?.UnreservedConcurrentExecutions;
}
