import { allow, type Grant } from '../model/grant.ts';
import { arnIn, type Place } from '../model/place.ts';
import type { Blueprint } from '../model/ports/remedies.ts';
import type { RecreatableType } from './blueprints.ts';

/** Given the id `*` and no properties, a function of this type returns what the repair role as a whole needs. */
type Grants = (resource: Omit<Blueprint, 'type'>, place: Place, attachments?: Blueprint[]) => Grant[];

const nameAfter = (separator: string, id: string): string => id.slice(id.lastIndexOf(separator) + 1);

const stringOr = (fallback: string, value: unknown): string => (typeof value === 'string' ? value : fallback);

const anyKey = ({ partition, region }: Place): string => `arn:${partition}:kms:${region}:*:key/*`;

const passedTo = (service: string, roles: string[]): Grant =>
  allow(['iam:PassRole'], roles, { StringEquals: { 'iam:PassedToService': `${service}.amazonaws.com` } });

/** A service uses a key with its caller's rights, an AWS managed key too. The caller gets no direct use of it. */
function keysThrough(services: string[], place: Place): Grant {
  const actions = ['kms:CreateGrant', 'kms:Decrypt', 'kms:DescribeKey', 'kms:Encrypt', 'kms:GenerateDataKey*'];
  const StringLike = { 'kms:ViaService': services.map((service) => `${service}.*`) };
  return allow(actions, [anyKey(place)], { StringLike });
}

/** Lambda fetches the archive or the image with its caller's rights. */
function codeGrants(declared: unknown, place: Place): Grant[] {
  const { S3Bucket, S3Key, ImageUri } = Object(declared ?? { S3Bucket: '*', S3Key: '*', ImageUri: '*./*' });
  const [, account = '', repository] = /^([^.]+)\.[^/]*\/([^:@]+)/.exec(stringOr('', ImageUri)) ?? [];
  // A key can hold any character, but a session policy takes Latin-1 alone, and reads `${` as a variable.
  const archive = `arn:${place.partition}:s3:::${S3Bucket}/${String(S3Key).replace(/([^ -~]|\$)+/g, '*')}`;
  const image = arnIn({ ...place, account }, 'ecr', `repository/${repository}`);
  return [
    ...(S3Bucket ? [allow(['s3:GetObject', 's3:GetObjectVersion'], [archive])] : []),
    ...(repository ? [allow(['ecr:BatchGetImage', 'ecr:GetDownloadUrlForLayer'], [image])] : []),
  ];
}

/** What Lambda looks up with its caller's rights, by the property that makes it. */
const LAMBDA_CHECKS = {
  CodeSigningConfigArn: ['lambda:GetCodeSigningConfig', 'lambda:GetFunctionCodeSigningConfig'],
  FileSystemConfigs: ['elasticfilesystem:DescribeMountTargets'],
  Layers: ['lambda:GetLayerVersion'],
  VpcConfig: ['ec2:DescribeSecurityGroups', 'ec2:DescribeSubnets', 'ec2:DescribeVpcs', 'ec2:GetSecurityGroupsForVpc'],
};

// More would not fit a session policy.
const MAX_ROLES_NAMED = 5;

/** A subscription to Firehose hands SNS the role that writes to the stream. */
function subscriptionGrants(topicId: string, attachments: Blueprint[]): Grant[] {
  const declared = attachments.map(({ properties }) => properties.SubscriptionRoleArn);
  const roles = [...new Set(declared.filter((role) => typeof role === 'string'))];
  if (topicId === '*' || roles.length > MAX_ROLES_NAMED) return [passedTo('sns', ['*'])];
  return roles.length > 0 ? [passedTo('sns', roles)] : [];
}

export const RESTORE_GRANTS = {
  'AWS::KMS::Key': ({ physicalId }, place) => [
    allow(['kms:DescribeKey', 'kms:CancelKeyDeletion', 'kms:EnableKey'], [arnIn(place, 'kms', `key/${physicalId}`)]),
  ],
  'AWS::SecretsManager::Secret': ({ physicalId }) => [
    allow(['secretsmanager:DescribeSecret', 'secretsmanager:RestoreSecret'], [physicalId]),
  ],
} satisfies Record<string, Grants>;

export type RestorableType = keyof typeof RESTORE_GRANTS;

