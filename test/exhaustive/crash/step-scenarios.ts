import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect } from 'vitest';
import { tableRestore } from '../../support/repair/restores.ts';
import { deployedText, expectRepaired, openFindings, STACK, writesOf } from '../../support/repair/scenarios.ts';
import * as t from '../../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackOf, steer, uploadTemplate } from '../../support/stacks.ts';

// The smallest repair that takes each step which the shared scenarios do not. Beside their fields, `afterwards` breaks
// more than `arrange` can, and `expectEnd` takes the place of `expectRepaired`.

const keyAndReader = { Key: t.key(), Reader: t.parameter({ Value: t.arnOf('Key') }) };

const expectReadsKey = (sandbox, reader, keyStack = STACK) =>
  expect(reader.properties.Value).toBe(liveResource(sandbox, keyStack, 'Key').attributes.Arn);

async function expectOriginalText(sandbox, { template }) {
  expect(JSON.parse(await deployedText(sandbox))).toEqual(template);
}

const pinnedForget = () => ({
  template: t.templateOf({ Table: t.table(), Reader: t.parameter({ Value: t.arnOf('Table') }) }),
  deleted: ['Table'],
  verbs: { Table: 'forget' },
  phases: ['flipping', 'verifying', 'flip-applied'],
  writes: { ExecuteChangeSet: 1 },
  async expectEnd(sandbox, driver, scenario, operation) {
    const { Table, Reader } = JSON.parse(await deployedText(sandbox)).Resources;
    expect(Table.DeletionPolicy).toBe('Retain');
    expect(Reader.Properties.Value).toBe(liveResource(sandbox, STACK, 'Reader').properties.Value);
    await expectRepaired(sandbox, driver, { ...scenario, template: t.templateOf({}) }, operation);
  },
});

const rebuild = () => ({
  template: t.templateOf(keyAndReader),
  deleted: ['Key'],
  verbs: { Key: 'recreate' },
  phases: ['flipping', 'removing', 'redeploying', 'verifying', 'completed'],
  writes: { ExecuteChangeSet: 2 },
  async expectEnd(sandbox, driver, scenario, operation) {
    await expectOriginalText(sandbox, scenario);
    expectReadsKey(sandbox, liveResource(sandbox, STACK, 'Reader'));
    await expectRepaired(sandbox, driver, scenario, operation);
  },
});

const reconnectedStream = () => ({
  template: t.templateOf({
    Table: t.streamingTable(),
    Reader: t.parameter({ Value: { 'Fn::GetAtt': ['Table', 'StreamArn'] } }),
  }),
  deleted: ['Table'],
  verbs: { Table: 'recreate' },
  phases: ['recreating', 'removing', 'redeploying', 'verifying', 'completed'],
  writes: { CreateTable: 1, ExecuteChangeSet: 2 },
  async expectEnd(sandbox, driver, scenario, operation) {
    const [reader, table] = ['Reader', 'Table'].map((logicalId) => liveResource(sandbox, STACK, logicalId));
    const { Table } = await new DynamoDB(sandbox.connection()).describeTable({ TableName: table.physicalId });
    expect(reader.properties.Value).toBe(Table.LatestStreamArn);
    await expectOriginalText(sandbox, scenario);
    await expectRepaired(sandbox, driver, scenario, operation);
  },
});

export function nestedRebuild(sandbox) {
  const child = { Resources: keyAndReader, Outputs: { Arn: { Value: t.arnOf('Key') } } };
  const childId = () => stackOf(sandbox, STACK).resources.get('Child').instance.physicalId;
  return {
    template: t.templateOf({
      Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: uploadTemplate(sandbox, child) } },
      Above: t.parameter({ Value: { 'Fn::GetAtt': ['Child', 'Outputs.Arn'] } }),
    }),
    afterwards: () => deleteOutOfBand(sandbox, childId(), 'Key'),
    verbs: { Key: 'recreate' },
    phases: ['checking-root', 'flipping', 'removing', 'redeploying', 'updating-root', 'verifying', 'completed'],
    writes: { ExecuteChangeSet: 3 },
    async expectEnd(_, driver, scenario, operation) {
      expect(JSON.parse(stackOf(sandbox, childId()).deployment.originalText)).toEqual(child);
      expectReadsKey(sandbox, liveResource(sandbox, childId(), 'Reader'), childId());
      expectReadsKey(sandbox, liveResource(sandbox, STACK, 'Above'), childId());
      await expectRepaired(sandbox, driver, { ...scenario, verbs: {} }, operation);
    },
  };
}

