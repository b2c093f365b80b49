import type {
  AwsCredentialIdentity,
  AwsCredentialIdentityProvider,
  FinalizeRequestMiddleware,
  MiddlewareStack,
} from '@smithy/types';
import { memoized } from '../../core/model/once.ts';
import type { Place } from '../../core/model/place.ts';
import { classifyAwsError } from './errors.ts';
import type { Limiter } from './limiter.ts';
import { WholeReplyHandler } from './whole-reply.ts';

export type Credentials = AwsCredentialIdentity | AwsCredentialIdentityProvider;

/** How to reach AWS. What is left out comes from the environment, by the SDK's own rules. */
export interface Connection {
  region?: string;
  profile?: string;
  credentials?: Credentials;
  endpoint?: string;
  maxAttempts?: number;
  requestTimeoutMs?: number;
}

interface SdkClient {
  config: { serviceId: string };
  // biome-ignore lint/suspicious/noExplicitAny: every client narrows the stack to its own inputs and outputs.
  middlewareStack: MiddlewareStack<any, any>;
}

type ClientConfig = ReturnType<typeof clientConfig>;
export type ClientClass<Client> = new (config: ClientConfig) => Client;

/** One identity in one place. Every call through its clients, retries included, waits for the limiter. */
export interface AwsSession {
  place: Place;
  connection: Connection;
  /** `region` is for what a global service keeps in one region alone. */
  client<Client extends SdkClient>(type: ClientClass<Client>, region?: string): Client;
}

export const DEFAULT_REQUEST_TIMEOUT_MS = 15_000;
export const DEFAULT_MAX_ATTEMPTS = 4;

// One handler for all clients, so that accounts and operations reuse each other's connections.
const handlerFor = memoized((timeoutMs: number) => new WholeReplyHandler(timeoutMs));

/** For clients that need no pacing: those of Unwedge's own table, bucket, queues and state machines. */
export function clientConfig({ requestTimeoutMs = DEFAULT_REQUEST_TIMEOUT_MS, ...connection }: Connection = {}) {
  // SQS would otherwise send a signed request to whatever host a queue's URL names, past the configured endpoint.
  return {
    ...connection,
    maxAttempts: connection.maxAttempts ?? DEFAULT_MAX_ATTEMPTS,
    requestHandler: handlerFor(requestTimeoutMs),
    useQueueUrlAsEndpoint: false,
  };
}

export function createSession(place: Place, connection: Connection, limiter: Limiter): AwsSession {
  const clientsIn = memoized((_region: string) => new Map<unknown, unknown>());
  const session: AwsSession = {
    place,
    connection,
    client<Client extends SdkClient>(type: ClientClass<Client>, region = place.region) {
      const clients = clientsIn(region);
      if (!clients.has(type)) {
        const client = new type(clientConfig({ ...connection, region }));
        const pace: FinalizeRequestMiddleware<object, object> = (next, context) => async (request) => {
          const operation = String(context.commandName).replace(/Command$/, '');
          await limiter.admit({ ...place, region }, client.config.serviceId, operation, session);
          return next(request).catch((error: unknown) => {
            if (classifyAwsError(error).kind === 'throttled') limiter.noteThrottle?.(place);
            throw error;
          });
        };
        // Inside the retry loop, so that retries are paced too, and before signing, so that no signature grows old.
        client.middlewareStack.addRelativeTo(pace, { relation: 'before', toMiddleware: 'httpSigningMiddleware' });
        clients.set(type, client);
      }
      return clients.get(type) as Client;
    },
  };
  return session;
}
