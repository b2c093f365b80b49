import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { arrange, modifyOutOfBand, scenarioNamed } from '../support/repair/scenarios.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const bench = useRepairBench();

it('shows a change that an earlier scan found, and fails only for what it was asked to check', async () => {
  const { sandbox } = bench;
  const home = scratchFolder();
  const detect = (...args) => runCli(sandbox, ['detect', '--fail', ...args], { home });
  await arrange(sandbox, scenarioNamed('revert a changed queue'));
  await deploy(sandbox, 'Other', { Resources: { Alerts: { Type: 'AWS::SNS::Topic' } } });
  expect((await detect()).code).toBe(0);
  expect((await detect('--properties')).code).toBe(3);

  const { code, stdout } = await detect('App');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Nothing is deleted or stuck, but an earlier change is still open/);
  expect(stdout).not.toMatch(/no drift/i);
  expect(stdout).toMatch(/App > Queue .*\n.*may no longer hold\. Add --properties/);
  expect((await detect('--json')).json()).toMatchObject({
    result: 'no-drift-detected',
    findings: [],
    openChanges: [{ verdict: 'modified', stale: {} }],
  });
  const allClear = { code: 0, stdout: expect.stringMatching(/^No drift found/) };
  expect(await detect('Other')).toMatchObject(allClear);
  expect((await detect('-r', 'us-east-1', '-r', 'eu-west-1')).stdout).toMatch(/^.*An earlier change is still open\./);

  modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 30 });
  expect((await detect('--properties')).code).toBe(0);
  expect(await detect()).toMatchObject(allClear);
});

it("keeps a user's text as text in Markdown", async () => {
  const { sandbox } = bench;
  const AlarmName = '``` <img src=x> @team [a](b) |';
  const Alarm = { Type: 'AWS::CloudWatch::Alarm', Properties: { AlarmName } };
  await deploy(sandbox, 'App', { Resources: { Alarm } });
  await deleteOutOfBand(sandbox, 'App', 'Alarm');
  const { code, stdout } = await runCli(sandbox, ['detect', '--markdown', '--fail']);
  const [outside, fenced, after] = stdout.split(/^````(?:text)?$/m);
  expect(code).toBe(3);
  expect(outside).toMatch(/^## Drift found/);
  expect(outside).toContain('| deleted | `App > Alarm` | `AWS::CloudWatch::Alarm` |');
  expect(fenced).toContain(AlarmName);
  expect(outside + after).not.toMatch(/<img|@team/);
});
