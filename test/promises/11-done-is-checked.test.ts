import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { expect, it } from 'vitest';
import { listFindings } from '../../core/records/findings.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { itemsOf, openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, steer } from '../support/stacks.ts';

const bench = useRepairBench();
const stored = async ({ store }) =>
  (await listFindings(store, { limit: 100 }, new Date().toISOString())).findings.map(({ logicalId }) => logicalId);

const BucketEncryption = {
  ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: 'aws:kms' } }],
};
const goneBucket = {
  template: t.templateOf({ Bucket: t.bucket({ BucketName: 'vault', BucketEncryption }) }),
  deleted: ['Bucket'],
  verbs: { Bucket: 'recreate' },
};

it('closes the finding of a restored key with no further scan, and keeps that of an item which is left', async () => {
  const template = t.templateOf({ Key: t.key(), Queue: t.queue() });
  const { ports, repair } = await bench.wedge({ template, pending: ['Key'], deleted: ['Queue'] });
  await repair({ Key: 'restore', Queue: 'leave' });
  expect(await stored(ports)).toEqual(['Queue']);
});

it('does not call a resource repaired that is gone again by the time of the check', async () => {
  const { sandbox, ports, driver, consent } = await bench.wedge({
    template: t.templateOf({ Topic: t.topic() }),
    deleted: ['Topic'],
    verbs: { Topic: 'recreate' },
  });
  const given = await consent();
  const { put } = ports.store;
  ports.store.put = async (partition, id, body, options) => {
    if (partition === 'operations' && JSON.parse(body).value.phase === 'verifying') {
      ports.store.put = put;
      await deleteOutOfBand(sandbox, STACK, 'Topic');
    }
    return put(partition, id, body, options);
  };
  expect(await driver.consent(STACK, given)).toMatchObject({ phase: 'stopped', deferral: { reason: 'not-verified' } });
  expect(await stored(ports)).toEqual(['Topic']);
});

it("points the readers of a recreated table's stream at the new one", async () => {
  const EventSourceArn = { 'Fn::GetAtt': ['Table', 'StreamArn'] };
  const Mapping = {
    Type: 'AWS::Lambda::EventSourceMapping',
    Properties: { EventSourceArn, FunctionName: t.ref('Function'), StartingPosition: 'LATEST' },
  };
  const template = t.templateOf({ Table: t.streamingTable(), Role: t.role(), Function: t.lambdaFunction(), Mapping });
  const { sandbox, driver, repair, ids } = await bench.wedge({ template, deleted: ['Table'] });
  const source = () => liveResource(sandbox, STACK, 'Mapping').properties.EventSourceArn;
  const dead = source();
  expect(await repair({ Table: 'recreate' })).toMatchObject({ deferrals: [], operations: [{ phase: 'completed' }] });
  const { Table } = await new DynamoDB(sandbox.connection()).describeTable({ TableName: ids.Table });
  expect(Table.LatestStreamArn).not.toBe(dead);
  expect([source(), await openFindings(driver)]).toEqual([Table.LatestStreamArn, []]);
});

it('keeps a bucket that was cut off half way as a finding, until a resume has finished it', async () => {
  const { sandbox, driver, ports, repair } = await bench.wedge(goneBucket);
  const allow = sandbox.faults.deny({ operation: 'PutBucketEncryption' });
  const report = await repair();
  expect(report).toMatchObject({ failed: true, operations: [{ phase: 'stopped' }] });
  expect([await openFindings(driver), await stored(ports)]).toEqual([['Bucket unfinished'], ['Bucket']]);

  allow();
  expect((await driver.resume(report.operations[0].id)).phase).toBe('completed');
  expect(liveResource(sandbox, STACK, 'Bucket').properties).toMatchObject({ BucketEncryption });
  expect([await stored(ports), await openFindings(driver)]).toEqual([[], []]);
});

it('shows the half-made bucket on a machine that has no journal of it, until it is whole', async () => {
  const { sandbox, driver, repair } = await bench.wedge(goneBucket);
  const [watching, fresh] = [await inProcessDriver(sandbox), () => inProcessDriver(sandbox)];
  expect(await openFindings(watching)).toEqual(['Bucket confirmed']);
  const allow = sandbox.faults.deny({ operation: 'PutBucketEncryption' });
  const [{ id }] = (await repair()).operations;
  for (const other of [watching, watching, await fresh()]) {
    expect(await openFindings(other)).toEqual(['Bucket unfinished']);
  }

  allow();
  await driver.resume(id);
  const allowReads = sandbox.faults.deny({ operation: 'GetBucketEncryption' });
  expect(await openFindings(await fresh())).toEqual(['Bucket unconfirmed']);
  allowReads();
  expect([await openFindings(watching), await openFindings(await fresh())]).toEqual([[], []]);
});

it('keeps that finding when the operation is abandoned, and recommends nothing that would hide it', async () => {
  const { sandbox, driver, repair } = await bench.wedge(goneBucket);
  sandbox.faults.deny({ operation: 'PutBucketEncryption' });
  await driver.abandon((await repair()).operations[0].id);
  expect([await openFindings(driver), await openFindings(driver)]).toEqual(Array(2).fill(['Bucket unfinished']));
  expect((await itemsOf(driver)).Bucket.recommended).toBe('leave');
});

it('keeps what a failed redeploy left out as a finding, on any machine, until a deploy adds it', async () => {
  const template = t.templateOf({ Key: t.key() });
  const { sandbox, driver, repair } = await bench.wedge({ template, deleted: ['Key'] });
  steer(sandbox).fail({ logicalId: 'Key', action: 'create', reason: 'Quota reached.', times: 1 });
  expect(await repair({ Key: 'recreate' })).toMatchObject({ failed: true });
  expect(await openFindings(driver)).toEqual(['Key unfinished']);
  expect(await openFindings(await inProcessDriver(sandbox))).toEqual(['Key unfinished']);

  expect((await deploy(sandbox, STACK, template)).status).toBe('UPDATE_COMPLETE');
  expect(await openFindings(driver)).toEqual([]);
});

it('does not report an operation as applied that a deploy has superseded', async () => {
  const template = t.templateOf({ Table: t.table() });
  const { sandbox, driver, repair } = await bench.wedge({ template, deleted: ['Table'] });
  const [{ id }] = (await repair({ Table: 'forget' })).operations;
  await deploy(sandbox, STACK, t.released(template));
  expect(await driver.scan(STACK)).toMatchObject({ closedOperations: [], supersededOperations: [id] });
  expect(await openFindings(driver)).toEqual(['Table confirmed']);
});

it('calls a bucket that was made by hand replaced, until it is adopted with what it lacks', async () => {
  const { sandbox, driver, repair } = await bench.wedge(goneBucket);
  expect(await openFindings(driver)).toEqual(['Bucket confirmed']);
  await new S3(sandbox.connection()).createBucket({ Bucket: 'vault' });
  sandbox.calls.length = 0;
  expect([await openFindings(driver), await openFindings(driver)]).toEqual(Array(2).fill(['Bucket replaced']));

  const report = await repair({ Bucket: 'adopt' });
  expect([report.result, reasonsOf(report), writesOf(sandbox)]).toEqual(['drift-repair-applied', [], {}]);
  expect(report.operations[0].items[0].lacks.join()).toMatch(/Encryption/i);
  expect(await openFindings(driver)).toEqual([]);
});
