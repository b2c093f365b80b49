import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import { configSchema } from '../../core/hub/config/schema.ts';
import { enrolmentRecords } from '../../core/hub/enrolment/enrolments.ts';
import { judgeDeploy } from '../../core/hub/hook.ts';
import { placeKey } from '../../core/model/place.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();
const UPDATING = 'UPDATE_IN_PROGRESS';

/** Asks about the stack's own template unless given the next, as if it and its root were in these statuses under this token. */
async function blocks(
  stackId,
  { status = UPDATING, rootStatus = UPDATING, token = 'deploy', next, parameters, changeSetId, ignore } = {},
) {
  const { cloud, store, clock } = aws.ports;
  const enrolment = { stackId: '', repair: false, recreateIam: false, enrolledAt: new Date().toISOString() };
  await enrolmentRecords(store).put(placeKey(cloud.place), enrolment);
  const { rootId } = await cloud.stacks.describeStack(stackId);
  const isAbove = (id) => id === rootId;
  const stacks = {
    ...cloud.stacks,
    describeStack: async (id) => ({
      ...(await cloud.stacks.describeStack(id)),
      status: id === stackId ? status : isAbove(id) ? rootStatus : 'UPDATE_COMPLETE',
      ...(id === stackId && parameters && { parameters }),
    }),
    async *events(id) {
      for await (const event of cloud.stacks.events(id)) yield { ...event, token };
    },
  };
  const members = { open: async () => ({ ...cloud, stacks }) };
  const template = await cloud.stacks.getTemplate(stackId, 'Original');
  const accountOf = async () => cloud.place.account;
  const proof = { accessKeyId: '', secretAccessKey: '', sessionToken: '' };
  const hub = { place: cloud.place, config: configSchema.parse({ ignore }), store, clock, members, accountOf };
  return (
    await judgeDeploy({ proof, stackId, changeSetId, template: next ?? template, previousTemplate: template }, hub)
  ).blocks;
}

it.each([
  ["a user's deploy", {}, true],
  ['a repair of its root', { token: 'unwedge-0123-flip-1' }, false],
  ['a rollback of its root', { rootStatus: 'UPDATE_ROLLBACK_IN_PROGRESS' }, false],
  ['its own rollback', { status: 'UPDATE_ROLLBACK_IN_PROGRESS' }, false],
])('a nested stack with a deleted resource, in %s (%j), is blocked: %s', async (_, state, expected) => {
  const { ids } = await aws.deploy('Parent', { Child: aws.nested({ Jobs: r.queue(), Keep: r.topic() }) });
  await aws.remove(ids.Child, 'Jobs');
  expect(await blocks(ids.Child, state)).toBe(expected);
});

it.each([
  ['no', false],
  ['yes', true],
])('a deleted resource whose condition is given %j blocks: %s', async (value, expected) => {
  const sections = {
    Parameters: { WithJobs: { Type: 'String', Default: 'yes' } },
    Conditions: { HasJobs: { 'Fn::Equals': [{ Ref: 'WithJobs' }, 'yes'] } },
  };
  const resources = { Jobs: { ...r.queue(), Condition: 'HasJobs' }, Keep: r.topic() };
  const { stackId } = await aws.deploy('Shop', resources, { sections });
  await aws.remove('Shop', 'Jobs');
  expect(await blocks(stackId, { parameters: [{ key: 'WithJobs', value }] })).toBe(expected);
});

it.each([
  [{ QueueName: 'jobs-2' }, false],
  [{ QueueName: 'jobs', DelaySeconds: 5 }, true],
])('a deploy that gives a deleted queue the properties %j is blocked: %s', async (properties, expected) => {
  const jobs = (Properties) => ({ Jobs: { Type: 'AWS::SQS::Queue', Properties } });
  await aws.deploy('Shop', jobs({ QueueName: 'jobs' }));
  await aws.remove('Shop', 'Jobs');
  const { id } = await aws.ports.cloud.stacks.describeStack('Shop');
  expect(await blocks(id, { next: JSON.stringify({ Resources: jobs(properties) }) })).toBe(expected);
});

