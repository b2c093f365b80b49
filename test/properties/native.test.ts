import { describe, expect, it } from 'vitest';
import { organizationOf } from '../../sandbox/services/organizations.ts';
import { cloudFormationOf } from '../support/stacks.ts';
import {
  gapsOf,
  pathsOf,
  policy,
  queue,
  resource,
  role,
  rule,
  trust,
  useChangingAccount,
  verdictsOf,
} from './account.ts';

const aws = useChangingAccount();
const native = (more = {}) => aws.scan({ native: true, ...more });
const misreport = (logicalId, outcome) => aws.controls.misreportDrift({ logicalId, outcome });
const alarmAt = (PropertyPath) => [
  { PropertyPath, DifferenceType: 'REMOVE', ExpectedValue: 'true', ActualValue: 'null' },
];
const key = (more) => resource('KMS::Key', { KeyPolicy: policy('kms:*'), ...more });

describe('what CloudFormation misses', () => {
  it('a deleted resource that it calls in sync is confirmed by its own service', async () => {
    await aws.deploy('App', { Key: key() });
    await aws.remove('App', 'Key', { soft: true });
    misreport('Key', 'in-sync');
    expect(verdictsOf(await native())).toEqual(['confirmed App/Key']);
  });

  it('a resource left out of the results is not checked', async () => {
    await aws.deploy('App', { Key: key() });
    misreport('Key', 'omitted');
    const report = await native();
    expect(gapsOf(report)).toEqual(['native-omitted App/Key']);
    expect(report.nativeDetections).toMatchObject([{ stackStatus: 'IN_SYNC', resources: [{ status: 'OMITTED' }] }]);
  });

  it.each(['failed', 'unknown'])(
    'a throttled resource (%s) is a gap, whatever an older row says, and the rest count',
    async (outcome) => {
      await aws.deploy('App', { Jobs: queue(), Mail: queue() });
      await native();
      aws.pass(60);
      misreport('Jobs', outcome);
      aws.edit('App', 'Mail', { VisibilityTimeout: 60 });
      const report = await native();
      expect([gapsOf(report), pathsOf(report)]).toEqual([['native-failed App/Jobs'], ['Mail VisibilityTimeout']]);
    },
  );

  it('a stack called in sync has drifted if a resource has', async () => {
    await aws.deploy('App', { Jobs: queue() });
    aws.edit('App', 'Jobs', { VisibilityTimeout: 60 });
    const { drift } = aws.ports.cloud;
    const status = async (id) => ({ ...(await drift.status(id)), stackStatus: 'IN_SYNC' });
    aws.ports.cloud = { ...aws.ports.cloud, drift: { ...drift, status } };
    expect(await native()).toMatchObject({ result: 'drift-findings', nativeDetections: [{ stackStatus: 'IN_SYNC' }] });
  });

  it('a nested stack gets a detection of its own, even when its parent is refused one', async () => {
    const { ids, stackId } = await aws.deploy('App', { Mail: queue(), Child: aws.nested({ Jobs: queue() }) });
    aws.edit(ids.Child, 'Jobs', { VisibilityTimeout: 60 });
    aws.faults.deny({ operation: 'DetectStackDrift', when: ({ input }) => input.StackName === stackId });
    const report = await native();
    expect([verdictsOf(report), gapsOf(report)]).toEqual([['modified App~Child/Jobs'], ['native-failed App/Mail']]);
  });

  it('policies added to a role, and an action taken from a policy, are found by a read and stay open', async () => {
    const own = { PolicyName: 'own', PolicyDocument: policy('s3:GetObject') };
    const Shared = resource('IAM::ManagedPolicy', { PolicyDocument: policy(['s3:GetObject', 's3:PutObject']) });
    await aws.deploy('App', { Role: role({ Policies: [own], ManagedPolicyArns: [] }), Shared });
    aws.edit('App', 'Role', {
      Policies: [own, { ...own, PolicyName: 'stray' }],
      ManagedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess'],
    });
    aws.edit('App', 'Shared', { PolicyDocument: policy('s3:GetObject') });
    for (const logicalId of ['Role', 'Shared']) misreport(logicalId, 'in-sync');
    expect(pathsOf(await native({ properties: true })).sort()).toEqual([
      'Role ManagedPolicyArns.+',
      'Role Policies.stray',
      'Shared PolicyDocument',
    ]);
    await native();
    expect(verdictsOf(await aws.stored())).toEqual(['modified App/Role', 'modified App/Shared']);
  });
});

