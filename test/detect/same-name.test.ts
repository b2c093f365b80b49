import {
  CloudWatchLogsClient,
  CreateLogGroupCommand,
  PutRetentionPolicyCommand,
} from '@aws-sdk/client-cloudwatch-logs';
import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { CreateRoleCommand, IAMClient } from '@aws-sdk/client-iam';
import { describe, expect, it } from 'vitest';
import { OPERATION_TAG } from '../../core/catalog/remedies.ts';
import { repairStacks } from '../../core/repair/repair-stacks.ts';
import { useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';
import { sequelIn } from './sequel.ts';

const aws = useAccount();
const then = sequelIn(aws);
const StreamSpecification = { StreamViewType: 'NEW_IMAGE' };

async function remakeTable(stack, TableName) {
  await aws.remove(stack, 'Orders');
  aws.pass(20);
  await aws.client(DynamoDBClient).send(new CreateTableCommand({ ...r.table().Properties, TableName }));
  aws.pass(20);
}

const turnStreamOn = ({ findings }) =>
  then.run(findings[0].cure, 'update-table', {
    'StreamEnabled=true,StreamViewType=VIEW_TYPE': { StreamEnabled: true, ...StreamSpecification },
  });

async function redeployTableSeenByAScan() {
  const Resources = { Jobs: r.queue(), Orders: r.table({ TableName: 'orders' }) };
  await aws.deploy('Data', Resources);
  await aws.scan();
  await aws.deploy('Data', { Jobs: r.queue() });
  aws.pass(20);
  await aws.deploy('Data', Resources);
}

describe('the same name, a different resource', () => {
  it('says that a log group which Lambda made anew was replaced', async () => {
    const { ids } = await aws.deploy('App', { Logs: r.logGroup({ RetentionInDays: 7 }) });
    await aws.remove('App', 'Logs');
    aws.pass(20);
    await aws.client(CloudWatchLogsClient).send(new CreateLogGroupCommand({ logGroupName: ids.Logs }));
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['replaced App/Logs']);
    const { StackResourceDrift } = await then.run(report.findings[0].cure, 'detect-stack-resource-drift');
    expect(StackResourceDrift.PropertyDifferences).toMatchObject([
      { PropertyPath: '/RetentionInDays', ExpectedValue: '7' },
    ]);
    await aws
      .client(CloudWatchLogsClient)
      .send(new PutRetentionPolicyCommand({ logGroupName: ids.Logs, retentionInDays: 7 }));
    expect(
      (await then.run(report.findings[0].cure, 'detect-stack-resource-drift')).StackResourceDrift
        .StackResourceDriftStatus,
    ).toBe('IN_SYNC');
    await then.expectDeploy('App', () => ({ Logs: r.logGroup({ RetentionInDays: 14 }) }));
  });

  it('never offers to remove a table restored from a backup, even once a failed deploy has touched it', async () => {
    const { ids } = await aws.deploy('Data', { Orders: r.table({ StreamSpecification }) });
    await remakeTable('Data', ids.Orders);
    aws.controls.fail({
      logicalId: 'Orders',
      action: 'update',
      reason: 'StreamArn was not found for resource',
      times: 1,
    });
    await aws.change('Data', 'Orders', { DeletionProtectionEnabled: true });
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['replaced Data/Orders']);
    expect(report).toMatchObject({ tickets: [{ items: [{ verbs: ['abort', 'adopt', 'leave'] }] }], failures: [] });
    expect(verdictsOf(await aws.scan())).toEqual(['replaced Data/Orders']);
    await turnStreamOn(report);
    await then.expectDeploy('Data');
  });

  it('blames the replaced table when a mapping fails on its old stream', async () => {
    const Resources = { Orders: r.table({ StreamSpecification }), Role: r.role(), Reader: r.lambda() };
    const { ids } = await aws.deploy('Data', Resources);
    await remakeTable('Data', ids.Orders);
    const Properties = { FunctionName: { Ref: 'Reader' }, EventSourceArn: { 'Fn::GetAtt': ['Orders', 'StreamArn'] } };
    const { failures } = await aws.deploy('Data', {
      ...Resources,
      Mapping: { Type: 'AWS::Lambda::EventSourceMapping', Properties },
    });
    expect(failures[0]).toMatch(/^Mapping: .*Stream/);
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['replaced Data/Orders']);
    await turnStreamOn(report);
    const { Table } = await then.run(report.findings[0].cure, 'describe-table');
    const Mapping = {
      Type: 'AWS::Lambda::EventSourceMapping',
      Properties: { ...Properties, EventSourceArn: Table.LatestStreamArn },
    };
    expect(Table.LatestStreamArn).toContain('/stream/');
    await then.expectDeploy('Data', () => ({
      ...Resources,
      Mapping,
      Orders: r.table({ StreamSpecification, DeletionProtectionEnabled: true }),
    }));
  });

  it('is not fooled by an API of the same name and another id', async () => {
    await aws.deploy('Web', { Api: { Type: 'AWS::ApiGateway::RestApi', Properties: { Name: 'web' } } });
    await aws.remove('Web', 'Api');
    aws.region.resources.add({
      type: 'AWS::ApiGateway::RestApi',
      physicalId: 'a1b2c3d4e5',
      properties: { Name: 'web' },
    });
    expect(verdictsOf(await aws.scan())).toEqual(['confirmed Web/Api']);
    expect((await then.recreateAndDeploy('Web')).ids.Api).not.toBe('a1b2c3d4e5');
    expect(aws.region.resources.list('AWS::ApiGateway::RestApi')).toHaveLength(2);
  });

  it('says that a retained alias still holds its name, and calls nothing deleted', async () => {
    const Name = r.alias({ AliasName: 'alias/app', TargetKeyId: { Ref: 'Key' } });
    const Resources = { Key: { ...r.key(), DeletionPolicy: 'Retain' }, Name: { ...Name, DeletionPolicy: 'Retain' } };
    await aws.deploy('Keys', Resources);
    await aws.deleteStack('Keys');
    await aws.deploy('Keys', Resources);
    const report = await aws.scan();
    expect(report).toMatchObject({
      findings: [{ logicalId: 'Keys', verdict: 'stuck', causes: ['name-taken'] }],
      failures: [
        {
          event: { logicalId: 'Name', codes: expect.arrayContaining(['NameTaken']) },
          cure: expect.stringContaining('retained'),
        },
      ],
    });
    await then.run(report.failures[0].cure, 'delete-alias', { ALIAS: 'alias/app' });
    await then.run(await then.deferred(), 'delete-stack');
    await then.expectDeploy('Keys');
  });

  it('closes the finding once a deploy has updated the newcomer', async () => {
    const { ids } = await aws.deploy('Data', { Orders: r.table() });
    await aws.scan();
    await remakeTable('Data', ids.Orders);
    expect(verdictsOf(await aws.scan())).toEqual(['replaced Data/Orders']);
    await aws.change('Data', 'Orders', { DeletionProtectionEnabled: true });
    expect(verdictsOf(await aws.scan())).toEqual(['recovered Data/Orders']);
    expect(verdictsOf(await aws.scan())).toEqual([]);
  });

  it('takes a role with an operation’s tag for the stack’s own, whichever store made it', async () => {
    const { ids } = await aws.deploy('App', { Role: r.role() });
    await aws.scan();
    await aws.remove('App', 'Role');
    aws.pass(20);
    const AssumeRolePolicyDocument = JSON.stringify(r.trusting('lambda.amazonaws.com'));
    const Tags = [{ Key: OPERATION_TAG, Value: '0123456789abcdef' }];
    await aws.client(IAMClient).send(new CreateRoleCommand({ RoleName: ids.Role, AssumeRolePolicyDocument, Tags }));
    expect([verdictsOf(await aws.scan()), verdictsOf(await aws.scan())]).toEqual([[], []]);
  });

  it('takes a table that an operation recreated for the stack’s own, and the next of that name for a stranger', async () => {
    const { ids } = await aws.deploy('Data', { Orders: r.table() });
    await aws.scan();
    await aws.remove('Data', 'Orders');
    aws.pass(20);
    const remediate = [{ name: ids.Orders, verb: 'recreate' }];
    const request = { remediate, digests: [], converge: 'deploy', approver: aws.ports.callerArn };
    expect((await repairStacks(request, aws.ports)).result).toBe('drift-repair-applied');
    expect(verdictsOf(await aws.scan())).not.toContain('replaced Data/Orders');
    expect([verdictsOf(await aws.scan()), await aws.stored()]).toEqual([[], []]);
    aws.pass(3600);
    await remakeTable('Data', ids.Orders);
    expect(verdictsOf(await aws.scan())).toEqual(['replaced Data/Orders']);
  });

  it('takes a resource that CloudFormation dropped and made again for the stack’s own', async () => {
    await redeployTableSeenByAScan();
    aws.pass(100);
    aws.controls.fail({ logicalId: 'Orders', action: 'update', reason: 'Something else went wrong' });
    await aws.change('Data', 'Orders', { DeletionProtectionEnabled: true });
    expect(verdictsOf(await aws.scan())).toEqual([]);
  });

  it('does not mistake a resource that CloudFormation made again while lists showed its name alone', async () => {
    await redeployTableSeenByAScan();
    await aws.seed(30, { A: r.table(), B: r.table(), C: r.table(), D: r.table() });
    aws.faults.latency(100, { operation: 'GetTemplate', when: ({ input }) => input.StackName.includes('/Data/') });
    const calls = await aws.callsOf(() => aws.scan());
    expect(calls.filter(({ input }) => input.TableName === 'orders')).toEqual([]);
    expect(verdictsOf(await aws.scan({ stacks: ['Data'] }))).toEqual([]);
  });

  it('finds within a day a table that was replaced while lists showed its name alone', async () => {
    const { ids } = await aws.deploy('Data', { Orders: r.table() });
    await aws.seed(30, { A: r.table(), B: r.table(), C: r.table(), D: r.table() });
    await aws.scan();
    await remakeTable('Data', ids.Orders);
    aws.ports.clock.skip(24 * 3600_000);
    expect(verdictsOf(await aws.scan())).toEqual(['replaced Data/Orders']);
    const described = (await aws.callsOf(() => aws.scan())).filter(({ operation }) => operation === 'DescribeTable');
    expect(described.length).toBeLessThan(30);
  });

  it('does not call a table replaced while its tags, which may name an operation, cannot be read', async () => {
    const { ids } = await aws.deploy('Data', { Orders: r.table() });
    await remakeTable('Data', ids.Orders);
    const lift = aws.faults.throttle({ operation: 'ListTagsOfResource' });
    expect(verdictsOf(await aws.scan())).toEqual(['unconfirmed Data/Orders']);
    lift();
    expect(verdictsOf(await aws.scan())).toEqual(['replaced Data/Orders']);
  });

  it('draws nothing from resource times that are older than their stack', async () => {
    await aws.deploy('Data', { Orders: r.table() });
    const { stacks } = aws.ports.cloud;
    const listResources = async (id) =>
      (await stacks.listResources(id)).map((resource) => ({ ...resource, updatedAt: '2011-06-21T20:15:58.000Z' }));
    aws.ports.cloud = { ...aws.ports.cloud, stacks: { ...stacks, listResources } };
    expect((await aws.scan()).result).toBe('no-drift-detected');
  });
});
