import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { expect, it } from 'vitest';
import { createdIn } from '../../adapters/probes/cloud-control/created.ts';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const Keep = r.topic();

async function blockersOfRemoval() {
  const templateText = JSON.stringify({ Resources: { Keep } });
  return (await preflight({ stacks: ['App'], templateText }, aws.ports)).blockers.map(({ reason }) => reason);
}

const overwrite = (Name) => aws.client(SSM).putParameter({ Name, Type: 'String', Value: 'x', Overwrite: true });

/** Puts a copy in its place that is a minute younger and belongs to no stack. */
function remake(type, physicalId) {
  const resource = aws.region.resources.remove(type, physicalId);
  aws.pass(60);
  aws.region.resources.put({ ...resource, stack: undefined, createdAt: aws.sandbox.world.clock.now() });
}

it.each([
  r.bucket(),
  r.queue(),
  r.logGroup(),
  r.repository(),
  r.parameter(),
  r.databaseCluster(),
  { Type: 'AWS::Kinesis::Stream', Properties: { ShardCount: 1 } },
  { Type: 'AWS::AutoScaling::AutoScalingGroup', Properties: { MinSize: '0', MaxSize: '1' } },
])('tells its own $Type from a namesake, with an empty store', async (Data) => {
  const { ids } = await aws.deploy('App', { Keep, Data });
  const { store } = aws.ports;
  aws.ports.store = { ...store, put: async () => true };
  expect(await blockersOfRemoval()).toEqual([]);
  remake(Data.Type, ids.Data);
  expect(await blockersOfRemoval()).toEqual(['removal-destroys-data']);
  expect(verdictsOf(await aws.scan())).toEqual(['replaced App/Data']);
});

it("takes a bucket whose date has moved for the stack's own by its tags, and doubts it if they cannot be read", async () => {
  const { ids } = await aws.deploy('App', { Keep, Data: r.bucket() });
  aws.pass(60);
  aws.region.resources.get('AWS::S3::Bucket', ids.Data).createdAt = aws.sandbox.world.clock.now();
  expect([await blockersOfRemoval(), verdictsOf(await aws.scan())]).toEqual([[], []]);
  aws.faults.deny({ operation: 'GetBucketTagging' });
  expect(await blockersOfRemoval()).toEqual(['data-in-doubt']);
});

it('sees a namesake bucket behind a failed update, and one among many', async () => {
  const others = Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`Other${index}`, r.bucket()]));
  const { ids } = await aws.deploy('App', { Keep, Data: r.bucket(), ...others });
  await aws.remove('App', 'Data');
  aws.pass(60);
  await aws.client(S3).createBucket({ Bucket: ids.Data });
  expect(verdictsOf(await aws.scan())).toEqual(['replaced App/Data']);
  aws.pass(60);
  aws.controls.fail({ stack: 'App', logicalId: 'Data', action: 'update', reason: 'No' });
  await aws.change('App', 'Data', { VersioningConfiguration: { Status: 'Enabled' } });
  expect(await blockersOfRemoval()).toContain('removal-destroys-data');
});

it('tells a parameter that was overwritten from a namesake that was', async () => {
  const { ids } = await aws.deploy('App', { Keep, Data: r.parameter() });
  aws.pass(60);
  await overwrite(ids.Data);
  expect(await blockersOfRemoval()).toEqual([]);
  await aws.remove('App', 'Data');
  await overwrite(ids.Data);
  await overwrite(ids.Data);
  expect(await blockersOfRemoval()).toEqual(['removal-destroys-data']);
});

it("takes only an exact creation time from Cloud Control's model", () => {
  const timeIn = (model) => createdIn(JSON.stringify(model));
  expect(timeIn({ CreatedAt: '2026-01-02T03:04:05Z' })).toBe(Date.UTC(2026, 0, 2, 3, 4, 5));
  const inexact = [
    { CreationDate: '2026-01-02' },
    { CreateTime: '2026-01-02T03:04:05' },
    { UpdatedAt: '2026-01-02T03:04:05Z' },
  ];
  expect(inexact.map(timeIn)).toEqual([undefined, undefined, undefined]);
});
