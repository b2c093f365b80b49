import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { surviveEveryMishap } from '../support/repair/crashes.ts';
import { SCENARIOS } from '../support/repair/scenarios.ts';

const bench = useRepairBench();

// Every write of every scenario takes over ten minutes: set EVERY_WRITE=1 for that. Otherwise these scenarios get
// every write, and the others those to AWS and to the lock.
const IN_FULL = [
  'forget, converging by a deploy',
  'restore a key and recreate its alias',
  'continue a stuck rollback, and skip what fails once more',
];

it.for(SCENARIOS)('$name survives every mishap', { timeout: 900_000 }, async (scenario, { annotate }) => {
  const isInFull = process.env.EVERY_WRITE === '1' || IN_FULL.includes(scenario.name);
  const runs = await surviveEveryMishap(bench.sandbox, scenario, (label) => isInFull || /^aws | locks$/.test(label));
  expect(runs).toBeGreaterThanOrEqual(3);
  await annotate(`${runs} runs`);
});
