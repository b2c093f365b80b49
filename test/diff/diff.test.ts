import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { STACK } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy, putParameter, stackState, uploadTemplate } from '../support/stacks.ts';
import { previewing } from './preview.ts';

const bench = useRepairBench();
const stackOf = (Resources, rest = {}) => ({ Resources, ...rest });
const redriveTo = (id) => ({ RedrivePolicy: { deadLetterTargetArn: t.arnOf(id), maxReceiveCount: 3 } });

it('tells overwritten, adopted, endangered and kept drift apart, and writes nothing', async () => {
  const ids = ['Overwritten', 'Adopted', 'AtRisk', 'Kept'];
  const each = (value) => Object.fromEntries(ids.map((id) => [id, value]));
  const template = stackOf(each(t.queue({ DelaySeconds: 1 })));
  const { sandbox, ports, preview } = await previewing(bench, { template, modified: each({ DelaySeconds: 2 }) });
  const { row, result } = await preview(
    stackOf({
      Overwritten: t.queue({ DelaySeconds: 3 }),
      Adopted: t.queue({ DelaySeconds: '2' }),
      AtRisk: t.queue({ DelaySeconds: 1, VisibilityTimeout: 5 }),
      Kept: t.queue({ DelaySeconds: '1' }),
    }),
  );
  expect(result).toBe('hazards-found');
  expect(ids.map((id) => [row[id].action, row[id].drift[0].fate, ...row[id].hazards])).toEqual([
    ['update', 'overwritten', 'overwrites-drift'],
    ['update', 'adopted'],
    ['update', 'at-risk', 'may-overwrite-drift'],
    ['none', 'kept'],
  ]);
  expect(row.Overwritten.changes).toMatchObject([{ path: 'DelaySeconds', deployed: '1', next: '3', live: '2' }]);
  expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);
  expect(readdirSync(ports.home, { recursive: true })).toEqual([]);
});

it('follows a replacement through references, as the deploy then does', async () => {
  const template = (TopicName) =>
    stackOf(
      {
        Reader: t.parameter({ Value: t.ref('Subscription') }),
        Subscription: {
          Type: 'AWS::SNS::Subscription',
          Properties: { TopicArn: t.ref('Topic'), Protocol: 'sqs', Endpoint: t.arnOf('Queue') },
        },
        Topic: t.topic({ TopicName }),
        Queue: t.queue(),
      },
      { Outputs: { Arn: { Value: t.ref('Topic') }, Url: { Value: t.ref('Queue') } } },
    );
  const { sandbox, ids, preview } = await previewing(bench, { template: template('one') });
  const { actions, row, outputs } = await preview(template('two'));
  expect(actions).toEqual({ Topic: 'replace', Subscription: 'replace', Reader: 'update' });
  expect(row.Subscription.changes).toMatchObject([{ path: 'TopicArn', causedBy: ['Topic'], replaces: 'always' }]);
  expect(outputs).toEqual([{ key: 'Arn', action: 'update' }]);
  const { physicalIds } = await deploy(sandbox, STACK, template('two'));
  expect(
    Object.keys(ids)
      .filter((id) => ids[id] !== physicalIds[id])
      .sort(),
  ).toEqual(['Subscription', 'Topic']);
});

it('says what a removal or a replacement does to data, and when a custom name forbids it', async () => {
  const named = { TableName: 'orders' };
  const template = stackOf({ Table: t.table(named), Bucket: t.bucket(), Kept: t.bucket({}, t.RETAIN) });
  const { preview } = await previewing(bench, { template });
  const importing = { ImportSourceSpecification: { InputFormat: 'CSV', S3BucketSource: { S3Bucket: 'b' } } };
  const { row } = await preview(stackOf({ Table: t.table({ ...named, ...importing }), New: t.queue() }));
  expect([row.New.action, row.Bucket.action, row.Table.action]).toEqual(['add', 'remove', 'replace']);
  expect(row.Bucket.notes.join()).toContain('with its data');
  expect(row.Bucket.hazards).toEqual(['destroys-data']);
  expect(row.Kept.notes.join()).toContain('is retained');
  expect(row.Table.notes.join()).toContain('custom name');
});

