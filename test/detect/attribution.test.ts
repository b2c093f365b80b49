import { describe, expect, it, vi } from 'vitest';
import { stacksHitBy } from '../../core/scan/deletion-event.ts';
import { createDirectory } from '../../core/scan/directory.ts';
import { trailOf } from '../../sandbox/trail.ts';
import { openProduct } from '../support/product.ts';
import { useAccount } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const lastRecord = () => trailOf(aws.region).at(-1);
const hitsOf = (raw) => stacksHitBy(raw, aws.ports.cloud, createDirectory(aws.ports));
const lookups = () => aws.sandbox.calls.filter(({ operation }) => operation === 'LookupEvents').length;

describe('who deleted it', () => {
  it('is looked up in CloudTrail once, and remembered', async () => {
    await aws.deploy('App', { Orders: r.table() });
    await aws.remove('App', 'Orders');
    const { userIdentity, eventTime } = lastRecord();
    const attributed = [{ deletedBy: userIdentity.arn, deletedAt: eventTime }];
    expect((await aws.scan()).findings).toMatchObject(attributed);
    expect((await aws.scan()).findings).toMatchObject(attributed);
    expect(lookups()).toBe(1);
  });

  it('is looked up once more when CloudTrail has had time to catch up, and then no more', async () => {
    await aws.deploy('App', { Orders: r.table() });
    await aws.remove('App', 'Orders', { unrecorded: true });
    const counts = [];
    for (const minutes of [0, 1, 15, 60]) {
      aws.ports.clock.skip(minutes * 60_000);
      await aws.scan();
      counts.push(lookups());
    }
    expect(counts).toEqual([1, 1, 2, 2]);
  });

  it("waits for the quota of the region that is asked, which for a role is not the stack's", async () => {
    const admit = vi.fn(async () => {});
    const { cloud } = await openProduct(aws.sandbox, { region: 'eu-west-1', limiter: { admit } });
    for (const type of ['AWS::IAM::Role', 'AWS::SQS::Queue']) await cloud.trail.findDeletion({ type, physicalId: 'a' });
    const paced = admit.mock.calls.filter(([, service]) => service === 'CloudTrail').map(([{ region }]) => region);
    const asked = aws.sandbox.calls.filter(({ service }) => service === 'cloudtrail').map(({ region }) => region);
    expect({ paced, asked }).toEqual({ paced: ['us-east-1', 'eu-west-1'], asked: ['us-east-1', 'eu-west-1'] });
  });

  it("is found under Lambda's versioned event name when later calls have buried it", async () => {
    const { ids } = await aws.deploy('App', { Role: r.role(), Worker: r.lambda() });
    await aws.remove('App', 'Worker');
    const deletion = lastRecord();
    const failed = { ...deletion, eventName: 'UpdateFunctionCode20150331v2', errorCode: 'ResourceNotFoundException' };
    trailOf(aws.region).push(...Array(60).fill(failed));
    const found = await aws.ports.cloud.trail.findDeletion({ type: 'AWS::Lambda::Function', physicalId: ids.Worker });
    expect(found).toEqual({ deletedBy: deletion.userIdentity.arn, deletedAt: deletion.eventTime });
  });

  it('costs a scan nothing but the name when CloudTrail refuses', async () => {
    await aws.deploy('App', Object.fromEntries([...'ABCDEF'].map((id) => [id, r.topic()])));
    for (const id of 'ABCDEF') await aws.remove('App', id);
    aws.faults.deny({ service: 'cloudtrail' });
    expect(await aws.scan()).toMatchObject({ findings: { length: 6 }, notChecked: [], tickets: [{}] });
    expect(lookups()).toBe(3);
  });
});

describe('a deletion event', () => {
  it('points at the root stack, and lends the finding its author', async () => {
    const { stackId, ids } = await aws.deploy('Root', { Data: aws.nested({ Orders: r.table() }) });
    await aws.deploy('Other', { Orders: r.table() });
    await aws.remove(ids.Data, 'Orders');
    const hits = await hitsOf(lastRecord());
    expect(hits.map(({ rootStackId }) => rootStackId)).toEqual([stackId]);
    const { findings } = await aws.scan({ stacks: [stackId], deletions: hits[0].deletions });
    expect(findings).toMatchObject([{ stackPath: 'Root~Data', deletedBy: lastRecord().userIdentity.arn }]);
    expect(lookups()).toBe(0);
  });

  it('finds a secret by its name, and the stacks that read it', async () => {
    const owner = await aws.deploy('Owner', { Token: r.secret({ Name: 'token', SecretString: 'x' }) });
    const reader = await aws.deploy('Reader', { News: r.topic({ DisplayName: '{{resolve:secretsmanager:token}}' }) });
    await aws.scan();
    await aws.remove('Owner', 'Token');
    const record = { ...lastRecord(), requestParameters: { secretId: 'token' } };
    const rootsOf = async (raw) => (await hitsOf(raw)).map(({ rootStackId }) => rootStackId).sort();
    expect(await rootsOf(record)).toEqual([owner.stackId, reader.stackId]);
    for (const other of [{ ...record, errorCode: 'AccessDenied' }, { ...record, requestParameters: null }, {}, null]) {
      expect(await rootsOf(other)).toEqual([]);
    }
  });

  it('reads the inventories once for a burst of events, and again when they have had time to change', async () => {
    await aws.deploy('App', { Orders: r.table(), Jobs: r.queue() });
    await aws.scan();
    const { store, cloud } = aws.ports;
    const list = vi.fn(store.list);
    let now = 1000;
    const directory = createDirectory({ store: { ...store, list }, clock: { now: () => now } });
    const sizes = [(await directory(cloud.place)).size, (await directory(cloud.place)).size];
    expect([sizes, list.mock.calls.length]).toEqual([[2, 2], 1]);
    now += 5;
    await directory(cloud.place);
    expect(list).toHaveBeenCalledTimes(2);
  });
});
