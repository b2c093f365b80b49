import { expect, it, onTestFinished } from 'vitest';
import { openModel, seedsFrom, tableOf } from '../model/run.ts';

const MUST_BE_REACHED = [
  'applied: restore, restore',
  'applied: recreate, by-name',
  'applied: recreate, redeploy',
  'applied: forget, flipped, deploy',
  'applied: forget, flipped, now',
  'applied: forget, flipless, deploy',
  'applied: adopt, adopt',
  'applied: leave, leave',
  'applied: an approval',
  'applied: a pinned forget',
  'applied: a rebuild under readers',
  'applied: a stream reconnected',
  'applied: a rollback continued',
  'applied: in a nested stack',
  'a spent consent given again',
  'an own rollback continued',
  'ended: superseded, name-taken',
  'ended: superseded, stack-changed',
  'ended: stopped, change-set-waiting',
  'mishap: crash',
  'mishap: takeover',
  'after the deploy: completed',
];

it('breaks no promise in 400 random cases', { timeout: 600_000 }, async ({ annotate }) => {
  const model = await openModel();
  onTestFinished(model.close);
  const totals = await model.runSeeds(seedsFrom(101, 400));
  await annotate(tableOf(totals));
  expect(totals.failures).toEqual([]);
  expect(Object.keys(totals.reached)).toEqual(expect.arrayContaining(MUST_BE_REACHED));
});