/** Each covers the resource and what hangs on it. None can delete anything. */
export const RECREATE_GRANTS: Record<RecreatableType, Grants> = {
  'AWS::DynamoDB::Table': ({ physicalId, properties }, place) => [
    allow(
      [
        'dynamodb:CreateTable',
        'dynamodb:Describe*',
        'dynamodb:ListTagsOfResource',
        'dynamodb:PutResourcePolicy',
        'dynamodb:TagResource',
        'dynamodb:UpdateContinuousBackups',
        'dynamodb:UpdateTimeToLive',
      ],
      [arnIn(place, 'dynamodb', `table/${physicalId}`)],
    ),
    ...(physicalId === '*' || properties.SSESpecification ? [keysThrough(['dynamodb'], place)] : []),
  ],
  'AWS::ECR::Repository': ({ physicalId, properties }, place) => [
    allow(
      [
        'ecr:CreateRepository',
        'ecr:Get*Policy',
        'ecr:ListTagsForResource',
        'ecr:PutLifecyclePolicy',
        'ecr:SetRepositoryPolicy',
        'ecr:TagResource',
      ],
      [arnIn(place, 'ecr', `repository/${physicalId}`)],
    ),
    // ECR wants whoever creates the repository to be able to retire its grants.
    ...(physicalId === '*' || properties.EncryptionConfiguration
      ? [keysThrough(['ecr'], place), allow(['kms:RetireGrant'], [anyKey(place)])]
      : []),
  ],
  'AWS::IAM::Role': ({ physicalId, properties }, place) => {
    const global = { ...place, region: '' };
    // IAM authorises a read of a missing role by its bare name, since there is no path to go by.
    const paths = new Set(['/', stringOr('/', properties.Path)]);
    const role = [...paths].map((path) => arnIn(global, 'iam', `role${path}${physicalId}`));
    return [
      allow(
        [
          'iam:AttachRolePolicy',
          'iam:CreateRole',
          'iam:GetRole',
          'iam:List*Role*',
          'iam:PutRolePolicy',
          'iam:TagRole',
          'iam:UpdateAssumeRolePolicy',
        ],
        role,
      ),
      passedTo('ec2', role),
      allow(['iam:AddRoleToInstanceProfile'], [arnIn(global, 'iam', 'instance-profile/*')]),
    ];
  },
  // KMS asks for the right on both the alias and its key.
  'AWS::KMS::Alias': ({ physicalId }, place) => [
    allow(['kms:CreateAlias'], [arnIn(place, 'kms', physicalId), arnIn(place, 'kms', 'key/*')]),
    allow(['kms:ListAliases'], ['*']),
  ],
  'AWS::Lambda::Function': ({ physicalId, properties }, place) => [
    allow(
      [
        'lambda:AddPermission',
        'lambda:CreateFunction',
        'lambda:GetFunction',
        'lambda:GetPolicy',
        'lambda:ListTags',
        'lambda:PutFunctionConcurrency',
        'lambda:TagResource',
      ],
      [arnIn(place, 'lambda', `function:${physicalId}`)],
    ),
    passedTo('lambda', [stringOr('*', properties.Role)]),
    ...codeGrants(properties.Code, place),
    // The environment is encrypted, and so is every archive in a CDK bootstrap bucket.
    keysThrough(['lambda', 's3'], place),
    ...Object.entries(LAMBDA_CHECKS)
      .filter(([property]) => physicalId === '*' || properties[property])
      .map(([, actions]) => allow(actions, ['*'])),
  ],
  // Logs names a group with `:*` for most actions, and without it for those on tags.
  'AWS::Logs::LogGroup': ({ physicalId, properties }, place) => [
    allow(
      ['logs:CreateLogGroup', 'logs:ListTagsForResource', 'logs:PutRetentionPolicy', 'logs:Tag*'],
      [arnIn(place, 'logs', `log-group:${physicalId}`), arnIn(place, 'logs', `log-group:${physicalId}:*`)],
    ),
    allow(['logs:DescribeLogGroups'], ['*']),
    ...(physicalId === '*' || properties.KmsKeyId ? [allow(['kms:DescribeKey'], [anyKey(place)])] : []),
  ],
  'AWS::S3::Bucket': ({ physicalId }, place) => [
    allow(
      [
        's3:CreateBucket',
        's3:GetBucket*',
        's3:Get*Configuration',
        's3:PutBucket*',
        's3:Put*Configuration',
        's3:TagResource',
      ],
      [`arn:${place.partition}:s3:::${physicalId}`],
    ),
    allow(['s3:ListAllMyBuckets'], ['*']),
  ],
  'AWS::SNS::Topic': ({ physicalId }, place, attachments = []) => [
    allow(
      [
        'sns:CreateTopic',
        'sns:GetTopicAttributes',
        'sns:List*',
        'sns:SetTopicAttributes',
        'sns:Subscribe',
        'sns:TagResource',
      ],
      [arnIn(place, 'sns', nameAfter(':', physicalId))],
    ),
    ...subscriptionGrants(physicalId, attachments),
  ],
  'AWS::SQS::Queue': ({ physicalId }, place) => [
    allow(
      ['sqs:CreateQueue', 'sqs:GetQueueAttributes', 'sqs:ListQueueTags', 'sqs:SetQueueAttributes', 'sqs:TagQueue'],
      [arnIn(place, 'sqs', nameAfter('/', physicalId))],
    ),
  ],
  'AWS::SSM::Parameter': ({ physicalId }, place) => [
    allow(
      ['ssm:AddTagsToResource', 'ssm:ListTagsForResource', 'ssm:PutParameter'],
      [arnIn(place, 'ssm', `parameter/${physicalId.replace(/^\//, '')}`)],
    ),
  ],
};
