import * as z from 'zod';
import type { Types } from '../description.ts';
import { allowIn } from '../grants.ts';
import { count, flag, optionals, resourcePolicy, tags, text, texts } from '../property-values.ts';

export const holdData = `
  AWS::S3::(Bucket|Object) AWS::S3Express::DirectoryBucket AWS::S3Tables::(Table|TableBucket)
  AWS::S3Vectors::(Index|VectorBucket)`;
// Not CDK's Custom::S3AutoDeleteObjects: deleting that empties the bucket.
export const holdNoData = 'AWS::S3::BucketPolicy Custom::S3BucketNotifications';

const STORAGE_CLASSES = [
  'STANDARD_IA',
  'ONEZONE_IA',
  'INTELLIGENT_TIERING',
  'GLACIER_IR',
  'GLACIER',
  'DEEP_ARCHIVE',
] as const;

const storageClass = () => z.enum(STORAGE_CLASSES);
const date = () => z.iso.datetime({ offset: true }).transform((iso) => new Date(iso));
const tagFilters = () => z.array(z.strictObject({ Key: text, Value: text }));

const transition = () =>
  optionals({ TransitionInDays: count, TransitionDate: date() }).extend({ StorageClass: storageClass() });
const noncurrentTransition = () =>
  z.strictObject({ StorageClass: storageClass(), TransitionInDays: count, NewerNoncurrentVersions: count.optional() });

const lifecycleRule = () =>
  optionals({
    Id: text,
    Prefix: text,
    TagFilters: tagFilters(),
    ObjectSizeGreaterThan: count,
    ObjectSizeLessThan: count,
    ExpirationInDays: count,
    ExpirationDate: date(),
    ExpiredObjectDeleteMarker: flag,
    NoncurrentVersionExpirationInDays: count,
    NoncurrentVersionExpiration: optionals({ NoncurrentDays: count, NewerNoncurrentVersions: count }),
    AbortIncompleteMultipartUpload: z.strictObject({ DaysAfterInitiation: count }),
    Transitions: z.array(transition()),
    NoncurrentVersionTransitions: z.array(noncurrentTransition()),
  }).extend({ Status: z.enum(['Enabled', 'Disabled']) });

const website = () => {
  const Protocol = z.enum(['http', 'https']);
  const redirect = { HostName: text, HttpRedirectCode: text, ReplaceKeyPrefixWith: text, ReplaceKeyWith: text };
  return optionals({
    IndexDocument: text,
    ErrorDocument: text,
    RedirectAllRequestsTo: z.strictObject({ HostName: text, Protocol: Protocol.optional() }),
    RoutingRules: z.array(
      z.strictObject({
        RedirectRule: optionals({ ...redirect, Protocol }),
        RoutingRuleCondition: optionals({ HttpErrorCodeReturnedEquals: text, KeyPrefixEquals: text }).optional(),
      }),
    ),
  });
};

const filterRules = () => {
  const Name = text.transform((name) => name.toLowerCase()).pipe(z.enum(['prefix', 'suffix']));
  return z.array(z.strictObject({ Name, Value: text }));
};

/** As the bucket itself declares them. */
const notifications = () => {
  const Filter = z.strictObject({ S3Key: z.strictObject({ Rules: filterRules() }) }).optional();
  return optionals({
    EventBridgeConfiguration: z.strictObject({ EventBridgeEnabled: flag.default(true) }),
    LambdaConfigurations: z.array(z.strictObject({ Event: text, Filter, Function: text })),
    QueueConfigurations: z.array(z.strictObject({ Event: text, Filter, Queue: text })),
    TopicConfigurations: z.array(z.strictObject({ Event: text, Filter, Topic: text })),
  });
};

/** The CDK's handler passes these to S3 as they are. */
const cdkNotifications = () => {
  const Filter = z.strictObject({ Key: z.strictObject({ FilterRules: filterRules() }) }).optional();
  const common = { Id: text.optional(), Events: texts, Filter };
  return z.object({
    Managed: flag.default(true),
    NotificationConfiguration: optionals({
      EventBridgeConfiguration: z.strictObject({}),
      LambdaFunctionConfigurations: z.array(z.strictObject({ ...common, LambdaFunctionArn: text })),
      QueueConfigurations: z.array(z.strictObject({ ...common, QueueArn: text })),
      TopicConfigurations: z.array(z.strictObject({ ...common, TopicArn: text })),
    }),
  });
};

