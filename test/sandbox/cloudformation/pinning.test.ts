import { expect, test } from 'vitest';
import { seedStack } from '../../../sandbox/cloudformation/seed.ts';
import { deleteOutOfBand, deploy, putParameter, steer } from '../../support/stacks.ts';
import { eventsOf, execute, preview, useSandbox } from './harness.ts';
import { parameter, queue, topic } from './templates.ts';

let sandbox;
let cfn;
useSandbox((opened) => ({ sandbox, cfn } = opened));

/** A parameter's value can be changed in place, and a topic's name cannot. */
const readersOf = (name) => ({
  Resources: { Dead: queue({ QueueName: 'jobs' }), Open: parameter(name), Fixed: topic({ TopicName: name }) },
});

async function previewPin(switches) {
  sandbox.reset({ switches });
  const before = await deploy(sandbox, 'app', readersOf({ 'Fn::GetAtt': ['Dead', 'QueueName'] }));
  await deleteOutOfBand(sandbox, 'app', 'Dead');
  const pinned = readersOf('jobs');
  pinned.Resources.Dead.DeletionPolicy = 'Retain';
  return { before, changeSet: await preview(sandbox, pinned) };
}

const failUpdatesOf = (logicalId) => steer(sandbox).fail({ logicalId, action: 'update', reason: 'called' });

test.each([
  [true, { Dead: 'False', Fixed: 'True', Open: 'False' }],
  [false, { Dead: 'False' }],
])('with pinShowsRow %s, a pin frees the update and replaces nothing', async (pinShowsRow, replacements) => {
  const { before, changeSet } = await previewPin({ pinShowsRow });
  expect(Object.fromEntries(changeSet.rows.map((row) => [row.LogicalResourceId, row.Replacement]))).toEqual(
    replacements,
  );
  failUpdatesOf('Open');
  failUpdatesOf('Fixed');
  expect(await execute(sandbox, changeSet)).toMatchObject({
    status: 'UPDATE_COMPLETE',
    physicalIds: before.physicalIds,
  });
});

test('a value that differs from the one in use is a real change, whether or not pins show', async () => {
  sandbox.reset({ switches: { pinShowsRow: false } });
  await deploy(sandbox, 'app', readersOf({ 'Fn::GetAtt': ['Dead', 'QueueName'] }));
  expect((await preview(sandbox, readersOf('other'))).rows).toMatchObject([{ Replacement: 'True' }, {}]);
});

test('with pinCallsHandler, a pin calls the update handler and still replaces nothing', async () => {
  const { before, changeSet } = await previewPin({ pinCallsHandler: true });
  expect((await execute(sandbox, changeSet)).physicalIds).toEqual(before.physicalIds);
  const again = await previewPin({ pinCallsHandler: true });
  failUpdatesOf('Open');
  expect((await execute(sandbox, again.changeSet)).failures).toContain('Open: called');
});

test.each([
  ['deployed', (template) => deploy(sandbox, 'app', template)],
  ['seeded', (template) => seedStack(sandbox.world.region(), 'app', template)],
])('the events of a %s stack show resolved strings, but no NoEcho value or dynamic reference', async (_, create) => {
  putParameter(sandbox, '/owner', 'payments');
  const tag = (Key, Value) => ({ Key, Value });
  const Tags = [
    tag('topic', { 'Fn::GetAtt': ['Topic', 'TopicName'] }),
    tag('token', { 'Fn::Sub': 'Bearer ${Token}' }),
    tag('owner', '{{resolve:ssm:/owner}}'),
  ];
  await create({
    Parameters: { Token: { Type: 'String', NoEcho: true, Default: 'hunter2' } },
    Resources: { Topic: topic({ TopicName: 'news' }), Queue: queue({ DelaySeconds: 5, Tags }) },
  });
  const last = (await eventsOf(cfn)).findLast(({ LogicalResourceId }) => LogicalResourceId === 'Queue');
  expect(JSON.parse(last.ResourceProperties)).toEqual({
    DelaySeconds: '5',
    Tags: [tag('topic', 'news'), tag('token', '****'), tag('owner', '{{resolve:ssm:/owner}}')],
  });
});

test.each(['DeletionPolicy', 'UpdateReplacePolicy'])('an edit of %s alone calls no handler', async (policy) => {
  await deploy(sandbox, 'app', { Resources: { A: queue() } });
  await deleteOutOfBand(sandbox, 'app', 'A');
  const changeSet = await preview(sandbox, { Resources: { A: { ...queue(), [policy]: 'Retain' } } });
  expect(changeSet.rows).toMatchObject([{ Action: 'Modify', Scope: [policy] }]);
  expect((await execute(sandbox, changeSet)).status).toBe('UPDATE_COMPLETE');
});

test("an edit of the template's own Metadata alone is no change", async () => {
  await deploy(sandbox, 'app', { Resources: { A: queue() } });
  const changeSet = await preview(sandbox, { Metadata: { Note: 'new' }, Resources: { A: queue() } });
  expect(changeSet).toMatchObject({
    Status: 'FAILED',
    StatusReason: expect.stringContaining("didn't contain changes"),
  });
});

test.each([
  [false, undefined, ['Metadata']],
  [true, undefined, ['CreationPolicy', 'Metadata', 'UpdatePolicy']],
  [true, { Note: 'old' }, ['Metadata']],
])('with firstMetadataListsPolicies %s, Metadata that was %j lists %j', async (isOn, Metadata, scope) => {
  sandbox.reset({ switches: { firstMetadataListsPolicies: isOn } });
  await deploy(sandbox, 'app', { Resources: { A: { ...queue(), Metadata } } });
  const { rows } = await preview(sandbox, { Resources: { A: { ...queue(), Metadata: { Note: 'new' } } } });
  expect(rows[0].Scope).toEqual(scope);
});
