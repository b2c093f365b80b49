import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { STACK } from '../support/repair/scenarios.ts';
import { fixturesOf } from './fixtures.ts';
import { consentToStored, expectConverges, expectResumes, policyOf, verdictsOf } from './operations/converge.ts';
import { replay } from './operations/replay.ts';

// test/exhaustive/stored-operations.test.ts resumes every recorded moment.

const bench = useRepairBench();
const { '0.1.0.json': recordings } = Object.fromEntries(fixturesOf('operations'));

function momentOf(name, state) {
  const recording = recordings[name];
  return [recording, recording.moments.findLast((moment) => moment.state.startsWith(state))];
}

const WITHOUT_RETAIN = [
  ['forget a table that an Output reads', 'flip-applied'],
  ['forget a table that an Output reads', 'flipping'],
  ['forget a table that a live resource reads', 'stopped'],
  ['forget two and redeploy a third', 'flip-applied'],
  ['forget two and redeploy a third', 'redeploying'],
];

describe('what version 0.1.0 left open', () => {
  it.each([
    ...WITHOUT_RETAIN,
    ['forget two and redeploy a third', 'capturing'],
    ['forget a table', 'an open ticket'],
    ['forget two, of which an Output reads one', 'flipping unsent'],
    ['restore a key and recreate its alias', 'recreating'],
  ])('resumes and converges: %s, at "%s"', (name, state) => expectResumes(bench.sandbox, ...momentOf(name, state)));

  it.each(WITHOUT_RETAIN)('keeps a table that has come back: %s, at "%s"', async (name, state) => {
    const { sandbox } = bench;
    const [recording, moment] = momentOf(name, state);
    const { driver, id } = await replay(sandbox, recording, moment);
    const dynamo = new DynamoDB(sandbox.connection());
    await dynamo.createTable(recording.story.template.Resources.Table.Properties);
    const row = { TableName: 'orders', Item: { id: { S: 'kept' } } };
    await dynamo.putItem(row);
    expect(await policyOf(sandbox, 'Table')).toBeUndefined();
    expect(await verdictsOf(driver)).toMatchObject({ Table: 'unfinished' });

    const { phase, deferral } = await driver.resume(id);
    expect({ phase, deferral }).toEqual({ phase: 'flip-applied' });
    expect((await verdictsOf(driver)).Table).not.toBe('unfinished');
    await expectConverges(sandbox, driver, recording.story);
    expect((await dynamo.getItem({ TableName: 'orders', Key: row.Item })).Item).toEqual(row.Item);
  });

  it("holds a consent for its ticket to today's rules", async () => {
    const [recording, moment] = momentOf('forget two and redeploy a third', 'an open ticket');
    const { driver } = await replay(bench.sandbox, recording, moment);
    expect(await consentToStored(driver, recording)).toMatchObject({ problems: [{ reason: 'conflicting-verbs' }] });
  });

  it("knows a resource's own marker when the journal is lost, and lets a deploy finish the forget", async () => {
    const [recording, moment] = momentOf('forget a table', 'flip-applied');
    const { id, driver: lost } = await replay(bench.sandbox, recording, moment);
    const driver = await inProcessDriver(bench.sandbox, { clock: lost.ports.clock });
    expect(await driver.scan(STACK)).toMatchObject({
      tickets: [],
      deferrals: [{ reason: 'foreign-operation', explanation: expect.stringContaining(id) }],
    });
    await expectConverges(bench.sandbox, driver, recording.story);
  });
});
