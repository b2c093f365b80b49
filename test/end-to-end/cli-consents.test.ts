import { expect, it } from 'vitest';
import { runCli } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { modifyOutOfBand, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const goneTopic = { template: t.templateOf({ Topic: t.topic() }), deleted: ['Topic'] };

async function wedge(scenario) {
  const { sandbox, ports, ids, driver } = await bench.wedge(scenario);
  const [{ digest }] = (await driver.scan(STACK, { properties: scenario.modified !== undefined })).tickets;
  const repair = (...args) => runCli(sandbox, ['repair', STACK, ...args], { home: ports.home });
  const consent = (verbs, ...more) => {
    const named = Object.entries(verbs).flatMap(([id, verb]) => ['--remediate', `${ids[id]}=${verb}`]);
    return repair(...named, '--destruction-consent-digest', digest, ...more);
  };
  return { sandbox, driver, digest, repair, consent };
}

it('runs the recommended verbs on an approval, which serves no second deletion, by either spelling', async () => {
  const { sandbox, digest, repair, consent } = await wedge(goneTopic);
  expect((await repair('--approve', digest.slice(0, 11))).code).toBe(1);
  expect((await repair('--approve', 'f'.repeat(12))).code).toBe(4);
  expect(writesOf(sandbox)).toEqual({});
  expect((await repair('--approve', digest.slice(0, 12))).code).toBe(0);

  await deleteOutOfBand(sandbox, STACK, 'Topic');
  expect([(await repair('--approve', digest)).code, (await consent({ Topic: 'recreate' })).code]).toEqual([4, 4]);
  expect(writesOf(sandbox)).toEqual({ CreateTopic: 1 });
});

it('does not let an old revert undo a later change by hand, nor exit 0 without --properties', async () => {
  const { sandbox, consent } = await wedge(scenarioNamed('revert a changed queue'));
  expect((await consent({ Queue: 'revert' })).code).toBe(4);
  expect((await consent({ Queue: 'revert' }, '--properties')).code).toBe(0);
  modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 90 });
  expect((await consent({ Queue: 'revert' }, '--properties')).code).toBe(4);
  expect(liveResource(sandbox, STACK, 'Queue').properties.VisibilityTimeout).toBe(90);
});

it('exits 1 for a consent that a denied probe makes unusable', async () => {
  const { sandbox, digest, repair, consent } = await wedge(goneTopic);
  sandbox.faults.deny({ service: 'sns' });
  const { code, stdout } = await consent({ Topic: 'recreate' });
  expect([code, stdout]).toEqual([1, expect.stringContaining('The consent was not used')]);
  expect((await repair('--approve', digest)).code).not.toBe(0);
});

it('exits 1 for a repair that stops, and gives that same operation to a repeat', async () => {
  const { sandbox, driver, consent } = await wedge(goneTopic);
  sandbox.faults.deny({ operation: 'CreateTopic' });
  const [first, again] = [
    await consent({ Topic: 'recreate' }, '--json'),
    await consent({ Topic: 'recreate' }, '--json'),
  ];
  const [{ id }, ...others] = await driver.operations();
  expect([first.code, again.code, others]).toEqual([1, 1, []]);
  expect(again.json().operations).toMatchObject([{ id, phase: 'stopped' }]);
});

it('restores a key and leaves the rest', async () => {
  const { sandbox, consent } = await wedge({
    ...goneTopic,
    template: t.templateOf({ Topic: t.topic(), Key: t.key() }),
    pending: ['Key'],
  });
  expect((await consent({ Key: 'restore', Topic: 'leave' })).code).toBe(0);
  expect(writesOf(sandbox)).toEqual({ CancelKeyDeletion: 1, EnableKey: 1 });
});