function adoption(sandbox) {
  const Table = t.table({ TableName: 'orders' });
  return {
    template: t.templateOf({ Table }),
    deleted: ['Table'],
    async afterwards() {
      sandbox.world.clock.advance(360_000);
      await new DynamoDB(sandbox.connection()).createTable(Table.Properties);
    },
    verbs: { Table: 'adopt' },
    phases: ['adopting', 'verifying', 'completed'],
    writes: {},
  };
}

const throughCloudControl = () => ({
  template: t.templateOf({ Cluster: { Type: 'AWS::ECS::Cluster' } }),
  deleted: ['Cluster'],
  verbs: { Cluster: 'recreate' },
  phases: ['recreating', 'verifying', 'completed'],
  writes: { CreateResource: 1 },
});

const oneLeft = () => ({
  template: t.templateOf({ Queue: t.queue(), Table: t.table() }),
  deleted: ['Queue', 'Table'],
  verbs: { Queue: 'recreate', Table: 'leave' },
  phases: ['recreating', 'verifying', 'completed'],
  writes: { CreateQueue: 1 },
  async expectEnd(sandbox, driver, { template, writes }, { phase }) {
    expect([phase, writesOf(sandbox)]).toEqual(['completed', writes]);
    expect(await openFindings(driver)).toEqual(['Table confirmed']);
    expect((await driver.scan(STACK)).tickets).toMatchObject([{ items: [{ logicalId: 'Table' }] }]);
    expect((await deploy(sandbox, STACK, t.released(template))).status).toBe('UPDATE_COMPLETE');
  },
});

const ownFailedRollback = (sandbox) => ({
  ...rebuild(),
  afterwards() {
    for (const action of ['update', 'rollback']) {
      steer(sandbox).fail({ logicalId: 'Reader', action, reason: 'Planted', times: 1 });
    }
  },
  phases: ['flipping', 'removing', 'redeploying', 'recovering', 'stopped'],
  async expectEnd(_, driver, scenario, operation) {
    // A worker that died as it stopped has been resumed already.
    const isStopped = operation.phase === 'stopped';
    if (isStopped) {
      expect(operation.deferral.reason).toBe('update-rolled-back');
      expect(stackOf(sandbox, STACK).status).toBe('UPDATE_ROLLBACK_COMPLETE');
      expect(await openFindings(driver)).toEqual(['Key unfinished']);
    }
    const finished = { ...scenario, phases: ['completed'], writes: { ExecuteChangeSet: 3, ContinueUpdateRollback: 1 } };
    await rebuild().expectEnd(sandbox, driver, finished, isStopped ? await driver.resume(operation.id) : operation);
  },
});

export const STEP_SCENARIOS = Object.entries({
  'forget under a live reader': pinnedForget,
  'rebuild under a live reader': rebuild,
  'recreate a table and reconnect its stream': reconnectedStream,
  'restore a table from its backup': (sandbox) => tableRestore(sandbox, 'on demand'),
  'restore a table through AWS Backup': (sandbox) => tableRestore(sandbox, 'AWS Backup'),
  'rebuild in a nested stack': nestedRebuild,
  'recreate through Cloud Control': throughCloudControl,
  'adopt a namesake': adoption,
  'recreate one and leave another': oneLeft,
  'recover from its own failed rollback': ownFailedRollback,
}).map(([name, make]) => ({ name, make }));
