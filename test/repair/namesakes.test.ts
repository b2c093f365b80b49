import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { IAM } from '@aws-sdk/client-iam';
import { SQS } from '@aws-sdk/client-sqs';
import { expect, it } from 'vitest';
import { allFindings } from '../../core/records/findings.ts';
import { fastClock } from '../support/product.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { openFindings, STACK } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';

const bench = useRepairBench();

// An adoption covers what was made before it, so the journal must keep the sandbox's time.
const clock = { ...fastClock(), now: () => bench.sandbox.world.clock.now().getTime() };

/** The resource `Gone` is deleted, and `make` makes another of its name. */
async function namesake(resources, make) {
  const wedged = await bench.wedge({ template: t.templateOf(resources), deleted: ['Gone'] }, { clock });
  wedged.sandbox.world.clock.advance(600_000);
  await wedged.driver.scan(STACK);
  await make(wedged.sandbox.connection(), wedged.ids.Gone);
  return { ...wedged, report: await wedged.driver.repair(STACK) };
}

it.each([
  ['the declared key', 'id', 'S', [], []],
  ['another key', 'other', 'S', ['needs-replacement'], ['replaced']],
  ['a key of another type', 'id', 'N', ['needs-replacement'], ['replaced']],
])('adopts a table only if it could serve as declared: %s', async (_, AttributeName, AttributeType, reasons, open) => {
  const scenario = { template: t.templateOf({ Table: t.table() }), deleted: ['Table'] };
  const { sandbox, ids, driver, repair } = await bench.wedge(scenario, { clock });
  await driver.scan(STACK);
  sandbox.world.clock.advance(600_000);
  await new DynamoDB(sandbox.connection()).createTable({
    TableName: ids.Table,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [{ AttributeName, KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName, AttributeType }],
  });
  expect((await driver.scan(STACK)).tickets).toHaveLength(reasons.length > 0 ? 0 : 1);
  expect(reasonsOf(await repair({ Table: 'adopt' }))).toEqual(reasons);
  expect((await driver.scan(STACK)).findings.map(({ verdict }) => verdict)).toEqual(open);
});

it('shows what differs, and leaves that as a finding that can be reverted', async () => {
  const { driver, ports, repair, report } = await namesake(
    { Gone: t.queue({ QueueName: 'jobs', VisibilityTimeout: 60 }) },
    (connection) => new SQS(connection).createQueue({ QueueName: 'jobs', Attributes: { VisibilityTimeout: '5' } }),
  );
  const differences = [{ path: 'VisibilityTimeout', declared: '60', live: '5' }];
  expect(report.tickets[0].items).toMatchObject([{ recommended: 'adopt', differences }]);
  expect((await repair({ Gone: 'adopt' })).operations[0].items).toMatchObject([
    { differences: [{ path: 'VisibilityTimeout' }] },
  ]);
  expect(await openFindings(driver)).toEqual([]);
  const stored = async () => (await allFindings(ports.store, {}, '')).findings;
  expect(await stored()).toMatchObject([{ verdict: 'modified', differences }]);
  expect((await repair({ Gone: 'revert' }, { properties: true })).result).toBe('drift-repair-applied');
  expect(await stored()).toEqual([]);
});

it.each([
  ['is withheld', { Reader: t.parameter({ Value: { 'Fn::GetAtt': ['Gone', 'StreamArn'] } }) }, ['live-dependants'], 0],
  ['is offered if nothing reads it', {}, [], 1],
])('the adoption of a table without the declared stream %s', async (_, readers, reasons, tickets) => {
  const { report } = await namesake({ Gone: t.streamingTable(), ...readers }, (connection, TableName) =>
    new DynamoDB(connection).createTable(t.table({ TableName }).Properties),
  );
  expect([reasonsOf(report), report.tickets.length]).toEqual([reasons, tickets]);
});

it.each([
  ['the declared trust', { Service: 'lambda.amazonaws.com' }, false, 'adopt'],
  ['another trust', { AWS: '222222222222' }, false, 'leave'],
  ['a trust that cannot be compared', { Service: 'lambda.amazonaws.com' }, true, 'leave'],
])('recommends for a role with %s', async (_, Principal, isDenied, recommended) => {
  const Statement = [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal }];
  const AssumeRolePolicyDocument = JSON.stringify({ Version: '2012-10-17', Statement });
  if (isDenied) bench.sandbox.faults.deny({ operation: 'GetResource' });
  const { report } = await namesake({ Gone: t.role() }, (connection, RoleName) =>
    new IAM(connection).createRole({ RoleName, AssumeRolePolicyDocument }),
  );
  expect(report.tickets[0].items).toMatchObject([{ verbs: ['abort', 'adopt', 'leave'], recommended }]);
});
