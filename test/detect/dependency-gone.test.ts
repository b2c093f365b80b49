import { IAM } from '@aws-sdk/client-iam';
import { DeleteObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { PutSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { describe, expect, it } from 'vitest';
import { driverOn } from '../support/repair/driver.ts';
import { gapsOf, useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';
import { sequelIn } from './sequel.ts';

const aws = useAccount();
const then = sequelIn(aws);
const reading = (reference) => r.topic({ DisplayName: `{{resolve:${reference}}}` });

async function deployRole() {
  const AssumeRolePolicyDocument = r.trusting('cloudformation.amazonaws.com');
  const Policies = [{ PolicyName: 'all', PolicyDocument: r.allowing('*', '*') }];
  await aws.deploy('Roles', { Deployer: r.role({ RoleName: 'deployer', AssumeRolePolicyDocument, Policies }) });
  return 'arn:aws:iam::111111111111:role/deployer';
}

describe('something that the stack depends on is gone', () => {
  it('names the secret behind a dynamic reference, and recovers when it is back', async () => {
    const { ids } = await aws.deploy('Secrets', { Token: r.secret({ Name: 'app/token', SecretString: 'x' }) });
    await aws.deploy('App', {
      ByName: reading('secretsmanager:app/token'),
      ByArn: reading(`secretsmanager:${ids.Token}`),
    });
    const putBack = aws.hide('AWS::SecretsManager::Secret', ids.Token);
    const report = await aws.scan({ stacks: ['App'] });
    expect(report.findings.map(({ verdict, missing }) => [verdict, missing.kind, missing.id]).sort()).toEqual([
      ['dependency-missing', 'dynamic-reference', 'app/token'],
      ['dependency-missing', 'dynamic-reference', ids.Token],
    ]);
    expect(report.tickets).toEqual([]);
    putBack();
    expect(verdictsOf(await aws.scan())).toEqual(['recovered App/ByArn', 'recovered App/ByName']);
  });

  it('restores a secret that keeps its reader from pointing at another', async () => {
    const Secrets = { Old: r.secret({ SecretString: 'x' }), New: r.secret({ SecretString: 'y' }) };
    const { ids } = await aws.deploy('Secrets', Secrets);
    await aws.deploy('App', { News: reading(`secretsmanager:${ids.Old}`) });
    await aws.remove('Secrets', 'Old', { soft: true });
    expect((await aws.deploy('App', { News: reading(`secretsmanager:${ids.New}`) })).status).toContain('ROLLBACK');
    const { findings } = await aws.scan({ stacks: ['App'] });
    await then.run(findings[0].cure, 'restore-secret');
    await then.expectDeploy('App');
  });

  it('names a deleted parameter, but not one of the public ones', async () => {
    aws.region.resources.add({ type: 'AWS::SSM::Parameter', physicalId: '/aws/service/x', properties: { Value: 'v' } });
    await aws.deploy('Config', { Name: r.parameter({ Name: '/app/name' }) });
    await aws.deploy('App', { Own: reading('ssm:/app/name'), Public: reading('ssm:/aws/service/x') });
    aws.hide('AWS::SSM::Parameter', '/aws/service/x');
    await aws.remove('Config', 'Name');
    const report = await aws.scan({ stacks: ['App'] });
    expect(verdictsOf(report)).toEqual(['dependency-missing App/Own']);
    await then.run(report.findings[0].cure, 'put-parameter', { TYPE: 'String', 'file://FILE': 'value' });
    await then.expectNoDrift(['App']);
  });

  it('blames the password secret, and never the cluster that cannot be deleted without it', async () => {
    await aws.deploy('Secrets', { Password: r.secret({ Name: 'db', SecretString: 'x' }) });
    await aws.deploy('Db', { Cluster: r.databaseCluster({ MasterUserPassword: '{{resolve:secretsmanager:db}}' }) });
    await aws.remove('Secrets', 'Password');
    aws.controls.fail({
      logicalId: 'Cluster',
      action: 'delete',
      reason: "Secrets Manager can't find the specified secret.",
      times: 1,
    });
    await aws.deleteStack('Db');
    const report = await aws.scan({ stacks: ['Db'] });
    expect(report.findings).toMatchObject([
      { verdict: 'dependency-missing', missing: { id: 'db' } },
      { verdict: 'stuck', causes: ['missing-dependency'] },
    ]);
    expect(report).toMatchObject({ failures: [], tickets: [], stacks: [{ status: 'DELETE_FAILED' }] });
    await then.run(report.findings[0].cure, 'create-secret', { 'file://FILE': 'x' });
    await then.run(await then.deferred(), 'delete-stack');
    await then.expectDeleted('Db');
  });

  it('names the JSON key that a secret has lost from the template, without reading the secret', async () => {
    const { ids } = await aws.deploy('Secrets', { Keys: r.secret({ Name: 'keys', SecretString: '{"old":"x"}' }) });
    await aws.deploy('App', { News: reading('secretsmanager:keys:SecretString:old') });
    await aws
      .client(SecretsManagerClient)
      .send(new PutSecretValueCommand({ SecretId: ids.Keys, SecretString: '{"new":"x"}' }));
    await aws.change('App', 'News', { Tags: [{ Key: 'team', Value: 'a' }] });
    const report = await aws.scan();
    expect(report.findings).toEqual([]);
    expect(report.failures).toMatchObject([
      { event: { logicalId: 'News', codes: ['SecretKeyNotFound'] }, cure: expect.stringContaining('old of keys') },
    ]);
    const SecretString = '{"old":"x","new":"x"}';
    await aws.client(SecretsManagerClient).send(new PutSecretValueCommand({ SecretId: ids.Keys, SecretString }));
    await then.expectDeploy('App');
  });

  it("names a custom resource's deleted provider", async () => {
    const { ids } = await aws.deploy('Providers', { Calls: r.topic() });
    await aws.deploy('App', { Callout: r.custom({ ServiceToken: ids.Calls }) });
    await aws.remove('Providers', 'Calls');
    const { findings } = await aws.scan({ stacks: ['App'] });
    expect(findings).toMatchObject([
      { verdict: 'dependency-missing', logicalId: 'Callout', missing: { kind: 'provider', id: ids.Calls } },
    ]);
    expect(findings[0].cure).toContain('unwedge repair');
    await then.consent('recreate');
    await then.expectDeploy('App', () => ({ Callout: r.custom({ ServiceToken: ids.Calls, Version: 2 }) }));
  });

  it('gives one finding, not two, for a provider that is in the same stack', async () => {
    await aws.deploy('App', { Calls: r.topic(), Callout: r.custom({ ServiceToken: { Ref: 'Calls' } }) });
    await aws.remove('App', 'Calls');
    expect((await aws.scan()).findings).toMatchObject([{ verdict: 'confirmed', dependants: [{ name: 'Callout' }] }]);
  });

  it('names one deleted service role on every stack that uses it', async () => {
    const roleArn = await deployRole();
    for (const name of ['One', 'Two']) await aws.deploy(name, { Jobs: r.queue() }, { roleArn });
    await aws.remove('Roles', 'Deployer');
    const { findings } = await aws.scan({ stacks: ['One', 'Two'] });
    expect(verdictsOf(findings)).toEqual(['dependency-missing One/One', 'dependency-missing Two/Two']);
    expect(findings[0].missing).toEqual({ kind: 'service-role', id: roleArn });
    await then.recreateAndDeploy('One');
    await aws.remove('Roles', 'Deployer');
    await then.run(findings[1].cure, 'create-role');
    expect(findings[1].cure).toContain('attach the policies that it had');
    const PolicyDocument = JSON.stringify(r.allowing('*', '*'));
    await aws.client(IAM).putRolePolicy({ RoleName: 'deployer', PolicyName: 'all', PolicyDocument });
    await aws.deleteStack('Two');
    await then.expectDeleted('Two');
  });

  it('names a service role that has stopped trusting CloudFormation, until it trusts it again', async () => {
    await aws.deploy('App', { Jobs: r.queue() }, { roleArn: await deployRole() });
    await aws.change('Roles', 'Deployer', { AssumeRolePolicyDocument: r.trusting('ec2.amazonaws.com') });
    expect((await aws.scan()).findings).toMatchObject([
      { verdict: 'dependency-missing', stackName: 'App', evidence: expect.stringContaining('trust policy') },
    ]);
    const both = r.trusting(['ec2.amazonaws.com', 'cloudformation.amazonaws.com']);
    await aws.change('Roles', 'Deployer', { AssumeRolePolicyDocument: both });
    expect(verdictsOf(await aws.scan())).toEqual(['recovered App/App']);
  });

  it('names a security group outside the stack, and offers no verb on the function that failed on it', async () => {
    await aws.deploy('App', { Role: r.role(), Handler: r.lambda() });
    const reason = "InvalidGroup.NotFound: the security group 'sg-0123456789abcdef0' does not exist";
    aws.controls.fail({ logicalId: 'Handler', action: 'update', reason, times: 1 });
    await aws.change('App', 'Handler', { Timeout: 9 });
    const report = await aws.scan();
    expect(report.findings).toMatchObject([
      {
        verdict: 'dependency-missing',
        logicalId: 'Handler',
        missing: { kind: 'external', id: 'sg-0123456789abcdef0' },
      },
    ]);
    expect(report).toMatchObject({ tickets: [], failures: [] });
    expect(report.findings[0].cure).toContain('Put the id of another');
    await then.expectDeploy('App');
  });

  it('confirms a deregistered task definition, and not the service that failed on it', async () => {
    await aws.deploy('Svc', {
      Cluster: { Type: 'AWS::ECS::Cluster' },
      Task: { Type: 'AWS::ECS::TaskDefinition', Properties: { Family: 'web' } },
      Service: {
        Type: 'AWS::ECS::Service',
        Properties: { Cluster: { Ref: 'Cluster' }, TaskDefinition: { Ref: 'Task' } },
      },
    });
    await aws.remove('Svc', 'Task', { soft: true });
    await aws.change('Svc', 'Service', { DesiredCount: 2 });
    const report = await aws.scan();
    expect(verdictsOf(report)).toEqual(['confirmed Svc/Task']);
    expect(report.failures).toEqual([]);
    await then.recreateAndDeploy('Svc');
  });

  it('prints the bucket and key of pruned code, and does not call the function deleted', async () => {
    const archive = { Bucket: 'artifacts', Key: 'app/1.zip' };
    await aws.deploy('Build', { Artifacts: r.bucket({ BucketName: archive.Bucket }) });
    await aws.client(S3Client).send(new PutObjectCommand({ ...archive, Body: 'zip' }));
    await aws.deploy('App', {
      Role: r.role(),
      Handler: r.lambda({ Code: { S3Bucket: archive.Bucket, S3Key: archive.Key } }),
    });
    expect((await aws.scan()).result).toBe('no-drift-detected');
    await aws.client(S3Client).send(new DeleteObjectCommand(archive));
    const report = await aws.scan();
    expect(report.findings).toMatchObject([
      {
        verdict: 'dependency-missing',
        missing: { kind: 'rollback-code', id: `s3://${archive.Bucket}/${archive.Key}` },
      },
    ]);
    expect(report.tickets).toEqual([]);
    const Code = { S3Bucket: archive.Bucket, S3Key: 'app/2.zip' };
    await aws.client(S3Client).send(new PutObjectCommand({ ...archive, Key: Code.S3Key, Body: 'zip' }));
    aws.controls.fail({ logicalId: 'Late', action: 'create', reason: 'Something else went wrong', times: 1 });
    const release = { Role: r.role(), Handler: r.lambda({ Code }), Late: { ...r.queue(), DependsOn: 'Handler' } };
    expect((await aws.deploy('App', release)).status).toBe('UPDATE_ROLLBACK_FAILED');
    await then.run((await aws.scan()).findings[0].cure, 'put-object', { FILE: 'zip' });
    const [{ digest }] = (await aws.scan()).tickets;
    const { operations } = await driverOn(aws.ports).repair('App', { approvals: [digest] });
    expect(operations).toMatchObject([{ phase: 'completed', items: [{ skipped: [] }] }]);
    await then.expectDeploy('App');
  });

  it('does not ask this region about a provider in another', async () => {
    const ServiceToken = 'arn:aws:sns:eu-west-1:111111111111:calls';
    aws.sandbox.world.regionOf(ServiceToken).resources.add({ type: 'AWS::SNS::Topic', physicalId: ServiceToken });
    await aws.deploy('App', { Callout: r.custom({ ServiceToken }) });
    const report = await aws.scan();
    expect(gapsOf(report)).toEqual(['cannot-be-probed App/Callout', 'other-place App/Callout']);
    expect(report.result).toBe('no-drift-detected');
  });
});
