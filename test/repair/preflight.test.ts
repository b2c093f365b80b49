import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { SNS } from '@aws-sdk/client-sns';
import { expect, it } from 'vitest';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { preflightReportSchema } from '../../core/preview/preflight/report.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { STACK, scenarioNamed } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { putParameter } from '../support/stacks.ts';

const bench = useRepairBench();
const forget = scenarioNamed('forget, converging by a deploy');
const withoutTable = t.released(forget.template, ['Table']);
const outline = (report) => {
  const { result, blockers, warnings, converging } = preflightReportSchema.parse(report);
  return [result, ...[...blockers, ...warnings, ...converging].map(({ reason }) => reason)];
};

it('blocks a confirmed deletion unless the template removes it, and only reads', async () => {
  const { sandbox, driver } = await bench.wedge(forget);
  const switchedOff = t.templateOf(
    { Table: t.table({}, { Condition: 'Never' }) },
    { Conditions: { Never: { 'Fn::Equals': ['a', 'b'] } } },
  );
  expect(outline(await driver.preflight(STACK))).toEqual(['deploy-blocked', 'resource-deleted']);
  expect(outline(await driver.preflight(STACK, forget.template))).toEqual(['deploy-blocked', 'resource-deleted']);
  expect(outline(await driver.preflight(STACK, withoutTable))).toEqual(['deploy-allowed', 'removes-deleted-resource']);
  expect(outline(await driver.preflight(STACK, switchedOff))).toEqual(['deploy-allowed', 'removes-deleted-resource']);
  expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);
});

it('warns of what it cannot confirm', async () => {
  const { sandbox, driver } = await bench.wedge(forget);
  sandbox.faults.deny({ service: 'dynamodb' });
  expect(outline(await driver.preflight(STACK, forget.template))).toEqual(['deploy-allowed', 'unconfirmed']);
});

it('blocks a template that still declares a forgotten resource, and names the operation', async () => {
  const { driver, repair } = await bench.wedge(forget);
  const [{ id }] = (await repair()).operations;
  expect(await driver.preflight(STACK, forget.template)).toMatchObject({
    blockers: [{ reason: 'forgotten-still-declared', logicalId: 'Table', operationId: id }],
    operations: [{ id, phase: 'flip-applied' }],
  });
  expect((await driver.preflight(STACK, withoutTable)).converging).toMatchObject([{ operationId: id }]);
});

it('only warns of a removal whose absence cannot be proved again, since the forget has set Retain', async () => {
  const { sandbox, driver, repair } = await bench.wedge({
    ...scenarioNamed('forget now, with an Output'),
    converge: 'deploy',
  });
  await repair();
  sandbox.faults.deny({ service: 'dynamodb' });
  expect(outline(await driver.preflight(STACK, withoutTable))).toEqual(['deploy-allowed', 'unconfirmed']);
});

it('blocks a flipless removal while absence is unproved, and after a return until a resume retains it', async () => {
  const template = t.templateOf(
    { Topic: t.topic({ TopicName: 'news' }) },
    { Outputs: { Arn: { Value: t.ref('Topic') } } },
  );
  const { sandbox, driver, repair } = await bench.wedge({ template, deleted: ['Topic'] });
  const [{ id, items }] = (await repair({ Topic: 'forget' })).operations;
  expect(items).toMatchObject([{ protection: 'flipless' }]);
  const next = t.released(template, ['Topic']);
  const allow = sandbox.faults.deny({ service: 'sns' });
  expect((await driver.preflight(STACK, next)).blockers).toMatchObject([{ reason: 'absence-unproved' }]);
  allow();

  await new SNS(sandbox.connection()).createTopic({ Name: 'news' });
  expect((await driver.preflight(STACK, next)).blockers).toMatchObject([
    { reason: 'removal-destroys-data', operationId: id },
  ]);
  expect(await driver.resume(id)).toMatchObject({ phase: 'flip-applied', items: [{ protection: 'flipped' }] });
  expect((await driver.preflight(STACK, next)).result).toBe('deploy-allowed');
});

it('blocks a stack whose rollback has failed', async () => {
  const scenario = scenarioNamed('forget a function in a failed rollback');
  const { driver } = await bench.wedge(scenario);
  const report = await driver.preflight(STACK, t.released(scenario.template, ['Function']));
  expect(outline(report)).toEqual(['deploy-blocked', 'stack-status', 'removes-deleted-resource']);
});

it('takes a template for each stack, lets a first deploy through, and refuses a misspelt name', async () => {
  const { driver, ports } = await bench.wedge(forget);
  const templates = new Map([STACK, 'New'].map((name) => [name, JSON.stringify(withoutTable)]));
  expect(await preflight({ templates }, ports)).toMatchObject({
    result: 'deploy-allowed',
    stacks: [STACK],
    newStacks: ['New'],
  });
  expect(await driver.preflight('New', withoutTable)).toMatchObject({
    result: 'deploy-allowed',
    stacks: [],
    newStacks: ['New'],
  });
  await expect(driver.preflight('app')).rejects.toMatchObject({ name: 'UnknownStack' });
  await expect(preflight({ stacks: [STACK], templateText: '{' }, ports)).rejects.toMatchObject({ name: 'BadTemplate' });
});

it('blocks the removal of a secret that can still be restored, unless it is retained', async () => {
  const template = t.templateOf({ Secret: t.secret() });
  const { driver, repair } = await bench.wedge({ template, pending: ['Secret'] });
  const next = t.released(template, ['Secret']);
  expect(outline(await driver.preflight(STACK, next))).toEqual(['deploy-blocked', 'removal-destroys-data']);
  await repair({ Secret: 'forget' });
  expect(outline(await driver.preflight(STACK, next))).toEqual(['deploy-allowed', 'removes-deleted-resource']);
});

it('warns of a table that was made again outside the stack, and blocks its removal', async () => {
  const { sandbox, driver, ids } = await bench.wedge(forget);
  sandbox.world.clock.advance(20_000);
  await new DynamoDB(sandbox.connection()).createTable({ ...t.table().Properties, TableName: ids.Table });
  expect(outline(await driver.preflight(STACK, forget.template))).toEqual(['deploy-allowed', 'replaced']);
  expect(outline(await driver.preflight(STACK, withoutTable))).toEqual(['deploy-blocked', 'removal-destroys-data']);
});

it('blocks on a lost dynamic reference that the deploy keeps, and warns if it changes that resource', async () => {
  putParameter(bench.sandbox, '/name', 'x');
  const template = t.templateOf({ Topic: t.topic({ DisplayName: '{{resolve:ssm:/name}}' }) });
  const { sandbox, driver } = await bench.wedge({ template });
  sandbox.world.region().resources.remove('AWS::SSM::Parameter', '/name');
  const mended = t.templateOf({ Topic: t.topic({ DisplayName: 'x' }) });
  expect(outline(await driver.preflight(STACK, template))).toEqual(['deploy-blocked', 'dependency-missing']);
  expect(outline(await driver.preflight(STACK, mended))).toEqual(['deploy-allowed', 'dependency-missing']);
});
