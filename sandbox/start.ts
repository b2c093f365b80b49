import { cloudControl } from './cloudcontrol/service.ts';
import { cloudFormation } from './cloudformation/service.ts';
import { Faults } from './faults.ts';
import { type CallRecord, Gateway } from './gateway.ts';
import { adminOf } from './iam/caller.ts';
import { type Credentials, credentialVariables, issueCredentials } from './iam/credentials.ts';
import { sessionOf } from './iam/roles.ts';
import { sts } from './iam/sts.ts';
import { dataPlanes, type Runtime, startRuntime } from './runtime/runtime.ts';
import type { Service } from './service.ts';
import { services } from './services/registry.ts';
import { answer } from './wire/endpoint.ts';
import { serve } from './wire/http.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION, World, type WorldOptions } from './world.ts';

// Where the services depart from AWS:
// - HTTP/1.1 only, so a Kinesis client needs a NodeHttpHandler. An operation that is not served answers 501.
// - Inputs are not checked against every constraint, and signatures are verified on the HTTP API only.
// - IAM has few managed policies, an approximate ReadOnlyAccess, no delay, and no packed-size limit on session policies.
//   All accounts are in one organisation.
// - Replies hold ids, names, states and dates, not every setting. Few writes but deletion are served beyond what a
//   repair needs, and most deletions ignore dependants. S3 keeps no object versions.
// - Only tables are restored with their data. RDS snapshots hold none, and EBS snapshots are only taken and listed.
// - CloudTrail's LookupEvents names only deleted resources. DynamoDB has no transactions, expiry or stale indexes.

export interface SandboxOptions extends WorldOptions {
  /** By default a free one. */
  port?: number;
  /** Further services or operations, which outrank the built-in ones. */
  services?: Service[];
}

export interface Connection {
  endpoint: string;
  region: string;
  credentials: Credentials;
}

export interface Sandbox {
  endpoint: string;
  readonly world: World;
  readonly runtime: Runtime;
  faults: Faults;
  /** Every call so far, oldest first. */
  calls: CallRecord[];
  /** An SDK client's configuration, as the account's admin. */
  connection(account?: string, region?: string): Connection;
  /** The same as environment variables. */
  env(account?: string, region?: string): Record<string, string>;
  /** A session of the role, whatever its trust policy says. */
  roleCredentials(roleArn: string, sessionName?: string): Credentials;
  /** Waits until no stack operation, event, message or execution is pending. Throws on errors of wiring. */
  settle(): Promise<void>;
  /** Starts again with an empty world, no faults and no calls, at the same endpoint. */
  reset(options?: WorldOptions): void;
  close(): Promise<void>;
}

export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const faults = new Faults();
  const calls: CallRecord[] = [];
  const server = await serve((request) => answer(gateway, request), options.port);
  const endpoint = server.url;
  const all = [...services, cloudFormation, cloudControl, sts, ...dataPlanes, ...(options.services ?? [])];

  function open(worldOptions: WorldOptions): Gateway {
    const world = new World(worldOptions);
    runtime = startRuntime(world);
    return new Gateway(world, { endpoint, services: all, faults, calls });
  }

  function connection(account = DEFAULT_ACCOUNT, region = DEFAULT_REGION) {
    return { endpoint, region, credentials: issueCredentials(gateway.world, adminOf(account)) };
  }

  let gateway: Gateway;
  let runtime: Runtime;
  try {
    gateway = open(options);
  } catch (error) {
    await server.close();
    throw error;
  }

  return {
    endpoint,
    faults,
    calls,
    connection,
    get world() {
      return gateway.world;
    },
    get runtime() {
      return runtime;
    },
    env(account, region = DEFAULT_REGION) {
      const { credentials } = connection(account, region);
      return { AWS_ENDPOINT_URL: endpoint, AWS_REGION: region, ...credentialVariables(credentials) };
    },
    roleCredentials: (roleArn, name = 'session') => issueCredentials(gateway.world, sessionOf(roleArn, name)),
    settle: () => gateway.world.settle(),
    reset(overrides) {
      gateway.world.end();
      faults.clear();
      calls.length = 0;
      gateway = open({ ...options, ...overrides });
    },
    async close() {
      gateway.world.end();
      await server.close();
    },
  };
}
