import { describe, expect, it } from 'vitest';
import { denialsBeside } from '../../core/catalog/policies.ts';
import { remedyGrants } from '../../core/catalog/remedies.ts';
import { repairRoleStatements, sessionPolicyFor } from '../../core/repair/session-policy.ts';
import { decide } from '../../sandbox/iam/policy.ts';

const place = { partition: 'aws', account: '111111111111', region: 'eu-west-1' };
const stackId = 'arn:aws:cloudformation:eu-west-1:111111111111:stack/App/1';
const KEY = 'arn:aws:kms:eu-west-1:111111111111:key/1234';
const FOREIGN_KEY = 'arn:aws:kms:eu-west-1:222222222222:key/5678';
const TOPIC = 'AWS::SNS::Topic';
const Role = 'arn:aws:iam::111111111111:role/handler';
const FUNCTION = 'AWS::Lambda::Function';
const zipped = { Role, Code: { S3Bucket: 'assets', S3Key: 'code.zip' } };
const imaged = { Role, Code: { ImageUri: '222222222222.dkr.ecr.eu-west-1.amazonaws.com/team/app:v1' } };

function sessionFor(type, properties, physicalId = 'name', attachments = []) {
  const grants = remedyGrants('recreate', { type, physicalId, properties }, place, attachments);
  const items = [{ route: 'by-name', progress: 'pending', grants, facts: { attachments: [], usedBy: [] } }];
  return sessionPolicyFor({ stackId, rootStackId: stackId, phase: 'recreating', items });
}

/** A call must pass both the role, with its denials, and the session policy. */
function isAllowed(session, action, resource, context = {}) {
  const grants = repairRoleStatements(place, {});
  const permission = { action, resource, context };
  const policies = [{ Statement: [...grants, ...denialsBeside(grants)] }, JSON.parse(session)];
  return policies.every((policy) => decide([policy], permission) === 'allow');
}

describe("what a service does with its caller's rights while a resource is recreated", () => {
  it.each([
    [FUNCTION, zipped, 'kms:Decrypt', 's3'],
    [FUNCTION, zipped, 'kms:CreateGrant', 'lambda'],
    ['AWS::DynamoDB::Table', { SSESpecification: { SSEEnabled: true } }, 'kms:Decrypt', 'dynamodb'],
    ['AWS::ECR::Repository', { EncryptionConfiguration: { EncryptionType: 'KMS' } }, 'kms:CreateGrant', 'ecr'],
  ])('lets the service of a %s use a key, and not the role itself (%#)', (type, properties, action, via) => {
    const session = sessionFor(type, properties);
    const through = (service?) =>
      isAllowed(session, action, KEY, service && { 'kms:ViaService': `${service}.eu-west-1.amazonaws.com` });
    expect([through(via), through(), through('secretsmanager')]).toEqual([true, false, false]);
  });

  it("lets Lambda pull the function's image, and no other", () => {
    const pull = (name) =>
      isAllowed(
        sessionFor(FUNCTION, imaged),
        'ecr:BatchGetImage',
        `arn:aws:ecr:eu-west-1:222222222222:repository/${name}`,
      );
    expect([pull('team/app'), pull('other')]).toEqual([true, false]);
  });

  it.each([
    [FUNCTION, { ...zipped, CodeSigningConfigArn: 'arn' }, 'lambda:GetCodeSigningConfig', '*'],
    [FUNCTION, { ...zipped, FileSystemConfigs: [] }, 'elasticfilesystem:DescribeMountTargets', '*'],
    [FUNCTION, { ...zipped, VpcConfig: {} }, 'ec2:GetSecurityGroupsForVpc', '*'],
    ['AWS::ECR::Repository', { EncryptionConfiguration: { EncryptionType: 'KMS' } }, 'kms:RetireGrant', KEY],
    ['AWS::Logs::LogGroup', { KmsKeyId: FOREIGN_KEY }, 'kms:DescribeKey', FOREIGN_KEY],
  ])('allows what a %s with %j is checked by: %s', (type, properties, action, resource) => {
    expect(isAllowed(sessionFor(type, properties), action, resource)).toBe(true);
  });

  it("hands SNS the role of a topic's Firehose subscription, and no other role to any service", () => {
    const session = sessionFor(TOPIC, {}, 'name', [{ properties: { SubscriptionRoleArn: Role } }, { properties: {} }]);
    const passes = (role, service) =>
      isAllowed(session, 'iam:PassRole', role, { 'iam:PassedToService': `${service}.amazonaws.com` });
    expect([passes(Role, 'sns'), passes(`${Role}2`, 'sns'), passes(Role, 'lambda')]).toEqual([true, false, false]);
    expect(sessionFor(TOPIC, {})).not.toContain('PassedToService');
  });

  it.each([5, 40])('fits a session policy with %i such roles', (count) => {
    const roleOf = (_, index) => ({ properties: { SubscriptionRoleArn: `${Role}${index}${'r'.repeat(512)}` } });
    const session = sessionFor(TOPIC, {}, 't'.repeat(256), Array.from({ length: count }, roleOf));
    expect(session.length).toBeLessThanOrEqual(2048);
  });

  it.each(['リリース/code.zip', ['$', '{stage}/code.zip'].join('')])(
    'names the archive %s as STS takes it',
    (S3Key) => {
      const session = sessionFor(FUNCTION, { Role, Code: { S3Bucket: 'assets', S3Key } });
      expect(session).not.toMatch(/[^ -~]|\$/);
      const reads = (key) => isAllowed(session, 's3:GetObject', `arn:aws:s3:::assets/${key}`);
      expect([reads(S3Key), reads('other.zip')]).toEqual([true, false]);
    },
  );

  it('fits a session policy with the longest names', () => {
    const Code = { S3Bucket: 'b'.repeat(63), S3Key: 'k'.repeat(1024) };
    const session = sessionFor(FUNCTION, { Role: Role + 'r'.repeat(512), Code }, 'f'.repeat(64));
    expect(session.length).toBeLessThanOrEqual(2048);
  });
});
