import { IAM } from '@aws-sdk/client-iam';
import { STS } from '@aws-sdk/client-sts';
import { expect, it } from 'vitest';
import { HANDLER_READS } from '../../core/catalog/read-handlers.generated.ts';
import { BACKUP_ACTIONS, remedyGrants } from '../../core/catalog/remedies.ts';
import { probeGrants, stackReadGrants } from '../../core/doctor/policies.ts';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { advance } from '../../core/repair/advance.ts';
import { repairRoleStatements, sessionPolicyFor } from '../../core/repair/session-policy.ts';
import { decide } from '../../sandbox/iam/policy.ts';
import { restoresOf } from '../../sandbox/services/dynamodb.ts';
import { fixturesOf } from '../store/fixtures.ts';
import { replay } from '../store/operations/replay.ts';
import { openProduct } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { arrangeFully } from '../support/repair/crashes.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { tableRestore } from '../support/repair/restores.ts';
import { consentFor, scenarioNamed } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';

const bench = useRepairBench();
const policy = (Statement) => JSON.stringify({ Version: '2012-10-17', Statement });
const READS = ['cloudformation', 'cloudwatch', 'dynamodb', 'iam', 'kms', 'lambda', 's3', 'sns', 'sqs'].flatMap(
  (service) => ['Describe*', 'Get*', 'List*'].map((verb) => `${service}:${verb}`),
);

async function createRepairRole(sandbox, place) {
  const iam = new IAM(sandbox.connection());
  const trust = policy([{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS: place.account } }]);
  const { Role } = await iam.createRole({ RoleName: 'repair', AssumeRolePolicyDocument: trust });
  const statements = [
    { Effect: 'Allow', Action: [...READS, ...BACKUP_ACTIONS], Resource: '*' },
    ...repairRoleStatements(place, { allowIam: true, allowRevert: true }),
  ];
  await iam.putRolePolicy({ RoleName: 'repair', PolicyName: 'repair', PolicyDocument: policy(statements) });
  return async function portsUnder(Policy, { home, store, clock }) {
    const { Credentials } = await new STS(sandbox.connection()).assumeRole({
      RoleArn: Role.Arn,
      RoleSessionName: 'step',
      Policy,
    });
    const { AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey, SessionToken: sessionToken } = Credentials;
    return openProduct(sandbox, {
      home,
      store,
      clock,
      repair: { scopedRole: true, allowRevert: true },
      connection: { credentials: { accessKeyId, secretAccessKey, sessionToken } },
    });
  };
}

const start = async (consent, ports) =>
  (await submitConsent({ ...(await consent()), approver: 'ann' }, { ...ports, isApprover: () => true })).operation;

it.each(
  [
    'forget now, with an Output',
    'restore a key and recreate its alias',
    'recreate a role and a function with what hung on them',
    'accept one change and revert another',
  ].map(scenarioNamed),
)('is enough to $name, and no more', async (scenario) => {
  const { sandbox, driver, ports, consent } = await bench.wedge(scenario);
  const portsUnder = await createRepairRole(sandbox, ports.cloud.place);
  const { id, stackId } = await start(consent, ports);
  let narrowed;
  for (let next = 'continue'; next !== 'stop'; ) {
    narrowed = await portsUnder(sessionPolicyFor(await driver.operation(id)), ports);
    ({ next } = await advance(id, narrowed));
  }
  expect(await driver.operation(id)).toMatchObject({ phase: 'completed' });
  const denied = { name: 'AccessDenied' };
  await expect(narrowed.cloud.writer.continueRollback(stackId, [], 'token')).rejects.toMatchObject(denied);
  const other = { type: 'AWS::SSM::Parameter', physicalId: 'other', properties: t.parameter().Properties };
  await expect(narrowed.cloud.remedies.recreate(other, id, async () => {})).rejects.toMatchObject(denied);
});

