import * as z from 'zod';
import { count, flag, jsonText, optionals, tags, text, textMap, texts } from './property-values.ts';

// CloudFormation adds this module only to inline code that it packages itself.
const NEEDS_CFN_RESPONSE = /cfn-?response/;

const lambdaFunction = optionals({
  FunctionName: text,
  Description: text,
  Handler: text,
  Runtime: text,
  MemorySize: count,
  Timeout: count,
  PackageType: z.enum(['Zip', 'Image']),
  Architectures: z.array(z.enum(['x86_64', 'arm64'])),
  Layers: texts,
  KmsKeyArn: text,
  CodeSigningConfigArn: text,
  ReservedConcurrentExecutions: count,
  Environment: optionals({ Variables: textMap }),
  DeadLetterConfig: optionals({ TargetArn: text }),
  TracingConfig: optionals({ Mode: z.enum(['Active', 'PassThrough']) }),
  EphemeralStorage: z.strictObject({ Size: count }),
  VpcConfig: optionals({ SubnetIds: texts, SecurityGroupIds: texts, Ipv6AllowedForDualStack: flag }),
  FileSystemConfigs: z.array(z.strictObject({ Arn: text, LocalMountPath: text })),
  ImageConfig: optionals({ Command: texts, EntryPoint: texts, WorkingDirectory: text }),
  SnapStart: z.strictObject({ ApplyOn: z.enum(['None', 'PublishedVersions']) }),
  LoggingConfig: optionals({
    LogGroup: text,
    LogFormat: z.enum(['JSON', 'Text']),
    ApplicationLogLevel: z.enum(['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL']),
    SystemLogLevel: z.enum(['DEBUG', 'INFO', 'WARN']),
  }),
  Tags: tags,
}).extend({
  Role: text,
  Code: optionals({
    S3Bucket: text,
    S3Key: text,
    S3ObjectVersion: text,
    ImageUri: text,
    ZipFile: z.string().refine((code) => !NEEDS_CFN_RESPONSE.test(code)),
  }),
});

const role = optionals({
  RoleName: text,
  Path: text,
  Description: text,
  MaxSessionDuration: count,
  PermissionsBoundary: text,
  ManagedPolicyArns: texts,
  Policies: z.array(z.strictObject({ PolicyName: text, PolicyDocument: jsonText })),
  Tags: tags,
}).extend({ AssumeRolePolicyDocument: jsonText });

const queue = optionals({
  QueueName: text,
  FifoQueue: flag,
  ContentBasedDeduplication: flag,
  DeduplicationScope: text,
  FifoThroughputLimit: text,
  DelaySeconds: count,
  MaximumMessageSize: count,
  MessageRetentionPeriod: count,
  ReceiveMessageWaitTimeSeconds: count,
  VisibilityTimeout: count,
  KmsMasterKeyId: text,
  KmsDataKeyReusePeriodSeconds: count,
  SqsManagedSseEnabled: flag,
  RedrivePolicy: jsonText,
  RedriveAllowPolicy: jsonText,
  Tags: tags,
});

const topic = optionals({
  TopicName: text,
  DisplayName: text,
  FifoTopic: flag,
  FifoThroughputScope: text,
  ContentBasedDeduplication: flag,
  KmsMasterKeyId: text,
  SignatureVersion: text,
  TracingConfig: text,
  ArchivePolicy: jsonText,
  Subscription: z.array(z.strictObject({ Protocol: text, Endpoint: text })),
  Tags: tags,
});

const keySchema = z.array(z.strictObject({ AttributeName: text, KeyType: z.enum(['HASH', 'RANGE']) }));
const throughput = {
  ProvisionedThroughput: z.strictObject({ ReadCapacityUnits: count, WriteCapacityUnits: count }),
  OnDemandThroughput: optionals({ MaxReadRequestUnits: count, MaxWriteRequestUnits: count }),
};
const index = {
  IndexName: text,
  KeySchema: keySchema,
  Projection: optionals({ ProjectionType: z.enum(['ALL', 'INCLUDE', 'KEYS_ONLY']), NonKeyAttributes: texts }),
};

const table = optionals({
  TableName: text,
  ...throughput,
  BillingMode: z.enum(['PROVISIONED', 'PAY_PER_REQUEST']),
  TableClass: z.enum(['STANDARD', 'STANDARD_INFREQUENT_ACCESS']),
  DeletionProtectionEnabled: flag,
  GlobalSecondaryIndexes: z.array(optionals(throughput).extend(index)),
  LocalSecondaryIndexes: z.array(z.strictObject(index)),
  StreamSpecification: z.strictObject({
    StreamViewType: z.enum(['KEYS_ONLY', 'NEW_IMAGE', 'OLD_IMAGE', 'NEW_AND_OLD_IMAGES']),
  }),
  SSESpecification: optionals({ SSEEnabled: flag, SSEType: z.enum(['AES256', 'KMS']), KMSMasterKeyId: text }),
  TimeToLiveSpecification: optionals({ AttributeName: text, Enabled: flag }),
  PointInTimeRecoverySpecification: optionals({ PointInTimeRecoveryEnabled: flag, RecoveryPeriodInDays: count }),
  ResourcePolicy: z.strictObject({ PolicyDocument: jsonText }),
  Tags: tags,
}).extend({
  KeySchema: keySchema,
  AttributeDefinitions: z.array(z.strictObject({ AttributeName: text, AttributeType: z.enum(['S', 'N', 'B']) })),
});

