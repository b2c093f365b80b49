import { SQS } from '@aws-sdk/client-sqs';
import { expect, it } from 'vitest';
import { ConnectionDropped } from '../../sandbox/faults.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy, liveResource, stackOf, steer } from '../support/stacks.ts';

const bench = useRepairBench();
const TABLE = 'AWS::DynamoDB::Table';
const ROWS = [{ id: { S: 'precious' } }];

/** As a restore from a backup does: a new table under the old name, with rows. */
function restoreTable(sandbox, physicalId) {
  const { Properties } = t.table({ TableName: physicalId });
  const { resources } = sandbox.world.region();
  const attributes = { Arn: sandbox.world.region().arn('dynamodb', `table/${physicalId}`) };
  resources.add({ type: TABLE, physicalId, properties: Properties, attributes, data: { rows: ROWS } });
  return () => resources.get(TABLE, physicalId)?.data.rows;
}

it('keeps the rows of a table that is restored before any write of a forget, or in its cleanup', async () => {
  const scenario = scenarioNamed('forget now, with an Output');
  const phases = [];
  for (const skip of [0, 1, 2, 3, 'cleanup']) {
    bench.sandbox.reset();
    const { sandbox, repair, ids } = await bench.wedge(scenario);
    let rows;
    const restore = () => {
      rows = restoreTable(sandbox, ids.Table);
    };
    if (skip === 'cleanup') {
      sandbox.faults.before({ operation: 'ExecuteChangeSet', skip: 1 }, () => {
        const hold = steer(sandbox).hold({ status: 'UPDATE_COMPLETE_CLEANUP_IN_PROGRESS' });
        hold.reached.then(restore).then(hold.release);
      });
    } else sandbox.faults.before({ write: true, skip, times: 1 }, restore);
    phases.push((await repair()).operations[0].phase);
    expect(rows()).toEqual(ROWS);
  }
  // Until the last proof of absence the operation notices. After it, Retain is what keeps the table.
  expect(phases).toEqual(['superseded', 'superseded', 'superseded', 'completed', 'completed']);
});

it.each([
  ['an Output', {}, { Outputs: { Arn: { Value: t.arnOf('Table') } } }],
  ['a live resource', { Link: t.parameter({ Value: t.arnOf('Table') }) }, {}],
])('keeps a table that %s read and that comes back, through the deploy that it asks for', async (_, more, rest) => {
  const template = t.templateOf({ Table: t.table(), ...more }, rest);
  const { sandbox, driver, repair, ids } = await bench.wedge({ template, deleted: ['Table'] });
  expect((await repair({ Table: 'forget' })).operations).toMatchObject([
    { phase: 'flip-applied', items: [{ protection: 'flipped' }] },
  ]);
  const next = t.released(template, ['Table', 'Link']);
  expect((await driver.preflight(STACK, next)).result).toBe('deploy-allowed');

  const rows = restoreTable(sandbox, ids.Table);
  expect((await deploy(sandbox, STACK, next)).status).toBe('UPDATE_COMPLETE');
  expect(rows()).toEqual(ROWS);
});

it('retains a table before it removes it with a deleted reader', async () => {
  const template = t.templateOf({ Table: t.table(), Link: t.parameter({ Value: t.arnOf('Table') }) });
  const { sandbox, repair, ids } = await bench.wedge({ template, deleted: ['Table', 'Link'], converge: 'now' });
  let rows;
  sandbox.faults.before({ operation: 'ExecuteChangeSet', skip: 1 }, () => {
    rows = restoreTable(sandbox, ids.Table);
  });
  await repair({ Table: 'forget', Link: 'forget' });
  expect([stackOf(sandbox, STACK).resources.has('Table'), rows()]).toEqual([false, ROWS]);
});

it.each(['deploy', 'now'])('leaves a secret in its recovery window recoverable (converge %s)', async (converge) => {
  const template = t.templateOf({ Secret: t.secret() }, { Outputs: { Arn: { Value: t.ref('Secret') } } });
  const { sandbox, driver, repair } = await bench.wedge({ template, pending: ['Secret'], converge });
  const { type, physicalId } = liveResource(sandbox, STACK, 'Secret');
  const next = t.released(template, ['Secret']);
  expect((await driver.preflight(STACK, next)).blockers).toMatchObject([{ reason: 'removal-destroys-data' }]);

  expect((await repair({ Secret: 'forget' })).result).toBe('drift-repair-applied');
  expect(stackOf(sandbox, STACK).resources.has('Secret')).toBe(converge === 'deploy');
  await deploy(sandbox, STACK, next);
  expect(stackOf(sandbox, STACK).resources.has('Secret')).toBe(false);
  expect(sandbox.world.region().resources.get(type, physicalId).softDeletion).toBeDefined();
});

it.each(['recreate', 'forget'])('does not %s a key if a new one would replace a file system', async (verb) => {
  const Files = { Type: 'AWS::EFS::FileSystem', Properties: { Encrypted: true, KmsKeyId: t.ref('Key') } };
  const { sandbox, repair } = await bench.wedge({ template: t.templateOf({ Key: t.key(), Files }), deleted: ['Key'] });
  expect((await repair({ Key: verb })).deferrals).toContainEqual(
    expect.objectContaining({ verb, reason: 'would-replace-data' }),
  );
  expect(writesOf(sandbox)).toEqual({});
});

it("leaves a colleague's queue of the same name alone when a recreate is retried", async () => {
  const template = t.templateOf({ Queue: t.queue({ QueueName: 'jobs', VisibilityTimeout: 77 }) });
  const { sandbox, repair } = await bench.wedge({ template, deleted: ['Queue'], verbs: { Queue: 'recreate' } });
  sandbox.faults.before({ operation: 'CreateQueue', times: 1 }, async () => {
    await new SQS(sandbox.connection()).createQueue({ QueueName: 'jobs', tags: { owner: 'colleague' } });
    throw new ConnectionDropped();
  });
  const report = await repair();
  expect(reasonsOf(report)).toEqual(['name-taken']);
  const { properties } = liveResource(sandbox, STACK, 'Queue');
  expect(properties.VisibilityTimeout).not.toBe(77);
  expect(JSON.stringify(properties)).not.toContain('unwedge');
});

it('writes nothing while absence cannot be proved, and goes on once it can', async () => {
  const { sandbox, driver, repair } = await bench.wedge(scenarioNamed('forget, converging by a deploy'));
  let allow;
  sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () => {
    allow = sandbox.faults.deny({ service: 'dynamodb' });
  });
  const report = await repair();
  expect(reasonsOf(report)).toEqual(['absence-unproved']);
  expect(writesOf(sandbox)).toEqual({});
  allow();
  expect((await driver.resume(report.operations[0].id)).phase).toBe('flip-applied');
  expect(writesOf(sandbox)).toEqual({ ExecuteChangeSet: 1 });
});
