import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli, scratchFolder, startCli } from '../support/product.ts';
import { deleteOutOfBand, deploy, stackState } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const topic = { Type: 'AWS::SNS::Topic' };
const before = { Resources: { Jobs: { Type: 'AWS::SQS::Queue' }, Alerts: topic } };
const after = { Resources: { Alerts: topic } };

/** The arguments of the command on the last line that holds `part`, as a real shell splits them. */
function printedArguments(stdout, part) {
  const line = stdout.split('\n').findLast((one) => one.includes(part));
  const command = line.slice(line.indexOf('unwedge '));
  const script = `unwedge() { printf '%s\\0' "$@"; }; ${command}`;
  return execFileSync('bash', ['-c', script], { encoding: 'utf8' }).split('\0').slice(0, -1);
}

function saved(template) {
  const path = join(scratchFolder(), 'template.json');
  writeFileSync(path, JSON.stringify(template));
  return path;
}

const writes = () => sandbox.calls.filter((call) => call.write).length;

describe('the command line', () => {
  it('takes a deletion from detection through consent to the deploy that closes it', async () => {
    const home = scratchFolder();
    const cli = (...args) => runCli(sandbox, args, { home });
    await deploy(sandbox, 'Orders', before);
    expect(await cli('detect', '--fail')).toMatchObject({ code: 0, stdout: expect.stringContaining('No drift found') });

    const url = await deleteOutOfBand(sandbox, 'Orders', 'Jobs');
    const writesBefore = writes();
    const detected = await cli('detect', '--fail', '--json');
    expect(detected.code).toBe(3);
    expect(detected.json()).toMatchObject({
      result: 'drift-findings',
      findings: [{ verdict: 'confirmed', stackName: 'Orders', logicalId: 'Jobs', physicalId: url }],
      tickets: [{ stackName: 'Orders', items: [{ physicalId: url, verbs: ['abort', 'recreate', 'forget', 'leave'] }] }],
    });
    expect((await cli('preflight', 'Orders')).code).toBe(3);

    const ticket = await cli('repair', 'Orders');
    const wrong = await cli('repair', 'Orders', '--remediate', `${url.toUpperCase()}=forget`);
    const stale = await cli(
      'repair',
      'Orders',
      '--remediate',
      `${url}=forget`,
      '--destruction-consent-digest',
      'a'.repeat(64),
    );
    expect([ticket.code, wrong.code, stale.code]).toEqual([4, 4, 4]);
    expect(wrong.stdout).toMatch(/misspelt/);
    expect(writes()).toBe(writesBefore);

    const applied = await cli(...printedArguments((await cli('repair', 'Orders', '-v')).stdout, '=forget'), '--json');
    expect(applied.json()).toMatchObject({ result: 'drift-repair-applied', operations: [{ phase: 'flip-applied' }] });
    const { id, forensics } = applied.json().operations[0];
    expect(statSync(forensics).mode & 0o077).toBe(0);

    expect((await cli('preflight', 'Orders', '--template', saved(before))).code).toBe(3);
    expect(await cli('preflight', 'Orders', '--template', saved(after))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(id),
    });
    expect((await deploy(sandbox, 'Orders', after)).status).toBe('UPDATE_COMPLETE');
    expect((await cli('detect', '--json')).json()).toMatchObject({
      result: 'no-drift-detected',
      closedOperations: [id],
    });
    expect((await cli('operations', id)).stdout).toMatch(/History.*Checking the ticket.*Waiting for the deploy.*Done/s);
    expect((await cli('findings', '--json')).json().findings).toEqual([]);
  });

  it('resumes after a kill, by the id that it printed first', async () => {
    const home = scratchFolder();
    await deploy(sandbox, 'Orders', before, { region: 'eu-west-2' });
    const url = await deleteOutOfBand(sandbox, 'Orders', 'Jobs', { region: 'eu-west-2' });
    const args = ['repair', '-r', 'eu-west-2', '--remediate', `${url}=forget`, '--converge', 'now'];
    const { child, done } = await startCli(sandbox, args, { home });
    sandbox.faults.after({ operation: 'ExecuteChangeSet', times: 1 }, () => child.kill('SIGKILL'));
    const [, id] = /Operation (\w+)/.exec((await done).stderr);

    const resumed = await runCli(sandbox, ['resume', id, '--agent'], { home });
    expect(resumed.json()).toMatchObject({ result: 'drift-resume-applied', operation: { phase: 'completed' } });
    expect(resumed.json().guidance).not.toHaveLength(0);
    expect(Object.keys((await stackState(sandbox, 'Orders', { region: 'eu-west-2' })).physicalIds)).toEqual(['Alerts']);
  });

  it('prints a command to resume that runs, whatever files and bucket the repair was given', async () => {
    const home = scratchFolder();
    await deploy(sandbox, 'Orders', before);
    await deleteOutOfBand(sandbox, 'Orders', 'Jobs');
    const inputs = ['--template', saved(before), '--config', saved({}), '--template-bucket', 'templates'];
    const ticket = await runCli(sandbox, ['repair', '-v', ...inputs], { home });
    const consent = printedArguments(ticket.stdout, '=forget');
    expect(consent).toEqual(expect.arrayContaining(inputs));

    const allow = sandbox.faults.deny({ operation: 'CreateChangeSet' });
    const stopped = await runCli(sandbox, consent, { home });
    allow();
    const resumed = await runCli(sandbox, printedArguments(stopped.stdout, 'next: '), { home });
    expect(resumed).toMatchObject({ code: 0, stdout: expect.stringContaining('Waiting for the deploy') });
  });

  it('exits 2 for an incomplete scan, but not for what can never be checked', async () => {
    const handle = { Type: 'AWS::CloudFormation::WaitConditionHandle' };
    await deploy(sandbox, 'Orders', { Resources: { Alerts: topic, Handle: handle } });
    const complete = await runCli(sandbox, ['detect', '--fail', '--json']);
    expect(complete.code).toBe(0);
    expect(complete.json().notChecked).toMatchObject([{ logicalId: 'Handle', cause: 'cannot-be-probed' }]);

    sandbox.faults.deny({ service: 'sns' });
    expect((await runCli(sandbox, ['detect', '--fail'])).code).toBe(2);
    expect((await runCli(sandbox, ['detect'])).code).toBe(0);
  });

  it('keeps a hostile name as text, on the screen and in the command that it prints', async () => {
    // CloudWatch allows anything in an alarm's name but control characters.
    const name = "-a'b $(touch owned); `x` =y\u202e <b>";
    await deploy(
      sandbox,
      'Orders',
      {
        Parameters: { Name: { Type: 'String' } },
        Resources: {
          Alerts: topic,
          Alarm: { Type: 'AWS::CloudWatch::Alarm', Properties: { AlarmName: { Ref: 'Name' } } },
        },
      },
      { parameters: { Name: name } },
    );
    await deleteOutOfBand(sandbox, 'Orders', 'Alarm');
    const text = await runCli(sandbox, ['repair', '-v']);
    const json = await runCli(sandbox, ['repair', '--json']);
    for (const { stdout } of [text, json]) expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(json.json().findings[0].physicalId).toBe(name);
    expect(printedArguments(text.stdout, '=forget')).toContain(`${name}=forget`);
    expect((await runCli(sandbox, printedArguments(text.stdout, '=forget'))).code).toBe(0);
  });

  it("takes a cloud assembly's stacks for this place, deployed or not", async () => {
    await deploy(sandbox, 'Orders', before);
    await deploy(sandbox, 'Unrelated', before);
    await deleteOutOfBand(sandbox, 'Orders', 'Jobs');
    const folder = scratchFolder();
    const stack = (stackName, environment) => ({
      type: 'aws:cloudformation:stack',
      environment,
      properties: { stackName, templateFile: 'template.json' },
    });
    const manifest = (artifacts) => JSON.stringify({ version: '48.0.0', artifacts });
    mkdirSync(join(folder, 'stage'));
    writeFileSync(join(folder, 'stage/template.json'), JSON.stringify(after));
    writeFileSync(
      join(folder, 'manifest.json'),
      manifest({ S: { type: 'cdk:cloud-assembly', properties: { directoryName: 'stage' } } }),
    );
    writeFileSync(
      join(folder, 'stage/manifest.json'),
      manifest({
        A: stack('Orders', 'aws://unknown-account/unknown-region'),
        B: stack('NotDeployed', 'aws://unknown-account/us-east-1'),
        C: stack('Unrelated', 'aws://999999999999/us-east-1'),
      }),
    );
    const detected = await runCli(sandbox, ['detect', folder, '--json']);
    expect(detected.json().stacks.map(({ stackName }) => stackName)).toEqual(['Orders']);
    expect(detected.stderr).toMatch(/Left out.*Unrelated/);
    expect((await runCli(sandbox, ['preflight', folder, '--json'])).json()).toMatchObject({
      newStacks: ['NotDeployed'],
      stacks: ['Orders'],
    });
    writeFileSync(join(folder, 'stage/template.json'), '{"Resources": {');
    expect((await runCli(sandbox, ['preflight', folder])).stderr).toContain('Orders: The template cannot be read');
  });

  const sample = '../shared/data/templates/samples/SQS/SQSStandardQueue.yaml';
  it.runIf(existsSync(sample))('cures a wedged stack made from a public sample template', async () => {
    const template = readFileSync(sample, 'utf8');
    await deploy(sandbox, 'Sample', template);
    await deleteOutOfBand(sandbox, 'Sample', 'SQSQueue');
    const change = { parameters: { DelaySeconds: '9' } };
    expect((await deploy(sandbox, 'Sample', template, change)).status).toMatch(/ROLLBACK/);
    sandbox.world.clock.advance(61_000);
    const ticket = await runCli(sandbox, ['repair', 'Sample']);
    expect((await runCli(sandbox, printedArguments(ticket.stdout, '--approve'))).code).toBe(0);
    expect((await deploy(sandbox, 'Sample', template, change)).status).toBe('UPDATE_COMPLETE');
  });
});
