import { describe, expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { expectRepaired, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import { stackState } from '../support/stacks.ts';

const bench = useRepairBench();

it('repairs with the unsettled behaviours of CloudFormation the other way round', async () => {
  const scenario = scenarioNamed('mixed verbs');
  const { sandbox, driver, consent } = await bench.wedge(scenario);
  const off = ['policyDetailSaysNever', 'outputsOnlyEditIsAChange', 'deletingWhatIsGoneSucceeds'];
  for (const name of [...off, 'sameTokenReturnsChangeSet']) sandbox.world.switches.set(name, false);
  for (const name of ['repeatedTokenSucceeds', 'executeDisablesRollback']) sandbox.world.switches.set(name, true);
  await expectRepaired(sandbox, driver, scenario, await driver.consent(STACK, await consent()));
});

it('stops with the stack as it was if an edit of the policy alone is no change', async () => {
  const { sandbox, repair } = await bench.wedge(scenarioNamed('forget, converging by a deploy'));
  sandbox.world.switches.set('policyOnlyEditIsAChange', false);
  expect(await repair()).toMatchObject({ result: 'drift-repair-deferred', failed: true });
  expect([writesOf(sandbox), (await stackState(sandbox, STACK)).status]).toEqual([{}, 'CREATE_COMPLETE']);
});

it('forgets although a Metadata edit would call the handler of a deleted resource', async () => {
  const scenario = scenarioNamed('forget now, with an Output');
  const { sandbox, driver, consent } = await bench.wedge(scenario);
  sandbox.world.switches.set('metadataEditCallsHandler', true);
  sandbox.world.switches.set('executeDisablesRollback', true);
  await expectRepaired(sandbox, driver, scenario, await driver.consent(STACK, await consent()));
});

// All three are on by default. With only the first off, a Ref is answered from the stored id and a GetAtt is not.
const LIVE_READS = ['refIsReadLive', 'everyAttributeIsRead', 'policyEditReadsReferences'];

describe.each([1, 2, 3].map((count) => [LIVE_READS.slice(0, count)]))('without %j', (off) => {
  it.each([
    'forget the key and alias pair, flipless',
    'forget the key and alias pair now',
    'forget now, with an Output',
  ])('%s', async (name) => {
    const scenario = scenarioNamed(name);
    const { sandbox, driver, consent } = await bench.wedge(scenario);
    for (const one of off) sandbox.world.switches.set(one, false);
    await expectRepaired(sandbox, driver, scenario, await driver.consent(STACK, await consent()));
  });
});
