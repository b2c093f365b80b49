import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY_MS } from '../../core/model/durations.ts';
import { orderOf } from '../../core/scan/order.ts';
import { useAccount } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();

it('scans a stack that failed first, then those that changed lately, then the rest', async () => {
  aws.pass((-3 * DAY_MS) / 1000);
  await aws.deploy('A-old', { Jobs: r.queue() });
  await aws.deploy('B-old', { Jobs: r.queue() });
  await aws.deploy('E-failed', { Jobs: r.queue() });
  await aws.remove('E-failed', 'Jobs');
  expect((await aws.change('E-failed', 'Jobs', { DelaySeconds: 5 })).status).toMatch(/ROLLBACK/);
  aws.pass((2.5 * DAY_MS) / 1000);
  await aws.deploy('C-today', { Jobs: r.queue() });
  aws.pass(3600);
  await aws.deploy('D-latest', { Jobs: r.queue() });

  const parts = [];
  do parts.push(await aws.scan({ mostStacks: 1, cursor: parts.at(-1)?.cursor }));
  while (parts.at(-1).cursor);
  expect(parts.map(({ stacks }) => stacks[0].stackName)).toEqual(['E-failed', 'D-latest', 'C-today', 'A-old', 'B-old']);
});

it('takes each stack exactly once, however stacks fail and change between the parts of a scan', () => {
  const now = Date.parse('2027-01-10T00:00:00Z');
  const ids = Array.from({ length: 70 }, (_, index) => `stack/${100 + index}`);
  const states = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: ids.length, maxLength: ids.length });
  const nodesIn = (state) =>
    ids.map((id, index) => ({
      stack: {
        id,
        status: state[index] === 4 ? 'UPDATE_ROLLBACK_COMPLETE' : 'UPDATE_COMPLETE',
        createdAt: new Date(now - state[index] * 0.4 * DAY_MS).toISOString(),
      },
    }));
  const parts = fc.array(fc.tuple(states, fc.integer({ min: 1, max: 30 })), { minLength: 1, maxLength: 4 });
  const property = fc.property(parts, (turns) => {
    const scanned = [];
    let cursor;
    for (let turn = 0; turn === 0 || cursor !== undefined; turn++) {
      const [state, mostStacks] = turns[turn % turns.length];
      const { tops, cursorAfter } = orderOf(nodesIn(state), { cursor, mostStacks }, now);
      scanned.push(...tops.slice(0, mostStacks).map(({ stack }) => stack.id));
      cursor = cursorAfter(mostStacks);
    }
    expect(scanned.sort()).toEqual(ids);
  });
  fc.assert(property, { seed: 17, numRuns: 60 });
});

it('confirms the first absence of a type once another stack has shown one, and not at the end', async () => {
  const [lost, sound, last] = await aws.seed(6, { Jobs: r.queue() });
  await aws.remove(lost, 'Jobs');
  const hold = (name, until) =>
    aws.faults.before({ operation: 'ListStackResources', when: ({ input }) => input.StackName.includes(name) }, until);
  let onDrift;
  const told = new Promise((resolve) => {
    onDrift = resolve;
  });
  const probed = new Promise((resolve) => aws.faults.after({ service: 'sqs' }, resolve));
  for (const name of [sound, 'Fleet003', 'Fleet004', 'Fleet005']) hold(name, () => probed);
  hold(last, () => told);
  await aws.scan({ onDrift });
  expect(await told).toMatchObject([{ stackName: lost, verdict: 'confirmed' }]);
});
