import { KMS } from '@aws-sdk/client-kms';
import { expect, it } from 'vitest';
import { AwsError } from '../../sandbox/aws-error.ts';
import { requireStack } from '../../sandbox/cloudformation/stacks.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deleteOutOfBand, deploy, liveResource, stackOf, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();
const queueIn = (template, options?) => ({ template, options, deleted: ['Queue'], verbs: { Queue: 'forget' } });
const usedKey = {
  template: t.templateOf({ Key: t.key(), User: t.parameter({ Value: t.arnOf('Key') }) }),
  pending: ['Key'],
  verbs: { Key: 'forget' },
};

it('retains a key that a live resource uses, so that it survives the deploy once it is restored by hand', async () => {
  const { sandbox, repair, ids } = await bench.wedge(usedKey);
  expect((await repair()).operations).toMatchObject([{ phase: 'flip-applied', items: [{ protection: 'flipped' }] }]);
  await new KMS(sandbox.connection()).cancelKeyDeletion({ KeyId: ids.Key });
  await deploy(sandbox, STACK, t.released(usedKey.template, ['Key', 'User']));
  expect(sandbox.world.region().resources.get('AWS::KMS::Key', ids.Key).softDeletion).toBeUndefined();
});

it('closes the operation once a deploy has removed the key and its user', async () => {
  const { sandbox, driver, repair } = await bench.wedge(usedKey);
  const [{ id }] = (await repair()).operations;
  const next = t.released(usedKey.template, ['Key', 'User']);
  expect((await driver.preflight(STACK, next)).result).toBe('deploy-allowed');
  await deploy(sandbox, STACK, next);
  expect((await driver.scan(STACK)).closedOperations).toEqual([id]);
});

it('keeps every other byte of a YAML template with CRLF, anchors, flow style and comments', async () => {
  const lines = [
    '# Why is this here?',
    'Conditions: {Never: !Equals [a, b]}',
    'Resources:',
    '  Other: {Type: "AWS::SQS::Queue", Properties: &shared {DelaySeconds: 5}}  # flow',
    '  Queue:',
    '    Type: AWS::SQS::Queue',
    '    DeletionPolicy: !If [Never, Retain, Delete]',
    '    Properties: *shared',
    '',
  ];
  const { sandbox, repair } = await bench.wedge(queueIn(lines.join('\r\n')));
  const [{ id, phase }] = (await repair()).operations;
  expect(phase).toBe('flip-applied');
  const { TemplateBody } = await cloudFormationOf(sandbox).getTemplate({ StackName: STACK, TemplateStage: 'Original' });
  const edited = TemplateBody.split('\r\n');
  expect(lines.filter((line) => !edited.includes(line))).toEqual(['    DeletionPolicy: !If [Never, Retain, Delete]']);
  expect(edited.filter((line) => !lines.includes(line)).join()).toMatch(new RegExp(`Retain.*${id}|${id}.*Retain`));
});

it('repairs a template that was saved with a byte order mark', async () => {
  const { repair } = await bench.wedge(queueIn(`\uFEFF${JSON.stringify(t.templateOf({ Queue: t.queue() }))}`));
  expect(await repair()).toMatchObject({ result: 'drift-repair-applied', deferrals: [] });
});

it.each([true, false])('never deploys a lost character (hidden by the change set: %s)', async (isHidden) => {
  const template = t.templateOf({ Queue: t.queue(), Greeting: t.parameter({ Value: 'Café' }) });
  const { sandbox, repair } = await bench.wedge({ ...queueIn(template), converge: 'now' });
  sandbox.world.switches.set('changeSetHidesLostCharacters', isHidden);
  expect(reasonsOf(await repair())).toEqual(['non-ascii-template']);
  const other = JSON.stringify(template).replace('Café', 'Cafe');
  expect((await repair(undefined, { templateText: other })).deferrals).toMatchObject([
    { reason: 'template-mismatch', explanation: expect.stringMatching(/It differs in Resources\.Greeting\.$/) },
  ]);
  expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);
  expect((await repair(undefined, { templateText: JSON.stringify(template) })).result).toBe('drift-repair-applied');
  expect(liveResource(sandbox, STACK, 'Greeting').properties.Value).toBe('Café');
});

