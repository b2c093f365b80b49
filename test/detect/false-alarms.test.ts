import { describe, expect, it } from 'vitest';
import { gapsOf, useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';
import { sequelIn } from './sequel.ts';

const aws = useAccount();
const then = sequelIn(aws);
const fail = (logicalId, action, reason) => aws.controls.fail({ logicalId, action, reason, times: 1 });

describe('what looks like a deletion and is none', () => {
  it('names the role and the action when a deploy may not read an attribute', async () => {
    const Resources = { Users: r.userPool(), Role: r.role(), Trigger: r.lambda() };
    await aws.deploy('Auth', Resources);
    const role = 'arn:aws:sts::111111111111:assumed-role/deployer';
    fail(
      'Invoke',
      'create',
      `Unable to retrieve Arn attribute for AWS::Cognito::UserPool, with error message User: ${role}/session is not authorized to perform: cognito-idp:DescribeUserPool on resource`,
    );
    const Properties = {
      FunctionName: { Ref: 'Trigger' },
      Action: 'lambda:InvokeFunction',
      Principal: 'cognito-idp.amazonaws.com',
      SourceArn: r.arnOf('Users'),
    };
    await aws.deploy('Auth', { ...Resources, Invoke: { Type: 'AWS::Lambda::Permission', Properties } });
    const report = await aws.scan();
    expect(report).toMatchObject({
      findings: [],
      failures: [{ kind: 'unexplained', event: { deniedRole: role, deniedAction: 'cognito-idp:DescribeUserPool' } }],
    });
    expect(report.failures[0].cure).toContain(`Grant cognito-idp:DescribeUserPool to ${role}`);
    await then.expectDeploy('Auth');
  });

  it('does not report what a failed first create has removed again', async () => {
    fail('Policy', 'create', 'Unable to retrieve Arn attribute for AWS::ECR::Repository, with error message null');
    const Policy = r.policy({ PolicyDocument: r.allowing('ecr:*', r.arnOf('Images')) });
    await aws.deploy('Build', { Images: r.repository(), Role: r.role(), Policy });
    const report = await aws.scan();
    expect(report).toMatchObject({
      result: 'drift-findings',
      findings: [{ verdict: 'stuck', logicalId: 'Build' }],
      tickets: [],
      failures: [{ event: { logicalId: 'Policy' } }],
    });
    expect(gapsOf(report)).toEqual(['no-live-resource Build/Build']);
    await then.run(await then.deferred(), 'delete-stack');
    await then.expectDeploy('Build');
  });

  it('waits for a role that reads as missing right after its creation', async () => {
    aws.sandbox.world.clock.catchUp();
    const { ids } = await aws.deploy('App', { Role: r.role() });
    const appear = aws.hide('AWS::IAM::Role', ids.Role);
    expect(await aws.scan()).toMatchObject({ findings: [{ verdict: 'unconfirmed', doubt: 'too-new' }], tickets: [] });
    appear();
    expect(verdictsOf(await aws.scan())).toEqual(['recovered App/Role']);
    await then.expectDeploy('App');
  });

  it('issues no ticket while a service denies that most of its resources exist, and confirms a loss that lasts', async () => {
    await aws.seed(6, { ...Object.fromEntries([...'ABCDE'].map((id) => [id, r.role()])), Jobs: r.queue() });
    const roles = aws.region.resources.list('AWS::IAM::Role');
    const [, ...reappear] = roles.map(({ type, physicalId }) => aws.hide(type, physicalId));
    await aws.remove('Fleet005', 'Jobs');
    for (const request of [{}, {}, { stacks: ['Fleet000', 'Fleet005'] }]) {
      const { findings, tickets } = await aws.scan(request);
      expect(new Set(findings.filter(({ logicalId }) => logicalId !== 'Jobs').map(({ doubt }) => doubt))).toEqual(
        new Set(['absence-spike']),
      );
      expect(tickets).toMatchObject([{ items: [{ logicalId: 'Jobs' }] }]);
    }
    for (const putBack of reappear) putBack();
    aws.ports.clock.skip(10 * 60_000);
    const verdicts = (await aws.scan()).findings.map(({ verdict }) => verdict);
    expect(verdicts.filter((verdict) => verdict === 'confirmed')).toHaveLength(2);
    expect(verdicts.filter((verdict) => verdict === 'recovered')).toHaveLength(29);
  });

  it('confirms a real mass deletion ten minutes after first seeing it', async () => {
    await aws.seed(5, Object.fromEntries([...'ABCDE'].map((id) => [id, r.topic()])));
    for (const { type, physicalId } of aws.region.resources.list('AWS::SNS::Topic')) aws.hide(type, physicalId);
    expect((await aws.scan()).tickets).toEqual([]);
    aws.ports.clock.skip(10 * 60_000);
    expect((await aws.scan()).tickets.map(({ items }) => items.length)).toEqual([5, 5, 5, 5, 5]);
  });

  it("treats a handler's error code as a hint only", async () => {
    await aws.deploy('Org', { Jobs: r.queue() });
    fail('Reports', 'create', 'Resource handler returned message: "No permission" (HandlerErrorCode: AccessDenied)');
    await aws.deploy('Org', { Jobs: r.queue(), Reports: r.workGroup() });
    expect(await aws.scan()).toMatchObject({ findings: [], failures: [{ event: { codes: ['AccessDenied'] } }] });
    await then.expectDeploy('Org');
  });

  it('asks RDS about a cluster that an event calls not found', async () => {
    await aws.deploy('Db', { Cluster: r.databaseCluster() });
    fail('Cluster', 'update', 'DBCluster not found (HandlerErrorCode: NotFound)');
    await aws.change('Db', 'Cluster', { DeletionProtection: true });
    const report = await aws.scan();
    expect(report).toMatchObject({
      result: 'no-drift-detected',
      stacks: [{ checked: 1 }],
      failures: [{ event: { logicalId: 'Cluster', status: 'UPDATE_FAILED', codes: ['NotFound'] } }],
    });
    expect(report.failures[0].cure).toContain('nothing should be removed');
    await then.expectDeploy('Db');
  });

  it('tells a silent provider from a missing one', async () => {
    const { ids } = await aws.deploy('Providers', { Calls: r.topic() });
    await aws.deploy('App', { Callout: r.custom({ ServiceToken: ids.Calls }) });
    const reason = 'CloudFormation did not receive a response from your Custom Resource.';
    aws.controls.fail({ logicalId: 'Callout', action: 'delete', reason });
    await aws.deleteStack('App');
    const report = await aws.scan();
    expect(report).toMatchObject({
      findings: [{ verdict: 'stuck', causes: ['custom-resource'] }],
      failures: [{ event: { codes: ['ProviderSilent'] } }],
    });
    await then.run(report.failures[0].cure, 'delete-stack');
    await then.expectDeleted('App');
  });
});

describe('the age of a resource', () => {
  it('confirms an old resource seconds after a deploy failed on it', async () => {
    await aws.deploy('App', { Jobs: r.queue() });
    await aws.remove('App', 'Jobs');
    aws.sandbox.world.clock.catchUp();
    await aws.change('App', 'Jobs', { DelaySeconds: 5 });
    expect(verdictsOf(await aws.scan({ stacks: ['App'] }))).toEqual(['confirmed App/Jobs']);
  });

  it('waits for one that an update has just put in place of another', async () => {
    await aws.deploy('App', { Jobs: r.queue({ QueueName: 'old' }) });
    aws.sandbox.world.clock.catchUp();
    await aws.change('App', 'Jobs', { QueueName: 'new' });
    await aws.remove('App', 'Jobs');
    expect((await aws.scan()).findings).toMatchObject([{ doubt: 'too-new' }]);
    aws.ports.clock.skip(121_000);
    expect(verdictsOf(await aws.scan())).toEqual(['confirmed App/Jobs']);
  });
});
