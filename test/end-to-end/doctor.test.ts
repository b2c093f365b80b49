import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { AwsError } from '../../sandbox/aws-error.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { documentedPolicy, operatorWith } from '../support/operator-roles.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { arrange, scenarioNamed } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';
import { deploy, stackOf } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox({ pageSizes: 'aws' });
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

async function doctor(args = [], options = {}) {
  const { code, json } = await runCli(sandbox, ['doctor', '--json', ...args], options);
  const report = json();
  const checks = Object.fromEntries(report.checks.map((check) => [check.name, check]));
  return { ...report, code, checks };
}

function readPolicyWithout(...actions) {
  const { Statement } = documentedPolicy('read');
  return { Statement: Statement.map((one) => ({ ...one, Action: one.Action.filter((a) => !actions.includes(a)) })) };
}

describe('unwedge doctor', () => {
  it('passes the read policy, asks for more only with --repair, and writes nothing to AWS', async () => {
    const env = await operatorWith(sandbox, 'read');
    sandbox.calls.length = 0;
    expect(await doctor([], { env })).toMatchObject({
      code: 0,
      result: 'ready',
      checks: { credentials: { detail: expect.stringContaining('Operator') }, repair: { status: 'missing' } },
    });
    const { code, policyToAdd } = await doctor(['--repair', '--template-bucket', 'templates'], { env });
    expect(code).toBe(1);
    expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);

    const cured = await operatorWith(sandbox, 'read', policyToAdd);
    expect((await doctor(['--repair', '--template-bucket', 'templates'], { env: cured })).result).toBe('ready');
  });

  it('finds every documented permission in place', async () => {
    const policies = ['read', 'repair', 'repair-iam', 'template-bucket', 'cloud-control-1', 'no-values-beside-repair'];
    const { checks } = await doctor(['--template-bucket', 'templates'], {
      env: await operatorWith(sandbox, ...policies),
    });
    expect(Object.values(checks).filter(({ status }) => status !== 'ok')).toEqual([]);
  });

  it('knows what a stack with no service role needs', async () => {
    await arrange(sandbox, scenarioNamed('recreate a function in a failed rollback'));
    await deploy(sandbox, 'Logs', {
      Resources: { Key: t.key(), Setting: t.parameter() },
      Outputs: { Value: { Value: { 'Fn::GetAtt': ['Setting', 'Value'] } } },
    });
    const { code, checks, policyToAdd } = await doctor(['--repair'], {
      env: await operatorWith(sandbox, 'read', 'repair'),
    });
    expect([code, checks.repair.status]).toEqual([1, 'ok']);
    expect(checks['stack-updates'].detail).toContain('No service role in 3 stacks (App, ');
    expect(policyToAdd.Statement).toMatchObject([
      { Action: ['lambda:UpdateFunctionCode', 'lambda:UpdateFunctionConfiguration', 'ssm:GetParameters'] },
    ]);
    expect(checks['stack-handlers']).toMatchObject({ needed: false, cure: expect.stringContaining('kms:CreateKey') });

    const cured = await operatorWith(sandbox, 'read', 'repair', policyToAdd);
    expect((await doctor(['--repair'], { env: cured })).result).toBe('ready');
    for (const name of ['App', 'Logs', 'Access'])
      stackOf(sandbox, name).roleArn = 'arn:aws:iam::111111111111:role/deploy';
    expect((await doctor(['--repair'])).checks['stack-updates'].detail).toBe('No stack lacks a service role.');
  });

  it('asks the simulator once about each resource and context, and stops at its first denial', async () => {
    const simulations = () => sandbox.calls.filter(({ operation }) => operation === 'SimulatePrincipalPolicy');
    await doctor();
    const subjects = simulations().map(({ input }) => JSON.stringify([input.ResourceArns, input.ContextEntries]));
    expect(subjects.length).toBeGreaterThan(1);
    expect(subjects).toEqual([...new Set(subjects)]);

    sandbox.faults.deny({ operation: 'SimulatePrincipalPolicy' });
    sandbox.calls.length = 0;
    await doctor();
    expect(simulations()).toHaveLength(1);
  });

  it('prints a policy of exactly the missing actions, and names a denial that no grant cures', async () => {
    const denial = { Statement: [{ Effect: 'Deny', Action: 'sqs:ListQueues', Resource: '*' }] };
    const env = await operatorWith(sandbox, readPolicyWithout('kms:DescribeKey', 'cloudformation:GetTemplate'), denial);
    const { code, stdout } = await runCli(sandbox, ['doctor'], { env });
    const { Statement } = JSON.parse(stdout.slice(stdout.indexOf('{'), stdout.lastIndexOf('}') + 1));
    expect(Statement.flatMap(({ Action }) => Action)).toEqual(['cloudformation:GetTemplate', 'kms:DescribeKey']);
    expect(stdout).toMatch(/Lift the explicit denial.* on sqs:ListQueues\./);
    expect(code).toBe(1);
  });

  it('says unknown without the simulator, and still reports what a real read shows', async () => {
    const blind = await doctor([], {
      env: await operatorWith(sandbox, readPolicyWithout('iam:SimulatePrincipalPolicy')),
    });
    expect(blind).toMatchObject({ code: 0, result: 'readiness-unknown' });
    expect(blind.checks['probe-resources']).toMatchObject({
      status: 'unknown',
      cure: 'Grant iam:SimulatePrincipalPolicy.',
    });

    const policy = readPolicyWithout('iam:SimulatePrincipalPolicy', 'cloudformation:DescribeStackEvents');
    const denied = await doctor([], { env: await operatorWith(sandbox, policy) });
    expect(denied.policyToAdd.Statement).toMatchObject([{ Action: ['cloudformation:DescribeStackEvents'] }]);
    expect(denied.checks['read-stacks'].detail).toMatch(/^Denied: 1 of \d+\. Cannot tell for \d+ more\.$/);
    const { stdout } = await runCli(sandbox, ['doctor'], { env: await operatorWith(sandbox, policy) });
    expect(stdout).toContain('More may be missing');
  });

  it('believes a real denial over the simulator, and loses only the action that the simulator refuses', async () => {
    sandbox.faults.deny({ operation: 'LookupEvents' });
    const when = ({ input }) => input.ActionNames.includes('ec2:DescribeVolumes');
    sandbox.faults.fail({ operation: 'SimulatePrincipalPolicy', when }, new AwsError('InvalidInputException', 'No'));
    const { checks, policyToAdd } = await doctor();
    expect(checks['read-stacks']).toMatchObject({ status: 'missing', cure: expect.stringContaining('LookupEvents') });
    expect(checks['probe-resources']).toMatchObject({ status: 'unknown', unknownActions: ['ec2:DescribeVolumes'] });
    expect(policyToAdd).toBeUndefined();
  });

  it('names a missing region, missing credentials and a store that cannot be written', async () => {
    const home = join(scratchFolder(), 'a-file');
    writeFileSync(home, '');
    expect(await doctor([], { home, env: { AWS_REGION: undefined } })).toMatchObject({
      code: 1,
      checks: { store: { status: 'missing' }, region: { status: 'missing' }, permissions: { status: 'unknown' } },
    });
    const env = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };
    expect(await doctor([], { env })).toMatchObject({ code: 1, checks: { credentials: { status: 'missing' } } });
  });

  it('checks the API and the enrolment with --api', async () => {
    const service = await deployService(sandbox);
    const member = ['--api', service.url, '--account', MEMBER_ACCOUNT, '--region', 'us-east-1'];
    expect(await doctor(member)).toMatchObject({ result: 'readiness-unknown', checks: { api: { status: 'ok' } } });
    await service.scan();
    expect((await doctor(member)).checks.enrolment).toMatchObject({
      status: 'missing',
      cure: expect.stringContaining('member template'),
    });
    await service.enrol(MEMBER_ACCOUNT);
    await service.scan({ account: MEMBER_ACCOUNT, region: 'us-east-1' });
    expect(await doctor(member)).toMatchObject({ code: 0, result: 'ready' });
    expect((await doctor(member, { env: await operatorWith(sandbox, 'read') })).checks.api).toMatchObject({
      status: 'missing',
      cure: expect.stringContaining('execute-api:Invoke'),
    });
  });
});