it('sends a template over 51,200 bytes through a bucket of the same region, and takes it out again', async () => {
  const template = t.templateOf({ Queue: t.queue() }, { Metadata: { Padding: 'x'.repeat(52_000) } });
  const { sandbox, ports, repair } = await bench.wedge(queueIn(template));
  const bucketIn = (region) => new URL(uploadTemplate(sandbox, '', { region, key: 'other' })).hostname.split('.')[0];
  for (const bucket of [undefined, 'no-such-bucket', bucketIn('eu-west-1')]) {
    ports.cloud.options.templateBucket = bucket;
    const report = await repair();
    expect(reasonsOf(report)).toEqual(['template-too-large']);
    expect(report.deferrals[0].cure.join()).toContain('--template-bucket');
  }
  ports.cloud.options.templateBucket = bucketIn('us-east-1');
  expect((await repair()).result).toBe('drift-repair-applied');
  const { objects } = sandbox.world.region().resources.get('AWS::S3::Bucket', bucketIn('us-east-1')).data;
  expect([...objects.keys()].filter((key) => key.startsWith('unwedge/'))).toEqual([]);
});

it('leaves no change set or staged template behind when it is abandoned', async () => {
  const template = t.templateOf({ Queue: t.queue() }, { Metadata: { Padding: 'x'.repeat(52_000) } });
  const { sandbox, driver, ports, repair } = await bench.wedge(queueIn(template));
  const bucket = new URL(uploadTemplate(sandbox, '', { key: 'other' })).hostname.split('.')[0];
  ports.cloud.options.templateBucket = bucket;
  const denial = new AwsError('AccessDenied', 'Not allowed.', 403);
  sandbox.faults.fail({ operation: 'ExecuteChangeSet' }, denial);
  const [{ id, stackId }] = (await repair()).operations;
  const { objects } = sandbox.world.region().resources.get('AWS::S3::Bucket', bucket).data;
  const leftovers = async () => [
    (await ports.cloud.writer.listChangeSets(stackId)).length,
    [...objects.keys()].filter((key) => key.startsWith('unwedge/')).length,
  ];
  expect(await leftovers()).toEqual([1, 1]);
  await driver.abandon(id);
  expect(await leftovers()).toEqual([0, 0]);
});

it('waits for a change set that is still being made before an abandonment deletes it', async () => {
  const { sandbox, driver, ports, repair } = await bench.wedge(queueIn(t.templateOf({ Queue: t.queue() })));
  sandbox.faults.fail({ operation: 'ExecuteChangeSet' }, new AwsError('AccessDenied', 'Not allowed.', 403));
  const [{ id, stackId }] = (await repair()).operations;
  const [changeSet] = requireStack(sandbox.world.region(), STACK).changeSets;
  changeSet.status = 'CREATE_IN_PROGRESS';
  sandbox.faults.before({ operation: 'DescribeChangeSet', skip: 2, times: 1 }, () => {
    changeSet.status = 'CREATE_COMPLETE';
  });
  await driver.abandon(id);
  expect(await ports.cloud.writer.listChangeSets(stackId)).toEqual([]);
});

it('defers the removal of an Output that another stack imports, also one that began to after the ticket', async () => {
  const Outputs = { Url: { Value: t.ref('Queue'), Export: { Name: 'url' } } };
  const { sandbox, driver, repair } = await bench.wedge({
    ...queueIn(t.templateOf({ Queue: t.queue() }, { Outputs })),
    converge: 'now',
  });
  sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () =>
    deploy(sandbox, 'Consumer', { Resources: { Copy: t.parameter({ Value: { 'Fn::ImportValue': 'url' } }) } }),
  );
  const late = await repair();
  await driver.abandon(late.operations[0].id);
  expect([reasonsOf(late), reasonsOf(await repair())]).toEqual([['imported-output'], ['imported-output']]);
  expect(writesOf(sandbox)).toEqual({ CreateStack: 1 });
});

it('repairs one stack and defers another in one run', async () => {
  const { sandbox, driver, ids } = await bench.wedge(queueIn(t.templateOf({ Queue: t.queue() })));
  sandbox.world.clock.advance(-61_000);
  await deploy(sandbox, 'StackSet-base', t.templateOf({ Key: t.key() }));
  const key = await deleteOutOfBand(sandbox, 'StackSet-base', 'Key');
  const remediate = [ids.Queue, key].map((name) => ({ name, verb: 'forget' }));
  const report = await driver.repair(undefined, { remediate });
  expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-partial', ['owned-stack', 'owned-stack']]);
});

it('skips only the deleted function when it continues a rollback, and says so in the ticket', async () => {
  const { sandbox, repair } = await bench.wedge(scenarioNamed('forget a function in a failed rollback'));
  const { tickets } = await repair();
  expect(tickets[0].items[0].steps.forget[0]).toBe('Continue the failed rollback, skipping Function.');
  expect(sandbox.calls.find(({ operation }) => operation === 'ContinueUpdateRollback').input.ResourcesToSkip).toEqual([
    'Function',
  ]);
  expect(stackOf(sandbox, STACK).status).toBe('UPDATE_COMPLETE');
});
