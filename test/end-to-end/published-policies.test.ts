import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { repairStacks } from '../../core/repair/repair-stacks.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { CLOUD_CONTROL, documentedPolicy, operatorWith, POLICY_NAMES } from '../support/operator-roles.ts';
import { openProduct, runCli } from '../support/product.ts';
import { arrange, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import { deleteOutOfBand, deploy, liveResource, stackState } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const refusals = () => sandbox.calls.flatMap(({ refused }) => refused?.action ?? []);

const SHOP = {
  Jobs: { Type: 'AWS::SQS::Queue' },
  Alerts: { Type: 'AWS::SNS::Topic' },
  Orders: {
    Type: 'AWS::DynamoDB::Table',
    Properties: {
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    },
  },
  Files: { Type: 'AWS::S3::Bucket' },
  Key: { Type: 'AWS::KMS::Key' },
  Password: { Type: 'AWS::SecretsManager::Secret' },
  Worker: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: { Statement: [] } } },
};
const VERBS = {
  Jobs: 'forget',
  Alerts: 'recreate',
  Orders: 'recreate',
  Files: 'recreate',
  Key: 'restore',
  Password: 'restore',
};

/** Deletes these resources from a new stack, and gives the consent that repairs them. */
async function damage(verbs, extras = {}) {
  await deploy(sandbox, 'Shop', { Resources: SHOP, ...extras });
  const remediate = [];
  for (const [logicalId, verb] of Object.entries(verbs)) {
    remediate.push({ name: await deleteOutOfBand(sandbox, 'Shop', logicalId, { soft: verb === 'restore' }), verb });
  }
  return remediate;
}

async function repairAs(env, remediate, repair = {}) {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env;
  const ports = await openProduct(sandbox, {
    connection: { credentials: { accessKeyId, secretAccessKey, sessionToken } },
    repair,
  });
  return repairStacks({ stacks: ['Shop'], remediate, digests: [], converge: 'now', approver: ports.callerArn }, ports);
}

describe('the documented policies', () => {
  it('each fit a managed policy, and together one role', () => {
    for (const name of POLICY_NAMES)
      expect(JSON.stringify(documentedPolicy(name)).length, name).toBeLessThanOrEqual(6144);
    // A role takes ten, and only one of the two that deny.
    expect(POLICY_NAMES.length - 1).toBeLessThanOrEqual(10);
  });

  it('let `detect` confirm deletions with the read policy alone, which cannot repair', async () => {
    const remediate = await damage(VERBS);
    const env = await operatorWith(sandbox, 'read');
    const { findings, notChecked, tickets } = (await runCli(sandbox, ['detect', '--json'], { env })).json();
    expect(findings.map(({ verdict }) => verdict)).toEqual(remediate.map(() => 'confirmed'));
    expect([notChecked, tickets.length, refusals()]).toEqual([[], 1, []]);

    sandbox.calls.length = 0;
    await repairAs(env, remediate).catch((error) => error);
    expect(refusals()).not.toEqual([]);
    expect(sandbox.calls.filter(({ write, performed }) => write && performed)).toEqual([]);
  });

  it("let `detect` compare properties, and run CloudFormation's own detection", async () => {
    await deploy(sandbox, 'Shop', { Resources: SHOP });
    const env = await operatorWith(sandbox, 'read', 'native', 'no-values', ...CLOUD_CONTROL);
    await runCli(sandbox, ['detect', 'Shop', '--properties', '--native'], { env });
    const operations = sandbox.calls.map(({ operation }) => operation);
    expect(operations).toEqual(expect.arrayContaining(['GetResource', 'DescribeStackResourceDrifts']));
    expect(refusals()).toEqual([]);
  });

  it('let `repair` restore, recreate and forget with the read and repair policies alone', async () => {
    const consents = (await damage(VERBS)).flatMap(({ name, verb }) => ['--remediate', `${name}=${verb}`]);
    const env = await operatorWith(sandbox, 'read', 'repair');
    const repaired = await runCli(sandbox, ['repair', 'Shop', '--converge', 'now', '--json', ...consents], { env });
    expect(repaired.json()).toMatchObject({ result: 'drift-repair-applied', operations: [{ phase: 'completed' }] });
    expect((await stackState(sandbox, 'Shop')).physicalIds).not.toHaveProperty('Jobs');
    expect((await runCli(sandbox, ['detect', '--fail'], { env })).code).toBe(0);
    expect(refusals()).toEqual([]);
  });

  it('do not let `repair` continue a rollback in a stack with no service role, and it says so first', async () => {
    const ids = await arrange(sandbox, scenarioNamed('recreate a function in a failed rollback'));
    const env = await operatorWith(sandbox, 'read', 'repair');
    sandbox.calls.length = 0;
    const { stdout } = await runCli(sandbox, ['repair', STACK, '--remediate', `${ids.Function}=recreate`], { env });
    expect(stdout).toContain('The stack has no service role, and you may not update Function.');
    expect(stdout).toContain('allow lambda:UpdateFunctionCode, lambda:UpdateFunctionConfiguration,');
    expect(writesOf(sandbox)).toEqual({});
  });

  it('let a role with every optional policy recreate a role and edit a large template', async () => {
    await deploy(sandbox, 'Staging', {
      Resources: { Bucket: { Type: 'AWS::S3::Bucket', Properties: { BucketName: 'templates' } } },
    });
    const remediate = await damage({ Jobs: 'forget', Worker: 'recreate' }, { Metadata: { Notes: 'x'.repeat(60_000) } });
    const optional = ['repair-iam', 'template-bucket', ...CLOUD_CONTROL, 'no-values-beside-repair'];
    const env = await operatorWith(sandbox, 'read', 'repair', ...optional);
    expect((await repairAs(env, remediate, { templateBucket: 'templates' })).result).toBe('drift-repair-applied');
    expect(liveResource(sandbox, 'Shop', 'Worker')).toBeDefined();
    expect(refusals()).toEqual([]);
  });
});