const storageClass = z.enum([
  'STANDARD_IA',
  'ONEZONE_IA',
  'INTELLIGENT_TIERING',
  'GLACIER_IR',
  'GLACIER',
  'DEEP_ARCHIVE',
]);
const lifecycleRule = optionals({
  Id: text,
  Prefix: text,
  ExpirationInDays: count,
  ExpiredObjectDeleteMarker: flag,
  NoncurrentVersionExpirationInDays: count,
  NoncurrentVersionExpiration: optionals({ NoncurrentDays: count, NewerNoncurrentVersions: count }),
  AbortIncompleteMultipartUpload: z.strictObject({ DaysAfterInitiation: count }),
  Transitions: z.array(z.strictObject({ StorageClass: storageClass, TransitionInDays: count })),
}).extend({ Status: z.enum(['Enabled', 'Disabled']) });

const bucket = optionals({
  BucketName: text,
  AccessControl: z.literal('Private'),
  VersioningConfiguration: z.strictObject({ Status: z.enum(['Enabled', 'Suspended']) }),
  BucketEncryption: z.strictObject({
    ServerSideEncryptionConfiguration: z.array(
      optionals({
        BucketKeyEnabled: flag,
        ServerSideEncryptionByDefault: z.strictObject({
          SSEAlgorithm: z.enum(['AES256', 'aws:kms', 'aws:kms:dsse']),
          KMSMasterKeyID: text.optional(),
        }),
      }),
    ),
  }),
  PublicAccessBlockConfiguration: optionals({
    BlockPublicAcls: flag,
    BlockPublicPolicy: flag,
    IgnorePublicAcls: flag,
    RestrictPublicBuckets: flag,
  }),
  OwnershipControls: z.strictObject({
    Rules: z
      .array(
        z.strictObject({ ObjectOwnership: z.enum(['BucketOwnerEnforced', 'BucketOwnerPreferred', 'ObjectWriter']) }),
      )
      .max(1),
  }),
  LoggingConfiguration: z.strictObject({ DestinationBucketName: text.optional(), LogFilePrefix: text.default('') }),
  LifecycleConfiguration: z.strictObject({ Rules: z.array(lifecycleRule) }),
  CorsConfiguration: z.strictObject({
    CorsRules: z.array(
      optionals({ Id: text, AllowedHeaders: texts, ExposedHeaders: texts, MaxAge: count }).extend({
        AllowedMethods: texts,
        AllowedOrigins: texts,
      }),
    ),
  }),
  Tags: tags,
});

const logGroup = optionals({
  LogGroupName: text,
  KmsKeyId: text,
  LogGroupClass: z.enum(['STANDARD', 'INFREQUENT_ACCESS', 'DELIVERY']),
  RetentionInDays: count,
  Tags: tags,
});

const repository = optionals({
  RepositoryName: text,
  // Tells CloudFormation how to delete the repository, and is no setting of it.
  EmptyOnDelete: flag,
  ImageTagMutability: z.enum(['MUTABLE', 'IMMUTABLE']),
  ImageScanningConfiguration: optionals({ ScanOnPush: flag }),
  EncryptionConfiguration: z.strictObject({
    EncryptionType: z.enum(['AES256', 'KMS', 'KMS_DSSE']),
    KmsKey: text.optional(),
  }),
  LifecyclePolicy: optionals({ LifecyclePolicyText: text, RegistryId: text }),
  RepositoryPolicyText: jsonText,
  Tags: tags,
});

const parameter = optionals({
  Name: text,
  Description: text,
  AllowedPattern: text,
  DataType: text,
  Policies: text,
  Tier: z.enum(['Standard', 'Advanced', 'Intelligent-Tiering']),
  Tags: tags,
}).extend({ Type: z.enum(['String', 'StringList']), Value: text });

/** The types that are identified by their name, with the properties that Unwedge can set again. */
export const BLUEPRINTS = {
  'AWS::DynamoDB::Table': table,
  'AWS::ECR::Repository': repository,
  'AWS::IAM::Role': role,
  'AWS::KMS::Alias': z.strictObject({ AliasName: text, TargetKeyId: text }),
  'AWS::Lambda::Function': lambdaFunction,
  'AWS::Logs::LogGroup': logGroup,
  'AWS::S3::Bucket': bucket,
  'AWS::SNS::Topic': topic,
  'AWS::SQS::Queue': queue,
  'AWS::SSM::Parameter': parameter,
};

export type RecreatableType = keyof typeof BLUEPRINTS;
export type PropertiesOf<Type extends RecreatableType> = z.output<(typeof BLUEPRINTS)[Type]>;
