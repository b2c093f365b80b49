import { IAM } from '@aws-sdk/client-iam';
import { Lambda } from '@aws-sdk/client-lambda';
import { S3 } from '@aws-sdk/client-s3';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { describe, expect, it } from 'vitest';
import { kindOf } from '../../sandbox/services/model/kind.ts';
import {
  gapsOf,
  pathsOf,
  policy,
  queue,
  resource,
  role,
  trust,
  useChangingAccount,
  verdictsOf,
  worker,
} from './account.ts';

const aws = useChangingAccount();
const compare = (more = {}) => aws.scan({ properties: true, ...more });
const ADMIN = 'arn:aws:iam::aws:policy/AdministratorAccess';
const inline = (PolicyName, action = 's3:GetObject') => ({ PolicyName, PolicyDocument: policy(action) });
const allow = (Action, Principal = '*') => ({ Effect: 'Allow', Principal, Action, Resource: '*' });
const document = (...Statement) => ({ Version: '2012-10-17', Statement });
const open = (action) => JSON.stringify(document(allow(action)));
const ssh = { IpProtocol: 'tcp', FromPort: 22, ToPort: 22, CidrIp: '0.0.0.0/0' };
const group = {
  Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16' }),
  Web: resource('EC2::SecurityGroup', { GroupDescription: 'Web', VpcId: { Ref: 'Vpc' } }),
};

describe('access that nothing declares', () => {
  it.each([
    [
      'a managed policy on a role',
      { It: role() },
      (RoleName) => aws.client(IAM).attachRolePolicy({ RoleName, PolicyArn: ADMIN }),
      'ManagedPolicyArns.+',
    ],
    ['an inline policy on a group', { It: resource('IAM::Group') }, { Policies: [inline('extra')] }, 'Policies.extra'],
    ["a user's group", { It: resource('IAM::User') }, { Groups: ['admins'] }, 'Groups.+'],
    [
      'a security group rule',
      { Vpc: group.Vpc, It: group.Web },
      { SecurityGroupIngress: [ssh] },
      'SecurityGroupIngress.+',
    ],
    [
      "a bucket's policy",
      { It: resource('S3::Bucket') },
      (Bucket) => aws.client(S3).putBucketPolicy({ Bucket, Policy: open('s3:*') }),
      'PolicyStatements.+',
    ],
    [
      "a topic's policy",
      { It: resource('SNS::Topic') },
      (TopicArn) =>
        aws.client(SNS).setTopicAttributes({ TopicArn, AttributeName: 'Policy', AttributeValue: open('sns:*') }),
      'PolicyStatements.+',
    ],
    [
      "a statement beside a queue's declared ones",
      {
        It: queue(),
        Policy: resource('SQS::QueuePolicy', {
          Queues: [{ Ref: 'It' }],
          PolicyDocument: document(allow('sqs:SendMessage')),
        }),
      },
      (QueueUrl) => {
        const Policy = JSON.stringify(document(allow('sqs:SendMessage'), allow('sqs:*')));
        return aws.client(SQS).setQueueAttributes({ QueueUrl, Attributes: { Policy } });
      },
      'PolicyStatements.+',
    ],
    [
      "a permission beside a function's declared one",
      {
        Role: role(),
        It: worker(),
        Call: resource('Lambda::Permission', {
          FunctionName: { 'Fn::GetAtt': ['It', 'Arn'] },
          Action: 'lambda:InvokeFunction',
          Principal: 'sns.amazonaws.com',
        }),
      },
      (FunctionName) =>
        aws.client(Lambda).addPermission({ FunctionName, StatementId: 'all', Action: 'lambda:*', Principal: '*' }),
      'PolicyStatements.+',
    ],
    [
      "a repository's policy",
      { It: resource('ECR::Repository') },
      { RepositoryPolicyText: open('ecr:*') },
      'PolicyStatements.+',
    ],
  ])('is drift: %s', async (_, resources, change, path) => {
    const { ids } = await aws.deploy('App', resources);
    expect((await compare()).result).toBe('no-drift-detected');
    await (typeof change === 'function' ? change(ids.It) : aws.edit('App', 'It', change));
    expect(pathsOf(await compare())).toEqual([`It ${path}`]);
  });

  it('is drift on a secret, whose other properties are never read', async () => {
    const { ids } = await aws.deploy('App', { Word: resource('SecretsManager::Secret') });
    const properties = { SecretId: ids.Word, ResourcePolicy: document(allow('secretsmanager:*')) };
    kindOf('AWS::SecretsManager::ResourcePolicy').create(aws.region, properties);
    const report = await compare();
    expect([pathsOf(report), gapsOf(report)]).toEqual([['Word PolicyStatements.+'], ['secret-read App/Word']]);
  });

  it('is not what AWS gives by default, nor a Deny', async () => {
    const { ids } = await aws.deploy('App', { ...group, Key: resource('KMS::Key'), Site: resource('S3::Bucket') });
    const root = { AWS: `arn:aws:iam::${aws.region.account}:root` };
    aws.edit('App', 'Key', { KeyPolicy: document(allow('kms:*', root)) });
    aws.edit('App', 'Web', {
      SecurityGroupEgress: [{ IpProtocol: '-1', FromPort: -1, ToPort: -1, CidrIp: '0.0.0.0/0' }],
    });
    const Policy = JSON.stringify(document({ ...allow('s3:*'), Effect: 'Deny' }));
    await aws.client(S3).putBucketPolicy({ Bucket: ids.Site, Policy });
    expect((await compare()).result).toBe('no-drift-detected');
  });

  it('in a policy is never reverted, and is closed only by a read of the policy', async () => {
    const { ids } = await aws.deploy('App', { Site: resource('S3::Bucket') });
    await aws.client(S3).putBucketPolicy({ Bucket: ids.Site, Policy: open('s3:*') });
    expect((await compare()).tickets).toMatchObject([{ items: [{ verbs: expect.not.arrayContaining(['revert']) }] }]);
    await aws.client(S3).deleteBucketPolicy({ Bucket: ids.Site });
    const allowAgain = aws.faults.deny({ operation: 'GetBucketPolicy' });
    const denied = await compare();
    expect([verdictsOf(denied), gapsOf(denied)]).toEqual([['unconfirmed App/Site'], ['read-failed App/Site']]);
    allowAgain();
    expect(verdictsOf(await compare())).toEqual(['recovered App/Site']);
  });
});

