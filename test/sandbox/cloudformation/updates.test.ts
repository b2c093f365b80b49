import { expect, test } from 'vitest';
import { deleteOutOfBand, deploy, liveResource, stackState, steer, uploadTemplate } from '../../support/stacks.ts';
import { eventsOf, statusesOf, useSandbox } from './harness.ts';
import { attribute, lambda, parameter, queue, ref, role, topic } from './templates.ts';

let sandbox;
let cfn;
useSandbox((opened) => ({ sandbox, cfn } = opened));

const update = (Resources, sections = {}, name = 'app') => deploy(sandbox, name, { Resources, ...sections });
const set = (name, on) => sandbox.world.switches.set(name, on);
const flipped = (resource) => ({ ...resource, DeletionPolicy: 'Retain', Metadata: { marker: 'a' } });
const key = { Type: 'AWS::KMS::Key' };
const alias = (TargetKeyId) => ({ Type: 'AWS::KMS::Alias', Properties: { AliasName: 'alias/a', TargetKeyId } });
const [TOOK, ROLLED_BACK] = ['UPDATE_COMPLETE', 'UPDATE_ROLLBACK_COMPLETE'];

test.each([
  ['an edit of the deleted resource', {}, { Queue: queue({ DelaySeconds: 1 }) }, {}, ROLLED_BACK],
  ['an edit of something else', {}, { Other: topic() }, {}, TOOK],
  ['a flip', {}, { Queue: flipped(queue()) }, {}, TOOK],
  ['a flip that calls the handler', {}, { Queue: flipped(queue()) }, { metadataEditCallsHandler: true }, ROLLED_BACK],
  ['a flip under a Ref', { User: parameter(ref('Queue')) }, { Queue: flipped(queue()) }, {}, ROLLED_BACK],
  [
    'a flip under a stored Ref',
    { User: parameter(ref('Queue')) },
    { Queue: flipped(queue()) },
    { refIsReadLive: false },
    TOOK,
  ],
  ['any edit beside a GetAtt', { User: parameter(attribute('Queue', 'Arn')) }, { Other: topic() }, {}, ROLLED_BACK],
  [
    'any edit beside a stored GetAtt',
    { User: parameter(attribute('Queue', 'Arn')) },
    { Other: topic() },
    { everyAttributeIsRead: false },
    TOOK,
  ],
  [
    'a flip under a GetAtt',
    { User: parameter(attribute('Queue', 'Arn')) },
    { Queue: flipped(queue()) },
    { everyAttributeIsRead: false },
    ROLLED_BACK,
  ],
  [
    'a flip that reads nothing',
    { User: parameter(attribute('Queue', 'Arn')) },
    { Queue: flipped(queue()) },
    { everyAttributeIsRead: false, policyEditReadsReferences: false },
    TOOK,
  ],
])('with a queue deleted, %s', async (_, neighbours, edit, switches, status) => {
  sandbox.reset({ switches });
  await update({ Queue: queue(), ...neighbours });
  await deleteOutOfBand(sandbox, 'app', 'Queue');
  expect((await update({ Queue: queue(), ...neighbours, ...edit })).status).toBe(status);
});

test('the alias of a key pending deletion cannot be flipped, but both can be removed with their output', async () => {
  const Outputs = { Key: { Value: attribute('Key', 'Arn') } };
  const resources = { Key: key, Alias: alias(attribute('Key', 'Arn')), Other: topic() };
  await update(resources, { Outputs });
  await deleteOutOfBand(sandbox, 'app', 'Alias');
  await deleteOutOfBand(sandbox, 'app', 'Key', { soft: true });
  const { failures } = await update({ ...resources, Alias: flipped(resources.Alias) }, { Outputs });
  expect(failures[0]).toContain('Alias: Unable to retrieve Arn attribute for AWS::KMS::Key, with error message');
  expect((await update({ Key: key, Other: topic() }, { Outputs })).status).toBe(ROLLED_BACK);
  expect((await update({ Other: topic() })).status).toBe(TOOK);
});

