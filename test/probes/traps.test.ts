import { EC2Client } from '@aws-sdk/client-ec2';
import { RDS } from '@aws-sdk/client-rds';
import { S3 } from '@aws-sdk/client-s3';
import { SNSClient } from '@aws-sdk/client-sns';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { awsProber } from '../../adapters/probes/prober.ts';
import { S3_OBJECT_TYPE } from '../../core/catalog/facts.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { kindOf } from '../../sandbox/services/model/kind.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { deleteOutOfBand, liveResource } from '../support/stacks.ts';
import { checkOne, FLEET, logicalIdOf, ONE_STACK, proberAt, resourcesFor, seed, sessionAt } from './stage.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const read = (target, scope?) => checkOne(proberAt(sandbox.connection()), target, scope);
const stateOf = async (target, scope?) => (await read(target, scope)).state;

async function deployed(name, properties = {}) {
  const logicalId = logicalIdOf(name);
  const Resources = resourcesFor(name);
  Resources[logicalId].Properties = JSON.parse(JSON.stringify({ ...Resources[logicalId].Properties, ...properties }));
  const stack = await seed(sandbox, Resources);
  const remove = (other = name) => deleteOutOfBand(sandbox, stack.name, logicalIdOf(other));
  return { target: stack.targets[logicalId], live: liveResource(sandbox, stack.name, logicalId), remove };
}

it.each([
  ['SQS::Queue', 'GetQueueAttributes', 'QueueDoesNotExist', 400],
  ['S3::Bucket', 'HeadBucket', 'NotFound', 404],
  ['S3::Bucket', 'HeadBucket', 'AccessDenied', 403],
  ['KMS::Alias', 'DescribeKey', 'AccessDeniedException', 400],
  ['KMS::Alias', 'DescribeKey', 'NotFoundException', 400],
])('asks the list about a live %s when %s answers %s', async (name, operation, error, status) => {
  const { target } = await deployed(name);
  sandbox.faults.fail({ operation }, new AwsError(error, 'missing or denied', { status }));
  expect(await stateOf(target)).toBe('present');
  sandbox.faults.deny({ operation: /^List/ });
  expect(await read(target)).toMatchObject({
    state: 'unknown',
    cause: 'denied',
    evidence: expect.stringContaining(' List'),
  });
});

it.each([
  ['ECS::TaskDefinition', 'DescribeTaskDefinition', 'ClientException'],
  ['CloudFormation::Stack', 'DescribeStacks', 'ValidationError'],
])('does not take the catch-all error of a live %s for its deletion', async (name, operation, error) => {
  const { target } = await deployed(name);
  sandbox.faults.fail({ operation }, new AwsError(error, 'anything'));
  expect(await read(target)).toMatchObject({ state: 'unknown', cause: 'ambiguous' });
});

it.each([
  ['IAM::Role', ({ live }) => live.attributes.Arn],
  ['Lambda::Function', ({ live }) => live.attributes.Arn],
  ['SecretsManager::Secret', () => 'app/db-master', { Name: 'app/db-master' }],
  ['SecretsManager::Secret', ({ target }) => target.physicalId.slice(0, -7), { Name: 'app/db-master' }],
  ['SSM::Parameter', () => '/app/size:1', { Name: '/app/size' }],
  ['SSM::Parameter', () => 'arn:aws:ssm:us-east-1:111111111111:parameter/size', { Name: 'size' }],
  ['EC2::SecurityGroup', ({ target }) => target.physicalId, { VpcId: undefined, GroupName: 'web servers' }],
  ['RDS::DBInstance', () => 'Orders', { DBInstanceIdentifier: 'orders' }],
  ['Events::Rule', ({ live }) => live.attributes.Arn],
  ['Events::Rule', ({ target }) => target.physicalId.split('|').at(-1)],
  ['Events::Rule', ({ target }) => `arn:aws:events:us-east-1:111111111111:event-bus/${target.physicalId}`],
])('knows a %s by another form of its id (%#)', async (name, idOf, properties?) => {
  const resource = await deployed(name, properties);
  const target = { ...resource.target, physicalId: idOf(resource) };
  expect([await stateOf(target), await stateOf(target, FLEET)]).toEqual(['present', 'present']);
  await resource.remove();
  expect(await stateOf(target)).toBe('gone');
});

