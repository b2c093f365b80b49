import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ignoreRuleSchema } from '../../core/model/ignore-rules.ts';
import { acceptDifferences, exceptionId } from '../../core/properties/ignore/exceptions.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { gapsOf, pathsOf, policy, queue, resource, role, rule, useChangingAccount, verdictsOf } from './account.ts';

const aws = useChangingAccount();
const compare = (more = {}) => aws.scan({ properties: true, ...more });
const named = (calls, name) => calls.filter(({ operation }) => operation === name);

async function driftedQueue() {
  await aws.deploy('App', { Jobs: queue() });
  aws.edit('App', 'Jobs', { VisibilityTimeout: 60 });
}

describe('a changed property', () => {
  it('opens a finding that neither a plain scan nor a failed read closes', async () => {
    await driftedQueue();
    expect((await compare()).findings).toMatchObject([
      {
        verdict: 'modified',
        differences: [{ path: 'VisibilityTimeout', kind: 'changed', declared: '30', live: '60' }],
      },
    ]);
    aws.edit('App', 'Jobs', { VisibilityTimeout: 30 });
    await aws.scan();
    const allow = aws.faults.deny({ operation: 'GetResource' });
    const denied = await compare();
    expect([denied.result, gapsOf(denied)]).toEqual(['scan-incomplete', ['read-failed App/Jobs']]);
    expect(verdictsOf(await aws.stored())).toEqual(['modified App/Jobs']);
    allow();
    expect(verdictsOf(await compare())).toEqual(['recovered App/Jobs']);
    expect(await aws.stored()).toEqual([]);
  });

  it('is not closed by a scan that gives up on pairing its list', async () => {
    const tags = (Value) => Array.from({ length: 700 }, (_, index) => ({ Key: `k${index}`, Value }));
    await aws.deploy('App', { Jobs: queue({ Tags: tags('1') }) });
    aws.edit('App', 'Jobs', { Tags: [...tags('1'), { Key: 'stray', Value: '1' }] });
    expect(pathsOf(await compare())).toEqual(['Jobs Tags.stray']);
    // No entry is equal any more, and the added key sorts them the other way round.
    const respelt = tags('1').map((tag, index) => ({ ...tag, Aa: `k${index}`.replace(/\d/g, (d) => 9 - Number(d)) }));
    aws.edit('App', 'Jobs', { Tags: [...respelt, { Key: 'stray', Value: '1' }] });
    const report = await compare();
    expect([verdictsOf(report), gapsOf(report)]).toEqual([['unconfirmed App/Jobs'], ['list-too-long App/Jobs']]);
  });

  it('ends, with its ticket, at a plain scan after a deploy has replaced the resource', async () => {
    await driftedQueue();
    expect((await compare()).tickets).toHaveLength(1);
    await aws.change('App', 'Jobs', { QueueName: 'another' });
    await aws.scan();
    expect([await aws.stored(), await aws.tickets()]).toEqual([[], []]);
  });

  it('is announced again only when the value moves again', async () => {
    await driftedQueue();
    const changed = async () => (await compare()).stacks[0].changed;
    expect([await changed(), await changed()]).toEqual([true, false]);
    aws.edit('App', 'Jobs', { VisibilityTimeout: 90 });
    expect(await changed()).toBe(true);
  });

  it('stands beside the parts that were not compared', async () => {
    const sections = { Parameters: { Delay: { Type: 'String', NoEcho: true } } };
    await aws.deploy(
      'App',
      { Jobs: queue({ DelaySeconds: { Ref: 'Delay' } }) },
      { sections, parameters: { Delay: '5' } },
    );
    aws.edit('App', 'Jobs', { VisibilityTimeout: 60 });
    const report = await compare();
    expect(pathsOf(report)).toEqual(['Jobs VisibilityTimeout']);
    expect(report.notChecked).toMatchObject([{ cause: 'no-echo', detail: 'DelaySeconds', permanent: true }]);
  });

  it('is printed by the CLI, which exits 3', async () => {
    await driftedQueue();
    const { code, stdout } = await runCli(aws.sandbox, ['detect', '--properties', '--native', '--fail']);
    expect(stdout).toContain('~ VisibilityTimeout: declared 30, live 60');
    expect(stdout).toContain('App: DETECTION_COMPLETE, DRIFTED, id ');
    expect(code).toBe(3);
  });
});