it('blocks a new name that CloudFormation would set on the deleted resource itself', async () => {
  const api = (Name) => ({ Api: { Type: 'AWS::ApiGateway::RestApi', Properties: { Name } } });
  await aws.deploy('Shop', api('shop'));
  await aws.remove('Shop', 'Api');
  const { id } = await aws.ports.cloud.stacks.describeStack('Shop');
  expect(await blocks(id, { next: JSON.stringify({ Resources: api('store') }) })).toBe(true);
});

const named = { Parameters: { Name: { Type: 'String', Default: 'orders' } } };
const withName = (value) => ({ parameters: [{ key: 'Name', value }] });
const withoutData = { next: JSON.stringify({ Resources: { Keep: r.topic() } }) };

it('sees a rename through a parameter, of a deleted table and of a namesake', async () => {
  const { stackId } = await aws.deploy('Shop', { Data: r.table({ TableName: { Ref: 'Name' } }) }, { sections: named });
  await aws.remove('Shop', 'Data');
  expect([await blocks(stackId), await blocks(stackId, withName('sales'))]).toEqual([true, false]);
  aws.pass(60);
  await new DynamoDB(aws.sandbox.connection()).createTable(r.table({ TableName: 'orders' }).Properties);
  expect([await blocks(stackId), await blocks(stackId, withName('sales'))]).toEqual([false, true]);
});

it('blocks the dropping of a nested stack with data in doubt, and leaves its update to its own turn', async () => {
  const { stackId } = await aws.deploy('Shop', { Keep: r.topic(), Child: aws.nested({ Data: r.table() }) });
  expect(await blocks(stackId, withoutData)).toBe(false);
  aws.faults.deny({ service: 'dynamodb' });
  expect(await blocks(stackId, withoutData)).toBe(true);
  const next = JSON.stringify({ Resources: { Keep: r.topic(), Child: aws.nested({ Other: r.topic() }) } });
  expect(await blocks(stackId, { next })).toBe(false);
});

it('never allows a stack that it could not read, and blocks if the templates let go of data', async () => {
  const { stackId } = await aws.deploy('Shop', { Keep: r.topic(), Data: r.table() });
  aws.faults.deny({ operation: 'ListStackResources' });
  await expect(blocks(stackId)).rejects.toThrow(/ListStackResources/);
  expect(await blocks(stackId, withoutData)).toBe(true);
});

it('blocks a taken name, unless a change set could import it', async () => {
  const Orders = { ...r.table({ TableName: 'orders' }), DeletionPolicy: 'Retain' };
  await aws.deploy('Shop', { Orders });
  const { stackId } = await aws.deploy('Shop', { Keep: r.topic() });
  const next = JSON.stringify({ Resources: { Orders } });
  expect(await blocks(stackId, { next })).toBe(true);
  expect(await blocks(stackId, { next, changeSetId: 'changeSet/deploy/1' })).toBe(false);
});

it('blocks the removal of an export in use, and passes a stack that keeps it', async () => {
  const sections = { ...named, Outputs: { Jobs: { Value: r.arnOf('Jobs'), Export: { Name: { Ref: 'Name' } } } } };
  const { stackId } = await aws.deploy('Shop', { Jobs: r.queue({ QueueName: { Ref: 'Name' } }) }, { sections });
  await aws.deploy('Billing', { Note: r.parameter({ Value: { 'Fn::ImportValue': 'orders' } }) });
  expect([await blocks(stackId, withoutData), await blocks(stackId)]).toEqual([true, false]);
});

it('passes a deletion that the configuration snoozes', async () => {
  const { stackId } = await aws.deploy('Shop', { Jobs: r.queue() });
  await aws.remove('Shop', 'Jobs');
  const ignore = [{ snoozeDeletions: true, reason: 'Retired', expires: '2999-01-01' }];
  expect([await blocks(stackId), await blocks(stackId, { ignore })]).toEqual([true, false]);
});