it.each([
  ['SNS::Topic', 'arn:aws:sns:eu-west-1:111111111111:alerts'],
  ['Lambda::Function', 'arn:aws:lambda:us-east-1:222222222222:function:provider'],
  ['SQS::Queue', 'https://sqs.eu-west-1.amazonaws.com/111111111111/orders'],
  ['SSM::Parameter', '/aws/service/ami-amazon-linux-latest/al2023'],
  ['Cognito::UserPool', 'eu-west-1_abc123'],
])('does not ask this place about a %s that lives elsewhere', async (name, physicalId) => {
  expect(await read({ type: `AWS::${name}`, physicalId, properties: {} })).toEqual({
    state: 'not-read',
    cause: 'cannot-be-probed',
  });
  expect(sandbox.calls).toEqual([]);
});

it.each([
  ['EC2::Route', { DestinationCidrBlock: '100.68.0.0/18' }, { DestinationCidrBlock: '100.68.0.18/18' }],
  [
    'EC2::Route',
    { DestinationCidrBlock: undefined, DestinationIpv6CidrBlock: '2001:db8::/32' },
    { DestinationIpv6CidrBlock: '2001:0DB8:0::/32' },
  ],
  ['Route53::RecordSet', { Name: '*.example.com' }, { Name: '\\052.EXAMPLE.com.' }],
  ['Route53::RecordSet', {}, { HostedZoneId: undefined, HostedZoneName: 'example.com.' }],
])('finds a %s that the template spells differently (%#)', async (name, live, declared) => {
  const { target } = await deployed(name, live);
  expect(await stateOf({ ...target, properties: { ...target.properties, ...declared } })).toBe('present');
});

it('takes a policy for gone only when none of its holders has it', async () => {
  const Resources = { ...resourcesFor('IAM::Policy'), ...resourcesFor('IAM::User') };
  Resources.IAMPolicy.Properties = { ...Resources.IAMPolicy.Properties, Users: [{ Ref: 'IAMUser' }] };
  const stack = await seed(sandbox, Resources);
  const target = stack.targets.IAMPolicy;
  const remove = (name) => deleteOutOfBand(sandbox, stack.name, logicalIdOf(name));
  await remove('IAM::Role');
  expect(await read(target, FLEET)).toMatchObject({ state: 'present', partlyGone: expect.stringContaining('1 of') });
  await remove('IAM::User');
  expect(await stateOf(target, FLEET)).toBe('gone');
});

it.each(['SQS::Queue', 'DynamoDB::Table', 'Logs::LogGroup', 'ECR::Repository', 'IAM::Role'])(
  'tells when a suspect %s was made, and by which operation',
  async (name) => {
    const { target } = await deployed(name, { Tags: [{ Key: 'unwedge:operation', Value: 'op' }] });
    expect(await read({ ...target, singly: true })).toMatchObject({ createdAt: expect.any(String), recreatedBy: 'op' });
  },
);

describe('a database that no longer answers to its name', () => {
  const addUntagged = () => kindOf('AWS::RDS::DBInstance').create(sandbox.world.region(), { Engine: 'mysql' });

  it('is present when it was renamed', async () => {
    const { target } = await deployed('RDS::DBInstance');
    const { uniqueId } = await read(target);
    const rename = {
      DBInstanceIdentifier: target.physicalId,
      NewDBInstanceIdentifier: 'renamed',
      ApplyImmediately: true,
    };
    await new RDS(sandbox.connection()).modifyDBInstance(rename);
    expect(await read(target)).toMatchObject({ state: 'present', renamedTo: 'renamed' });
    expect(await read({ ...target, owner: undefined, uniqueId })).toMatchObject({ renamedTo: 'renamed' });
    expect(await stateOf({ ...target, owner: undefined })).toBe('unknown');
  });

  it('is gone only when every other database is ruled out', async () => {
    const { target, remove } = await deployed('RDS::DBInstance');
    const { uniqueId } = await read(target);
    addUntagged();
    await remove();
    expect(await stateOf(target)).toBe('unknown');
    expect(await stateOf({ ...target, uniqueId })).toBe('gone');
  });
});

