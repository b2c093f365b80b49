import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const bench = useRepairBench();
const AWAY = 'eu-west-1';
const template = t.templateOf({ Greeting: t.parameter({ Value: 'Hello' }) });
const run = (...args) => runCli(bench.sandbox, args, { home: scratchFolder() });

/** A broken stack in the sandbox's own region, which it gives, and a whole one in another. */
async function seed() {
  const { sandbox } = bench;
  await deploy(sandbox, 'App', template);
  await deleteOutOfBand(sandbox, 'App', 'Greeting');
  await deploy(sandbox, 'Away', template, { region: AWAY });
  return sandbox.connection().region;
}

function assembly(stacks) {
  const folder = scratchFolder();
  const artifacts = {};
  for (const [name, [region, content = template]] of Object.entries<[string, object?]>(stacks)) {
    const properties = { templateFile: `${name}.json` };
    artifacts[name] = { type: 'aws:cloudformation:stack', environment: `aws://unknown-account/${region}`, properties };
    writeFileSync(join(folder, properties.templateFile), JSON.stringify(content));
  }
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ version: '48.0.0', artifacts }));
  return folder;
}

it('finds drift in the first of two regions, and keeps the JSON of one region as it was', async () => {
  const home = await seed();
  const both = await run('detect', '-r', home, '-r', AWAY, '--fail', '--json');
  expect(both.code).toBe(3);
  expect(both.json()).toMatchObject({
    result: 'drift-findings',
    findings: [{ logicalId: 'Greeting' }],
    stacks: [{ stackName: 'App' }, { stackName: 'Away' }],
    regions: [{ result: 'drift-findings' }, { region: AWAY, result: 'no-drift-detected' }],
  });
  const one = (await run('detect', '-r', AWAY, '-r', AWAY, '--json')).json();
  expect(one).toMatchObject({ result: 'no-drift-detected', region: AWAY });
  expect(one).not.toHaveProperty('regions');
});

it('asks the regions side by side', async () => {
  const home = await seed();
  const secondHasAsked = new Promise((resolve) => {
    bench.sandbox.faults.before({ service: 'cloudformation', region: AWAY }, resolve);
  });
  bench.sandbox.faults.before({ service: 'cloudformation', region: home }, () => secondHasAsked);
  expect((await run('detect', '-r', home, '-r', AWAY, '--fail')).code).toBe(3);
});

it('covers all enabled regions, and seeks a name in each', async () => {
  await seed();
  const all = await run('detect', '--all-regions');
  expect(all.stdout).toMatch(/^Drift found: 17 regions checked\./);
  expect(all.stdout).toContain(`No drift found: 2 resources checked in 1 stack of 111111111111/${AWAY}.`);
  const named = await run('detect', 'Away', '--all-regions', '--fail', '--json');
  expect([named.code, named.json().regions]).toMatchObject([0, [{ region: AWAY }]]);
  expect(await run('detect', 'Awya', '--all-regions')).toMatchObject({ code: 1, stdout: '' });
});

it.each([
  ['detect', 'scan-incomplete'],
  ['repair', 'scan-incomplete'],
  ['preflight', 'deploy-unchecked'],
])('%s never passes a region that failed, nor lets it hide another', async (command, result) => {
  const home = await seed();
  bench.sandbox.faults.deny({ service: 'cloudformation', region: 'eu-west-2' });
  const { code, json } = await run(command, '-r', AWAY, '-r', 'eu-west-2', '--json');
  expect([code, json().result]).toEqual([2, result]);
  const { stdout } = await run(command, '-r', 'London', '-r', home);
  expect(stdout).toMatch(/1 region checked, 1 not\.[\s\S]*Greeting[\s\S]*NOT CHECKED London: /);
});

it('lists the tickets of a whole assembly, each with a command that cures it', async () => {
  const home = await seed();
  await deleteOutOfBand(bench.sandbox, 'Away', 'Greeting', { region: AWAY });
  const folder = assembly({ App: [home], Away: [AWAY] });
  const { code, stdout } = await run('repair', folder);
  const commands = stdout.match(/(?<=^ +unwedge ).*/gm) ?? [];
  expect([code, commands.length]).toEqual([4, 2]);
  for (const command of commands) expect((await run(...command.split(' '))).code).toBe(0);
  expect(await run('repair', folder)).toMatchObject({ code: 0, stdout: expect.stringContaining(`repair in ${AWAY}`) });
});

it("checks a whole assembly's deploy, with a stack that names no region in the default one", async () => {
  const home = await seed();
  const sized = { ...template, Parameters: { Size: { Type: 'String' } } };
  const folder = assembly({ App: ['unknown-region'], Away: [AWAY], New: ['eu-west-2', sized] });
  const { code, json, stderr } = await run('preflight', folder, '--parameter', 'Size=1', '--json');
  expect([code, stderr]).toEqual([3, '']);
  expect(json()).toMatchObject({ newStacks: ['New'], failedRegions: [] });
  expect(json().regions).toContainEqual(expect.objectContaining({ region: home, result: 'deploy-blocked' }));
  expect(await run('preflight', folder, '--parameter', 'Szie=1')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Szie'),
  });
});

it('previews a whole assembly', async () => {
  const home = await seed();
  const greeting = t.templateOf({ Greeting: t.parameter({ Value: 'Goodbye' }) });
  const { code, json } = await run('diff', assembly({ Fresh: [home], Away: [AWAY, greeting] }), '--fail', '--json');
  expect(code).toBe(3);
  expect(json()).toMatchObject({ result: 'changes-previewed', newStacks: ['Fresh'], stacks: [{ region: AWAY }] });
});

it.each([
  [['findings', '-r', AWAY, '-r', 'eu-west-2'], 'findings takes one region'],
  [['repair', '-r', AWAY, '-r', 'eu-west-2', '--approve', 'a'.repeat(12)], 'A consent is for one region'],
  [['detect', '-r', AWAY, '--all-regions'], 'does not go with --region'],
  [['detect', 'App', 'Away', '--all-regions'], 'takes one stack name or glob'],
])('refuses %j', async (args, message) => {
  expect(await run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