it.each(['on demand', 'AWS Backup'])('is enough to restore a table (%s), and not to read it', async (kind) => {
  const { sandbox } = bench;
  const ResourcePolicy = { PolicyDocument: { Statement: [] } };
  const { scenario } = await arrangeFully(
    sandbox,
    tableRestore(sandbox, kind, { ResourcePolicy, TableClass: 'STANDARD_INFREQUENT_ACCESS' }),
  );
  const driver = await inProcessDriver(sandbox);
  const portsUnder = await createRepairRole(sandbox, driver.ports.cloud.place);
  const { id } = await start(() => consentFor(driver, scenario), driver.ports);
  for (let next = 'continue'; next !== 'stop'; ) {
    const session = sessionPolicyFor(await driver.operation(id));
    expect(session.length).toBeLessThanOrEqual(2048);
    const resource = sandbox.world.region().arn('dynamodb', 'table/orders');
    const scan = { action: 'dynamodb:Scan', resource, context: { 'aws:ViaAWSService': 'false' } };
    expect(decide([JSON.parse(session)], scan)).not.toBe('allow');
    ({ next } = await advance(id, await portsUnder(session, driver.ports)));
  }
  const { phase, deferral } = await driver.operation(id);
  expect({ phase, deferral }).toEqual({ phase: 'completed' });
});

it('lets every restore begin before the first has ended, though it names one table at a time', async () => {
  const deleted = ['One', 'Two', 'Three'];
  const PointInTimeRecoverySpecification = { PointInTimeRecoveryEnabled: true };
  const tables = deleted.map((id) => [
    id,
    t.table({ TableName: id.padEnd(60, 'n'), PointInTimeRecoverySpecification }),
  ]);
  const verbs = Object.fromEntries(deleted.map((id) => [id, 'restore']));
  const scenario = { template: t.templateOf(Object.fromEntries(tables)), deleted, verbs };
  const { sandbox, driver, ports, consent } = await bench.wedge(scenario);
  restoresOf(sandbox.world.region()).takeMs = 60_000;
  const portsUnder = await createRepairRole(sandbox, ports.cloud.place);
  const { id } = await start(consent, ports);
  const step = async () =>
    (await advance(id, await portsUnder(sessionPolicyFor(await driver.operation(id)), ports))).next;
  while ((await step()) === 'continue');
  expect(sandbox.world.region().resources.list('AWS::DynamoDB::Table')).toHaveLength(3);
  sandbox.world.clock.advance(60_000);
  while ((await step()) !== 'stop');
  expect((await driver.operation(id)).phase).toBe('completed');
});

it('is enough to make an alarm through Cloud Control, and no other alarm', async () => {
  const Alarm = { Type: 'AWS::CloudWatch::Alarm', Properties: { EvaluationPeriods: 1 } };
  const scenario = { template: t.templateOf({ Alarm }), deleted: ['Alarm'], verbs: { Alarm: 'recreate' } };
  const { sandbox, driver, ports, consent } = await bench.wedge(scenario, { repair: { scopedRole: true } });
  const portsUnder = await createRepairRole(sandbox, ports.cloud.place);
  const { id } = await start(consent, ports);
  const other = { type: Alarm.Type, physicalId: 'other', properties: Alarm.Properties };
  const note = { load: async () => undefined, save: async () => {} };
  for (let next = 'continue'; next !== 'stop'; ) {
    const operation = await driver.operation(id);
    const narrowed = await portsUnder(sessionPolicyFor(operation), ports);
    if (operation.phase === 'recreating') await narrowed.cloud.remedies.recreate(other, id, async () => {}, note);
    ({ next } = await advance(id, narrowed));
  }
  expect(await driver.operation(id)).toMatchObject({ phase: 'completed' });
  expect(sandbox.world.region().resources.list(Alarm.Type)).toHaveLength(1);
});

it('is enough to finish a role whose grants version 0.1.0 journalled', async () => {
  const recording = Object.fromEntries(fixturesOf('operations'))['0.1.0.json']['recreate a role and a bucket'];
  const moment = recording.moments.find(({ state }) => state.startsWith('recreating'));
  const { driver, id } = await replay(bench.sandbox, recording, moment);
  const portsUnder = await createRepairRole(bench.sandbox, driver.ports.cloud.place);
  for (let next = 'continue'; next !== 'stop'; ) {
    ({ next } = await advance(id, await portsUnder(sessionPolicyFor(await driver.operation(id)), driver.ports)));
  }
  expect(await driver.operation(id)).toMatchObject({ phase: 'completed' });
});

it('names several resources in a step, and the step writes to no others', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `${index}`.padEnd(120, 'n'));
  const resources = Object.fromEntries(names.map((TopicName, index) => [`Topic${index}`, t.topic({ TopicName })]));
  const deleted = Object.keys(resources);
  const verbs = Object.fromEntries(deleted.map((id) => [id, 'recreate']));
  const { sandbox, driver, ports, consent } = await bench.wedge({ template: t.templateOf(resources), deleted, verbs });
  const portsUnder = await createRepairRole(sandbox, ports.cloud.place);
  const { id } = await start(consent, ports);
  await advance(id, ports);
  await advance(id, await portsUnder(sessionPolicyFor(await driver.operation(id)), ports));
  const { items, failures } = await driver.operation(id);
  expect(failures).toBe(0);
  expect(items.filter(({ progress }) => progress === 'done').length).toBeGreaterThan(4);
  expect(items.filter(({ progress }) => progress === 'pending').length).toBeGreaterThan(0);
});

