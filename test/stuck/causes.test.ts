import { ECR } from '@aws-sdk/client-ecr';
import { S3 } from '@aws-sdk/client-s3';
import { expect, it } from 'vitest';
import { allFindings } from '../../core/records/findings.ts';
import { stoppedTasks } from '../../sandbox/services/ecs.ts';
import { fastClock } from '../support/product.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deleteOutOfBand, deploy, steer } from '../support/stacks.ts';
import { of, useStuckBench, withFunction } from './bench.ts';

const open = useStuckBench();

const BREAKER = 'ECS Deployment Circuit Breaker was triggered';
const service = (container) =>
  t.templateOf({
    Cluster: of('AWS::ECS::Cluster', { ClusterName: 'main' }),
    Task: of('AWS::ECS::TaskDefinition', { ContainerDefinitions: [{ Name: 'web', Image: 'web:1', ...container }] }),
    Service: of('AWS::ECS::Service', { ServiceName: 'web', Cluster: t.ref('Cluster'), TaskDefinition: t.ref('Task') }),
  });

it.each([
  ['/web/token', 'arn:aws:ssm:us-east-1:111111111111:parameter/web/token'],
  ['token', 'arn:aws:ssm:us-east-1:111111111111:parameter/token'],
  ['/web/token', '/web/token'],
])("names a container's parameter %s, given as %s, once it is gone", async (Name, ValueFrom) => {
  const lab = await open();
  await deploy(lab.sandbox, 'Settings', t.templateOf({ Token: t.parameter({ Name }) }));
  const Secrets = [{ Name: 'TOKEN', ValueFrom }];
  await lab.deploy(service({ Secrets }));
  lab.fail('Service', BREAKER);
  await lab.deploy(service({ Secrets, Image: 'web:2' }));
  expect((await lab.stuck()).causes).toEqual(['never-stable']);
  await deleteOutOfBand(lab.sandbox, 'Settings', 'Token');
  expect((await lab.driver.scan('App')).findings).toMatchObject([
    { verdict: 'dependency-missing', missing: { id: ValueFrom } },
    { verdict: 'stuck', causes: ['missing-dependency'] },
  ]);
  await lab.approve();
  expect(await lab.status()).toBe('UPDATE_ROLLBACK_COMPLETE');
});

it('names the image that a deploy lacked, after it has rolled back cleanly', async () => {
  const lab = await open();
  const ecr = new ECR(lab.sandbox.connection());
  const { repository } = await ecr.createRepository({ repositoryName: 'web' });
  await ecr.putImage({ repositoryName: 'web', imageManifest: '{}', imageTag: '1' });
  await lab.deploy(service({ Image: `${repository.repositoryUri}:1` }));
  lab.fail('Service', BREAKER, ['update']);
  await lab.deploy(service({ Image: `${repository.repositoryUri}:2` }));
  expect(await lab.stuck()).toBeUndefined();
  expect(await lab.explain()).toMatchObject({
    result: 'deploy-failed',
    firstFailure: { cause: 'missing-dependency', summary: `needs ${repository.repositoryUri}:2, which is gone` },
  });
});

it('shows why the tasks of a hanging service stop, finds it stuck after 65 minutes, and cancels', async () => {
  const clock = fastClock();
  const lab = await open({ clock });
  await lab.deploy(service({}));
  const hold = steer(lab.sandbox).hold({ logicalId: 'Service', status: 'UPDATE_IN_PROGRESS' });
  const TemplateBody = JSON.stringify(service({ Image: 'web:2' }));
  await cloudFormationOf(lab.sandbox).updateStack({ StackName: 'App', TemplateBody });
  await hold.reached;
  stoppedTasks(lab.sandbox.world.region()).push({
    taskArn: 'arn:aws:ecs:us-east-1:111111111111:task/main/1',
    clusterArn: 'main',
    group: 'service:web',
    stoppedAt: lab.sandbox.world.clock.now(),
    stoppedReason: 'Essential container in task exited',
    containers: [{ name: 'web', exitCode: 137 }],
  });
  const details = ['ECS stopped 1 task: Essential container in task exited (web: exit code 137)'];
  expect(await lab.explain()).toMatchObject({ result: 'deploy-in-progress', blockers: [{ details }] });
  expect(await lab.stuck()).toBeUndefined();

  clock.skip(66 * 60_000);
  expect((await lab.driver.scan('App')).stacks[0].changed).toBe(true);
  expect((await lab.driver.scan('App')).stacks[0].changed).toBe(false);
  const stored = async () => (await allFindings(lab.driver.ports.store, {}, '')).findings;
  expect(await stored()).toMatchObject([{ verdict: 'stuck', causes: ['never-stable'] }]);
  expect(await lab.follow(await lab.explain(), 'cancel-update-stack')).toBe('UPDATE_ROLLBACK_COMPLETE');
  await lab.driver.scan('App');
  expect(await stored()).toEqual([]);
});

