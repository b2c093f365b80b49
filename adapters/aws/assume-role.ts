import { AssumeRoleCommand, type AssumeRoleRequest, STSClient } from '@aws-sdk/client-sts';
import type { AwsCredentialIdentity } from '@smithy/types';
import { UnwedgeError } from '../../core/model/errors.ts';
import { once } from '../../core/model/once.ts';
import { callAws, isAwsError } from './errors.ts';
import { type Connection, clientConfig } from './session.ts';

type Way = Connection & { otherRegion?: string };

// Its STS endpoint cannot be deactivated.
const ALWAYS_ACTIVE_REGION = 'us-east-1';

/**
 * The credentials last an hour, which outlasts any Lambda invocation, and work in every region. The role's account may
 * have deactivated STS in ours, and then `otherRegion` is asked.
 */
export async function assumeRole(
  request: AssumeRoleRequest,
  { otherRegion, ...connection }: Way = {},
): Promise<AwsCredentialIdentity> {
  const ask = (region = connection.region) =>
    new STSClient(clientConfig({ ...connection, region })).send(new AssumeRoleCommand(request));
  const lastResort = request.RoleArn?.startsWith('arn:aws:') ? ALWAYS_ACTIVE_REGION : undefined;
  const { Credentials } = await callAws('sts:AssumeRole', () =>
    ask().catch(async (error: unknown) => {
      if (!isAwsError(error, 'RegionDisabledException')) throw error;
      // Whatever goes wrong in the other region, it may be that our own account has not enabled it.
      return ask(otherRegion).catch((later: unknown) => (lastResort ? ask(lastResort) : Promise.reject(later)));
    }),
  );
  if (!Credentials?.AccessKeyId || !Credentials.SecretAccessKey) {
    throw new UnwedgeError('AwsFailure', 'sts:AssumeRole gave no credentials.');
  }
  return {
    accessKeyId: Credentials.AccessKeyId,
    secretAccessKey: Credentials.SecretAccessKey,
    sessionToken: Credentials.SessionToken,
  };
}

/** Assumes the role on first use, so that a refusal is the failure of the call that needed it. */
export function assumeRoleLazily(request: AssumeRoleRequest, way?: Way) {
  return once(() => assumeRole(request, way));
}
