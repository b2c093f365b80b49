import { expect, it, onTestFinished } from 'vitest';
import { openModel, seedsFrom } from '../model/run.ts';

it('breaks no promise in 40 random cases', async () => {
  const model = await openModel();
  onTestFinished(model.close);
  const { failures, reached } = await model.runSeeds(seedsFrom(1, 40));
  expect(failures).toEqual([]);
  expect(reached['ended: completed']).toBeGreaterThan(5);
});