describe('what another stack attaches', () => {
  async function attached() {
    await aws.deploy('App', { Role: role({ RoleName: 'app' }), User: resource('IAM::User', { UserName: 'app' }) });
    await aws.deploy('Grants', { Read: resource('IAM::Policy', { ...inline('read'), Roles: ['app'] }) });
  }
  const compareApp = () => compare({ stacks: ['App'] });

  it('is no drift, on the very resource that it names', async () => {
    await attached();
    aws.edit('App', 'User', { Policies: [inline('read')] });
    expect(pathsOf(await compareApp())).toEqual(['User Policies.read']);
  });

  it('is a changed policy, not an added one, once it is edited', async () => {
    await attached();
    aws.edit('App', 'Role', { Policies: [inline('read', 's3:*')] });
    expect((await compareApp()).findings).toMatchObject([
      { differences: [{ path: 'Policies.read.PolicyDocument', kind: 'changed' }] },
    ]);
  });

  it('is a gap where that stack cannot be read, and hides no policy that only a person can attach', async () => {
    await attached();
    aws.edit('App', 'Role', { ManagedPolicyArns: [ADMIN] });
    aws.faults.deny({ operation: 'GetTemplate', when: ({ input }) => input.StackName.includes('/Grants/') });
    const report = await compareApp();
    expect(pathsOf(report)).toEqual(['Role ManagedPolicyArns.+']);
    expect(report.notChecked).toMatchObject([{ logicalId: 'Role', cause: 'read-failed', permanent: false }]);
  });

  it('is a gap where that stack does not tell whom it attaches to', async () => {
    await aws.deploy('App', { Role: resource('IAM::Role', { RoleName: 'app', AssumeRolePolicyDocument: trust() }) });
    const options = { sections: { Parameters: { Who: { Type: 'String', NoEcho: true } } }, parameters: { Who: 'app' } };
    await aws.deploy(
      'Grants',
      { Read: resource('IAM::Policy', { ...inline('read'), Roles: [{ Ref: 'Who' }] }) },
      options,
    );
    aws.edit('App', 'Role', { Policies: [inline('read')] });
    const report = await compareApp();
    expect([pathsOf(report), gapsOf(report)]).toEqual([[], ['unresolved-value App/Role']]);
  });

  it('is not looked for while nothing needs explaining', async () => {
    await attached();
    await aws.client(IAM).deleteRolePolicy({ RoleName: 'app', PolicyName: 'read' });
    const calls = await aws.callsOf(compareApp);
    expect(calls.filter(({ input }) => input.StackName?.includes('/Grants/'))).toEqual([]);
  });
});