it('proves a code archive by listing, and not by a longer key', async () => {
  const Bucket = (await deployed('S3::Bucket')).target.physicalId;
  await new S3(sandbox.connection()).putObject({ Bucket, Key: 'code.zip.old', Body: 'code' });
  const archive = (properties) => ({
    type: S3_OBJECT_TYPE,
    physicalId: 'archive',
    properties: { Bucket, ...properties },
  });
  for (const scope of [undefined, FLEET]) {
    expect(await stateOf(archive({ Key: 'code.zip.old' }), scope)).toBe('present');
    expect(await stateOf(archive({ Key: 'code.zip' }), scope)).toBe('gone');
    expect(await stateOf(archive({ Key: 'code.zip.old', VersionId: 'pruned' }), scope)).toBe('gone');
  }
  const operations = new Set(sandbox.calls.map(({ operation }) => operation));
  expect(operations).toEqual(new Set(['PutObject', 'ListObjectsV2', 'ListObjectVersions']));
});

it("does not ask this account's bus about a rule that the template puts on another account's", async () => {
  const properties = { EventBusName: 'arn:aws:events:us-east-1:222222222222:event-bus/shared' };
  const presence = await read({ type: 'AWS::Events::Rule', physicalId: 'shared|nightly', properties });
  expect([presence, sandbox.calls]).toEqual([{ state: 'not-read', cause: 'cannot-be-probed' }, []]);
});

