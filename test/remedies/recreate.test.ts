import { CloudWatchLogsClient } from '@aws-sdk/client-cloudwatch-logs';
import { IAM } from '@aws-sdk/client-iam';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { createLimiter } from '../../adapters/aws/limiter.ts';
import { createSession } from '../../adapters/aws/session.ts';
import { awsRemedies } from '../../adapters/remedies/remedies.ts';
import { remedyGrants, unsupportedProperties } from '../../core/catalog/remedies.ts';
import { typesWith } from '../../core/catalog/types.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { fastClock } from '../support/product.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

const place = { partition: 'aws', account: '111111111111', region: 'eu-west-2' };
const where = { region: place.region };
const OPERATION = '0123456789abcdef';
const Tags = [{ Key: 'team', Value: 'orders' }];
const policy = (Statement) => ({ Version: '2012-10-17', Statement });
const trust = policy([{ Effect: 'Allow', Principal: { Service: 'lambda.amazonaws.com' }, Action: 'sts:AssumeRole' }]);
const access = policy([{ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: '*' }]);

/** Per type: what the template declares, and the attachments that hang on it. */
const CASES = {
  'AWS::DynamoDB::Table': () => [
    {
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
      ProvisionedThroughput: { ReadCapacityUnits: 5, WriteCapacityUnits: 5 },
      StreamSpecification: { StreamViewType: 'NEW_IMAGE' },
      TimeToLiveSpecification: { AttributeName: 'expires', Enabled: true },
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      Tags,
    },
  ],
  'AWS::ECR::Repository': () => [
    {
      ImageTagMutability: 'IMMUTABLE',
      LifecyclePolicy: { LifecyclePolicyText: '{"rules":[]}' },
      RepositoryPolicyText: access,
      Tags,
    },
  ],
  'AWS::IAM::Role': () => [
    {
      Path: '/service/',
      AssumeRolePolicyDocument: trust,
      Policies: [{ PolicyName: 'send', PolicyDocument: access }],
      ManagedPolicyArns: ['arn:aws:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole'],
      Tags,
    },
    { 'AWS::IAM::Policy': { PolicyName: 'more', PolicyDocument: access } },
  ],
  'AWS::KMS::Alias': ({ key }) => [{ AliasName: 'alias/orders', TargetKeyId: key }],
  'AWS::Lambda::Function': ({ role }) => [
    {
      Role: role,
      Runtime: 'python3.13',
      Handler: 'index.handler',
      Code: { ZipFile: 'def handler(event, context): pass' },
      Environment: { Variables: { STAGE: 'live' } },
      ReservedConcurrentExecutions: 3,
      Tags,
    },
    {
      'AWS::Lambda::Permission': {
        FunctionName: 'any',
        Action: 'lambda:InvokeFunction',
        Principal: 'sns.amazonaws.com',
      },
    },
  ],
  'AWS::Logs::LogGroup': () => [{ RetentionInDays: 7, Tags }],
  'AWS::S3::Bucket': () => [
    {
      VersioningConfiguration: { Status: 'Enabled' },
      PublicAccessBlockConfiguration: { BlockPublicAcls: true, BlockPublicPolicy: true },
      BucketEncryption: {
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: 'AES256' } }],
      },
      LifecycleConfiguration: { Rules: [{ Id: 'old', Status: 'Enabled', ExpirationInDays: 30 }] },
      Tags,
    },
    { 'AWS::S3::BucketPolicy': { PolicyDocument: access } },
  ],
  'AWS::SNS::Topic': () => [{ DisplayName: 'Orders', Tags }, { 'AWS::SNS::TopicPolicy': { PolicyDocument: access } }],
  'AWS::SQS::Queue': () => [{ VisibilityTimeout: 90, Tags }, { 'AWS::SQS::QueuePolicy': { PolicyDocument: access } }],
  'AWS::SSM::Parameter': () => [{ Name: '/orders/url', Type: 'String', Value: 'v', Tags: { team: 'orders' } }],
};

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

