import { SQS } from '@aws-sdk/client-sqs';
import { describe, expect, it } from 'vitest';
import { placeKey } from '../../core/model/place.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { requireStack } from '../../sandbox/cloudformation/stacks.ts';
import { ConnectionDropped } from '../../sandbox/faults.ts';
import { recoveryPointsOf } from '../../sandbox/services/backup.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { driverOn } from '../support/repair/driver.ts';
import { consentFor, openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { liveResource, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();

it("makes each type that has a name the stack's own again", async () => {
  const resources = {
    Alias: t.alias(),
    Bucket: t.bucket(),
    Function: t.lambdaFunction(),
    Logs: { Type: 'AWS::Logs::LogGroup', Properties: { RetentionInDays: 7 } },
    Parameter: t.parameter(),
    Queue: t.queue(),
    Repository: { Type: 'AWS::ECR::Repository' },
    Role: t.role(),
    Table: t.table(),
    Topic: t.topic(),
  };
  const deleted = Object.keys(resources);
  const { driver, repair } = await bench.wedge({ template: t.templateOf({ ...resources, Key: t.key() }), deleted });
  const report = await repair(Object.fromEntries(deleted.map((id) => [id, 'recreate'])));
  expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
  expect(await openFindings(driver)).toEqual([]);
});

describe('a table that AWS Backup may hold', () => {
  const point = (id, year, Status = 'COMPLETED') => ({
    RecoveryPointArn: `arn:aws:backup:us-east-1:111111111111:recovery-point:${id}`,
    CreationDate: new Date(Date.UTC(year)),
    Status,
  });
  const wedge = () => bench.wedge({ template: t.templateOf({ Gone: t.table() }), deleted: ['Gone'] });

  it('is not recreated, and the cure names its newest recovery point', async () => {
    const { sandbox, ids, repair } = await wedge();
    const region = sandbox.world.region();
    const points = [point('a', 2020), point('b', 2021), point('going', 2024, 'DELETING'), point('newest', 2023)];
    recoveryPointsOf(region).set(region.arn('dynamodb', `table/${ids.Gone}`), points);
    const report = await repair({ Gone: 'recreate' });
    expect(reasonsOf(report)).toEqual(['backup-exists']);
    expect(report.deferrals[0].cure.join()).toContain(
      `aws backup start-restore-job --recovery-point-arn ${points[3].RecoveryPointArn} --metadata targetTableName=${ids.Gone}`,
    );
    expect(writesOf(sandbox)).toEqual({});
  });

  it.each([
    new AwsError('AccessDeniedException', 'No.', { status: 403 }),
    new AwsError('InvalidParameterValueException', 'No.'),
    new AwsError('ResourceNotFoundException', 'None.'),
    new AwsError('UnknownOperationException', 'No such call.', { status: 404 }),
  ])('is not recreated when AWS Backup answers %s', async (error) => {
    const { sandbox, repair } = await wedge();
    sandbox.faults.fail({ service: 'backup' }, error);
    expect(reasonsOf(await repair({ Gone: 'recreate' }))).toEqual(['backup-unknown']);
    expect(writesOf(sandbox)).toEqual({});
  });
});

describe('a role that has not reached the other services yet', () => {
  const refusal = new AwsError(
    'InvalidParameterValueException',
    'The provided execution role does not have permissions to call CreateNetworkInterface on EC2',
  );
  async function repairRefused(error, times) {
    const template = t.templateOf({ Role: t.role(), Function: t.lambdaFunction() });
    const { sandbox, repair } = await bench.wedge({ template, deleted: ['Role', 'Function'] });
    sandbox.faults.fail({ operation: 'CreateFunction', times }, error);
    return repair({ Role: 'recreate', Function: 'recreate' });
  }

  it('is waited for longer than any other error', async () => {
    expect(await repairRefused(refusal, 6)).toMatchObject({ result: 'drift-repair-applied', deferrals: [] });
    bench.sandbox.reset();
    expect(reasonsOf(await repairRefused(new AwsError(refusal.name, 'Bad runtime'), 6))).toEqual(['aws-error']);
  });

  it('is named as the cause if it never arrives', async () => {
    const { deferrals } = await repairRefused(refusal, undefined);
    expect(deferrals).toMatchObject([{ reason: 'aws-error', explanation: expect.stringContaining('a role') }]);
  });
});

it('knows a log group for its own work, though it has lost its tag, without listing the journal', async () => {
  const template = t.templateOf({ Logs: { Type: 'AWS::Logs::LogGroup' } });
  const { sandbox, ports, repair } = await bench.wedge({ template, deleted: ['Logs'] });
  // The sandbox's clock is a minute ahead by now.
  ports.clock.skip(120_000);
  await repair({ Logs: 'recreate' });
  liveResource(sandbox, STACK, 'Logs').properties.Tags = [];
  const listed = [];
  const list = (partition, options) => {
    listed.push(partition);
    return ports.store.list(partition, options);
  };
  const driver = driverOn({ ...ports, store: { ...ports.store, list } });
  expect(await openFindings(driver)).toEqual([]);
  expect(listed).not.toContain('operations');

  const [{ id }] = (await ports.store.list('recreations')).items;
  await ports.store.delete('recreations', id);
  await ports.store.delete(`inventory/${placeKey(ports.cloud.place)}`, id);
  expect(await openFindings(driver)).toEqual(['Logs replaced']);
});

it('lets CloudFormation make a subscription again, since it gets a new ARN', async () => {
  const Subscription = {
    Type: 'AWS::SNS::Subscription',
    Properties: { TopicArn: t.ref('Topic'), Protocol: 'sqs', Endpoint: t.arnOf('Queue') },
  };
  const { driver } = await bench.wedge({
    template: t.templateOf({ Topic: t.topic(), Queue: t.queue(), Subscription }),
    deleted: ['Topic'],
  });
  const consent = await consentFor(driver, { verbs: { Topic: 'recreate', Subscription: 'recreate' } });
  expect((await driver.consent(STACK, consent)).phase).toBe('completed');
  expect(await openFindings(driver)).toEqual([]);
});

it('withholds recreate for a table that has a backup, with the cure', async () => {
  const Gone = t.table({ PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } });
  const { sandbox, repair } = await bench.wedge({ template: t.templateOf({ Gone }), deleted: ['Gone'] });
  const report = await repair({ Gone: 'recreate' });
  expect(report).toMatchObject({
    consents: [{ verdict: 'illegal' }],
    tickets: [{ items: [{ verbs: ['abort', 'restore', 'forget', 'leave'] }] }],
  });
  expect(reasonsOf(report)).toEqual(['backup-exists']);
  expect(report.deferrals[0].cure.join()).toContain('restore-table-from-backup');
  expect(writesOf(sandbox)).toEqual({});
});

describe('a resource whose value is a secret parameter', () => {
  const Parameters = { Password: { Type: 'String', NoEcho: true, Default: 'x' } };
  const template = t.templateOf({ Gone: t.parameter({ Value: t.ref('Password') }) }, { Parameters });
  const wedge = (options) => bench.wedge({ template, deleted: ['Gone'], verbs: { Gone: 'recreate' }, options });

  it('is rebuilt by CloudFormation, which knows the value', async () => {
    const { sandbox, repair } = await wedge({ parameters: { Password: 'given' } });
    expect((await repair()).result).toBe('drift-repair-applied');
    expect(liveResource(sandbox, STACK, 'Gone').properties.Value).toBe('given');
  });

  it('is withheld, with the cure, where the stack may not be updated', async () => {
    const { sandbox, repair } = await wedge({ tags: { 'unwedge:component': 'x' } });
    const { reason, cure } = (await repair()).deferrals.find(({ verb }) => verb === 'recreate');
    expect([reason, cure.join()]).toEqual(['unresolved-property', expect.stringContaining('by hand')]);
    expect(writesOf(sandbox)).toEqual({});
  });
});

it('rebuilds a retained key that a live resource uses', async () => {
  const template = t.templateOf({ Gone: t.key({}, t.RETAIN), User: t.parameter({ Value: t.ref('Gone') }) });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Gone'] });
  expect((await repair({ Gone: 'recreate' })).result).toBe('drift-repair-applied');
  expect(liveResource(sandbox, STACK, 'User').properties.Value).toBe(liveResource(sandbox, STACK, 'Gone').physicalId);
});

it('does not offer to recreate a function whose code archive was pruned', async () => {
  const S3Bucket = new URL(uploadTemplate(bench.sandbox, 'zip', { key: 'code.zip' })).hostname.split('.')[0];
  const template = t.templateOf({
    Role: t.role(),
    Function: t.lambdaFunction({ Code: { S3Bucket, S3Key: 'code.zip' } }),
  });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Function'] });
  sandbox.world.region().resources.get('AWS::S3::Bucket', S3Bucket).data.objects.delete('code.zip');
  const report = await repair({ Function: 'recreate' });
  expect(reasonsOf(report)).toEqual(['dependency-missing']);
  expect(report.deferrals[0].explanation).toContain(`s3://${S3Bucket}/code.zip`);
  expect(writesOf(sandbox)).toEqual({});
});

it.each([
  ['iam-not-enabled', t.role(), { allowIam: false }],
  ['no-service-role', t.key(), { scopedRole: true }],
])('refuses with %s before any change', async (reason, Gone, options) => {
  const { sandbox, repair } = await bench.wedge(
    { template: t.templateOf({ Gone }), deleted: ['Gone'] },
    { repair: options },
  );
  const report = await repair({ Gone: 'recreate' });
  expect([report.operations, reasonsOf(report)]).toEqual([[], [reason]]);
  expect(writesOf(sandbox)).toEqual({});
});

it('recreates non-ASCII text only from the file that was deployed', async () => {
  const template = t.templateOf({ Greeting: t.parameter({ Value: 'Café' }) });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Greeting'], verbs: { Greeting: 'recreate' } });
  expect((await repair()).deferrals.map(({ verb, reason }) => `${verb} ${reason}`).sort()).toEqual([
    'forget non-ascii-template',
    'recreate non-ascii-template',
  ]);
  expect((await repair(undefined, { templateText: JSON.stringify(template) })).result).toBe('drift-repair-applied');
  expect(liveResource(sandbox, STACK, 'Greeting').properties.Value).toBe('Café');
});

describe('many resources at once', () => {
  const many = (count, name, make) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`${name}${index}`, make(index)]));
  const recreateAll = (resources) => {
    const deleted = Object.keys(resources);
    return {
      template: t.templateOf(resources),
      deleted,
      verbs: Object.fromEntries(deleted.map((id) => [id, 'recreate'])),
    };
  };

  async function costOf(count) {
    bench.sandbox.reset();
    const resources = { ...many(count, 'Topic', () => t.topic()), ...many(count, 'Parameter', () => t.parameter()) };
    const { sandbox, ports, consent } = await bench.wedge(recreateAll(resources));
    const given = await consent();
    let journalWrites = 0;
    const put = (partition, ...rest) => {
      if (partition === 'operations') journalWrites++;
      return ports.store.put(partition, ...rest);
    };
    sandbox.calls.length = 0;
    const { phase } = await driverOn({ ...ports, store: { ...ports.store, put } }).consent(STACK, given);
    const reads = sandbox.calls.filter(({ operation }) => operation === 'GetTemplate');
    return { phase, journalWrites, templateReads: reads.length };
  }

  it('reads the template and writes the journal no more often for twelve than for two', async () => {
    expect(await costOf(6)).toEqual({ ...(await costOf(1)), phase: 'completed' });
  });

  it('makes each only once those that it uses are there', async () => {
    const { sandbox, repair } = await bench.wedge(
      recreateAll({
        Alpha: t.parameter({ Value: t.ref('Beta') }),
        Beta: t.topic({ DisplayName: t.ref('Gamma') }),
        Gamma: t.parameter(),
      }),
    );
    expect((await repair()).result).toBe('drift-repair-applied');
    const writes = sandbox.calls.filter(({ write }) => write).map(({ operation }) => operation);
    expect(writes.slice(-3)).toEqual(['PutParameter', 'CreateTopic', 'PutParameter']);
  });

  it('makes no more once a deploy has begun, and journals those that it made', async () => {
    const scenario = recreateAll(many(3, 'Topic', () => t.topic()));
    const { sandbox, repair } = await bench.wedge(scenario);
    sandbox.faults.after({ operation: 'CreateTopic', times: 1 }, () => {
      requireStack(sandbox.world.region(), STACK).status = 'UPDATE_IN_PROGRESS';
    });
    const report = await repair();
    expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-partial', ['stack-busy']]);
    expect(report.operations[0].items.map(({ progress }) => progress)).toEqual(['done', 'pending', 'pending']);
    expect(writesOf(sandbox)).toEqual({ CreateTopic: 1 });
  });

  it('finishes what it has begun before a name that is taken closes the operation', async () => {
    const Logs = { Type: 'AWS::Logs::LogGroup', Properties: { RetentionInDays: 7 } };
    const { sandbox, repair } = await bench.wedge(recreateAll({ Logs, Queue: t.queue({ QueueName: 'jobs' }) }));
    sandbox.faults.before({ operation: 'CreateQueue', times: 1 }, async () => {
      await new SQS(sandbox.connection()).createQueue({ QueueName: 'jobs', tags: { owner: 'colleague' } });
      throw new ConnectionDropped();
    });
    const conflict = new AwsError('OperationAbortedException', 'A conflicting operation is in progress.');
    sandbox.faults.fail({ operation: 'PutRetentionPolicy', times: 3 }, conflict);
    const report = await repair();
    expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-partial', ['name-taken']]);
    expect(liveResource(sandbox, STACK, 'Logs').properties.RetentionInDays).toBe(7);
  });

  it('goes on with the others while one is not ready', async () => {
    const { sandbox, repair } = await bench.wedge(recreateAll(many(2, 'Queue', () => t.queue())));
    const tooSoon = new AwsError('QueueDeletedRecently', 'Wait 60 seconds.');
    sandbox.faults.fail({ operation: 'CreateQueue', times: 1 }, tooSoon);
    expect((await repair()).result).toBe('drift-repair-applied');
    const names = sandbox.calls
      .filter(({ operation }) => operation === 'CreateQueue')
      .map(({ input }) => input.QueueName);
    expect(names.slice(-3).map((name) => /Queue\d/.exec(name)[0])).toEqual(['Queue0', 'Queue1', 'Queue0']);
  });
});
