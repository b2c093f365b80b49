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

const lifecycleRule = () =>
  optionals({
    Id: text,
    Prefix: text,
    ExpirationInDays: count,
    ExpiredObjectDeleteMarker: flag,
    NoncurrentVersionExpirationInDays: count,
    NoncurrentVersionExpiration: optionals({ NoncurrentDays: count, NewerNoncurrentVersions: count }),
    AbortIncompleteMultipartUpload: z.strictObject({ DaysAfterInitiation: count }),
    Transitions: z.array(z.strictObject({ StorageClass: z.enum(STORAGE_CLASSES), TransitionInDays: count })),
  }).extend({ Status: z.enum(['Enabled', 'Disabled']) });

const bucket = () =>
  optionals({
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
    LifecycleConfiguration: z.strictObject({ Rules: z.array(lifecycleRule()) }),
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
} satisfies Types;
