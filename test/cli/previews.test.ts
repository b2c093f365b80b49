import { expect, it } from 'vitest';
import { runCli, startCli } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const bench = useRepairBench();

const onTerminal = (rows) => ({
  TERM: 'xterm',
  NODE_OPTIONS: `--import=data:text/javascript,Object.assign(process.stderr,{isTTY:true,rows:${rows},hasColors:()=>false})`,
});

/** The lines that a terminal is left with. */
function screenOf(output) {
  const lines = [''];
  for (const part of output.replaceAll('\u001b', '\\e').split(/(\n|\r\\e\[2K|\\e\[1A)/)) {
    if (part === '\n') lines.push('');
    else if (part === '\\e[1A') expect(lines.pop()).toBe('');
    else lines[lines.length - 1] = part === '\r\\e[2K' ? '' : lines.at(-1) + part;
  }
  return lines.filter(Boolean);
}

it('shows a finding while other stacks are unread, and takes it back for the report', async () => {
  const { sandbox } = bench;
  await deploy(sandbox, 'App', t.templateOf({ Role: t.role() }));
  await deploy(sandbox, 'Slow', { Resources: { Alerts: { Type: 'AWS::SNS::Topic' } } });
  await deleteOutOfBand(sandbox, 'App', 'Role');
  const preview = 'deleted: App > Role (AWS::IAM::Role)';
  let show;
  const shown = new Promise((resolve) => {
    show = resolve;
  });
  sandbox.faults.before(
    { operation: 'GetTemplate', when: ({ input }) => input.StackName.includes('Slow') },
    () => shown,
  );

  const { child, done } = await startCli(sandbox, ['detect', '--json'], { env: onTerminal(24) });
  child.stderr.on('data', (chunk) => String(chunk).includes(preview) && show());
  const { stderr, json } = await done;
  expect(stderr.split(preview)).toHaveLength(2);
  expect(screenOf(stderr)).toEqual([]);
  expect(json()).toMatchObject({ findings: [{ logicalId: 'Role' }], tickets: [{}], notChecked: [] });
  expect((await runCli(sandbox, ['detect'])).stderr).toBe('');
});

it('shows no more than fits the screen, and counts the rest', async () => {
  const { sandbox } = bench;
  const ids = ['A', 'B', 'C', 'D', 'E'];
  await deploy(sandbox, 'App', { Resources: Object.fromEntries(ids.map((id) => [id, { Type: 'AWS::SNS::Topic' }])) });
  for (const id of ids) await deleteOutOfBand(sandbox, 'App', id);
  const { stderr } = await runCli(sandbox, ['detect'], { env: onTerminal(4) });
  expect(stderr.match(/deleted: /g)).toHaveLength(2);
  expect(stderr).toContain('(3 more found)');
  expect(screenOf(stderr)).toEqual([]);
});