describe('false alarms', () => {
  const Tags = [{ Key: 'team', Value: 'orders' }];

  it.each([{ native: true }, { properties: true }])(
    'tags that the scanner may not list are a gap (%j)',
    async (request) => {
      await aws.deploy('App', { Key: key({ Tags }) });
      aws.edit('App', 'Key', { Tags: [] });
      const { findings, notChecked } = await aws.scan(request);
      expect([findings, notChecked]).toMatchObject([[], [{ cause: 'tags-unreadable', permanent: false }]]);
    },
  );

  it.each([
    [
      'S3::Bucket',
      { LifecycleConfiguration: { Rules: [{ Status: 'Enabled', ExpiredObjectDeleteMarker: true }] } },
      '/LifecycleConfiguration/Rules/0/ExpiredObjectDeleteMarker',
      {},
    ],
    [
      'RDS::DBInstance',
      { Engine: 'postgres', DeleteAutomatedBackups: true },
      '/DeleteAutomatedBackups',
      { DeleteAutomatedBackups: undefined },
    ],
    [
      'EC2::VPC',
      { CidrBlock: '10.0.0.0/16', EnableDnsSupport: 'True' },
      '/EnableDnsSupport',
      { EnableDnsSupport: true },
    ],
  ])('a difference in %s that our comparison does not see is dropped', async (type, declared, path, live) => {
    await aws.deploy('App', { It: resource(type, declared) });
    aws.edit('App', 'It', live);
    misreport('It', alarmAt(path));
    const report = await native();
    expect(report).toMatchObject({ result: 'no-drift-detected', nativeDetections: [{ stackStatus: 'DRIFTED' }] });
  });

  it('noise on one type and path can be ignored until a date', async () => {
    await aws.deploy('App', { Jobs: queue({ Tags }) });
    aws.edit('App', 'Jobs', { Tags: [{ Key: 'team', Value: 'other' }], VisibilityTimeout: 60 });
    const report = await native({ ignore: [rule({ type: 'AWS::SQS::Queue', path: 'Tags' })] });
    expect([pathsOf(report), report.ignored.map(({ path }) => path)]).toEqual([
      ['Jobs VisibilityTimeout'],
      ['Tags.team.Value'],
    ]);
  });
});

it('reports a change that a tool made on purpose, and reverts nothing', async () => {
  await aws.deploy('App', { Role: role({ AssumeRolePolicyDocument: trust('Deny') }) });
  aws.edit('App', 'Role', { AssumeRolePolicyDocument: trust('Allow') });
  const calls = await aws.callsOf(() => native({ properties: true }));
  expect(calls.filter(({ operation }) => !/^(Describe|Get|List|Detect)/.test(operation))).toEqual([]);
  expect(verdictsOf(await aws.stored())).toEqual(['modified App/Role']);
});

it("confirms Cloud Control's not-found only with CloudFormation's DELETED", async () => {
  await aws.deploy('App', { Group: resource('Athena::WorkGroup', { Name: 'a' }) });
  await aws.remove('App', 'Group');
  const mend = aws.controls.misreportDrift({ logicalId: 'Group', outcome: 'unknown' });
  expect(verdictsOf(await aws.scan())).toEqual(['unconfirmed App/Group']);
  mend();
  expect(verdictsOf(await native())).toEqual(['confirmed App/Group']);
  expect(verdictsOf(await aws.scan())).toEqual(['confirmed App/Group']);
});

it('checks StackSets, and calls one in sync only if every instance is', async () => {
  const client = cloudFormationOf(aws.sandbox);
  await client.createStackSet({ StackSetName: 'Base', TemplateBody: JSON.stringify({ Resources: { Jobs: queue() } }) });
  await client.createStackInstances({
    StackSetName: 'Base',
    Accounts: [aws.region.account],
    Regions: ['eu-west-2', 'eu-west-3'],
  });
  await aws.sandbox.settle();
  const check = async () => (await aws.scan({ stackSets: ['Gone', 'Base'] })).stackSets;
  const [gone, base] = await check();
  expect([gone.result, base.result, base.operationId]).toEqual(['incomplete', 'in-sync', expect.any(String)]);
  aws.controls.misreportDrift({ stack: base.instances[0].stackId, logicalId: 'Jobs', outcome: 'failed' });
  expect((await check())[1]).toMatchObject({
    result: 'incomplete',
    instances: [{ status: 'UNKNOWN' }, { status: 'IN_SYNC' }],
  });
  aws.edit(base.instances[1].stackId, 'Jobs', { VisibilityTimeout: 60 });
  expect((await aws.scan({ stackSets: ['Base'] })).result).toBe('drift-findings');
});

it("checks the organisation's StackSet for a delegated administrator, and for nobody else", async () => {
  const [management, StackSetName] = ['999999999999', 'Shared'];
  const client = cloudFormationOf(aws.sandbox, { account: management, region: aws.region.name });
  const TemplateBody = JSON.stringify({ Resources: { Jobs: queue() } });
  await client.createStackSet({ StackSetName, TemplateBody, PermissionModel: 'SERVICE_MANAGED' });
  await client.createStackInstances({ StackSetName, Accounts: ['222222222222'], Regions: ['eu-west-2'] });
  await aws.sandbox.settle();
  const check = async () => (await aws.scan({ stackSets: [StackSetName] })).stackSets[0];
  expect(await check()).toMatchObject({ result: 'incomplete', problem: expect.stringContaining('StackSetNotFound') });
  organizationOf(aws.sandbox.world).administrators.unshift(management);
  expect(await check()).toMatchObject({ result: 'in-sync', instances: [{ account: '222222222222' }] });
});
