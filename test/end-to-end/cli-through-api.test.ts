import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { assemblyOf, exporting } from '../preflight/bench.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { reportJson } from '../support/report.ts';
import { deployService, MEMBER_ACCOUNT, OTHER_REGION } from '../support/service.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const member = { account: MEMBER_ACCOUNT, region: OTHER_REGION };
const alerts = { Type: 'AWS::SNS::Topic' };

let sandbox;
let service;

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  await service.enrol(MEMBER_ACCOUNT, OTHER_REGION, { Repair: 'true' });
});
afterAll(() => sandbox.close());

// The CLI has no endpoint for AWS itself, so all that it does goes through the API. The sandbox has one region for signing.
const cli = (...args) =>
  runCli(sandbox, [...args, '--api', service.url, '--account', MEMBER_ACCOUNT, '--region', OTHER_REGION], {
    env: { AWS_ENDPOINT_URL: 'http://127.0.0.1:9' },
  });

it('detects, gates, repairs, lists and reports on a member through the API alone', async () => {
  await deploy(sandbox, 'Orders', { Resources: { Jobs: { Type: 'AWS::SQS::Queue' }, Alerts: alerts } }, member);
  const url = await deleteOutOfBand(sandbox, 'Orders', 'Jobs', { ...member, unrecorded: true });
  const detected = await cli('detect', '--fail', '--json');
  expect(detected.code, detected.stderr).toBe(3);
  expect(detected.json().findings).toMatchObject([{ verdict: 'confirmed', physicalId: url, ...member }]);
  expect((await cli('findings', '--json')).json().findings).toHaveLength(1);
  expect((await cli('preflight', 'Orders')).code).toBe(3);
  expect((await cli('repair', 'Orders', '--remediate', `${url}=restore`)).code).toBe(4);
  expect(await cli('detect', 'Ordres')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^unwedge: .*Ordres.*\n$/),
  });

  const repaired = (await cli('repair', 'Orders', '--remediate', `${url}=forget`, '--json')).json();
  expect(repaired).toMatchObject({ result: 'drift-repair-applied', operations: [{ phase: 'flip-applied' }] });
  const [{ id }] = repaired.operations;
  expect((await cli('resume', id, '--json')).json().result).toBe('drift-resume-applied');

  const folder = scratchFolder();
  writeFileSync(join(folder, 'next.json'), JSON.stringify({ Resources: { Alerts: alerts } }));
  const artifact = (stackName) => ({
    type: 'aws:cloudformation:stack',
    properties: { stackName, templateFile: 'next.json' },
  });
  writeFileSync(
    join(folder, 'manifest.json'),
    JSON.stringify({ version: '48.0.0', artifacts: { A: artifact('Orders'), B: artifact('New') } }),
  );
  expect((await cli('preflight', folder, '--json')).json()).toMatchObject({
    result: 'deploy-allowed',
    newStacks: ['New'],
    converging: [{ logicalId: 'Jobs', operationId: id }],
  });
  await cli('report', '--html', join(folder, 'report.html'));
  const [shown] = JSON.parse(reportJson(join(folder, 'report.html'))).operations;
  expect(shown.steps.at(-1).command).toMatch(
    new RegExp(`^unwedge abandon ${id} .*--account ${member.account}.* --api `),
  );

  await deploy(sandbox, 'Orders', { Resources: { Alerts: alerts } }, member);
  await sandbox.settle();
  expect((await cli('operations')).stdout).toMatch(new RegExp(`${id}.*Done`));
  expect((await cli('operations', id)).stdout).toMatch(/Checking the ticket.* \(by arn.*[\s\S]*Done/);
});

it('says when it covers only part of the fleet, and takes several regions of it', async () => {
  const throughHub = (...args) => runCli(sandbox, [...args, '--api', service.url]);
  for (const command of ['repair', 'preflight']) {
    expect((await throughHub(command)).stderr).toContain("This covers only the hub's own account");
    expect((await cli(command)).stderr).toBe('');
  }
  const { code, json } = await cli('detect', '--region', 'us-east-1', '--fail', '--json');
  expect(code).toBe(2);
  expect(json().regions).toMatchObject([{ result: 'scan-incomplete' }, { result: 'no-drift-detected' }]);
});

it('gives the pre-flight its parameters, and exits 2 where the hub could not read the stack', async () => {
  const Data = { Type: 'AWS::SQS::Queue', Properties: { QueueName: { Ref: 'Name' } } };
  const template = { Parameters: { Name: { Type: 'String', Default: 'mail' } }, Resources: { Data } };
  await deploy(sandbox, 'Mail', template, member);
  const file = join(scratchFolder(), 'next.json');
  writeFileSync(file, JSON.stringify(template));
  const check = async (...more) => (await cli('preflight', 'Mail', '--template', file, ...more)).code;
  const mendQueues = sandbox.faults.deny({ service: 'sqs', operation: 'GetQueueAttributes' });
  expect([await check(), await check('--parameter', 'Name=post')]).toEqual([0, 3]);
  mendQueues();
  const mendStacks = sandbox.faults.deny({ operation: 'ListStackResources' });
  expect(await check()).toBe(2);
  mendStacks();
});

it("holds an assembly's stacks against each other, and previews them", async () => {
  const noting = (Value) => ({
    Resources: { Note: { Type: 'AWS::SSM::Parameter', Properties: { Type: 'String', Value } } },
  });
  const [plain, importing] = [noting('none'), noting({ 'Fn::ImportValue': 'jobs' })];
  await deploy(sandbox, 'Source', { ...plain, ...exporting('x') }, member);
  await deploy(sandbox, 'Reader', importing, member);
  expect((await cli('preflight', assemblyOf({ Source: plain, Reader: importing }))).code).toBe(3);
  const folder = assemblyOf({ Source: plain, Reader: plain, Fresh: plain });
  expect((await cli('preflight', folder, '--json')).json()).toMatchObject({
    result: 'deploy-allowed',
    stacks: ['Source', 'Reader'],
    warnings: [{ reason: 'deploy-order', stackPath: 'Source' }],
  });
  expect((await cli('diff', folder, '--json')).json()).toMatchObject({
    result: 'changes-previewed',
    newStacks: ['Fresh'],
  });
  const Later = noting({ 'Fn::ImportValue': 'later' });
  expect((await cli('preflight', assemblyOf({ Later }))).code).toBe(3);
  expect((await cli('preflight', assemblyOf({ Later, First: { ...plain, ...exporting('x', 'later') } }))).code).toBe(0);
});
