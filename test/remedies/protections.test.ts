import { IAM } from '@aws-sdk/client-iam';
import { KMS } from '@aws-sdk/client-kms';
import { S3 } from '@aws-sdk/client-s3';
import { describe, expect, it } from 'vitest';
import { withOtherStacks } from '../../core/plans/tickets/protections.ts';
import { loadDeployed } from '../../core/stacks/deployed.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackState, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();

const of = (type, Properties) => ({ Type: `AWS::${type}`, Properties });
const document = (...effects) => ({
  Version: '2012-10-17',
  Statement: effects.map((Effect) => ({ Effect, Principal: '*', Action: '*', Resource: '*' })),
});
const role = (more = {}) =>
  t.role({ RoleName: 'app', Policies: [{ PolicyName: 'allow', PolicyDocument: document('Allow') }], ...more });
const guard = (name, more = {}) =>
  of('IAM::Policy', { PolicyName: 'deny', PolicyDocument: document('Deny'), Roles: [name], ...more });
const written = (operation) => bench.sandbox.calls.filter((call) => call.operation === operation && call.performed);

/** Deploys the stacks in order and deletes `Gone` from the first, or from the one that `from` finds. */
async function estate(stacks, { options = {}, from = () => STACK } = {}) {
  const { sandbox } = bench;
  for (const [name, template] of Object.entries(stacks)) {
    expect((await deploy(sandbox, name, template, options[name])).failures).toEqual([]);
  }
  const name = await deleteOutOfBand(sandbox, await from(), 'Gone');
  sandbox.world.clock.advance(61_000);
  sandbox.calls.length = 0;
  const driver = await inProcessDriver(sandbox);
  return {
    cloud: driver.ports.cloud,
    item: async () => (await driver.scan(STACK)).tickets[0].items.find(({ logicalId }) => logicalId === 'Gone'),
    async recreate() {
      const { tickets } = await driver.scan(STACK);
      const remediate = tickets.flatMap(({ items }) => {
        const verb = items.some(({ physicalId }) => physicalId === name) ? 'recreate' : 'abort';
        return items.map(({ consentName }) => ({ name: consentName, verb }));
      });
      return driver.repair(STACK, { remediate, converge: 'deploy' });
    },
  };
}

async function policiesOfRole() {
  return (await new IAM(bench.sandbox.connection()).listRolePolicies({ RoleName: 'app' })).PolicyNames.sort();
}

