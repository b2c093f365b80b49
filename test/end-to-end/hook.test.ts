import { Lambda } from '@aws-sdk/client-lambda';
import { STS } from '@aws-sdk/client-sts';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findRole, policiesOf } from '../../sandbox/iam/roles.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_REGION } from '../../sandbox/world.ts';
import { runCli } from '../support/product.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';
import { deleteOutOfBand, deploy, liveResource, uploadTemplate } from '../support/stacks.ts';

const member = { account: MEMBER_ACCOUNT };
const queue = { Type: 'AWS::SQS::Queue' };
const topicNamed = (DisplayName) => ({ Type: 'AWS::SNS::Topic', Properties: { DisplayName } });
const withQueue = (version) => ({ Resources: { Jobs: queue, Alerts: topicNamed(version) } });

let sandbox;
let service;

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION, { Hook: 'true' });
});
afterAll(() => sandbox.close());

async function stackWithoutItsQueue(name) {
  await deploy(sandbox, name, withQueue('one'), member);
  return deleteOutOfBand(sandbox, name, 'Jobs', { ...member, unrecorded: true });
}

describe('the Hook', () => {
  it('blocks a deploy that keeps a deleted resource before it changes anything, and passes one that removes it', async () => {
    await stackWithoutItsQueue('Orders');
    const blocked = await deploy(sandbox, 'Orders', withQueue('two'), member);
    expect(blocked.failures.join()).toMatch(/still tracks Jobs.*unwedge repair --stack Orders/);
    expect(liveResource(sandbox, 'Orders', 'Alerts', member).properties.DisplayName).toBe('one');

    const converged = await deploy(sandbox, 'Orders', { Resources: { Alerts: topicNamed('two') } }, member);
    expect(converged).toMatchObject({ status: 'UPDATE_COMPLETE', failures: [] });
  });

  it('tells scans that it is reading the account, as the detector does', async () => {
    await stackWithoutItsQueue('Leased');
    await deploy(sandbox, 'Leased', withQueue('two'), member);
    await sandbox.settle();
    const writers = sandbox.calls
      .filter(({ input, outcome }) => input.Item?.partition?.S === 'quota-leases' && outcome === 'ok')
      .filter(({ input }) => input.Item.id.S.startsWith(`${MEMBER_ACCOUNT}/${DEFAULT_REGION}/`))
      .map(
        ({ caller, input }) => `${caller.roleArn.match(/Hook|Detector/)} ${JSON.parse(input.Item.body.S).value.weight}`,
      );
    expect(writers).toEqual(expect.arrayContaining(['Hook 4', 'Detector 1']));
  });

  it('passes a healthy stack, even when a changed parameter renames what a probe would look for', async () => {
    const PolicyDocument = { Statement: [{ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: '*' }] };
    const template = {
      Parameters: { Name: { Type: 'String' } },
      Resources: {
        Role: { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: { Statement: [] } } },
        Policy: {
          Type: 'AWS::IAM::Policy',
          Properties: { PolicyName: { Ref: 'Name' }, Roles: [{ Ref: 'Role' }], PolicyDocument },
        },
      },
    };
    await deploy(sandbox, 'Healthy', template, { ...member, parameters: { Name: 'old' } });
    const asked = service.invocationsOf('HubHook').length;
    expect((await deploy(sandbox, 'Healthy', template, { ...member, parameters: { Name: 'new' } })).status).toBe(
      'UPDATE_COMPLETE',
    );
    expect(service.invocationsOf('HubHook').slice(asked)).toMatchObject([{ result: { blocks: false } }]);
  });

  it('judges a nested stack by its own next template', async () => {
    const parentOf = (child) => ({
      Resources: {
        Child: {
          Type: 'AWS::CloudFormation::Stack',
          Properties: { TemplateURL: uploadTemplate(sandbox, child, member) },
        },
      },
    });
    const { physicalIds } = await deploy(sandbox, 'Parent', parentOf(withQueue('one')), member);
    await deleteOutOfBand(sandbox, physicalIds.Child, 'Jobs', { unrecorded: true });
    expect((await deploy(sandbox, 'Parent', parentOf(withQueue('two')), member)).status).toBe(
      'UPDATE_ROLLBACK_COMPLETE',
    );
    expect(
      (await deploy(sandbox, 'Parent', parentOf({ Resources: { Alerts: topicNamed('two') } }), member)).status,
    ).toBe('UPDATE_COMPLETE');
  });

  it("passes Unwedge's own repair, also one that the hub knows nothing of", async () => {
    const url = await stackWithoutItsQueue('Repaired');
    const { json } = await runCli(sandbox, ['repair', 'Repaired', '--remediate', `${url}=forget`, '--json'], member);
    expect(json()).toMatchObject({
      result: 'drift-repair-applied',
      operations: [{ items: [{ protection: 'flipped' }] }],
    });
  });

  it("tells an account nothing of another's stack, and takes as proof a session that allows nothing", async () => {
    await stackWithoutItsQueue('Private');
    const isHook = ({ input }) => /unwedge-hook$/.test(input.FunctionName);
    const answers = [];
    let witness;
    // While the stack is being deployed, the hub's own account asks the member's question under its own name.
    sandbox.faults.before({ operation: 'Invoke', when: isHook, times: 1 }, async ({ input }) => {
      const { proof, ...question } = JSON.parse(Buffer.from(input.Payload).toString());
      witness = (await new STS({ ...sandbox.connection(), credentials: proof }).getCallerIdentity()).Arn;
      const own = { sessionToken: '', ...sandbox.connection().credentials };
      for (const request of [question, { ...question, proof: own }, { ...question, proof }]) {
        const call = { FunctionName: 'unwedge-hook', Payload: JSON.stringify(request) };
        const { Payload } = await new Lambda(sandbox.connection()).invoke(call);
        answers.push(JSON.parse(Payload.transformToString()));
      }
    });
    await deploy(sandbox, 'Private', withQueue('two'), member);
    expect(answers).toMatchObject([
      { errorType: 'BadInput' },
      { errorMessage: "The request does not come from the stack's account." },
      { blocks: true },
    ]);
    const role = findRole(sandbox.world, `arn:aws:iam::${MEMBER_ACCOUNT}:role/${witness.split('/')[1]}`);
    expect(policiesOf(sandbox.world, role)).toEqual([]);
  });

  it.each([
    [
      'cannot be reached',
      { service: 'lambda', operation: 'Invoke', when: ({ input }) => /unwedge-hook$/.test(input.FunctionName) },
    ],
    ['cannot read its table', { service: 'dynamodb', operation: 'GetItem' }],
    ['cannot enter the account', { service: 'cloudformation', when: ({ caller }) => /unwedge-scan/.test(caller.arn) }],
  ])('passes every deploy while the hub %s', async (reason, calls) => {
    const name = reason.replaceAll(' ', '-');
    await stackWithoutItsQueue(name);
    await sandbox.settle();
    const mend = sandbox.faults.deny(calls);
    const { status } = await deploy(sandbox, name, withQueue('two'), member);
    mend();
    expect(status).toBe('UPDATE_COMPLETE');
    expect(service.invocationsOf('HookRelay').at(-1).logs).toContain('was not checked');
  });
});