test('cleanup obeys the deployed policy, deletes a namesake for real and force-deletes a secret', async () => {
  const { resources } = sandbox.world.region();
  const { physicalIds } = await update({
    Kept: flipped(topic()),
    Namesake: parameter('old', { Name: 'name' }),
    Secret: { Type: 'AWS::SecretsManager::Secret' },
    Other: topic(),
  });
  await deleteOutOfBand(sandbox, 'app', 'Secret', { soft: true });
  await deleteOutOfBand(sandbox, 'app', 'Namesake');
  const hold = steer(sandbox).hold({ stack: 'app', status: 'UPDATE_COMPLETE_CLEANUP_IN_PROGRESS' });
  const removal = update({ Other: topic() });
  await hold.reached;
  await sandbox.settle();
  expect((await cfn.listStackResources({ StackName: 'app' })).StackResourceSummaries).toHaveLength(4);
  resources.add({ type: 'AWS::SSM::Parameter', physicalId: 'name', properties: { Name: 'name', Value: 'new' } });
  hold.release();
  expect(Object.keys((await removal).physicalIds)).toEqual(['Other']);
  expect(resources.all().map(({ physicalId }) => physicalId)).toEqual([physicalIds.Kept, physicalIds.Other]);
  expect((await statusesOf(cfn, 'Kept')).at(-1)).toBe('DELETE_SKIPPED');
});

test('a failed delete in cleanup is tried three times and does not fail the update', async () => {
  set('deletingWhatIsGoneSucceeds', false);
  await update({ Gone: topic(), Other: topic() });
  await deleteOutOfBand(sandbox, 'app', 'Gone');
  const { status, physicalIds } = await update({ Other: topic() });
  expect([status, Object.keys(physicalIds)]).toEqual([TOOK, ['Other']]);
  expect((await statusesOf(cfn, 'Gone')).filter((event) => event === 'DELETE_FAILED')).toHaveLength(3);
  expect((await eventsOf(cfn)).at(-1).ResourceStatusReason).toContain('could not be deleted');
});

test('a rollback undoes edits, replacements and additions', async () => {
  const before = await update({ Edited: queue({ DelaySeconds: 1 }), Replaced: topic({ TopicName: 'old' }) });
  steer(sandbox).fail({ logicalId: 'Last', action: 'create', reason: 'planted' });
  const after = await update({
    Edited: queue({ DelaySeconds: 2 }),
    Replaced: topic({ TopicName: 'new' }),
    Added: topic(),
    Last: topic(),
  });
  expect(after).toMatchObject({
    status: ROLLED_BACK,
    physicalIds: before.physicalIds,
    failures: ['Last: planted', expect.any(String)],
  });
  expect(liveResource(sandbox, 'app', 'Edited').properties.DelaySeconds).toBe(1);
  expect(sandbox.world.region().resources.all()).toHaveLength(2);
});

test('a name that is taken fails the resource', async () => {
  await update({ Old: topic({ TopicName: 'name' }) });
  expect((await update({ New: topic({ TopicName: 'name' }) })).failures[0]).toContain('already exists in stack');
});

test('a missing function fails the rollback, which goes on only by skipping it', async () => {
  await update({ Queue: queue(), Fn: lambda() });
  await deleteOutOfBand(sandbox, 'app', 'Fn');
  const edited = { Queue: queue({ DelaySeconds: 1 }), Fn: lambda({ Timeout: 9 }) };
  expect((await update(edited)).status).toBe('UPDATE_ROLLBACK_FAILED');
  await expect(update(edited)).rejects.toThrow('is in UPDATE_ROLLBACK_FAILED state and can not be updated');
  await expect(cfn.continueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['Queue'] })).rejects.toThrow(
    'cannot be skipped',
  );
  await cfn.continueUpdateRollback({ StackName: 'app' });
  expect((await stackState(sandbox, 'app')).status).toBe('UPDATE_ROLLBACK_FAILED');
  await cfn.continueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['Fn'] });
  expect((await stackState(sandbox, 'app')).status).toBe(ROLLED_BACK);
  expect((await statusesOf(cfn, 'Fn')).at(-1)).toBe('UPDATE_COMPLETE');
});