/** Deploys and deletes one resource, and gives remedies that hold only the grants declared for it. */
async function deleted(type) {
  const support = await deploy(
    sandbox,
    'Support',
    {
      Resources: {
        Key: { Type: 'AWS::KMS::Key' },
        Role: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: trust } },
      },
    },
    where,
  );
  const roleArn = (name) => `arn:aws:iam::${place.account}:role/${name}`;
  const [properties, attachments = {}] = CASES[type]({
    key: support.physicalIds.Key,
    role: roleArn(support.physicalIds.Role),
  });
  await deploy(sandbox, 'Orders', { Resources: { It: { Type: type, Properties: properties } } }, where);
  const blueprint = { type, properties, physicalId: await deleteOutOfBand(sandbox, 'Orders', 'It', where) };
  sandbox.world.clock.advance(61_000);

  const iam = new IAM(sandbox.connection());
  await iam.createRole({ RoleName: 'repair', AssumeRolePolicyDocument: JSON.stringify(trust) });
  const PolicyDocument = JSON.stringify(policy(remedyGrants('recreate', blueprint, place)));
  await iam.putRolePolicy({ RoleName: 'repair', PolicyName: 'grants', PolicyDocument });
  const connection = { endpoint: sandbox.endpoint, credentials: sandbox.roleCredentials(roleArn('repair')) };
  const session = createSession(place, connection, createLimiter(fastClock()));
  sandbox.calls.length = 0;
  blueprint.attachments = Object.entries(attachments).map(([type, properties]) => ({
    name: 'Attached',
    type,
    physicalId: 'old-id',
    properties,
  }));
  return { blueprint, session, remedies: awsRemedies(session) };
}

const free = async () => {};
const writes = () => sandbox.calls.filter((call) => call.write && call.performed).map((call) => call.operation);

async function untilSettled(attempt) {
  for (let round = 0; round < 20; round++) {
    const outcome = await attempt();
    if (outcome !== 'not-yet') return outcome;
    sandbox.world.clock.advance(10_000);
  }
  return 'not-yet';
}

describe.each(typesWith('recreate'))('recreating %s', (type) => {
  it('brings back what the template declares, within its declared grants, and only once', async () => {
    const { blueprint, remedies } = await deleted(type);
    expect(await untilSettled(() => remedies.recreate(blueprint, OPERATION, free))).toBe('done');
    const { Code: _archive, Tags: _tags, Policies = [], ...settings } = blueprint.properties;
    const live = liveResource(sandbox, 'Orders', 'It', where).properties;
    expect(live).toMatchObject(settings);
    expect(live.Policies ?? []).toEqual(expect.arrayContaining(Policies));
    const firstWrites = writes();
    expect(await remedies.recreate(blueprint, OPERATION, free)).toBe('done');
    expect(writes()).toEqual(firstWrites);
  });

  it('is unfinished before each write, and whole after the last', async () => {
    const { blueprint, remedies } = await deleted(type);
    const lacking = [];
    const look = async () => void lacking.push(await remedies.unfinished(blueprint));
    await untilSettled(() => remedies.recreate(blueprint, OPERATION, look));
    expect(lacking[0]).toEqual(['the resource itself']);
    expect(lacking.filter((names) => names.length === 0)).toEqual([]);
    expect(await remedies.unfinished(blueprint)).toEqual([]);
  });

  it('writes nothing once the fence is closed', async () => {
    const { blueprint, remedies } = await deleted(type);
    const closed = () => Promise.reject(new Error('fenced'));
    await expect(remedies.recreate(blueprint, OPERATION, closed)).rejects.toThrow('fenced');
    expect(writes()).toEqual([]);
  });
});

it.each(typesWith('recreate').filter((type) => type !== 'AWS::KMS::Alias'))(
  "leaves someone else's %s alone",
  async (type) => {
    const { blueprint, remedies } = await deleted(type);
    await untilSettled(() => remedies.recreate(blueprint, 'another-operation', free));
    sandbox.calls.length = 0;
    expect(await remedies.recreate(blueprint, OPERATION, free)).toBe('untagged');
    expect(writes()).toEqual([]);
  },
);

it("does not take its own new bucket for someone else's when a read of its tags is denied", async () => {
  const { blueprint, remedies } = await deleted('AWS::S3::Bucket');
  sandbox.faults.deny({ operation: 'GetBucketTagging', skip: 1, times: 1 });
  await expect(remedies.recreate(blueprint, OPERATION, free)).rejects.toMatchObject({ name: 'AccessDenied' });
  expect(await remedies.recreate(blueprint, OPERATION, free)).toBe('done');
});

it('sends no throughput for an on-demand table or its indexes', async () => {
  const { blueprint, remedies } = await deleted('AWS::DynamoDB::Table');
  const ProvisionedThroughput = { ReadCapacityUnits: 0, WriteCapacityUnits: 0 };
  const index = { IndexName: 'ids', KeySchema: blueprint.properties.KeySchema, Projection: { ProjectionType: 'ALL' } };
  const properties = {
    ...blueprint.properties,
    BillingMode: 'PAY_PER_REQUEST',
    ProvisionedThroughput,
    GlobalSecondaryIndexes: [{ ...index, ProvisionedThroughput }],
  };
  expect(await untilSettled(() => remedies.recreate({ ...blueprint, properties }, OPERATION, free))).toBe('done');
  expect(liveResource(sandbox, 'Orders', 'It', where).properties.GlobalSecondaryIndexes).toEqual([index]);
});