const objectLock = () => {
  const DefaultRetention = optionals({ Mode: z.enum(['COMPLIANCE', 'GOVERNANCE']), Days: count, Years: count });
  return optionals({ ObjectLockEnabled: z.literal('Enabled'), Rule: z.strictObject({ DefaultRetention }) });
};

const logKeyFormat = () =>
  optionals({
    SimplePrefix: z.strictObject({}),
    PartitionedPrefix: optionals({ PartitionDateSource: z.enum(['EventTime', 'DeliveryTime']) }),
  });

const intelligentTiering = () =>
  optionals({ Prefix: text, TagFilters: tagFilters() }).extend({
    Id: text,
    Status: z.enum(['Enabled', 'Disabled']),
    Tierings: z.array(z.strictObject({ AccessTier: z.enum(['ARCHIVE_ACCESS', 'DEEP_ARCHIVE_ACCESS']), Days: count })),
  });

const bucket = () =>
  optionals({
    BucketName: text,
    AccessControl: z.enum([
      'Private',
      'BucketOwnerFullControl',
      'BucketOwnerRead',
      'LogDeliveryWrite',
      'AuthenticatedRead',
      'PublicRead',
      'PublicReadWrite',
    ]),
    AccelerateConfiguration: z.strictObject({ AccelerationStatus: z.enum(['Enabled', 'Suspended']) }),
    IntelligentTieringConfigurations: z.array(intelligentTiering()),
    MetricsConfigurations: z.array(optionals({ Prefix: text, TagFilters: tagFilters() }).extend({ Id: text })),
    NotificationConfiguration: notifications(),
    ObjectLockEnabled: flag,
    ObjectLockConfiguration: objectLock(),
    WebsiteConfiguration: website(),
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
    LoggingConfiguration: z.strictObject({
      DestinationBucketName: text.optional(),
      LogFilePrefix: text.default(''),
      TargetObjectKeyFormat: logKeyFormat().optional(),
    }),
    LifecycleConfiguration: z.strictObject({
      Rules: z.array(lifecycleRule()),
      TransitionDefaultMinimumObjectSize: z.enum(['all_storage_classes_128K', 'varies_by_storage_class']).optional(),
    }),
    CorsConfiguration: z.strictObject({
      CorsRules: z.array(
        optionals({ Id: text, AllowedHeaders: texts, ExposedHeaders: texts, MaxAge: count }).extend({
          AllowedMethods: texts,
          AllowedOrigins: texts,
        }),
      ),
    }),
    Tags: tags,
  }).refine(
    // An old bucket can be public without saying so. A new one blocks that, and Unwedge lifts no block unasked.
    ({ AccessControl = '', PublicAccessBlockConfiguration: block }) =>
      !/^(Public|Authenticated)/.test(AccessControl) || (block !== undefined && !block.BlockPublicAcls),
    { path: ['AccessControl'] },
  );

export const types = {
  'AWS::S3::Bucket': {
    arn: (name, { partition }) => `arn:${partition}:s3:::${name}`,
    attributes: { Arn: ({ arn }) => arn },
    backups: [],
    recreate: {
      schema: bucket,
      grants: ({ arn }) => [
        allowIn('s3', 'CreateBucket GetBucket* Get*Configuration PutBucket* Put*Configuration TagResource', arn),
        allowIn('s3', 'ListAllMyBuckets', '*'),
      ],
    },
    safeReverts: {
      always: `PublicAccessBlockConfiguration OwnershipControls CorsConfiguration WebsiteConfiguration
        LoggingConfiguration MetricsConfigurations AccelerateConfiguration BucketEncryption`,
      onlyTo: { 'VersioningConfiguration.Status': 'Enabled' },
    },
  },
  'AWS::S3::BucketPolicy': { hangsOn: { host: 'AWS::S3::Bucket', via: 'Bucket', schema: resourcePolicy } },
  'Custom::S3AutoDeleteObjects': { actsOnlyOnDelete: true },
  'Custom::S3BucketNotifications': {
    hangsOn: { host: 'AWS::S3::Bucket', via: 'BucketName', schema: cdkNotifications },
  },
} satisfies Types;
