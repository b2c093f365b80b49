import { expect, test } from 'vitest';
import { consumer, SELECTED, siblings } from '../../support/siblings.ts';
import { deleteOutOfBand, deploy, liveResource, steer } from '../../support/stacks.ts';
import { execute, preview, useSandbox } from './harness.ts';
import { attribute, lambda, queue, topic } from './templates.ts';

let sandbox;
let cfn;
useSandbox((opened) => ({ sandbox, cfn } = opened));

async function previewSiblings(consuming, switches = {}) {
  sandbox.reset({ switches });
  const Resources = siblings(sandbox, consuming);
  const { physicalIds } = await deploy(sandbox, 'app', { Resources });
  const root = await preview(sandbox, { Resources }, { IncludeNestedStacks: true });
  const address = { ChangeSetName: root.rows.find((row) => row.LogicalResourceId === 'Consumer').ChangeSetId };
  return { root, address, nested: await cfn.describeChangeSet(address), consumerId: physicalIds.Consumer };
}

test("a child that takes a sibling's output shows a replacement that does not happen", async () => {
  const { root, nested, consumerId } = await previewSiblings(consumer());
  expect(nested.Changes).toMatchObject([{ ResourceChange: { LogicalResourceId: 'Files' } }]);
  expect(nested.Changes[0].ResourceChange.Replacement).toBe('True');
  const before = liveResource(sandbox, consumerId, 'Files');
  expect((await execute(sandbox, root)).status).toBe('UPDATE_COMPLETE');
  expect(liveResource(sandbox, consumerId, 'Files')).toBe(before);

  const exact = await previewSiblings(consumer(), { nestedChangeSetLacksOutputs: false });
  expect([exact.root.Status, exact.nested.Changes]).toEqual(['CREATE_COMPLETE', []]);
});

test.each([true, false])(
  "Fn::Select on a sibling's output fails the root's set (template kept: %s)",
  async (isKept) => {
    const { root, nested, address } = await previewSiblings(consumer(SELECTED), {
      failedChangeSetKeepsTemplate: isKept,
    });
    expect([root.Status, root.StatusReason]).toEqual(['FAILED', expect.stringContaining('Nested change set')]);
    expect(nested.StatusReason).toContain('Fn::Select');
    expect((await cfn.getTemplate(address)).TemplateBody).toBe(isKept ? JSON.stringify(consumer(SELECTED)) : '');
  },
);

test('early validation fails a change set on a taken name, and only DescribeEvents says which', async () => {
  const logs = { Type: 'AWS::Logs::LogGroup', Properties: { LogGroupName: 'taken' } };
  await deploy(sandbox, 'other', { Resources: { Logs: logs } });
  await deploy(sandbox, 'app', { Resources: { A: topic() } });
  const next = { Resources: { A: topic(), Logs: logs } };
  const { Status, StatusReason, ChangeSetId } = await preview(sandbox, next);
  expect([Status, StatusReason]).toEqual(['FAILED', expect.stringMatching(/^(?!.*taken).*DescribeEvents/)]);
  expect((await cfn.describeEvents({ ChangeSetName: ChangeSetId })).OperationEvents).toMatchObject([
    { LogicalResourceId: 'Logs', ValidationStatusReason: expect.stringContaining("'taken' already exists") },
  ]);
  expect((await preview(sandbox, next, { ChangeSetName: 'b', DisableValidation: true })).Status).toBe(
    'CREATE_COMPLETE',
  );
});

test('an express update that fails stays failed, takes no RollbackStack, and takes the earlier template', async () => {
  const input = { DeploymentConfig: { Mode: 'EXPRESS' as const } };
  await deploy(sandbox, 'app', { Resources: { A: queue() } });
  steer(sandbox).fail({ logicalId: 'A', action: 'update', reason: 'No', times: 1 });
  await deploy(sandbox, 'app', { Resources: { A: queue({ DelaySeconds: 5 }) } }, { input });
  expect((await cfn.describeStacks({ StackName: 'app' })).Stacks).toMatchObject([
    { StackStatus: 'UPDATE_FAILED', ...input },
  ]);
  await expect(cfn.rollbackStack({ StackName: 'app' })).rejects.toThrow('EXPRESS');
  expect((await deploy(sandbox, 'app', { Resources: { A: queue() } }, { input })).status).toBe('UPDATE_COMPLETE');
});

test("a custom resource's provider cannot come back under another name", async () => {
  const providedBy = (id) => ({
    Resources: {
      [id]: lambda({ Runtime: 'python3.13' }),
      Seed: { Type: 'Custom::Seed', Properties: { ServiceToken: attribute(id, 'Arn') } },
    },
  });
  await deploy(sandbox, 'app', providedBy('Old'));
  await deleteOutOfBand(sandbox, 'app', 'Old');
  expect((await deploy(sandbox, 'app', providedBy('New'))).failures[0]).toContain('Modifying service token');
});

test('a provider comes back in two deploys, with its reference pinned and then under its old name', async () => {
  const Seed = (ServiceToken) => ({ Type: 'Custom::Seed', Properties: { ServiceToken } });
  const named = (FunctionName?) => ({
    Resources: { Provider: lambda({ Runtime: 'python3.13', FunctionName }), Seed: Seed(attribute('Provider', 'Arn')) },
  });
  await deploy(sandbox, 'app', named());
  const { Arn } = liveResource(sandbox, 'app', 'Provider').attributes;
  const name = await deleteOutOfBand(sandbox, 'app', 'Provider');
  expect((await deploy(sandbox, 'app', { Resources: { Seed: Seed(Arn) } })).status).toBe('UPDATE_COMPLETE');
  expect((await deploy(sandbox, 'app', named(name))).status).toBe('UPDATE_COMPLETE');
});

test.each([
  ['AWS::AppSync::Resolver', { ApiId: 'api', TypeName: 'Query', FieldName: 'orders' }],
  ['AWS::Route53::RecordSet', { HostedZoneId: 'Z1', Name: 'a.example.', Type: 'A', ResourceRecords: ['10.0.0.1'] }],
])(
  'a deleted %s that gets a new logical id is deleted again by the cleanup, but survives two deploys',
  async (Type, Properties) => {
    await deploy(sandbox, 'app', { Resources: { Old: { Type, Properties } } });
    await deleteOutOfBand(sandbox, 'app', 'Old');
    expect((await deploy(sandbox, 'app', { Resources: { New: { Type, Properties } } })).status).toBe('UPDATE_COMPLETE');
    expect(sandbox.world.region().resources.list(Type)).toEqual([]);
    await deploy(sandbox, 'app', { Resources: { Other: topic() } });
    await deploy(sandbox, 'app', { Resources: { Other: topic(), New: { Type, Properties } } });
    expect(liveResource(sandbox, 'app', 'New')).toBeDefined();
  },
);
