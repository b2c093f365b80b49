import { CloudFormationClient, ContinueUpdateRollbackCommand } from '@aws-sdk/client-cloudformation';
import { describe, expect, it } from 'vitest';
import { gapsOf, useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const fail = (logicalId, action) => aws.controls.fail({ logicalId, action, reason: 'Something went wrong' });
const policy = (PolicyName) => r.policy({ PolicyName, PolicyDocument: r.allowing('sqs:*', '*') });
const doubted = { findings: [{ logicalId: 'Policy', verdict: 'unconfirmed', doubt: 'half-applied' }], tickets: [] };
const doubtedAndStuck = {
  findings: [...doubted.findings, { verdict: 'stuck' }],
  tickets: [{ items: [{ verdict: 'stuck' }] }],
};

/** Renames the policy, fails on the queue after it, and rolls back. */
async function renameAndFail() {
  await aws.deploy('App', { Role: r.role(), Policy: policy('old'), Jobs: r.queue() });
  fail('Jobs', 'update');
  const Jobs = { ...r.queue({ DelaySeconds: 5 }), DependsOn: 'Policy' };
  return (await aws.deploy('App', { Role: r.role(), Policy: policy('new'), Jobs })).status;
}

describe('a template that is not what was applied', () => {
  it('does not confirm a policy that a stopped update never came to rename', async () => {
    await aws.deploy('App', { Role: r.role(), Policy: policy('old'), Jobs: r.queue() });
    fail('Jobs', 'update');
    const Policy = { ...policy('new'), DependsOn: 'Jobs' };
    const Resources = { Role: r.role(), Policy, Jobs: r.queue({ DelaySeconds: 5 }) };
    expect((await aws.deploy('App', Resources, { disableRollback: true })).status).toBe('UPDATE_FAILED');
    expect(await aws.scan()).toMatchObject(doubtedAndStuck);
  });

  it('does not confirm a policy that a rollback failed to rename back, nor once it is skipped', async () => {
    fail('Policy', 'rollback');
    expect(await renameAndFail()).toBe('UPDATE_ROLLBACK_FAILED');
    expect(await aws.scan()).toMatchObject(doubtedAndStuck);
    const skip = new ContinueUpdateRollbackCommand({ StackName: 'App', ResourcesToSkip: ['Policy'] });
    await aws.client(CloudFormationClient).send(skip);
    await aws.sandbox.settle();
    expect(await aws.scan()).toMatchObject({ ...doubted, stacks: [{ status: 'UPDATE_ROLLBACK_COMPLETE' }] });
  });

  it('confirms a policy that was deleted after a whole rollback', async () => {
    expect(await renameAndFail()).toBe('UPDATE_ROLLBACK_COMPLETE');
    await aws.remove('App', 'Policy');
    expect(verdictsOf(await aws.scan())).toEqual(['confirmed App/Policy']);
  });

  it('assumes no default group for a schedule that the template lacks', async () => {
    await aws.deploy('App', { Jobs: r.queue() });
    const { stacks } = aws.ports.cloud;
    async function listResources(id) {
      const [queue] = await stacks.listResources(id);
      return [queue, { ...queue, logicalId: 'Nightly', type: 'AWS::Scheduler::Schedule', physicalId: 'nightly' }];
    }
    aws.ports.cloud = { ...aws.ports.cloud, stacks: { ...stacks, listResources } };
    const report = await aws.scan();
    expect([report.findings, gapsOf(report)]).toEqual([[], ['unresolved-identifier App/Nightly']]);
  });
});
