import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { KMS } from '@aws-sdk/client-kms';
import { S3 } from '@aws-sdk/client-s3';
import { SNS } from '@aws-sdk/client-sns';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { resourcesFor } from '../probes/stage.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { POLICY, TRUST } from './fixtures.ts';
import { startMoto } from './server.ts';

const resource = (name, Properties = {}) => ({ Type: `AWS::${name}`, Properties });
const ref = (Ref) => ({ Ref });

const shop = (name) => ({
  Bucket: resource('S3::Bucket', { BucketName: `${name}-files` }),
  Topic: resource('SNS::Topic', { TopicName: name }),
  Key: resource('KMS::Key', { KeyPolicy: POLICY }),
  Queue: resource('SQS::Queue', { QueueName: name }),
  Logs: resource('Logs::LogGroup', { LogGroupName: name }),
  Role: resource('IAM::Role', { RoleName: name, AssumeRolePolicyDocument: JSON.parse(TRUST) }),
  ...resourcesFor('DynamoDB::Table'),
});

/** Among these, moto gives many a physical id that AWS would not. */
const wide = {
  ...shop('wide'),
  ...resourcesFor('EC2::Route'),
  ...resourcesFor('EC2::SubnetRouteTableAssociation'),
  ...resourcesFor('EC2::VPCGatewayAttachment'),
  ...resourcesFor('EC2::SecurityGroupIngress'),
  ...resourcesFor('EC2::EIP'),
  ...resourcesFor('ECS::Cluster'),
  Images: resource('ECR::Repository', { RepositoryName: 'wide' }),
  ...resourcesFor('Kinesis::Stream'),
  ...resourcesFor('SSM::Parameter'),
  Rule: resource('Events::Rule', { Name: 'wide', ScheduleExpression: 'rate(1 day)' }),
  ...resourcesFor('Route53::RecordSet'),
  ...resourcesFor('ApiGateway::Resource'),
  Function: resource('Lambda::Function', {
    Role: { 'Fn::GetAtt': ['Role', 'Arn'] },
    Runtime: 'python3.12',
    Handler: 'index.handler',
    Code: { ZipFile: 'pass' },
  }),
  Version: resource('Lambda::Version', { FunctionName: ref('Function') }),
  Permission: resource('Lambda::Permission', {
    FunctionName: ref('Function'),
    Action: 'lambda:InvokeFunction',
    Principal: 'sns.amazonaws.com',
  }),
  Inline: resource('IAM::Policy', { PolicyName: 'inline', PolicyDocument: JSON.parse(POLICY), Roles: [ref('Role')] }),
  Managed: resource('IAM::ManagedPolicy', { PolicyDocument: JSON.parse(POLICY) }),
  Profile: resource('IAM::InstanceProfile', { Roles: [ref('Role')] }),
};

let moto;
let stacks;
beforeAll(async () => {
  moto = await startMoto();
  stacks = new CloudFormation({ ...moto.connection, maxAttempts: 1 });
  const templates = {
    wide,
    ...Object.fromEntries(['clean', 'hit', 'keyed', 'doomed'].map((name) => [name, shop(name)])),
  };
  for (const [StackName, Resources] of Object.entries(templates)) {
    await stacks.createStack({
      StackName,
      TemplateBody: JSON.stringify({ Resources }),
      Capabilities: ['CAPABILITY_NAMED_IAM'],
    });
  }
});
afterAll(() => moto?.close());

async function detect(stack, home = scratchFolder()) {
  const { code, stderr, json } = await runCli(moto, ['detect', '--stack', stack, '--json'], { home });
  expect(code, stderr).toBe(0);
  return json();
}

const verdicts = ({ findings }) => findings.map(({ logicalId, verdict }) => `${logicalId} ${verdict}`).sort();

async function physicalIdOf(StackName, LogicalResourceId) {
  const { StackResourceDetail } = await stacks.describeStackResource({ StackName, LogicalResourceId });
  return StackResourceDetail.PhysicalResourceId;
}

it('finds nothing in a clean stack', async () => {
  const report = await detect('clean');
  expect(report.findings).toEqual([]);
  expect(report.notChecked).toEqual([]);
});

it('confirms no live resource, whatever physical id moto gives it', async () => {
  const report = await detect('wide');
  expect(report.findings.filter(({ verdict }) => verdict !== 'unconfirmed')).toEqual([]);
  expect(report.notChecked.length + report.findings.length).toBeLessThan(Object.keys(wide).length / 3);
});

it('confirms what was deleted, and takes one that was made again by hand for a namesake', async () => {
  const home = scratchFolder();
  await new S3(moto.connection).deleteBucket({ Bucket: 'hit-files' });
  const sns = new SNS(moto.connection);
  await sns.deleteTopic({ TopicArn: await physicalIdOf('hit', 'Topic') });
  expect(verdicts(await detect('hit', home))).toEqual(['Bucket confirmed', 'Topic confirmed']);

  await sns.createTopic({ Name: 'hit' });
  expect(verdicts(await detect('hit', home))).toEqual(['Bucket confirmed', 'Topic replaced']);
  expect(verdicts(await detect('hit', home))).toEqual(['Bucket confirmed', 'Topic replaced']);
});

it('gives the deadline of a key that awaits deletion', async () => {
  const KeyId = await physicalIdOf('keyed', 'Key');
  const { DeletionDate } = await new KMS(moto.connection).scheduleKeyDeletion({ KeyId, PendingWindowInDays: 7 });
  expect((await detect('keyed')).findings).toMatchObject([
    { verdict: 'confirmed', physicalId: KeyId, recoverableUntil: DeletionDate.toISOString() },
  ]);
});

it('reports a named stack that is gone', async () => {
  await stacks.deleteStack({ StackName: 'doomed' });
  expect((await detect('doomed')).findings).toMatchObject([{ verdict: 'stack-missing', stackName: 'doomed' }]);
});
