import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import type { AwsCredentialIdentityProvider } from '@smithy/types';
import { UnwedgeError } from '../../core/model/errors.ts';
import { callAws } from './errors.ts';
import type { Limiter } from './limiter.ts';
import {
  type AwsSession,
  type Connection,
  clientConfig,
  createSession,
  DEFAULT_MAX_ATTEMPTS,
  DEFAULT_REQUEST_TIMEOUT_MS,
} from './session.ts';
import { timeoutError } from './whole-reply.ts';

type ResolvedConnection = Connection & { region: string; credentials: AwsCredentialIdentityProvider };

const REGION_NAME = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** The region and credentials that the SDK finds, resolved once so that no later client prompts or reads again. */
export async function resolveConnection(given: Connection): Promise<ResolvedConnection> {
  // The AWS CLI honours AWS_DEFAULT_REGION, and the SDK does not.
  const named = given.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || undefined);
  if (named !== undefined) checkRegion(named);
  // A named profile outranks keys in the environment. The SDK says so in eight lines that blame AWS_PROFILE.
  const logger = given.profile ? SILENT : undefined;
  const settings = clientConfig({ ...given, region: named });
  // The SDK hands these to its credential providers, and those of IAM Identity Center take a handler from nowhere else.
  const options = { ...settings, logger, clientConfig: { requestHandler: settings.requestHandler } };
  const resolved = () => new STSClient(options).config;
  const region = await resolved()
    .region()
    .catch((cause: unknown) => {
      throw new UnwedgeError('NoRegion', 'No AWS region is set.', { cure: 'Pass --region or set AWS_REGION.', cause });
    });
  checkRegion(region);
  const credentials = survivingStalls(() => resolved().credentials, given.requestTimeoutMs);
  await callAws('sts:GetCallerIdentity', credentials);
  return { ...given, region, credentials };
}

/** A session under the user's own credentials. */
export async function signIn(given: Connection, limiter: Limiter): Promise<{ session: AwsSession; callerArn: string }> {
  const connection = await resolveConnection(given);
  const { Account: account, Arn: callerArn } = await callAws('sts:GetCallerIdentity', () =>
    new STSClient(clientConfig(connection)).send(new GetCallerIdentityCommand()),
  );
  const partition = callerArn?.split(':')[1];
  if (!account || !callerArn || !partition) {
    throw new UnwedgeError('AwsFailure', 'sts:GetCallerIdentity named no account.');
  }
  return { session: createSession({ partition, account, region: connection.region }, connection, limiter), callerArn };
}

function checkRegion(region: string): void {
  if (!REGION_NAME.test(region)) {
    throw new UnwedgeError('NoRegion', `"${region}" is not an AWS region.`, { cure: 'Use a name such as eu-west-1.' });
  }
}

/**
 * The SDK reads a container's credentials through a handler of its own, which waits for a body for ever. Elsewhere a
 * long wait may be a person at a prompt. A provider repeats its pending answer, so each further try needs a new one.
 */
function survivingStalls(
  newProvider: () => AwsCredentialIdentityProvider,
  timeoutMs = DEFAULT_REQUEST_TIMEOUT_MS,
): AwsCredentialIdentityProvider {
  const { AWS_CONTAINER_CREDENTIALS_FULL_URI: full, AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: relative } = process.env;
  let provider = newProvider();
  if (!full && !relative) return provider;
  return async (properties) => {
    for (let attempt = 0; attempt < DEFAULT_MAX_ATTEMPTS; attempt++) {
      let timer: NodeJS.Timeout | undefined;
      const stall = new Promise<undefined>((resolve) => {
        timer = setTimeout(resolve, timeoutMs, undefined);
      });
      const credentials = await Promise.race([provider(properties), stall]).finally(() => clearTimeout(timer));
      if (credentials) return credentials;
      provider = newProvider();
    }
    throw timeoutError("Reading the container's credentials");
  };
}
