import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/bundle.ts';
import { casesLike } from '../model/aimed.ts';
import { GUARDS } from '../model/guards.ts';
import { productWithout } from '../model/product-without.ts';
import { openModel } from '../model/run.ts';

const MOST_TRIES = 30;
// Inside the repository, so that the copy finds node_modules.
const COPIES = join(ROOT, '.cache/guards');

let model;
beforeAll(async () => {
  mkdirSync(COPIES, { recursive: true });
  model = await openModel();
});
afterAll(() => model.close());

async function firstCaseThatBreaks(guard, product) {
  let tries = 0;
  for (const plan of casesLike(guard)) {
    if (++tries > MOST_TRIES) break;
    const breach = (await model.run(plan, product)).broken.find(({ promise }) => promise === guard.promise);
    if (breach) return { plan, breach };
  }
  throw new Error(`None of the first ${MOST_TRIES} cases that suit the guard misses it.`);
}

it.for(GUARDS)(
  'promise $promise breaks without the guard: $name',
  { timeout: 600_000 },
  async (guard, { annotate }) => {
    const folder = mkdtempSync(join(COPIES, 'without-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const first = guard.behind ? [{ edit: guard.behind }] : [];
    const weakened = await productWithout([...first, guard], join(folder, 'without.mjs'));
    const { plan, breach } = await firstCaseThatBreaks(guard, weakened);
    if (guard.behind) {
      const { broken } = await model.run(plan, await productWithout(first, join(folder, 'with.mjs')));
      expect(broken.filter(({ promise }) => promise === guard.promise)).toEqual([]);
    }
    expect((await model.run(plan)).broken).toEqual([]);
    await annotate(`seed ${plan.seed}: ${breach.what}`);
  },
);
