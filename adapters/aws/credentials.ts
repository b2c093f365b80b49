import type { AwsCredentialIdentityProvider } from '@smithy/types';
import { DEFAULT_MAX_ATTEMPTS, DEFAULT_REQUEST_TIMEOUT_MS } from './session.ts';
import { timeoutError } from './whole-reply.ts';

/**
 * The SDK reads a container's credentials through a handler of its own, which waits for a body for ever. Elsewhere a
 * long wait may be a person at a prompt. A provider repeats its pending answer, so each further try needs a new one.
 */
export function survivingStalls(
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
