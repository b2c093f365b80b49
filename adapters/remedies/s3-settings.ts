import { type BucketCannedACL, type MetricsFilter, S3 } from '@aws-sdk/client-s3';
import { unlessError } from '../aws/errors.ts';
import { fromTagList, type Setting, toTagList, type Work } from './recreator.ts';
import { notificationsOf } from './s3-notifications.ts';
import { type BucketSetting, type Declared, filterOf, toLifecycleRule, toWebsite } from './s3-shapes.ts';

const NOT_SET = [
  'NoSuchPublicAccessBlockConfiguration',
  'ServerSideEncryptionConfigurationNotFoundError',
  'NoSuchLifecycleConfiguration',
  'NoSuchCORSConfiguration',
  'NoSuchWebsiteConfiguration',
  'NoSuchConfiguration',
  'NoSuchTagSet',
  'ObjectLockConfigurationNotFoundError',
];
const BLOCKS = ['BlockPublicAcls', 'BlockPublicPolicy', 'IgnorePublicAcls', 'RestrictPublicBuckets'] as const;

// S3 ignores the canned ACLs that name the bucket's owner when they are given for a bucket.
const CANNED_ACLS: Partial<Record<string, string>> = {
  AuthenticatedRead: 'authenticated-read',
  LogDeliveryWrite: 'log-delivery-write',
  PublicRead: 'public-read',
  PublicReadWrite: 'public-read-write',
};

/** Undefined if it grants nobody else anything. The SDK's type lacks `log-delivery-write`, which S3 takes. */
export const cannedAclOf = ({ AccessControl = 'Private' }: Declared) =>
  CANNED_ACLS[AccessControl] as BucketCannedACL | undefined;

/** Without this tag the CDK's handler leaves the objects, and the bucket then cannot be deleted with its stack. */
const AUTO_DELETE_TAG = 'aws-cdk:auto-delete-objects';

/** CreateBucket takes next to nothing, so each declared setting is a call of its own. */
export function bucketSettings(work: Work<Declared>): Setting[] {
  const { session, id, properties, write } = work;
  const s3 = session.client(S3);
  const bucket = { Bucket: id, ExpectedBucketOwner: session.place.account };
  const settings = [
    ...safeguards(s3, bucket, properties),
    ...notificationsOf(s3, bucket, work),
    ...housekeeping(s3, bucket, properties),
    ...openings(s3, bucket, properties),
  ];
  return settings.map(({ name, action, isSet, set }) => ({
    name,
    isSet: () => unlessError(`s3:Get${action}`, NOT_SET, isSet).then(Boolean),
    set: () => write(`s3:Put${action}`, set, 'OperationAborted'),
  }));
}

function* safeguards(s3: S3, bucket: { Bucket: string }, declared: Declared): Iterable<BucketSetting> {
  const { BucketEncryption, VersioningConfiguration, ObjectLockConfiguration } = declared;
  // A new bucket already blocks public access and encrypts, so those two are compared. The others start out unset.
  // S3 allows one rule.
  const [encryption] = BucketEncryption?.ServerSideEncryptionConfiguration ?? [];
  if (encryption) {
    const { BucketKeyEnabled, ServerSideEncryptionByDefault: byDefault } = encryption;
    const Rules = [{ BucketKeyEnabled, ApplyServerSideEncryptionByDefault: byDefault }];
    yield {
      name: 'BucketEncryption',
      action: 'EncryptionConfiguration',
      async isSet() {
        const live = (await s3.getBucketEncryption(bucket)).ServerSideEncryptionConfiguration?.Rules?.[0];
        return (
          live?.ApplyServerSideEncryptionByDefault?.SSEAlgorithm === byDefault?.SSEAlgorithm &&
          live?.ApplyServerSideEncryptionByDefault?.KMSMasterKeyID === byDefault?.KMSMasterKeyID &&
          Boolean(live?.BucketKeyEnabled) === Boolean(BucketKeyEnabled)
        );
      },
      set: () => s3.putBucketEncryption({ ...bucket, ServerSideEncryptionConfiguration: { Rules } }),
    };
  }
  if (VersioningConfiguration) {
    yield {
      name: 'VersioningConfiguration',
      action: 'BucketVersioning',
      isSet: async () => (await s3.getBucketVersioning(bucket)).Status === VersioningConfiguration.Status,
      set: () => s3.putBucketVersioning({ ...bucket, VersioningConfiguration }),
    };
  }
  if (ObjectLockConfiguration) {
    yield {
      name: 'ObjectLockConfiguration',
      action: 'BucketObjectLockConfiguration',
      async isSet() {
        const live = (await s3.getObjectLockConfiguration(bucket)).ObjectLockConfiguration;
        return (
          live !== undefined &&
          live.Rule?.DefaultRetention?.Mode === ObjectLockConfiguration.Rule?.DefaultRetention.Mode
        );
      },
      set: () =>
        s3.putObjectLockConfiguration({
          ...bucket,
          ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', ...ObjectLockConfiguration },
        }),
    };
  }
}