it('names every blocker of a deletion with what holds it, and one that was not tried yet', async () => {
  const lab = await open();
  const { physicalIds } = await lab.deploy(
    t.templateOf({
      Vpc: of('AWS::EC2::VPC', { CidrBlock: '10.0.0.0/16' }),
      Group: t.securityGroup({ VpcId: t.ref('Vpc') }),
      Logs: t.bucket({ BucketName: 'logs' }),
      Files: t.bucket({ BucketName: 'files' }, { DependsOn: 'Logs' }),
    }),
  );
  const Interface = of('AWS::EC2::NetworkInterface', {
    SubnetId: 'subnet-1',
    GroupSet: [physicalIds.Group],
    Description: 'Batch',
  });
  await deploy(lab.sandbox, 'Other', t.templateOf({ Interface }));
  const s3 = new S3({ ...lab.sandbox.connection(), forcePathStyle: true });
  for (const Bucket of ['files', 'logs']) await s3.putObject({ Bucket, Key: 'a', Body: 'a' });
  await cloudFormationOf(lab.sandbox).deleteStack({ StackName: 'App' });
  expect(await lab.status()).toBe('DELETE_FAILED');

  expect((await lab.stuck()).causes).toEqual(['deletion-blocked']);
  const explanation = await lab.explain();
  const held = [explanation.firstFailure, ...explanation.blockers].map(({ logicalId, details }) => [
    logicalId,
    details[0],
  ]);
  expect(Object.fromEntries(held)).toEqual({
    Files: expect.stringContaining('objects'),
    Group: expect.stringMatching(/network interface eni-\w+ \(Batch\)/),
  });
  expect(explanation.alsoHeld).toEqual([expect.stringContaining('Logs is held by the objects')]);
  await deleteOutOfBand(lab.sandbox, 'Other', 'Interface');
  for (const Bucket of ['files', 'logs']) await s3.deleteObject({ Bucket, Key: 'a' });
  expect(await lab.follow(explanation, 'delete-stack')).toBe('DELETE_COMPLETE');
});

it("gives a silent provider's log group, and skips its resource at once", async () => {
  const lab = await open();
  const app = (Size) => {
    const { Resources } = withFunction({ LoggingConfig: { LogGroup: '/app/provider' } });
    return { Resources: { ...Resources, Seed: of('Custom::Seed', { ServiceToken: t.arnOf('Function'), Size }) } };
  };
  await lab.deploy(app(1));
  lab.fail('Seed', 'CloudFormation did not receive a response from your Custom Resource.');
  await lab.deploy(app(2));
  expect((await lab.stuck()).wayOut).toMatchObject({ skip: ['Seed'], retry: [] });
  expect((await lab.explain()).firstFailure.details).toEqual([expect.stringContaining('logs to /app/provider')]);
});

it('names the stack that owns a name, where a first creation failed in a nested stack', async () => {
  const lab = await open();
  const jobs = t.templateOf({ Jobs: t.table({ TableName: 'jobs' }) });
  await deploy(lab.sandbox, 'Legacy', jobs);
  expect((await lab.deploy(t.templateOf({ Child: lab.nested(jobs) }))).status).toBe('ROLLBACK_COMPLETE');
  const explanation = await lab.explain();
  expect(explanation.firstFailure).toMatchObject({
    stackPath: 'App~Child',
    cause: 'name-taken',
    details: ['The stack Legacy owns that name.'],
  });
  expect(await lab.follow(explanation, 'delete-stack')).toBe('DELETE_COMPLETE');
});

it('names the importers of an export', async () => {
  const lab = await open();
  await lab.deploy(t.templateOf({}, { Outputs: { Name: { Value: 'x', Export: { Name: 'jobs' } } } }));
  await deploy(lab.sandbox, 'Billing', t.templateOf({ Note: t.parameter({ Value: { 'Fn::ImportValue': 'jobs' } }) }));
  await lab.deploy(t.templateOf({ Queue: t.queue() }));
  expect((await lab.explain()).firstFailure).toMatchObject({
    cause: 'export-in-use',
    details: ['jobs is imported by Billing.'],
  });
});

it('says so where it does not know, where nothing failed, and where there is no such stack', async () => {
  const lab = await open();
  await lab.deploy(withFunction());
  expect(await lab.explain()).toMatchObject({ result: 'no-failure', cure: [] });
  await expect(lab.explain('Nope')).rejects.toMatchObject({ name: 'UnknownStack' });
  await expect(lab.explain('')).rejects.toMatchObject({ name: 'BadInput' });
  lab.fail('Function', 'Internal Failure');
  await lab.deploy(withFunction({ Timeout: 9 }));
  expect((await lab.stuck()).evidence).toContain('a reason that Unwedge does not know');
});
