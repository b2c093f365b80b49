import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import { fastClock } from '../support/product.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';

const bench = useRepairBench();

it.each([
  ['the declared key', 'id', 'S', [], []],
  ['another key', 'other', 'S', ['needs-replacement'], ['replaced']],
  ['a key of another type', 'id', 'N', ['needs-replacement'], ['replaced']],
])('adopts a table only if it could serve as declared: %s', async (_, AttributeName, AttributeType, reasons, open) => {
  // An adoption covers what was made before it, so the journal must keep the sandbox's time.
  const clock = { ...fastClock(), now: () => bench.sandbox.world.clock.now().getTime() };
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
  const report = await repair({ Table: 'adopt' });
  expect([reasonsOf(report), report.failed]).toEqual([reasons, reasons.length > 0]);
  expect((await driver.scan(STACK)).findings.map(({ verdict }) => verdict)).toEqual(open);
});
