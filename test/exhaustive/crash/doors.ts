import { afterAll, beforeAll } from 'vitest';
import { seedStack } from '../../../sandbox/cloudformation/seed.ts';
import { startSandbox } from '../../../sandbox/start.ts';
import { arrangeFully } from '../../support/repair/crashes.ts';
import * as t from '../../support/repair/templates.ts';
import { openCliDoor } from './cli-door.ts';
import { openServiceDoor } from './service-door.ts';

export const DOORS = { CLI: openCliDoor, 'state machine': openServiceDoor };

// Each run moves the clock a minute on, and its resources must still look old.
const A_WEEK_MS = 7 * 24 * 3600_000;
const allow = (statement) => ({ Statement: [{ Effect: 'Allow', ...statement }] });

/** The service redeploys only a stack that has a service role. */
const DEPLOY_ROLE = t.role({
  RoleName: 'deploy',
  AssumeRolePolicyDocument: allow({ Action: 'sts:AssumeRole', Principal: { Service: 'cloudformation.amazonaws.com' } }),
  Policies: [{ PolicyName: 'all', PolicyDocument: allow({ Action: '*', Resource: '*' }) }],
});

/** A sandbox and a way to the product, for the tests of one `describe`. */
export function useDoor(name, options) {
  const bench = {
    /** Starts afresh with the scenario's stack broken. `make` may be a function, which first prepares what it needs. */
    async wedge(make) {
      const { sandbox, door } = bench;
      await door.begin();
      const region = sandbox.world.region();
      await seedStack(region, 'ScratchRole', { Resources: { Role: DEPLOY_ROLE } });
      const roleArn = `arn:aws:iam::${region.account}:role/deploy`;
      const { scenario, ids } = await arrangeFully(sandbox, typeof make === 'function' ? { make } : make, { roleArn });
      await sandbox.settle();
      return { sandbox, door, scenario, ids };
    },
  };
  beforeAll(async () => {
    bench.sandbox = await startSandbox({ clockBehindMs: A_WEEK_MS });
    bench.door = await DOORS[name](bench.sandbox, options);
  }, 600_000);
  afterAll(() => bench.sandbox.close());
  return bench;
}