test('a pruned code archive fails the rollback until it is put back', async () => {
  const upload = (name) => uploadTemplate(sandbox, 'archive', { key: name });
  const S3Bucket = new URL(upload('old')).host.split('.')[0];
  await update({ Fn: lambda({ Code: { S3Bucket, S3Key: 'old' } }) });
  upload('new');
  sandbox.world.findAnywhere('AWS::S3::Bucket', S3Bucket).data.objects.delete('old');
  steer(sandbox).fail({ logicalId: 'Last', action: 'create', reason: 'planted' });
  const { status, failures } = await update({ Fn: lambda({ Code: { S3Bucket, S3Key: 'new' } }), Last: topic() });
  expect([status, failures.join()]).toEqual(['UPDATE_ROLLBACK_FAILED', expect.stringContaining('NoSuchKey')]);
  upload('old');
  await cfn.continueUpdateRollback({ StackName: 'app' });
  expect((await stackState(sandbox, 'app')).status).toBe(ROLLED_BACK);
});

test('an imported export can be neither changed nor removed', async () => {
  const exporting = (Value) => ({ Outputs: { Shared: { Value, Export: { Name: 'shared' } } } });
  await update({ A: topic() }, exporting('one'));
  await expect(cfn.listImports({ ExportName: 'shared' })).rejects.toThrow('is not imported by any stack');
  await update({ B: parameter({ 'Fn::ImportValue': 'shared' }) }, {}, 'consumer');
  expect((await cfn.listImports({ ExportName: 'shared' })).Imports).toEqual(['consumer']);
  expect((await update({ A: topic() }, exporting('two'))).failures).toEqual([
    'app: Export shared cannot be updated as it is in use by consumer',
  ]);
  expect((await update({ A: topic() })).failures).toEqual([
    'app: Export shared cannot be deleted as it is in use by consumer',
  ]);
  await cfn.deleteStack({ StackName: 'app' });
  expect((await stackState(sandbox, 'app')).status).toBe(ROLLED_BACK);
  expect((await cfn.listExports({})).Exports).toMatchObject([{ Name: 'shared', Value: 'one' }]);
});

test('a stack policy denies what it does not allow', async () => {
  await update({ Open: queue(), Closed: queue() });
  const Statement = [{ Effect: 'Allow', Action: 'Update:*', Principal: '*', NotResource: 'LogicalResourceId/Closed' }];
  await cfn.setStackPolicy({ StackName: 'app', StackPolicyBody: JSON.stringify({ Statement }) });
  expect((await update({ Open: flipped(queue()), Closed: queue() })).status).toBe(TOOK);
  expect((await update({ Open: queue() })).failures[0]).toContain('stack policy');
  expect((await update({ Open: queue(), Closed: flipped(queue()) })).status).toBe(ROLLED_BACK);
  set('stackPolicyCoversPolicyEdits', false);
  expect((await update({ Open: queue(), Closed: flipped(queue()) })).status).toBe(TOOK);
});

test('a service role stays with the stack, and must exist and trust CloudFormation', async () => {
  const roleArn = 'arn:aws:iam::111111111111:role/deployer';
  const topics = [{ Effect: 'Allow', Action: 'sns:*', Resource: '*' }];
  const trusting = (service) => update({ Role: role(service, topics, { RoleName: 'deployer' }) }, {}, 'roles');
  await trusting('cloudformation.amazonaws.com');
  await deploy(sandbox, 'app', { Resources: { A: topic() } }, { roleArn });
  await trusting('lambda.amazonaws.com');
  await expect(update({ B: topic() })).rejects.toThrow(`Role ${roleArn} is invalid or cannot be assumed`);
  await deleteOutOfBand(sandbox, 'roles', 'Role');
  await expect(cfn.deleteStack({ StackName: 'app' })).rejects.toThrow('cannot be assumed');
});