describe('reads', () => {
  it('are made once for a resource, and schemas once for a type', async () => {
    await aws.deploy('App', {
      A: resource('Athena::WorkGroup', { Name: 'a' }),
      B: resource('Athena::WorkGroup', { Name: 'b' }),
    });
    const first = await aws.callsOf(compare);
    expect([named(first, 'GetResource').length, named(first, 'DescribeType').length]).toEqual([2, 1]);
    expect(named(await aws.callsOf(compare), 'DescribeType')).toEqual([]);
  });

  it('stop after five failures in a row', async () => {
    await aws.deploy('App', Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`Q${index}`, queue()])));
    aws.faults.deny({ operation: 'GetResource' });
    const causes = (await compare()).notChecked.map(({ cause }) => cause);
    expect(causes.filter((cause) => cause === 'read-failed')).toHaveLength(5);
    expect(causes.filter((cause) => cause === 'read-aborted')).toHaveLength(40);
  });

  it('leave alone a type that would return a secret', async () => {
    await aws.deploy('App', { Setting: resource('SSM::Parameter', { Type: 'String', Value: 'hunter2' }) });
    expect(named(await aws.callsOf(compare), 'GetResource')).toEqual([]);
    expect(gapsOf(await compare())).toEqual(['secret-read App/Setting']);
  });
});

it('shows sensitive values as paths only, in reports and in the store', async () => {
  const Worker = resource('Lambda::Function', {
    Role: { 'Fn::GetAtt': ['Role', 'Arn'] },
    Code: { ZipFile: 'x' },
    Runtime: 'nodejs22.x',
    Handler: 'index.handler',
    Description: { Ref: 'Note' },
    Environment: { Variables: { DB: 'hunter1' } },
  });
  const Setting = resource('SSM::Parameter', { Type: 'String', Value: 'hunter5' });
  const sections = { Parameters: { Note: { Type: 'String' } } };
  await aws.deploy('App', { Role: role(), Worker, Setting }, { sections, parameters: { Note: 'hunter2' } });
  aws.edit('App', 'Worker', { Description: 'hunter3', Environment: { Variables: { DB: 'hunter4' } } });
  aws.edit('App', 'Setting', { Value: 'hunter6' });
  const report = await compare({ native: true });
  expect(pathsOf(report).sort()).toEqual(['Setting Value', 'Worker Description', 'Worker Environment.Variables.DB']);
  expect(JSON.stringify([report, aws.writes])).not.toContain('hunter');
});

describe('a secret beside the difference stays out of the report and the store', () => {
  const guarded = (referer, action = 's3:GetObject') => ({
    PolicyName: 'guarded',
    PolicyDocument: {
      Statement: [{ ...policy(action).Statement[0], Condition: { StringEquals: { 'aws:Referer': referer } } }],
    },
  });
  const sections = {
    Parameters: { Word: { Type: 'String', NoEcho: true }, Plain: { Type: 'String', Default: 'hunter2' } },
  };
  const attached = (Ref) => resource('IAM::Policy', { ...guarded({ Ref }), Roles: [{ Ref: 'Role' }] });

  it.each([
    ['a dynamic reference', { Role: role({ Policies: [guarded('{{resolve:ssm:word}}')] }) }],
    ['an attribute', { Role: role({ Policies: [guarded({ 'Fn::GetAtt': ['Setting', 'Value'] })] }) }],
    ['a policy that another resource attaches', { Role: role({ Policies: [] }), Extra: attached('Word') }],
    ['a plain parameter of such a policy', { Role: role({ Policies: [] }), Extra: attached('Plain') }],
  ])('when it comes from %s', async (_, resources) => {
    const setting = (Name) => resource('SSM::Parameter', { Name, Type: 'String', Value: 'hunter2' });
    await aws.deploy('Base', { Setting: setting('word') });
    await aws.deploy('App', { ...resources, Setting: setting('own') }, { sections, parameters: { Word: 'hunter2' } });
    aws.edit('App', 'Role', { Policies: [guarded('hunter2', 's3:*')] });
    const report = await compare();
    expect(pathsOf(report)).toEqual([expect.stringContaining('Role Policies.guarded')]);
    expect(JSON.stringify([report, aws.writes])).not.toContain('hunter');
  });
});

it('does not take a security group that is known by name for a failed read', async () => {
  await aws.deploy('App', { Web: resource('EC2::SecurityGroup', { GroupDescription: 'Web' }) });
  const report = await compare();
  expect([report.result, gapsOf(report)]).toEqual(['no-drift-detected', ['properties-unsupported App/Web']]);
});

