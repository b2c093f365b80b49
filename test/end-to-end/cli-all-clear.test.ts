import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const bench = useRepairBench();

async function brokenApp() {
  await deploy(bench.sandbox, 'App', t.templateOf({ Greeting: t.parameter({ Value: 'Hello' }) }));
  await deleteOutOfBand(bench.sandbox, 'App', 'Greeting');
  const home = scratchFolder();
  return async (...words) => (await runCli(bench.sandbox, words, { home })).stdout;
}

it('does not say that no findings are stored when a filter hides them', async () => {
  const unwedge = await brokenApp();
  expect(await unwedge('findings')).toBe('No findings are stored.\n');
  await unwedge('detect');
  expect(await unwedge('findings', '--stack', 'App')).toContain('Greeting');
  expect(await unwedge('findings', '--stack', 'app')).toMatch(/^No stored finding matches --stack app\. .*exact/);
  expect(await unwedge('findings', '-r', 'eu-west-1')).toBe('No stored finding matches --region eu-west-1.\n');
});

it("says in a pre-flight's headline that a resource could not be looked up", async () => {
  const unwedge = await brokenApp();
  bench.sandbox.faults.deny({ service: 'ssm' });
  const headline = 'Deploy allowed, but it can fail on 1 resource that may be gone: ';
  expect(await unwedge('preflight', 'App')).toContain(headline);
  expect(await unwedge('preflight', 'App', '--markdown')).toContain(`## ${headline}`);
});