it('marks a deleted resource that is changed or used, and not one that is left alone', async () => {
  const template = stackOf({ Edited: t.queue(), Used: t.queue(), Idle: t.queue(), User: t.queue() });
  const { preview } = await previewing(bench, { template, deleted: ['Edited', 'Used', 'Idle'] });
  const { rows } = await preview(
    stackOf({ ...template.Resources, Edited: t.queue({ DelaySeconds: 1 }), User: t.queue(redriveTo('Used')) }),
  );
  expect(Object.fromEntries(rows.map(({ logicalId, hazards }) => [logicalId, hazards]))).toEqual({
    Edited: ['touches-deleted'],
    Used: ['touches-deleted'],
    User: ['touches-deleted'],
    Idle: [],
  });
});

it('reads a missing attribute once, and goes on when the read fails', async () => {
  const template = (Value) =>
    stackOf({ Bucket: t.bucket(), One: t.topic({ DisplayName: Value }), Two: t.topic({ DisplayName: Value }) });
  const { sandbox, ids, preview } = await previewing(bench, { template: template('a') });
  const next = template({ 'Fn::GetAtt': ['Bucket', 'DomainName'] });
  expect((await preview(next)).row.Two.changes[0].next).toContain(`${ids.Bucket}.s3`);
  const reads = sandbox.calls.filter(
    ({ operation, input }) => operation === 'GetResource' && input.Identifier === ids.Bucket,
  );
  expect(reads).toHaveLength(1);
  sandbox.faults.deny({ operation: 'GetResource' });
  const { actions, doubts } = await preview(next);
  expect(actions).toEqual({ One: 'may-update', Two: 'may-update' });
  expect(doubts).toContain('DomainName could not be read');
});

it('names a damaged record, goes on, and leaves the record as it is', async () => {
  const { ports, driver, preview } = await previewing(bench, { template: stackOf({ Queue: t.queue() }) });
  const [{ stackId }] = (await driver.scan(STACK)).stacks;
  await ports.store.put('findings', stackId, '{"format":1,"val');
  const report = await preview(stackOf({ Queue: t.queue({ DelaySeconds: 1 }) }));
  expect(report).toMatchObject({
    result: 'records-damaged',
    damagedRecords: [{ partition: 'findings', id: stackId }],
    actions: { Queue: 'update' },
  });
  expect((await ports.store.get('findings', stackId)).body).toBe('{"format":1,"val');
});

it('shows no secret of either template or of the live resource', async () => {
  const template = (value, DisplayName) =>
    stackOf(
      {
        Role: t.role(),
        Function: t.lambdaFunction({ Environment: { Variables: { A: value } } }),
        Queue: t.queue({ Tags: [{ Key: 'db-password', Value: value }] }, { Metadata: { note: value } }),
        Hidden: t.topic({ DisplayName }),
        Plain: t.topic({ DisplayName: value === 'canary-1' ? t.ref('Open') : 'x' }),
      },
      { Parameters: { Pin: { Type: 'String', NoEcho: true }, Open: { Type: 'String' } } },
    );
  const { preview } = await previewing(bench, {
    template: template('canary-1', t.ref('Pin')),
    options: { parameters: { Pin: 'canary-2', Open: 'canary-3' } },
    modified: { Function: { Environment: { Variables: { A: 'canary-4' } } } },
  });
  const report = await preview(template('canary-5', 'canary-6'));
  expect(Object.keys(report.actions).sort()).toEqual(['Function', 'Hidden', 'Plain', 'Queue']);
  expect(JSON.stringify(report)).not.toContain('canary');
});

it("shows no value of a policy's condition, whether it is edited or comes with a new statement", async () => {
  const statement = (word) => ({
    Effect: 'Allow',
    Action: '*',
    Resource: '*',
    Condition: { StringLike: { 'aws:UserAgent': word } },
  });
  const role = (...words) =>
    t.role({ Policies: [{ PolicyName: 'own', PolicyDocument: { Statement: words.map(statement) } }] });
  const { preview } = await previewing(bench, {
    template: stackOf({ Edited: role('canary-1'), Grown: role('canary-2') }),
  });
  const report = await preview(stackOf({ Edited: role('canary-3'), Grown: role('canary-2', 'canary-4') }));
  expect(Object.keys(report.actions).sort()).toEqual(['Edited', 'Grown']);
  expect(JSON.stringify(report)).not.toContain('canary');
});