it('lets nobody assume a role until it has every policy, and gives it those that deny first', async () => {
  const { recreate } = await estate({
    [STACK]: t.templateOf({
      Gone: role({ ManagedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess'] }),
      Both: guard(t.ref('Gone'), { PolicyName: 'both', PolicyDocument: document('Allow', 'Deny') }),
      Guard: guard(t.ref('Gone')),
    }),
    Other: { Resources: { Managed: of('IAM::ManagedPolicy', { PolicyDocument: document('Deny'), Roles: ['app'] }) } },
  });
  const steps = [];
  bench.sandbox.faults.after({ service: 'iam', write: true }, ({ operation, input }) => {
    const { Statement } = liveResource(bench.sandbox, STACK, 'Gone').properties.AssumeRolePolicyDocument;
    const what = input.PolicyName ?? input.PolicyArn?.match(/Managed|Administrator/)[0] ?? operation;
    steps.push(`${what} ${Statement.some(({ Effect }) => Effect === 'Allow') ? 'open' : 'shut'}`);
  });
  expect((await recreate()).result).toBe('drift-repair-applied');
  expect(steps).toEqual([
    'CreateRole shut',
    'deny shut',
    'Managed shut',
    'both shut',
    'allow shut',
    'Administrator shut',
    'UpdateAssumeRolePolicy open',
  ]);
});

it('denies every use of a bucket from its second write until it has its settings and its policy', async () => {
  const PolicyDocument = document('Allow', 'Deny');
  const { recreate } = await estate({
    [STACK]: t.templateOf({ Gone: t.bucket({ BucketName: 'vault', VersioningConfiguration: { Status: 'Enabled' } }) }),
    Other: { Resources: { Policy: of('S3::BucketPolicy', { Bucket: 'vault', PolicyDocument }) } },
  });
  expect((await recreate()).result).toBe('drift-repair-applied');
  const writes = bench.sandbox.calls.filter(({ write, service }) => write && service === 's3');
  expect(writes.map(({ operation }) => operation)).toEqual([
    'CreateBucket',
    'PutBucketPolicy',
    'PutBucketVersioning',
    'PutBucketPolicy',
  ]);
  expect(JSON.parse(writes[1].input.Policy).Statement).toMatchObject([
    { Effect: 'Deny', Resource: 'arn:aws:s3:::vault/*' },
  ]);
  const { Policy } = await new S3(bench.sandbox.connection()).getBucketPolicy({ Bucket: 'vault' });
  expect(JSON.parse(Policy)).toEqual(PolicyDocument);
});

it.each([
  ['CreateQueue', t.queue(), 'SQS::QueuePolicy', 'Queues'],
  ['CreateTopic', t.topic(), 'SNS::TopicPolicy', 'Topics'],
])("gives %s another stack's policy, so that no moment is without it", async (operation, Gone, type, via) => {
  const PolicyDocument = document('Deny');
  const { recreate } = await estate({
    [STACK]: t.templateOf({ Gone }, { Outputs: { Id: { Value: t.ref('Gone'), Export: { Name: 'id' } } } }),
    Other: { Resources: { Policy: of(type, { [via]: [{ 'Fn::ImportValue': 'id' }], PolicyDocument }) } },
  });
  expect((await recreate()).result).toBe('drift-repair-applied');
  expect(writesOf(bench.sandbox)).toEqual({ [operation]: 1 });
  expect(JSON.parse(written(operation)[0].input.Attributes.Policy)).toEqual(PolicyDocument);
});

describe("another stack's Deny on a role", () => {
  const app = t.templateOf({ Gone: role() });
  const byParameter = (more = {}) => ({
    Parameters: { Name: { Type: 'String', Default: 'app', ...more } },
    Resources: { Guard: guard(t.ref('Name')) },
  });
  const guarded = { [STACK]: app, Other: { Resources: { Guard: guard('app') } } };
  const nested = (child, more = {}) =>
    of('CloudFormation::Stack', { TemplateURL: uploadTemplate(bench.sandbox, child), ...more });
  const isOnOther = ({ input }) => /Other/.test(input.StackName);

  it.each([
    ['its name', () => guarded],
    ['a parameter', () => ({ [STACK]: app, Other: byParameter() })],
    [
      'a parameter of a nested stack',
      () => ({
        [STACK]: t.templateOf({ Gone: role(), Child: nested(byParameter(), { Parameters: { Name: t.ref('Gone') } }) }),
      }),
    ],
  ])('is put back first when it names the role by %s', async (_how, stacks) => {
    const { recreate } = await estate(stacks());
    expect((await recreate()).operations[0].phase).toBe('completed');
    expect(written('PutRolePolicy').map(({ input }) => input.PolicyName)).toEqual(['deny', 'allow']);
  });

  it("is put back when a parent names it by its child's output", async () => {
    const child = { ...app, Outputs: { Name: { Value: t.ref('Gone') } } };
    const Guard = guard({ 'Fn::GetAtt': ['Child', 'Outputs.Name'] });
    const from = async () => (await stackState(bench.sandbox, STACK)).physicalIds.Child;
    const { recreate } = await estate({ [STACK]: { Resources: { Child: nested(child), Guard } } }, { from });
    await recreate();
    expect(await policiesOfRole()).toEqual(['allow', 'deny']);
  });

  it('is named on the ticket, and so is each place that could not be searched', async () => {
    const Hidden = byParameter({ NoEcho: true });
    Hidden.Resources.Guard.Properties.PolicyName = 'hidden';
    const { item, cloud } = await estate({ ...guarded, Hidden, Locked: t.templateOf({}) });
    const found = await item();
    bench.sandbox.faults.deny({ when: ({ input }) => /Locked/.test(input.StackName) });
    const stacks = { ...cloud.stacks };
    const deployed = await loadDeployed(await stacks.describeStack(STACK), cloud);
    const { steps, whatIsLost } = await withOtherStacks(found, deployed, { stacks });
    expect(steps.recreate).toContain('Put back what other stacks had attached: Other/Guard.');
    expect(whatIsLost).toMatch(/by hand or from other regions.* could not read Hidden\/Guard, the stack Locked/);
  });

  it('is not put on a role that it never named', async () => {
    const Other = { Resources: { Role: t.role({ RoleName: 'app2' }), Guard: { ...guard('app2'), DependsOn: 'Role' } } };
    await (await estate({ [STACK]: app, Other })).recreate();
    expect(await policiesOfRole()).toEqual(['allow']);
  });

  it.each([
    [
      'holds a secret',
      {
        Parameters: { Action: { Type: 'String', NoEcho: true, Default: 's3:*' } },
        Resources: {
          Guard: guard('app', { PolicyDocument: { Statement: [{ Effect: 'Deny', Action: t.ref('Action') }] } }),
        },
      },
      () => {},
    ],
    [
      'is in a template that may not be read',
      guarded.Other,
      (faults) => faults.deny({ operation: 'GetTemplate', when: isOnOther }),
    ],
    [
      'has a rival of the same name',
      { Resources: { Guard: guard('app'), Rival: guard('app', { PolicyDocument: document('Allow') }) } },
      () => {},
    ],
  ])('withholds recreate if it %s', async (_why, Other, disturb) => {
    const { item } = await estate({ [STACK]: app, Other });
    disturb(bench.sandbox.faults);
    const { verbs, withheld } = await item();
    expect(verbs).not.toContain('recreate');
    expect(withheld[0].explanation).toContain('Other');
  });
});

describe('tags that lag', () => {
  const TYPES = [
    [t.bucket({ VersioningConfiguration: { Status: 'Enabled' } }), 'GetBucketTagging', 'PutBucketVersioning'],
    [of('Logs::LogGroup', { RetentionInDays: 7 }), 'ListTagsForResource', 'PutRetentionPolicy'],
    [t.role(), 'GetRole', 'UpdateAssumeRolePolicy'],
    [
      t.table({ TimeToLiveSpecification: { Enabled: true, AttributeName: 'at' } }),
      'ListTagsOfResource',
      'UpdateTimeToLive',
    ],
  ];
  it.each(TYPES)("do not make our own resource a stranger's (%#)", async (Gone, read, last) => {
    const { sandbox, repair } = await bench.wedge({ template: t.templateOf({ Gone }), deleted: ['Gone'] });
    const live = () => liveResource(sandbox, STACK, 'Gone').properties;
    sandbox.faults.after({ operation: /^Create/, times: 1 }, () => {
      const { Tags } = live();
      live().Tags = [{ Key: 'left', Value: 'by its predecessor' }];
      sandbox.faults.before({ operation: read, skip: 4, times: 1 }, () => void Object.assign(live(), { Tags }));
    });
    const report = await repair({ Gone: 'recreate' });
    expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-applied', []]);
    expect(written(last)).toHaveLength(1);
  });
});

it.each([
  [{}, 'Enabled'],
  [{ Enabled: false }, 'Disabled'],
  [{ Enabled: 'false' }, 'Disabled'],
  [{ Enabled: t.ref('IsOn') }, 'Disabled'],
])('restores a key that declares %j as %s', async (properties, state) => {
  const Parameters = { IsOn: { Type: 'String', Default: 'false' } };
  const { sandbox, ids, repair, ports } = await bench.wedge({
    template: t.templateOf({ Key: t.key(properties) }, { Parameters }),
    pending: ['Key'],
  });
  const unfinished = (Enabled) =>
    ports.cloud.remedies.unfinished({ type: 'AWS::KMS::Key', physicalId: ids.Key, properties: { Enabled } });
  expect(await unfinished(true)).toEqual(['the resource itself']);
  expect((await repair({ Key: 'restore' })).result).toBe('drift-repair-applied');
  expect((await new KMS(sandbox.connection()).describeKey({ KeyId: ids.Key })).KeyMetadata.KeyState).toBe(state);
  expect([await unfinished(state === 'Enabled'), await unfinished(state !== 'Enabled')]).toEqual([[], ['Enabled']]);
});

it('does not call a restored secret whole without its replicas', async () => {
  const { ids, repair, ports } = await bench.wedge({ template: t.templateOf({ It: t.secret() }), pending: ['It'] });
  await repair({ It: 'restore' });
  const unfinished = (properties) =>
    ports.cloud.remedies.unfinished({ type: 'AWS::SecretsManager::Secret', physicalId: ids.It, properties });
  expect(await unfinished({})).toEqual([]);
  expect(await unfinished({ ReplicaRegions: [{ Region: 'eu-west-1' }] })).toEqual(['ReplicaRegions']);
});
