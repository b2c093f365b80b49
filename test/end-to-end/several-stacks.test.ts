import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { localRepairBackend } from '../../core/repair/backend.ts';
import { repairThrough } from '../../core/repair/repair-stacks.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { APPROVER, inProcessDriver } from '../support/repair/driver.ts';
import * as t from '../support/repair/templates.ts';
import { child } from '../support/siblings.ts';
import { deleteOutOfBand, deploy, liveResource, stackState } from '../support/stacks.ts';

const bench = useRepairBench();
const Api = { Type: 'AWS::ApiGateway::RestApi', Properties: { Name: 'shop' } };
const consumer = {
  Parameters: { ApiId: { Type: 'String' } },
  Resources: {
    Rule: { Type: 'AWS::Events::Rule', Properties: { ScheduleExpression: 'rate(1 day)' } },
    Link: t.parameter({ Value: { 'Fn::Join': [' ', [t.ref('ApiId'), t.arnOf('Rule')]] } }),
  },
};

it.each(['parent', 'sibling'])('repairs a nested stack before the %s whose new id reaches it', async (kind) => {
  const { sandbox } = bench;
  const producer = t.templateOf({ Api }, { Outputs: { Id: { Value: t.ref('Api') } } });
  const [source, ApiId] =
    kind === 'parent'
      ? [{ Api }, t.ref('Api')]
      : [{ Front: child(sandbox, 'front', producer) }, { 'Fn::GetAtt': ['Front', 'Outputs.Id'] }];
  const Resources = { ...source, Jobs: child(sandbox, 'jobs', consumer, { ApiId }) };
  const { Front = 'App', Jobs } = (await deploy(sandbox, 'App', { Resources })).physicalIds;
  const names = [await deleteOutOfBand(sandbox, Front, 'Api'), await deleteOutOfBand(sandbox, Jobs, 'Rule')];
  sandbox.world.clock.advance(120_000);

  const driver = await inProcessDriver(sandbox);
  const remediate = names.map((name) => ({ name, verb: 'recreate' }));
  const { result, deferrals } = await driver.repair('App', { remediate, converge: 'deploy' });
  expect([result, deferrals]).toEqual(['drift-repair-applied', []]);
  expect(liveResource(sandbox, Jobs, 'Link').properties.Value).toBe(
    `${liveResource(sandbox, Front, 'Api').physicalId} ${liveResource(sandbox, Jobs, 'Rule').attributes.Arn}`,
  );
});

const FROM_FRONT = { 'Fn::GetAtt': ['Front', 'Outputs.Id'] };
const TAKES_ID = { Parameters: { Id: { Type: 'String' } } };
const withApi = (properties = {}, sections = {}) =>
  t.templateOf(
    { Api: { ...Api, Properties: { Name: 'shop', ...properties } } },
    { Outputs: { Id: { Value: t.ref('Api') } }, ...sections },
  );

/** Deploys the root, and deletes each `Child/LogicalId`, or `App/LogicalId` in the root. */
async function damage(template, ...deleted) {
  const { sandbox } = bench;
  const ids = { App: 'App', ...(await deploy(sandbox, 'App', template)).physicalIds };
  for (const [stack, id] of deleted.map((one) => one.split('/'))) await deleteOutOfBand(sandbox, ids[stack], id);
  sandbox.world.clock.advance(120_000);
  const driver = await inProcessDriver(sandbox);
  async function approve(path, request = {}) {
    const tickets = (await driver.scan('App')).tickets.filter(({ stackPath }) => stackPath === (path ?? stackPath));
    return driver.repair('App', { approvals: tickets.map(({ digest }) => digest), ...request });
  }
  return { sandbox, driver, ids, approve };
}