it('finds no change in values that it cannot read, or that CloudFormation gives back damaged', async () => {
  putParameter(bench.sandbox, '/name', 'x');
  const template = stackOf(
    {
      Hidden: t.topic({ DisplayName: { 'Fn::Sub': ['a-${P}', { P: t.ref('Pin') }] } }, { Condition: 'IsSet' }),
      Dynamic: t.topic({ DisplayName: '{{resolve:ssm:/name}}' }),
      Accented: t.queue({ Tags: [{ Key: 'équipe', Value: '東京 ✓' }] }),
    },
    {
      Parameters: { Pin: { Type: 'String', NoEcho: true, Default: 'p' } },
      Conditions: { IsSet: { 'Fn::Equals': [t.ref('Pin'), 'p'] } },
    },
  );
  const { preview } = await previewing(bench, { template });
  const { result, rows, doubts } = await preview(template);
  expect([result, rows]).toEqual(['no-changes', []]);
  expect(doubts).toMatch(/non-ASCII.*dynamic reference/s);
});

it('takes a new parameter at its default, and says what one without a default leaves open', async () => {
  const { preview } = await previewing(bench, {
    template: stackOf({ Same: t.queue({ DelaySeconds: 5 }), Open: t.queue({ QueueName: 'q' }), Off: t.queue() }),
  });
  const { actions, doubts } = await preview(
    stackOf(
      {
        Same: t.queue({ DelaySeconds: t.ref('Delay') }),
        Open: t.queue({ QueueName: t.ref('Name') }),
        Off: t.queue({}, { Condition: 'Never' }),
        Maybe: t.queue({}, { Condition: 'Named' }),
      },
      {
        Parameters: { Delay: { Type: 'Number', Default: 5 }, Name: { Type: 'String' } },
        Conditions: { Never: { 'Fn::Equals': [t.ref('Delay'), 6] }, Named: { 'Fn::Equals': [t.ref('Name'), 'a'] } },
      },
    ),
  );
  expect(actions).toEqual({ Open: 'may-replace', Off: 'remove', Maybe: 'unknown' });
  expect(doubts).toContain('Name is new and has no default');
});

it('holds a Serverless template against the original, and does not guess what the transform makes', async () => {
  const template = (Timeout, DelaySeconds) => ({
    Transform: 'AWS::Serverless-2016-10-31',
    Resources: {
      Api: {
        Type: 'AWS::Serverless::Function',
        Properties: { Runtime: 'nodejs22.x', Handler: 'a.b', InlineCode: '1', Timeout },
      },
      Queue: t.queue({ DelaySeconds }),
    },
  });
  const { preview } = await previewing(bench, { template: template(3, 1) });
  expect((await preview(template(3, 1))).actions).toEqual({});
  expect((await preview(template(3, 2))).actions).toEqual({ Queue: 'update' });
  expect((await preview(template(4, 1))).actions).toEqual({ Api: 'unknown', ApiRole: 'unknown' });
  expect((await preview({ ...template(3, 1), Globals: { Function: { MemorySize: 256 } } })).actions.Api).toBe(
    'unknown',
  );
});

it('leaves a nested stack to a preview of its own', async () => {
  const TemplateURL = uploadTemplate(bench.sandbox, stackOf({ Queue: t.queue() }));
  const template = stackOf({ Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } } });
  const { sandbox, preview } = await previewing(bench, { template });
  expect(await preview(template)).toMatchObject({ rows: [], doubts: expect.stringContaining('App~Child') });
  const child = await preview(stackOf({ Queue: t.queue({ DelaySeconds: 1 }) }), { stack: 'App~Child' });
  expect([child.stackId, child.actions]).toEqual([
    (await stackState(sandbox, STACK)).physicalIds.Child,
    { Queue: 'update' },
  ]);
});

it('begins no read after its deadline, and names what it has not read', async () => {
  const queues = (DelaySeconds) =>
    stackOf(Object.fromEntries(Array.from({ length: 14 }, (_, index) => [`Queue${index}`, t.queue({ DelaySeconds })])));
  const { sandbox, ports, preview } = await previewing(bench, { template: queues(1) });
  const reads = () => sandbox.calls.filter(({ operation }) => operation === 'GetResource').length;
  const deadline = ports.clock.now() + 3_600_000;
  sandbox.faults.before({ operation: 'GetResource', times: 1 }, () => ports.clock.skip(3_600_000));
  const { rows, cannotTell, doubts } = await preview(queues(2), { deadline });
  expect([rows.length, reads(), cannotTell.filter(({ logicalId }) => logicalId).length]).toEqual([14, 10, 4]);
  expect(doubts).toContain('Time ran out');
});