it('gives each type a place in the step, though one type could fill the policy', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `${index}`.padEnd(120, 'n'));
  const topics = Object.fromEntries(names.map((TopicName, index) => [`Topic${index}`, t.topic({ TopicName })]));
  const resources = { ...topics, Work: t.queue() };
  const deleted = Object.keys(resources);
  const verbs = Object.fromEntries(deleted.map((id) => [id, 'recreate']));
  const { driver, ports, consent } = await bench.wedge({ template: t.templateOf(resources), deleted, verbs });
  const portsUnder = await createRepairRole(bench.sandbox, ports.cloud.place);
  const { id } = await start(consent, ports);
  await advance(id, ports);
  await advance(id, await portsUnder(sessionPolicyFor(await driver.operation(id)), ports));
  const { items } = await driver.operation(id);
  expect(items.slice(-2)).toMatchObject([{ progress: 'pending' }, { logicalId: 'Work', progress: 'done' }]);
});

it('stays within 2,048 characters, whatever the names and however many', async () => {
  const long = (length, index = 0) => `${index}`.padEnd(length, 'n');
  const resources = {
    Role: t.role({ RoleName: long(64), Path: `/${long(60)}/` }),
    Function: t.lambdaFunction({ FunctionName: long(64) }),
    Logs: { Type: 'AWS::Logs::LogGroup', Properties: { LogGroupName: long(512) } },
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((index) => [`Table${index}`, t.table({ TableName: long(255, index) })]),
    ),
  };
  const deleted = Object.keys(resources);
  const verbs = Object.fromEntries(deleted.map((id) => [id, 'recreate']));
  const { driver, ports, consent } = await bench.wedge({ template: t.templateOf(resources), deleted, verbs });
  const { id } = await start(consent, ports);
  await advance(id, ports);
  const operation = await driver.operation(id);
  for (const [index, { physicalId }] of operation.items.entries()) {
    const text = sessionPolicyFor({ ...operation, items: operation.items.slice(index) });
    expect(text).toContain(physicalId.slice(0, 255));
    expect(text.length).toBeLessThanOrEqual(2048);
  }
  const rootStackId = operation.stackId.replace('/App/', `/${long(128)}/`);
  const flipping = { ...operation, phase: 'flipping', rootStackId, hasNestedStacks: true };
  expect(sessionPolicyFor(flipping, { templateBucket: long(63) }).length).toBeLessThanOrEqual(2048);
});

const FAR = { partition: 'aws-us-gov', account: '111111111111', region: 'ap-southeast-2' };
const arnFar = (service, resource) => `arn:${FAR.partition}:${service}:${FAR.region}:${FAR.account}:${resource}`;

function policyGranting(grants) {
  const stackId = arnFar('cloudformation', 'stack/App/id');
  const items = [{ route: 'by-name', progress: 'pending', grants, facts: { attachments: [], usedBy: [] } }];
  return sessionPolicyFor({ phase: 'recreating', stackId, rootStackId: stackId, items });
}

it.each(['table-backup', 'recovery-point'])('has room to restore a %s under a name of any length', (kind) => {
  for (let length = 3; length <= 255; length++) {
    const physicalId = 'n'.repeat(length);
    const backup = {
      kind,
      id: arnFar('dynamodb', `table/${physicalId}/backup/01700000000000-abcdef12`),
      roleArn: `arn:aws:iam::${FAR.account}:role/service-role/AWSBackupDefaultServiceRole`,
    };
    const grants = remedyGrants('recreate', { type: 'AWS::DynamoDB::Table', physicalId, properties: {}, backup }, FAR);
    expect(policyGranting(grants).length, physicalId).toBeLessThanOrEqual(2048);
  }
});

it("takes none of the scan role's reads away by shortening the writes", () => {
  const session = JSON.parse(policyGranting([]));
  const reads = [...[...stackReadGrants(), ...probeGrants()].flatMap(({ Action }) => Action), ...HANDLER_READS];
  const lost = reads.filter((action) => decide([session], { action, resource: '*' }) !== 'allow');
  expect(lost).toEqual([]);
});