function* housekeeping(s3: S3, bucket: { Bucket: string }, declared: Declared): Iterable<BucketSetting> {
  const { LifecycleConfiguration, LoggingConfiguration, AccelerateConfiguration } = declared;
  const autoDelete = declared.Tags?.[AUTO_DELETE_TAG];
  if (autoDelete) {
    const tags = async () => fromTagList((await s3.getBucketTagging(bucket)).TagSet);
    yield {
      name: `the tag ${AUTO_DELETE_TAG}`,
      action: 'BucketTagging',
      isSet: async () => (await tags())[AUTO_DELETE_TAG] === autoDelete,
      set: async () =>
        s3.putBucketTagging({
          ...bucket,
          Tagging: { TagSet: toTagList({ ...(await tags()), [AUTO_DELETE_TAG]: autoDelete }) },
        }),
    };
  }
  for (const { Id, ...scope } of declared.MetricsConfigurations ?? []) {
    yield {
      name: 'MetricsConfigurations',
      action: 'MetricsConfiguration',
      isSet: () => s3.getBucketMetricsConfiguration({ ...bucket, Id }).then(Boolean),
      // The SDK wants exactly one member of a filter, which is what `filterOf` gives.
      set: () =>
        s3.putBucketMetricsConfiguration({
          ...bucket,
          Id,
          MetricsConfiguration: { Id, Filter: filterOf(scope) as MetricsFilter },
        }),
    };
  }
  for (const { Id, Status, Tierings, ...scope } of declared.IntelligentTieringConfigurations ?? []) {
    const IntelligentTieringConfiguration = { Id, Status, Tierings, Filter: filterOf(scope) };
    yield {
      name: 'IntelligentTieringConfigurations',
      action: 'IntelligentTieringConfiguration',
      isSet: () => s3.getBucketIntelligentTieringConfiguration({ ...bucket, Id }).then(Boolean),
      set: () => s3.putBucketIntelligentTieringConfiguration({ ...bucket, Id, IntelligentTieringConfiguration }),
    };
  }
  if (AccelerateConfiguration) {
    const Status = AccelerateConfiguration.AccelerationStatus;
    yield {
      name: 'AccelerateConfiguration',
      action: 'AccelerateConfiguration',
      isSet: async () => ((await s3.getBucketAccelerateConfiguration(bucket)).Status ?? 'Suspended') === Status,
      set: () => s3.putBucketAccelerateConfiguration({ ...bucket, AccelerateConfiguration: { Status } }),
    };
  }
  if (LifecycleConfiguration) {
    const { TransitionDefaultMinimumObjectSize } = LifecycleConfiguration;
    const Rules = LifecycleConfiguration.Rules.map(toLifecycleRule);
    yield {
      name: 'LifecycleConfiguration',
      action: 'LifecycleConfiguration',
      isSet: async () => (await s3.getBucketLifecycleConfiguration(bucket)).Rules !== undefined,
      set: () =>
        s3.putBucketLifecycleConfiguration({
          ...bucket,
          TransitionDefaultMinimumObjectSize,
          LifecycleConfiguration: { Rules },
        }),
    };
  }
  if (LoggingConfiguration) {
    const {
      DestinationBucketName: TargetBucket = bucket.Bucket,
      LogFilePrefix: TargetPrefix,
      TargetObjectKeyFormat,
    } = LoggingConfiguration;
    yield {
      name: 'LoggingConfiguration',
      action: 'BucketLogging',
      isSet: async () => (await s3.getBucketLogging(bucket)).LoggingEnabled !== undefined,
      set: () =>
        s3.putBucketLogging({
          ...bucket,
          BucketLoggingStatus: { LoggingEnabled: { TargetBucket, TargetPrefix, TargetObjectKeyFormat } },
        }),
    };
  }
}

/** These can only open the bucket, so they come last. */
function* openings(s3: S3, bucket: { Bucket: string }, declared: Declared): Iterable<BucketSetting> {
  const { PublicAccessBlockConfiguration, CorsConfiguration, WebsiteConfiguration } = declared;
  if (PublicAccessBlockConfiguration) {
    yield {
      name: 'PublicAccessBlockConfiguration',
      action: 'BucketPublicAccessBlock',
      async isSet() {
        const live = (await s3.getPublicAccessBlock(bucket)).PublicAccessBlockConfiguration;
        return BLOCKS.every((block) => Boolean(live?.[block]) === Boolean(PublicAccessBlockConfiguration[block]));
      },
      set: () => s3.putPublicAccessBlock({ ...bucket, PublicAccessBlockConfiguration }),
    };
  }
  const ACL = cannedAclOf(declared);
  if (ACL) {
    yield {
      name: 'AccessControl',
      action: 'BucketAcl',
      isSet: async () => ((await s3.getBucketAcl(bucket)).Grants ?? []).some(({ Grantee }) => Grantee?.URI),
      set: () => s3.putBucketAcl({ ...bucket, ACL }),
    };
  }
  if (WebsiteConfiguration) {
    yield {
      name: 'WebsiteConfiguration',
      action: 'BucketWebsite',
      isSet: () => s3.getBucketWebsite(bucket).then(Boolean),
      set: () => s3.putBucketWebsite({ ...bucket, WebsiteConfiguration: toWebsite(WebsiteConfiguration) }),
    };
  }
  if (CorsConfiguration) {
    const CORSRules = CorsConfiguration.CorsRules.map(({ Id, ExposedHeaders, MaxAge, ...allowed }) => ({
      ...allowed,
      ID: Id,
      ExposeHeaders: ExposedHeaders,
      MaxAgeSeconds: MaxAge,
    }));
    yield {
      name: 'CorsConfiguration',
      action: 'BucketCORS',
      isSet: async () => (await s3.getBucketCors(bucket)).CORSRules !== undefined,
      set: () => s3.putBucketCors({ ...bucket, CORSConfiguration: { CORSRules } }),
    };
  }
}
