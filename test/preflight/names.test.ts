import { expect, it } from 'vitest';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { cloudFormationOf, liveResource, stackState } from '../support/stacks.ts';
import { check } from './bench.ts';

const aws = useAccount();
const Keep = r.topic();
const retained = (resource) => ({ ...resource, DeletionPolicy: 'Retain' });
const of = (type, Properties) => ({ Type: `AWS::${type}`, Properties });
const orders = r.table({ TableName: 'orders' });
const jobs = r.queue({ QueueName: 'jobs' });
const rule = of('Events::Rule', { Name: 'nightly', ScheduleExpression: 'rate(1 day)' });

async function leaveBehind(Thing) {
  await aws.deploy('Old', { Thing: retained(Thing) });
  await aws.deleteStack('Old');
}

async function deployImporting(StackName, template, ChangeSetType) {
  const client = cloudFormationOf(aws.sandbox);
  const address = { StackName, ChangeSetName: 'import' };
  const TemplateBody = JSON.stringify(template);
  await client.createChangeSet({ ...address, TemplateBody, ChangeSetType, ImportExistingResources: true });
  await aws.sandbox.settle();
  await client.executeChangeSet(address);
  return (await stackState(aws.sandbox, StackName)).status;
}

it('names the holder of a name of each kind, all of which are free before', async () => {
  const Role = r.role({ RoleName: 'app' });
  const Resources = {
    Role,
    Fn: r.lambda({ FunctionName: 'app', Role: r.arnOf('Role') }),
    Jobs: jobs,
    Orders: orders,
    Rule: rule,
    Topic: r.topic({ TopicName: 'alerts' }),
    Files: r.bucket({ BucketName: 'files' }),
    Secret: r.secret({ Name: 'app/token' }),
    Logs: r.logGroup({ LogGroupName: '/app' }),
    Images: r.repository({ RepositoryName: 'images' }),
    Setting: r.parameter({ Name: '/app/setting' }),
    Reports: r.workGroup(),
    Policy: of('IAM::ManagedPolicy', { ManagedPolicyName: 'read', PolicyDocument: r.allowing('s3:GetObject', '*') }),
    Flow: of('StepFunctions::StateMachine', {
      StateMachineName: 'flow',
      RoleArn: r.arnOf('Role'),
      DefinitionString: '{}',
    }),
  };
  expect(await check(aws, { App: { Resources } })).toMatchObject({ blocks: [], warns: [] });
  expect((await aws.deploy('Legacy', Resources)).status).toBe('CREATE_COMPLETE');
  const { blockers } = await check(aws, { App: { Resources } });
  expect(Object.fromEntries(blockers.map(({ logicalId, otherStacks }) => [logicalId, otherStacks]))).toEqual(
    Object.fromEntries(Object.keys(Resources).map((id) => [id, ['Legacy']])),
  );
  expect(await check(aws, { Legacy: { Resources } })).toMatchObject({ blocks: [], warns: [] });
});

it('blocks a new stack whose table was retained, and its way out keeps that table', async () => {
  await leaveBehind(orders);
  aws.region.resources.get(orders.Type, 'orders').data.mark = 'the old one';
  const plain = await check(aws, { App: { Resources: { Orders: orders } } }, { importsExisting: true });
  expect(plain.blocks).toEqual(['name-taken App/Orders']);
  expect(plain.said).toContain('Give Orders DeletionPolicy: Retain.');

  const App = { Resources: { Orders: retained(orders) } };
  expect((await aws.deploy('App', App.Resources)).status).toBe('ROLLBACK_COMPLETE');
  expect((await check(aws, { App })).said).toContain('Deploy with --import-existing-resources');
  await aws.deleteStack('App');
  expect(await check(aws, { App }, { importsExisting: true })).toMatchObject({
    blocks: [],
    warns: ['imports-existing App/Orders'],
  });
  expect(await deployImporting('App', App, 'CREATE')).toBe('CREATE_COMPLETE');
  expect(liveResource(aws.sandbox, 'App', 'Orders').data.mark).toBe('the old one');
});

it("blocks another stack's parameter even for an import, until it is moved as the cure says", async () => {
  const Setting = retained(r.parameter({ Name: '/app/setting' }));
  await aws.deploy('Legacy', { Keep, Setting });
  await aws.deploy('App', { Keep });
  const App = { Resources: { Keep, Setting } };
  const { blocks, said } = await check(aws, { App }, { importsExisting: true });
  expect(blocks).toEqual(['name-taken App/Setting']);
  expect(said).toMatch(/the stack Legacy holds[\s\S]*remove it from Legacy/);
  expect((await aws.deploy('App', App.Resources)).failures.join()).toContain('already exists in stack');
  await aws.deploy('Legacy', { Keep });
  expect((await check(aws, { App }, { importsExisting: true })).blocks).toEqual([]);
  expect(await deployImporting('App', App, 'UPDATE')).toBe('UPDATE_COMPLETE');
});

