import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli } from '../support/product.ts';
import { deploy } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  const Resources = { Jobs: { Type: 'AWS::SQS::Queue' } };
  for (let index = 0; index < 12; index++) await deploy(sandbox, `App${index}`, { Resources });
});
afterAll(() => sandbox.close());

describe('UNWEDGE_QUOTA_SHARE', () => {
  it.each([
    ['left unset, has a scan watch for deploys', '', true],
    ['set to the old default, stays fixed', '0.5', false],
  ])('%s', async (_, UNWEDGE_QUOTA_SHARE, watches) => {
    sandbox.calls.length = 0;
    expect((await runCli(sandbox, ['detect'], { env: { UNWEDGE_QUOTA_SHARE } })).code).toBe(0);
    const filters = sandbox.calls.flatMap(({ input }) => input.StackStatusFilter ?? []);
    expect(filters.includes('UPDATE_IN_PROGRESS')).toBe(watches);
  });
});
