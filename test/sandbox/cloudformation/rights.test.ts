import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { STS } from '@aws-sdk/client-sts';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startSandbox } from '../../../sandbox/start.ts';
import * as t from '../../support/repair/templates.ts';
import { deploy, liveResource, stackState, uploadTemplate } from '../../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const ROLE = 'arn:aws:iam::111111111111:role/limited';
const allowing = (Action, Resource = '*') => ({ Statement: [{ Effect: 'Allow', Action, Resource }] });

/** Gives the role CloudFormation's own actions and these, and gives a client's configuration for it. */
async function roleWith(actions, resource?) {
  const Principal = { Service: 'cloudformation.amazonaws.com', AWS: '111111111111' };
  const own = ['UpdateStack', '*Resource*'].map((action) => `cloudformation:${action}`);
  const Role = t.role({
    RoleName: 'limited',
    AssumeRolePolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal }] },
    Policies: [allowing(own), allowing(actions, resource)].map((PolicyDocument, n) => ({
      PolicyName: `p${n}`,
      PolicyDocument,
    })),
  });
  await deploy(sandbox, 'Access', { Resources: { Role } });
  return { ...sandbox.connection(), credentials: sandbox.roleCredentials(ROLE) };
}

async function updateAs(connection, template) {
  await new CloudFormation(connection).updateStack({ StackName: 'App', TemplateBody: JSON.stringify(template) });
  return stackState(sandbox, 'App');
}

const Keep = t.topic();
const Queue = t.queue({ QueueName: 'jobs' });
const Provided = { Type: 'Custom::Thing', Properties: { ServiceToken: t.ref('Keep') } };

it.each([
  ['sqs:CreateQueue', { Resources: { Keep, Queue, Other: t.queue() } }],
  ['sqs:SetQueueAttributes', { Resources: { Keep, Queue: t.queue({ QueueName: 'jobs', DelaySeconds: 5 }) } }],
  ['sqs:GetQueueAttributes', { Resources: { Keep, Queue }, Outputs: { Arn: { Value: t.arnOf('Queue') } } }],
  ['sns:Publish', { Resources: { Keep, Queue, Provided } }],
])("fails an update for which the caller's session lacks %s", async (action, template) => {
  await deploy(sandbox, 'App', { Resources: { Keep, Queue } });
  const { status, failures } = await updateAs(await roleWith('kms:*'), template);
  expect([status, failures.join()]).toEqual(['UPDATE_ROLLBACK_COMPLETE', expect.stringContaining(action)]);
  expect((await updateAs(await roleWith(action), template)).status).toBe('UPDATE_COMPLETE');
});

it('needs no handler for an edit of a policy, or for a removal under Retain', async () => {
  await deploy(sandbox, 'App', { Resources: { Keep, Queue } });
  const connection = await roleWith('kms:*');
  for (const Resources of [{ Keep, Queue: { ...Queue, ...t.RETAIN } }, { Keep }]) {
    expect(await updateAs(connection, { Resources })).toMatchObject({ status: 'UPDATE_COMPLETE', failures: [] });
  }
});

it('orphans what a cleanup may not delete, and the update still succeeds', async () => {
  await deploy(sandbox, 'App', { Resources: { Keep, Queue } });
  const connection = await roleWith('sqs:DeleteQueue', 'arn:aws:sqs:*:*:another');
  const { status, physicalIds } = await updateAs(connection, { Resources: { Keep } });
  expect([status, Object.keys(physicalIds)]).toEqual(['UPDATE_COMPLETE', ['Keep']]);
  expect(sandbox.world.region().resources.list('AWS::SQS::Queue')).toHaveLength(1);
});

it('holds handlers to a session policy', async () => {
  await deploy(sandbox, 'App', { Resources: { Keep } });
  await roleWith('*');
  const Policy = JSON.stringify(allowing('cloudformation:*'));
  const { Credentials } = await new STS(sandbox.connection()).assumeRole({
    RoleArn: ROLE,
    RoleSessionName: 'me',
    Policy,
  });
  const { AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey, SessionToken: sessionToken } = Credentials;
  const connection = { ...sandbox.connection(), credentials: { accessKeyId, secretAccessKey, sessionToken } };
  expect((await updateAs(connection, { Resources: { Keep, Queue } })).failures.join()).toContain('sqs:CreateQueue');
});

it("uses the service role's rights in place of an admin's", async () => {
  await roleWith(['sns:*', 's3:GetObject']);
  const failuresOf = async (name, Resources) =>
    (await deploy(sandbox, name, { Resources }, { roleArn: ROLE })).failures.join();
  const Child = {
    Type: 'AWS::CloudFormation::Stack',
    Properties: { TemplateURL: uploadTemplate(sandbox, { Resources: { Keep } }) },
  };
  expect(await failuresOf('Topic', { Keep })).toBe('');
  expect(await failuresOf('Queue', { Queue })).toContain('sqs:CreateQueue');
  expect(await failuresOf('Parent', { Child })).toContain('cloudformation:CreateStack');
  const Secretive = t.topic({ DisplayName: '{{resolve:secretsmanager:name}}' });
  expect(await failuresOf('Secret', { Secretive })).toContain('secretsmanager:GetSecretValue');
});

it("runs Cloud Control's handlers with its caller's rights", async () => {
  const { physicalIds } = await deploy(sandbox, 'App', { Resources: { Queue } });
  const queue = { TypeName: Queue.Type, Identifier: physicalIds.Queue };
  const control = new CloudControl(await roleWith('sqs:GetQueueAttributes'));
  await expect(control.getResource(queue)).rejects.toThrow('sqs:ListQueueTags');
  await expect(control.getResource({ ...queue, Identifier: 'missing' })).rejects.toThrow('sqs:ListQueueTags');
  await expect(control.listResources({ TypeName: Queue.Type })).rejects.toThrow('sqs:ListQueues');

  async function patch() {
    const PatchDocument = JSON.stringify([{ op: 'add', path: '/DelaySeconds', value: 7 }]);
    const { RequestToken } = (await control.updateResource({ ...queue, PatchDocument })).ProgressEvent;
    await sandbox.settle();
    return (await control.getResourceRequestStatus({ RequestToken })).ProgressEvent;
  }
  await roleWith(['sqs:Get*', 'sqs:List*']);
  expect(await patch()).toMatchObject({ OperationStatus: 'FAILED', ErrorCode: 'AccessDenied' });
  expect(liveResource(sandbox, 'App', 'Queue').properties.DelaySeconds).not.toBe(7);
  await roleWith('sqs:*');
  expect(await patch()).toMatchObject({ OperationStatus: 'SUCCESS' });
});