it.each([
  ['a new logical id for the same name', { Work: jobs }, ['name-taken App/Work']],
  ['a replacement under a taken name', { Jobs: r.queue({ QueueName: 'mail' }) }, ['name-taken App/Jobs']],
  [
    'a replacement under its own name',
    { Jobs: jobs, Logs: r.role({ RoleName: 'app', Path: '/a/' }) },
    ['name-taken App/Logs'],
  ],
  ['a replacement under a free name', { Jobs: r.queue({ QueueName: 'work' }) }, []],
  ['an update in place', { Jobs: r.queue({ QueueName: 'jobs', DelaySeconds: 5 }) }, []],
  ['the same name for another type', { Jobs: jobs, Topic: r.topic({ TopicName: 'mail' }) }, []],
])('agrees with the deploy on %s', async (_, Resources, blocks) => {
  await aws.deploy('Mail', { Mail: r.queue({ QueueName: 'mail' }) });
  await aws.deploy('App', { Jobs: jobs, Logs: r.role({ RoleName: 'app' }) });
  expect((await check(aws, { App: { Resources } })).blocks).toEqual(blocks);
  expect((await aws.deploy('App', Resources)).status).toBe(
    blocks.length ? 'UPDATE_ROLLBACK_COMPLETE' : 'UPDATE_COMPLETE',
  );
});

it('only warns of a type that is created by a put, and of a probe that fails', async () => {
  await leaveBehind(rule);
  aws.faults.deny({ service: 'dynamodb' });
  expect(await check(aws, { App: { Resources: { Rule: rule, Orders: orders } } })).toMatchObject({
    result: 'deploy-allowed',
    warns: ['name-taken App/Rule', 'cannot-tell App/Orders'],
  });
});

it('blocks the name of a secret in its recovery window', async () => {
  const Resources = { Token: r.secret({ Name: 'token' }) };
  await aws.deploy('Old', Resources);
  await aws.remove('Old', 'Token', { soft: true });
  expect((await check(aws, { App: { Resources } })).said).toContain('restore-secret --secret-id token');
});

it('follows parameters and conditions, and passes a name that it cannot know', async () => {
  await leaveBehind(jobs);
  const blocksOf = async (Name, parameters) => {
    const Jobs = { ...r.queue({ QueueName: { Ref: 'Name' } }), Condition: 'On' };
    const Parameters = { Name: { Type: 'String', ...Name }, On: { Type: 'String', Default: 'yes' } };
    const App = { Parameters, Conditions: { On: { 'Fn::Equals': [{ Ref: 'On' }, 'yes'] } }, Resources: { Jobs } };
    return (await check(aws, { App }, { parameters })).blocks.length;
  };
  expect(await blocksOf({ Default: 'jobs' })).toBe(1);
  expect(await blocksOf({}, [{ key: 'Name', value: 'jobs' }])).toBe(1);
  expect(await blocksOf({})).toBe(0);
  expect(await blocksOf({ Default: 'jobs', NoEcho: true })).toBe(0);
  expect(await blocksOf({ Default: 'jobs' }, [{ key: 'On', value: 'no' }])).toBe(0);
});

it('gives the order where another stack of the deploy frees the name', async () => {
  await aws.deploy('Legacy', { Keep, Jobs: jobs });
  const App = { Resources: { Jobs: jobs } };
  expect((await check(aws, { App, Legacy: { Resources: { Keep, Jobs: jobs } } })).blocks).toEqual([
    'name-taken App/Jobs',
  ]);
  expect(await check(aws, { App, Legacy: { Resources: { Keep } } })).toMatchObject({
    blocks: [],
    warns: ['deploy-order App/Jobs'],
  });
});

it('looks into a nested stack that the deploy adds, and at what SAM makes', async () => {
  await leaveBehind(orders);
  const Resources = { Orders: of('Serverless::SimpleTable', { TableName: 'orders' }) };
  const child = { Transform: 'AWS::Serverless-2016-10-31', Resources };
  const { blocks } = await check(aws, { App: { Resources: { Data: aws.nested({ Keep }) } }, 'App~Data': child });
  expect(blocks).toEqual(['name-taken App~Data/Orders']);
});

it('blocks two resources that need one name, unless a condition parts them or the type can share it', async () => {
  const api = of('ApiGateway::RestApi', { Name: 'shop' });
  const Resources = { First: orders, Second: orders, Api: api, OtherApi: api };
  expect((await check(aws, { App: { Resources } })).blocks).toEqual(['name-taken App/Second']);
  const parted = {
    Parameters: { Stage: { Type: 'String' } },
    Conditions: { Live: { 'Fn::Equals': [{ Ref: 'Stage' }, 'live'] }, Test: { 'Fn::Not': [{ Condition: 'Live' }] } },
    Resources: { First: { ...orders, Condition: 'Live' }, Second: { ...orders, Condition: 'Test' } },
  };
  expect((await check(aws, { App: parted })).blocks).toEqual([]);
  expect((await aws.deploy('App', Resources)).status).toBe('ROLLBACK_COMPLETE');
});
