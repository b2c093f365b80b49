import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { allSwitches } from '../../sandbox/switches.ts';
import { CURES, casesLike, FORGETS, isPlain, losesOnly, outputReads, rebuildsGroup, struckBy } from '../model/aimed.ts';
import { openModel } from '../model/run.ts';

// Few random cases get as far as a third update, so these take each long plan through every variation in turn.

const linkReads = ({ template }, id) => JSON.stringify(template.Resources.Link ?? {}).includes(`"${id}"`);

const PLANS = [
  {
    name: 'a pinned forget',
    suits: (plan) =>
      isPlain(plan) &&
      losesOnly(plan, 'Queue') &&
      linkReads(plan, 'Queue') &&
      !plan.template.Resources.Queue.DeletionPolicy,
    aimed: { ...FORGETS, converge: 'now' },
    failing: ['flipping', 'removing'],
  },
  { name: 'a rebuild under readers', suits: rebuildsGroup, aimed: CURES, failing: ['removing', 'redeploying'] },
  {
    name: 'a stream reconnected',
    suits: (plan) => isPlain(plan) && losesOnly(plan, 'Events') && plan.template.Resources.Mapping,
    aimed: CURES,
    failing: ['removing', 'redeploying'],
  },
  {
    name: 'the root updated',
    suits: (plan) =>
      plan.parent && plan.trap === 'none' && !plan.isImported && losesOnly(plan, 'Group') && outputReads(plan, 'Group'),
    aimed: CURES,
    failing: ['removing', 'redeploying', 'updating-root'],
  },
];

let model;
beforeAll(async () => {
  model = await openModel();
});
afterAll(() => model.close());

describe.for(PLANS)('$name', { timeout: 600_000 }, ({ name, suits, aimed, failing }) => {
  /** Runs the plan with each variation, and gives what they reached. */
  async function sweep(variations) {
    const [plan] = casesLike({ suits, aimed });
    const labels = [];
    for (const variation of variations) {
      const { broken, reached } = await model.run({ ...plan, ...variation });
      expect(broken, `seed ${plan.seed} with ${JSON.stringify(variation)}`).toEqual([]);
      labels.push(...reached);
    }
    return labels;
  }

  it('keeps the promises with each switch either way', async () => {
    const flipped = allSwitches().map((one) => ({ switches: { [one.name]: !one.default } }));
    expect(await sweep([{}])).toContain(`applied: ${name}`);
    await sweep(flipped);
  });

  it('leaves a stack that takes a deploy, and a finding, whichever update fails', async () => {
    const failures = [1, 2, 3, 4].flatMap((number) =>
      [false, true].flatMap((rollbackToo) =>
        ['resume', 'abandon'].map((whenStopped) => ({ failingUpdate: { number, rollbackToo }, whenStopped })),
      ),
    );
    expect(await sweep(failures)).toEqual(expect.arrayContaining(failing.map((phase) => `planted failure: ${phase}`)));
  });

  it.for(['come back', 'crash'])('keeps the promises around each write: %s', async (kind) => {
    const moments = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((writes) =>
      ['before', 'after'].map((side) => struckBy(kind, { writes, steps: 99, side })),
    );
    expect(await sweep(moments)).toContain(`mishap: ${kind}`);
  });
});
