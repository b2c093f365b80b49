import { expect, it } from 'vitest';
import { useRepairBench } from '../support/repair/bench.ts';
import { surviveEveryMishap } from '../support/repair/crashes.ts';
import { STEP_SCENARIOS } from './crash/step-scenarios.ts';

const bench = useRepairBench();

// A death after a write to the disk leaves what a death before the next write does, and forensics take any write twice.
const isWanted = (label, mishap) =>
  label.startsWith('aws ') || mishap === 'killed before' || (mishap === 'reply lost' && !label.startsWith('forensics'));

it.for(STEP_SCENARIOS)('$name survives every mishap', { timeout: 900_000 }, async (scenario, { annotate }) => {
  const runs = await surviveEveryMishap(bench.sandbox, scenario, isWanted);
  expect(runs).toBeGreaterThanOrEqual(3);
  await annotate(`${runs} runs`);
});