it('finds an ECS service by the short ARN that it was made with', async () => {
  const { target } = await deployed('ECS::Service');
  const physicalId = target.physicalId.replace(/service\/[\w-]+\//, 'service/');
  expect(physicalId).not.toBe(target.physicalId);
  expect(await stateOf({ ...target, physicalId })).toBe('present');
});

it("asks for an alias's URL when only the template names the alias", async () => {
  const { target } = await deployed('Lambda::Url');
  await read({ ...target, properties: { Qualifier: 'live' } });
  expect(sandbox.calls.at(-1).input.Qualifier).toBe('live');
});

it("keeps a topic policy present that has the default's id and statements of its own", async () => {
  const Statement = [{ Sid: 'Mine', Effect: 'Allow', Principal: '*', Action: 'sns:Publish', Resource: '*' }];
  const { target } = await deployed('SNS::TopicPolicy', { PolicyDocument: { Id: '__default_policy_ID', Statement } });
  expect(await stateOf({ ...target, properties: { ...target.properties, PolicyDocument: {} } })).toBe('present');
});

it("goes on reading other services through Cloud Control after one service's handlers are denied", async () => {
  const { targets } = await seed(sandbox, { Reports: { Type: 'AWS::Athena::WorkGroup', Properties: { Name: 'a' } } });
  sandbox.faults.deny({ operation: 'GetResource', when: ({ input }) => input.TypeName === 'AWS::Glue::Job' });
  const survey = proberAt(sandbox.connection()).survey();
  const job = { type: 'AWS::Glue::Job', physicalId: 'job', properties: {} };
  await survey.check(Array(5).fill(job));
  expect(await survey.check([job, targets.Reports])).toMatchObject([{ cause: 'read-aborted' }, { state: 'present' }]);
});

it('does not call a topic policy gone when the reply leaves the policy out', async () => {
  const { target } = await deployed('SNS::TopicPolicy');
  const session = sessionAt(sandbox.connection());
  session.client(SNSClient).middlewareStack.add(() => async () => ({ output: { Attributes: {} } }));
  expect(await checkOne(awsProber(session), target)).toMatchObject({ state: 'unknown', cause: 'ambiguous' });
});

it('asks for network interfaces by id or in pages, since any other call fails where there are many', async () => {
  const targets = [(await deployed('EC2::NetworkInterface')).target, (await deployed('EC2::NetworkInterface')).target];
  for (const scope of [ONE_STACK, FLEET]) await proberAt(sandbox.connection()).survey(scope).check(targets);
  const manners = sandbox.calls.map(({ input }) => Object.keys(input).join());
  expect(new Set(manners)).toEqual(new Set(['NetworkInterfaceIds', 'MaxResults']));
});

it('takes the throttling of a service behind the one called for throttling', async () => {
  const { target } = await deployed('StepFunctions::StateMachine');
  sandbox.faults.fail({}, new AwsError('KmsThrottlingException', 'Rate exceeded'));
  expect(await read(target)).toMatchObject({ state: 'unknown', cause: 'throttled' });
});

it.each([
  ['Model', { Name: 'Order' }],
  ['RequestValidator', {}],
])("reads an API's %s through Cloud Control", async (name, properties) => {
  const Child = {
    Type: `AWS::ApiGateway::${name}`,
    Properties: { RestApiId: { Ref: 'ApiGatewayRestApi' }, ...properties },
  };
  const { targets } = await seed(sandbox, { ...resourcesFor('ApiGateway::RestApi'), Child });
  expect(await stateOf(targets.Child)).toBe('present');
});

describe.each([true, false])('a composite alarm, when tags of a missing alarm are refused: %s', (isRefused) => {
  beforeEach(() => sandbox.world.switches.set('missingAlarmIsRefused', isRefused));

  function readAs(Resource, target, Action = 'cloudwatch:*') {
    const Policies = [{ PolicyName: 'probe', PolicyDocument: { Statement: [{ Effect: 'Allow', Action, Resource }] } }];
    const role = kindOf('AWS::IAM::Role').create(sandbox.world.region(), { Policies });
    const credentials = sandbox.roleCredentials(role.attributes.Arn);
    return checkOne(proberAt({ ...sandbox.connection(), credentials }), target);
  }

  it.each(['cloudwatch:*', 'cloudwatch:DescribeAlarms'])(
    'is not gone for a caller with %s on alarms alone',
    async (action) => {
      const { target } = await deployed('CloudWatch::CompositeAlarm');
      expect(await readAs('arn:aws:cloudwatch:*:*:alarm:*', target, action)).toMatchObject({ state: 'unknown' });
    },
  );

  it('is gone once that is borne out, or another is shown', async () => {
    const { target, remove } = await deployed('CloudWatch::CompositeAlarm');
    await remove();
    expect(await readAs('*', target)).toMatchObject({ state: 'gone' });
    sandbox.world.clock.advance(31 * 24 * 3600_000);
    expect(await readAs('*', target)).toMatchObject({ state: isRefused ? 'gone' : 'unknown' });
    await deployed('CloudWatch::CompositeAlarm');
    expect(await readAs('*', target)).toMatchObject({ state: 'gone' });
  });
});

it.each([
  ['CreateRoute', 'present'],
  ['EnableVgwRoutePropagation', 'gone'],
])('takes a route to its destination that came from %s to mean that a route is %s', async (Origin, state) => {
  const { target } = await deployed('EC2::Route');
  const { RouteTableId, DestinationCidrBlock } = target.properties;
  const output = { RouteTables: [{ RouteTableId, Routes: [{ DestinationCidrBlock, Origin }] }] };
  const session = sessionAt(sandbox.connection());
  session.client(EC2Client).middlewareStack.add(() => async () => ({ output }));
  expect(await checkOne(awsProber(session), target)).toMatchObject({ state });
});