test('a deleted secret blocks even the update that drops its reference', async () => {
  await update(
    { Secret: { Type: 'AWS::SecretsManager::Secret', Properties: { Name: 'db', SecretString: '{"user":"ann"}' } } },
    {},
    'secrets',
  );
  await update({ A: parameter('{{resolve:secretsmanager:db:SecretString:user}}') });
  expect(liveResource(sandbox, 'app', 'A').properties.Value).toBe('ann');
  await deleteOutOfBand(sandbox, 'secrets', 'Secret');
  expect((await update({ A: parameter('plain') })).failures[0]).toContain("can't find the specified secret");
});

test('a custom resource fails without its provider, unless only its policy changes', async () => {
  const { physicalIds } = await update({ Fn: lambda() }, {}, 'provider');
  const ServiceToken = `arn:aws:lambda:us-east-1:111111111111:function:${physicalIds.Fn}`;
  const custom = (Size) => ({ Type: 'Custom::Thing', Properties: { ServiceToken, Size } });
  await update({ Thing: custom(1) });
  await deleteOutOfBand(sandbox, 'provider', 'Fn');
  expect((await update({ Thing: custom(2) })).failures[0]).toContain('Function not found');
  expect((await update({ Thing: flipped(custom(1)) })).status).toBe(TOOK);
});

const nested = (Resources) => {
  const TemplateURL = uploadTemplate(sandbox, { Resources, Outputs: { Name: { Value: 'child' } } });
  return {
    Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } },
    User: parameter(attribute('Child', 'Outputs.Name')),
  };
};

test('a nested rollback is continued from the root, by the name of the child stack', async () => {
  const { stackId, physicalIds } = await update(nested({ Fn: lambda() }));
  const [child] = (await cfn.describeStacks({ StackName: physicalIds.Child })).Stacks;
  expect(child).toMatchObject({ ParentId: stackId, RootId: stackId });
  await deleteOutOfBand(sandbox, child.StackName, 'Fn');
  const { status, failures } = await update(nested({ Fn: lambda({ Timeout: 9 }) }));
  expect([status, failures[0]]).toEqual(['UPDATE_ROLLBACK_FAILED', expect.stringContaining('Embedded stack')]);
  await expect(cfn.continueUpdateRollback({ StackName: child.StackName })).rejects.toThrow('child stacks');
  await expect(cfn.continueUpdateRollback({ StackName: 'app', ResourcesToSkip: ['Child'] })).rejects.toThrow(
    'cannot be skipped',
  );
  await cfn.continueUpdateRollback({ StackName: 'app', ResourcesToSkip: [`${child.StackName}.Fn`] });
  expect((await stackState(sandbox, 'app')).status).toBe(ROLLED_BACK);
  expect((await stackState(sandbox, child.StackName)).status).toBe(ROLLED_BACK);
});

test('a deleted child fails each update of its parent until it is removed', async () => {
  const resources = nested({ A: topic() });
  await update(resources);
  await deleteOutOfBand(sandbox, 'app', 'Child');
  expect((await update(resources)).failures[0]).toContain('is in DELETE_COMPLETE state and can not be updated');
  expect((await update({ Other: topic() })).status).toBe(TOOK);
});

test('status changes reach the event feed with their token', async () => {
  const seen = [];
  sandbox.world.events.subscribe((event) => seen.push(event));
  const { stackId } = await deploy(
    sandbox,
    'app',
    { Resources: { A: topic() } },
    { input: { ClientRequestToken: 'token' } },
  );
  const ofType = (kind) =>
    seen.findLast((event) => event['detail-type'] === `CloudFormation ${kind} Status Change`).detail;
  const detail = {
    'stack-id': stackId,
    'client-request-token': 'token',
    'status-details': { status: 'CREATE_COMPLETE', 'status-reason': '' },
  };
  expect(ofType('Stack')).toEqual(detail);
  expect(ofType('Resource')).toMatchObject({
    ...detail,
    'logical-resource-id': 'A',
    'resource-type': 'AWS::SNS::Topic',
  });
});
