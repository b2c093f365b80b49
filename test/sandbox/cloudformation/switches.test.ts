import { readFileSync } from 'node:fs';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { expect, test } from 'vitest';
import { cloudFormationSwitches } from '../../../sandbox/cloudformation/switches.ts';
import { deleteOutOfBand, deploy, putParameter, steer, uploadTemplate } from '../../support/stacks.ts';
import { execute, preview, useSandbox } from './harness.ts';
import { lambda, parameter, queue, role, topic } from './templates.ts';

let sandbox;
let cfn;
useSandbox((opened) => ({ sandbox, cfn } = opened));

const one = (A) => ({ Resources: { A } });
const retained = one({ ...topic(), DeletionPolicy: 'Retain' });
const outcome = (promise) =>
  promise.then(
    () => 'ok',
    ({ name }) => name,
  );

async function updateDeleted(before, after) {
  await deploy(sandbox, 'app', one(before));
  await deleteOutOfBand(sandbox, 'app', 'A');
  return (await deploy(sandbox, 'app', one(after))).status;
}

/** Updates a stack whose service role may do anything, as a caller who may only use CloudFormation. */
async function updateAsCaller(source) {
  const allow = (Action) => [{ Effect: 'Allow', Action, Resource: '*' }];
  const Service = role('cloudformation.amazonaws.com', allow('*'), { RoleName: 'service' });
  const Caller = role('lambda.amazonaws.com', allow('cloudformation:*'), { RoleName: 'caller' });
  await deploy(sandbox, 'roles', { Resources: { Service, Caller } });
  await deploy(sandbox, 'app', one(topic()), { roleArn: 'arn:aws:iam::111111111111:role/service' });
  const credentials = sandbox.roleCredentials('arn:aws:iam::111111111111:role/caller');
  return outcome(
    new CloudFormation({ ...sandbox.connection(), credentials }).updateStack({ StackName: 'app', ...source }),
  );
}

// The switches that no other test turns both ways: what is seen with each off and on, and how to see it.
const CASES = {
  policyDetailSaysNever: [
    undefined,
    'Never',
    async () => {
      await deploy(sandbox, 'app', one(topic()));
      return (await preview(sandbox, retained)).rows[0].Details[0].Target.RequiresRecreation;
    },
  ],
  changeSetShowsMovedSsmReference: [
    0,
    1,
    async () => {
      const template = one(parameter('{{resolve:ssm:/image}}'));
      putParameter(sandbox, '/image', 'old');
      await deploy(sandbox, 'app', template);
      putParameter(sandbox, '/image', 'new');
      return (await preview(sandbox, template)).rows.length;
    },
  ],
  rollbackRetriesFunction: [
    'UPDATE_ROLLBACK_COMPLETE',
    'UPDATE_ROLLBACK_FAILED',
    () => updateDeleted(lambda(), lambda({ Timeout: 9 })),
  ],
  rollbackRetriesAnyType: [
    'UPDATE_ROLLBACK_COMPLETE',
    'UPDATE_ROLLBACK_FAILED',
    () => updateDeleted(queue(), queue({ DelaySeconds: 9 })),
  ],
  nestedTemplatesAreFetchedAgain: [
    'UPDATE_COMPLETE',
    'UPDATE_ROLLBACK_COMPLETE',
    async () => {
      const TemplateURL = uploadTemplate(sandbox, one(topic()));
      const template = one({ Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } });
      await deploy(sandbox, 'app', template);
      sandbox.world.region().resources.list('AWS::S3::Bucket')[0].data.objects.clear();
      return (await deploy(sandbox, 'app', template)).status;
    },
  ],
  serviceRoleFetchesTemplate: [
    'ValidationError',
    'ok',
    () => updateAsCaller({ TemplateURL: uploadTemplate(sandbox, retained) }),
  ],
  reusedRoleNeedsPassRole: ['ok', 'AccessDenied', () => updateAsCaller({ TemplateBody: JSON.stringify(retained) })],
  listImportsThrowsWhenUnused: [
    'ok',
    'ValidationError',
    async () => {
      await deploy(sandbox, 'app', { ...one(topic()), Outputs: { A: { Value: 'a', Export: { Name: 'a' } } } });
      return outcome(cfn.listImports({ ExportName: 'a' }));
    },
  ],
  sameTokenReturnsChangeSet: [
    'AlreadyExistsException',
    'ok',
    async () => {
      await deploy(sandbox, 'app', one(topic()));
      await preview(sandbox, retained, { ClientToken: 'one' });
      return outcome(preview(sandbox, retained, { ClientToken: 'one' }));
    },
  ],
  repeatedTokenSucceeds: [
    'TokenAlreadyExistsException',
    'ok',
    async () => {
      await deploy(sandbox, 'app', one(topic()));
      const changeSet = await preview(sandbox, retained);
      await execute(sandbox, changeSet, { ClientRequestToken: 'one' });
      return outcome(execute(sandbox, changeSet, { ClientRequestToken: 'one' }));
    },
  ],
  staleDriftRowsRemain: [
    0,
    1,
    async () => {
      await deploy(sandbox, 'app', one(topic()));
      await cfn.detectStackResourceDrift({ StackName: 'app', LogicalResourceId: 'A' });
      steer(sandbox).typesWithoutDrift.add('AWS::SNS::Topic');
      await cfn.detectStackDrift({ StackName: 'app' });
      await sandbox.settle();
      return (await cfn.describeStackResourceDrifts({ StackName: 'app' })).StackResourceDrifts.length;
    },
  ],
  revertDriftRecreates: [
    'SyncWithActual',
    'Add',
    async () => {
      await deploy(sandbox, 'app', one(topic()));
      await deleteOutOfBand(sandbox, 'app', 'A');
      return (await preview(sandbox, one(topic()), { DeploymentMode: 'REVERT_DRIFT' })).rows[0].Action;
    },
  ],
};

test.each(Object.entries(CASES))('%s acts both ways', async (name, [whenOff, whenOn, observe]) => {
  sandbox.reset({ switches: { [name]: false } });
  expect(await observe()).toBe(whenOff);
  await sandbox.settle();
  sandbox.reset({ switches: { [name]: true } });
  expect(await observe()).toBe(whenOn);
});

test('the manual lists every switch with its default', () => {
  const manual = readFileSync(new URL('../../../docs/reference.md', import.meta.url), 'utf8');
  for (const { name, default: isOn } of Object.values(cloudFormationSwitches)) {
    expect(manual).toContain(`| \`${name}\` | ${isOn ? 'on' : 'off'} |`);
  }
});