describe('a repair that would update a damaged stack under the same root', () => {
  const Front = () => child(bench.sandbox, 'front', withApi());
  const jobs = (Resources) => child(bench.sandbox, 'jobs', t.templateOf(Resources, TAKES_ID), { Id: FROM_FRONT });
  const firstStep = async (driver) =>
    (await driver.scan('App')).tickets.find(({ stackPath }) => stackPath === 'App~Front').items[0].steps.recreate[0];
  const worker = { Role: t.role(), Function: t.lambdaFunction({ Description: t.ref('Id') }), Spare: t.role() };
  const link = t.parameter({ Value: { 'Fn::Join': [' ', [FROM_FRONT, t.arnOf('Spare')]] } });
  const outputs = { Api: { Value: FROM_FRONT }, Spare: { Value: t.arnOf('Spare') } };

  it.each([
    ['a deleted reader', 'Jobs/Function', 'App~Jobs', () => [{ Jobs: jobs(worker) }]],
    ['what a reader also reads', 'App/Spare', 'App', () => [{ Spare: t.role(), Link: link }]],
    ["what the root's Outputs read", 'App/Spare', 'App', () => [{ Spare: t.role() }, { Outputs: outputs }]],
  ])('changes nothing while it would fail on %s, and names the stack to repair first', async (_, gone, path, more) => {
    const [Resources, sections] = more();
    const template = t.templateOf({ Front: Front(), ...Resources }, sections);
    const { sandbox, approve, driver } = await damage(template, 'Front/Api', gone);
    expect(await firstStep(driver)).toContain(`This waits for ${path}:`);
    expect(await approve('App~Front')).toMatchObject({
      failed: true,
      operations: [{ phase: 'refused', hasWritten: false }],
      deferrals: [{ reason: 'dependency-missing', explanation: expect.stringContaining(`updates ${path},`) }],
    });
    expect((await stackState(sandbox, 'App')).status).toBe('CREATE_COMPLETE');
    expect((await approve(path)).result).toBe('drift-repair-applied');
    expect(await firstStep(driver)).not.toContain('waits');
    expect((await approve('App~Front')).result).toBe('drift-repair-applied');
    expect((await driver.scan('App')).findings).toEqual([]);
  });

  it('goes ahead past a deletion that the update does not touch', async () => {
    const { approve, driver } = await damage(
      t.templateOf({ Front: Front(), Jobs: jobs(worker) }),
      'Front/Api',
      'Jobs/Spare',
    );
    expect(await firstStep(driver)).not.toContain('waits');
    expect((await approve('App~Front')).result).toBe('drift-repair-applied');
  });
});

describe('tickets under one root that are approved together', () => {
  const chain = (front = withApi()) =>
    t.templateOf({
      Front: child(bench.sandbox, 'front', front),
      Back: child(bench.sandbox, 'back', withApi({ Description: t.ref('Id') }, TAKES_ID), { Id: FROM_FRONT }),
      Link: t.parameter({ Value: { 'Fn::GetAtt': ['Back', 'Outputs.Id'] } }),
    });

  it('all run, though the first updates the root', async () => {
    const { sandbox, ids, approve, driver } = await damage(chain(), 'Front/Api', 'Back/Api');
    expect((await driver.repair('App')).tickets.map(({ stackPath }) => stackPath)).toEqual(['App~Back', 'App~Front']);
    expect(await approve()).toMatchObject({ result: 'drift-repair-applied', failed: false, deferrals: [] });
    const [front, back] = [ids.Front, ids.Back].map((stack) => liveResource(sandbox, stack, 'Api'));
    expect(back.properties.Description).toBe(front.physicalId);
    expect(liveResource(sandbox, 'App', 'Link').properties.Value).toBe(back.physicalId);
  });

  async function failRollback(DependsOn) {
    const Front = { ...child(bench.sandbox, 'front', withApi()), DependsOn };
    const worker = (Timeout) => t.templateOf({ Role: t.role(), Function: t.lambdaFunction({ Timeout }) });
    const app = (Timeout) => t.templateOf({ Front, Worker: child(bench.sandbox, `worker${Timeout}`, worker(Timeout)) });
    const lab = await damage(app(3), 'Front/Api', 'Worker/Function');
    const release = async () => (await deploy(lab.sandbox, 'App', app(4))).status;
    expect(await release()).toBe('UPDATE_ROLLBACK_FAILED');
    return { ...lab, release };
  }

  it('all run, though the first continues the rollback', async () => {
    const { approve, driver, release } = await failRollback(['Worker']);
    expect(await approve()).toMatchObject({ result: 'drift-repair-applied', failed: false, deferrals: [] });
    expect((await driver.scan('App')).findings).toEqual([]);
    expect(await release()).toBe('UPDATE_COMPLETE');
  });

  it('are not called the whole repair while a stack that waited for the rollback has a deletion', async () => {
    const { approve, release } = await failRollback([]);
    expect(await approve()).toMatchObject({ result: 'drift-repair-partial', deferrals: [{ logicalId: 'Api' }] });
    expect((await approve()).result).toBe('drift-repair-applied');
    expect(await release()).toBe('UPDATE_COMPLETE');
  });

  it.each([
    ['another deletion', ({ sandbox, ids }) => deleteOutOfBand(sandbox, ids.Front, 'Spare')],
    ['another template', ({ sandbox, ids }, front) => deploy(sandbox, ids.Front, front({ Description: 'new' }))],
  ])('do not cover %s that comes between them', async (_, interfere) => {
    const front = (properties) => ({
      ...withApi(),
      Resources: { Api, Spare: t.role(properties) },
      Outputs: { Id: { Value: t.ref('Api') } },
    });
    const lab = await damage(chain(front({})), 'Front/Api', 'Back/Api');
    const request = { stacks: ['App'], remediate: [], digests: [], converge: 'deploy', approver: APPROVER };
    const backend = localRepairBackend(request, lab.driver.ports);
    async function drive(operation) {
      const ended = await backend.drive(operation);
      if (ended.stackPath === 'App~Back') await interfere(lab, front);
      return ended;
    }
    const approvals = (await backend.scan()).tickets.map(({ digest }) => digest);
    const { failed, operations, deferrals } = await repairThrough({ ...request, approvals }, { ...backend, drive });
    const written = operations.filter(({ hasWritten }) => hasWritten).map(({ stackPath }) => stackPath);
    expect([failed, written, reasonsOf({ deferrals })]).toEqual([true, ['App~Back'], ['stale-ticket']]);
  });
});