it("leaves out the stack's tags that only AWS may set", async () => {
  const { blueprint, remedies } = await deleted('AWS::SQS::Queue');
  const stackTags = { 'aws:servicecatalog:provisionedProductArn': 'arn', owner: 'shop' };
  expect(await remedies.recreate({ ...blueprint, stackTags }, OPERATION, free)).toBe('done');
  const { tags } = sandbox.calls.find(({ operation }) => operation === 'CreateQueue').input;
  expect(tags).toEqual({ owner: 'shop', team: 'orders', 'unwedge:operation': OPERATION });
});

it.each([
  ['DynamoDB::Table', 'CreateTable', 'ValidationException', 'Invalid principal in policy document.'],
  ['ECR::Repository', 'SetRepositoryPolicy', 'InvalidParameterException', "constraint: 'Principal not found'"],
  ['IAM::Role', 'UpdateAssumeRolePolicy', 'MalformedPolicyDocumentException', 'Invalid principal in policy: "AWS"'],
  ['Lambda::Function', 'CreateFunction', 'InvalidParameterValueException', 'cannot be assumed by Lambda.'],
  ['Lambda::Function', 'CreateFunction', 'InvalidParameterValueException', 'the KMS key is invalid for CreateGrant.'],
  ['Lambda::Function', 'AddPermission', 'InvalidParameterValueException', 'The provided principal was invalid.'],
  ['S3::Bucket', 'PutBucketPolicy', 'MalformedPolicy', 'Invalid principal in policy'],
  ['SNS::Topic', 'CreateTopic', 'InvalidParameterException', 'Policy Error: PrincipalNotFound'],
  ['SQS::Queue', 'CreateQueue', 'InvalidAttributeValue', 'Invalid value for the parameter Policy.'],
])("knows %s's refusal of a new role in %s (%s: %s)", async (type, operation, name, message) => {
  const { blueprint, remedies } = await deleted(`AWS::${type}`);
  sandbox.faults.fail({ operation }, new AwsError(name, message));
  await expect(untilSettled(() => remedies.recreate(blueprint, OPERATION, free))).rejects.toMatchObject({
    name: 'UnknownPrincipal',
    message: expect.not.stringContaining(message),
  });
});

describe('replies that AWS documents and the sandbox does not give', () => {
  /** Alters the client's replies to one operation, and gives the function that ends it. */
  function altering(client, operation, alter) {
    const middleware =
      (next, { commandName }) =>
      async (request) => {
        const reply = await next(request);
        if (commandName === `${operation}Command`) alter(reply.output);
        return reply;
      };
    client.middlewareStack.add(middleware, { step: 'initialize' });
    return () => client.middlewareStack.remove(middleware);
  }

  it("does not take its own function for someone else's when the reply has an error in place of tags", async () => {
    const { blueprint, session, remedies } = await deleted('AWS::Lambda::Function');
    const TagsError = { ErrorCode: 'AccessDeniedException', Message: 'No.' };
    altering(session.client(LambdaClient), 'GetFunction', (reply) =>
      Object.assign(reply, { Tags: undefined, TagsError }),
    );
    await expect(untilSettled(() => remedies.recreate(blueprint, OPERATION, free))).rejects.toMatchObject({
      name: 'AccessDenied',
      cure: 'Grant lambda:ListTags.',
    });
  });

  it("sets a log group's own retention while the account's policy hides it", async () => {
    const { blueprint, session, remedies } = await deleted('AWS::Logs::LogGroup');
    altering(session.client(CloudWatchLogsClient), 'DescribeLogGroups', ({ logGroups: [group] }) =>
      Object.assign(group, { retentionInDays: 365, retentionPolicyName: 'account' }),
    );
    expect(await remedies.recreate(blueprint, OPERATION, free)).toBe('done');
    expect(liveResource(sandbox, 'Orders', 'It', where).properties.RetentionInDays).toBe(7);
    expect(await remedies.unfinished(blueprint)).toEqual([]);
  });
});

it('names each property that it could not set again', () => {
  const properties = { ReplicationConfiguration: {}, VersioningConfiguration: { Status: 'Enabled', Extra: 1 } };
  expect(unsupportedProperties({ type: 'AWS::S3::Bucket', properties }).sort()).toEqual([
    'ReplicationConfiguration',
    'VersioningConfiguration.Extra',
  ]);
  expect(
    unsupportedProperties({ type: 'AWS::SQS::Queue', properties: { DelaySeconds: '5', FifoQueue: 'True' } }),
  ).toEqual([]);
});