describe('other resources of the template', () => {
  it('account for what they attach, and for nothing else', async () => {
    const own = { PolicyName: 'own', PolicyDocument: policy('s3:GetObject') };
    const attached = { PolicyName: 'attached', PolicyDocument: policy('sqs:SendMessage') };
    await aws.deploy('App', {
      Role: role({ Policies: [own] }),
      Extra: resource('IAM::Policy', { ...attached, Roles: [{ Ref: 'Role' }] }),
    });
    aws.edit('App', 'Role', { Policies: [attached, own, { ...own, PolicyName: 'stray' }] });
    expect(pathsOf(await compare())).toEqual(['Role Policies.stray']);
  });

  it('own the capacity that they scale', async () => {
    const Orders = resource('DynamoDB::Table', {
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
      ProvisionedThroughput: { ReadCapacityUnits: 5, WriteCapacityUnits: 5 },
    });
    const Reads = resource('ApplicationAutoScaling::ScalableTarget', {
      ResourceId: { 'Fn::Sub': 'table/${Orders}' },
      ScalableDimension: 'dynamodb:table:ReadCapacityUnits',
      ServiceNamespace: 'dynamodb',
      MinCapacity: 5,
      MaxCapacity: 50,
    });
    await aws.deploy('App', { Orders, Reads });
    aws.edit('App', 'Orders', { ProvisionedThroughput: { ReadCapacityUnits: 40, WriteCapacityUnits: 40 } });
    const report = await compare();
    expect(pathsOf(report)).toEqual(['Orders ProvisionedThroughput.WriteCapacityUnits']);
    expect(gapsOf(report)).toContain('service-managed App/Orders');
  });
});

describe('ignore rules', () => {
  it.each([
    [{ path: 'Visibility*', type: 'AWS::SQS::*', stack: 'A*' }, 0],
    [{ path: '*', expires: '2001-01-01' }, 1],
    [{ path: '*', stack: 'Other' }, 1],
    [{ path: '*', account: '999999999999' }, 1],
    [{ snoozeDeletions: true }, 1],
  ])('%j leaves %i differences', async (scope, count) => {
    await driftedQueue();
    const report = await compare({ ignore: [rule(scope)] });
    expect([pathsOf(report).length, report.ignored.length]).toEqual([count, 1 - count]);
  });

  it('come from the configuration file', async () => {
    await driftedQueue();
    const file = join(scratchFolder(), 'unwedge.yaml');
    writeFileSync(
      file,
      '\uFEFFignore:\r\n  - path: VisibilityTimeout\r\n    snoozeDeletions: True\r\n    reason: Slow jobs\r\n    expires: 2999-01-01\r\n',
    );
    const { code, stdout } = await runCli(aws.sandbox, ['detect', '--properties', '--fail', '--config', file]);
    expect(stdout).toContain('App > Jobs VisibilityTimeout: ignored until 2999-01-01T23:59:59.999Z (Slow jobs)');
    expect(code).toBe(0);
  });

  it('snooze a deletion and never hide it', async () => {
    await aws.deploy('App', { Jobs: queue() });
    await aws.remove('App', 'Jobs');
    const report = await compare({ ignore: [rule({ path: '*', snoozeDeletions: true })] });
    expect(report).toMatchObject({
      result: 'drift-findings',
      findings: [{ verdict: 'confirmed', snoozedUntil: '2999-01-01T23:59:59.999Z' }],
    });
  });

  it.each([{ reason: ' ' }, { expires: undefined }, { expires: '2027-02-30' }, { path: undefined }])(
    'refuse %j',
    (fault) => {
      expect(ignoreRuleSchema.safeParse(rule({ path: 'Tags' })).success).toBe(true);
      expect(ignoreRuleSchema.safeParse(rule({ path: 'Tags', ...fault })).success).toBe(false);
    },
  );
});

describe('an accepted difference', () => {
  async function accepted() {
    await driftedQueue();
    const [finding] = (await compare()).findings;
    const expiresAt = new Date(aws.ports.clock.now() + 3600_000).toISOString();
    await acceptDifferences(
      finding,
      finding.differences,
      { approver: 'on-call', reason: 'Slow jobs', expiresAt },
      aws.ports.store,
    );
    expect(await compare()).toMatchObject({ findings: [], ignored: [{ approver: 'on-call', reason: 'Slow jobs' }] });
    return finding;
  }

  it.each([
    ['the value moves again', () => aws.edit('App', 'Jobs', { VisibilityTimeout: 90 })],
    ['it expires', () => aws.ports.clock.skip(2 * 3600_000)],
    ['its record is damaged', (finding) => aws.ports.store.put('exceptions', exceptionId(finding), '{')],
  ])('reopens when %s', async (_, happen) => {
    await happen(await accepted());
    expect(pathsOf(await compare())).toEqual(['Jobs VisibilityTimeout']);
  });
});