it('carries a new id into a nested stack whose own unchanged Output a third one reads', async () => {
  const { sandbox } = bench;
  const reader = t.templateOf({ Link: t.parameter({ Value: t.ref('Id') }) }, TAKES_ID);
  const template = t.templateOf({
    Front: child(sandbox, 'front', withApi()),
    Back: child(sandbox, 'back', withApi({ Description: t.ref('Id') }, TAKES_ID), { Id: FROM_FRONT }),
    Last: child(sandbox, 'last', reader, { Id: { 'Fn::GetAtt': ['Back', 'Outputs.Id'] } }),
  });
  const { ids, approve } = await damage(template, 'Front/Api');
  expect(await approve()).toMatchObject({ result: 'drift-repair-applied', deferrals: [] });
  const [front, back] = [ids.Front, ids.Back].map((stack) => liveResource(sandbox, stack, 'Api'));
  expect(back.properties.Description).toBe(front.physicalId);
  expect(liveResource(sandbox, ids.Last, 'Link').properties.Value).toBe(back.physicalId);
});

describe('a deleted nested stack that retained a table', () => {
  const app = (properties) => {
    const inner = t.templateOf({ Table: t.table(properties, t.RETAIN) });
    const outer = t.templateOf({ Inner: child(bench.sandbox, 'inner', inner) });
    return t.templateOf({ Data: child(bench.sandbox, 'data', outer) });
  };

  it('is not rebuilt while the table holds its name', async () => {
    const { sandbox, driver, approve } = await damage(app({ TableName: 'orders' }), 'App/Data');
    const [item] = (await driver.scan('App')).tickets[0].items;
    expect(item).toMatchObject({ recommended: 'leave', withheld: [{ verb: 'recreate', reason: 'name-taken' }] });
    await new DynamoDB(sandbox.connection()).deleteTable({ TableName: 'orders' });
    sandbox.world.clock.advance(120_000);
    expect((await approve()).result).toBe('drift-repair-applied');
  });

  it('says that the new one will not use a table with a generated name', async () => {
    const { driver } = await damage(app({}), 'App/Data');
    const [item] = (await driver.scan('App')).tickets[0].items;
    expect(item.whatIsLost).toMatch(/the retained \S+ \(AWS::DynamoDB::Table\), whose data the new stack will not use/);
  });
});
