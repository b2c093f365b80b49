import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { expectRepaired, SCENARIOS, STACK } from '../support/repair/scenarios.ts';

const bench = useRepairBench();

it.each(SCENARIOS)('$name', async (scenario) => {
  const { sandbox, driver, consent } = await bench.wedge(scenario);
  const operation = await driver.consent(STACK, await consent());
  await expectRepaired(sandbox, driver, scenario, operation);
  expect(operation.history.map(({ phase }) => phase)).toEqual(['capturing', ...scenario.phases]);
});
