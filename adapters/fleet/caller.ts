import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import type { AccountOf } from '../../core/hub/hook.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

/** Needs no permission. It asks in the member's own region, since the hub's may not be enabled in that account. */
export const accountOf: AccountOf = async (credentials, region) => {
  const sts = new STSClient(clientConfig({ credentials, region }));
  return (await callAws('sts:GetCallerIdentity', () => sts.send(new GetCallerIdentityCommand()))).Account;
};
