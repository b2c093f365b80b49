import { type LifecycleRule, S3 } from '@aws-sdk/client-s3';
import type { PropertiesOf } from '../../core/catalog/remedies.ts';
import { unlessError } from '../aws/errors.ts';
import type { Setting, Work } from './recreator.ts';

type Declared = PropertiesOf<'AWS::S3::Bucket'>;

interface BucketSetting {
  name: keyof Declared;
  /** What follows `s3:Get` and `s3:Put` in its IAM actions. */
  action: string;
  isSet(): Promise<boolean>;
  set(): Promise<unknown>;
}

const NOT_SET = [
  'NoSuchPublicAccessBlockConfiguration',
  'ServerSideEncryptionConfigurationNotFoundError',
  'NoSuchLifecycleConfiguration',
  'NoSuchCORSConfiguration',
];
const BLOCKS = ['BlockPublicAcls', 'BlockPublicPolicy', 'IgnorePublicAcls', 'RestrictPublicBuckets'] as const;

/** CreateBucket takes next to nothing, so each declared setting is a call of its own. */
export function bucketSettings({ session, id, properties, write }: Work<Declared>): Setting[] {
  const bucket = { Bucket: id, ExpectedBucketOwner: session.place.account };
  return [...settingsOf(session.client(S3), bucket, properties)].map(({ name, action, isSet, set }) => ({
    name,
    isSet: () => unlessError(`s3:Get${action}`, NOT_SET, isSet).then(Boolean),
    set: () => write(`s3:Put${action}`, set, 'OperationAborted'),
  }));
}

function* settingsOf(s3: S3, bucket: { Bucket: string }, declared: Declared): Iterable<BucketSetting> {
  const { PublicAccessBlockConfiguration, BucketEncryption, VersioningConfiguration } = declared;
  const { LifecycleConfiguration, CorsConfiguration, LoggingConfiguration } = declared;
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
  if (LifecycleConfiguration) {
    const Rules = LifecycleConfiguration.Rules.map(toLifecycleRule);
    yield {
      name: 'LifecycleConfiguration',
      action: 'LifecycleConfiguration',
      isSet: async () => (await s3.getBucketLifecycleConfiguration(bucket)).Rules !== undefined,
      set: () => s3.putBucketLifecycleConfiguration({ ...bucket, LifecycleConfiguration: { Rules } }),
    };
  }
  if (LoggingConfiguration) {
    const { DestinationBucketName: TargetBucket = bucket.Bucket, LogFilePrefix: TargetPrefix } = LoggingConfiguration;
    yield {
      name: 'LoggingConfiguration',
      action: 'BucketLogging',
      isSet: async () => (await s3.getBucketLogging(bucket)).LoggingEnabled !== undefined,
      set: () =>
        s3.putBucketLogging({ ...bucket, BucketLoggingStatus: { LoggingEnabled: { TargetBucket, TargetPrefix } } }),
    };
  }
  // These two can only open the bucket, so they come last.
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

function toLifecycleRule(rule: NonNullable<Declared['LifecycleConfiguration']>['Rules'][number]): LifecycleRule {
  const { ExpirationInDays: Days, ExpiredObjectDeleteMarker, NoncurrentVersionExpirationInDays: NoncurrentDays } = rule;
  const withoutDays = ExpiredObjectDeleteMarker ? { ExpiredObjectDeleteMarker } : undefined;
  return {
    ID: rule.Id,
    Status: rule.Status,
    Filter: { Prefix: rule.Prefix ?? '' },
    Expiration: Days === undefined ? withoutDays : { Days },
    NoncurrentVersionExpiration: NoncurrentDays === undefined ? rule.NoncurrentVersionExpiration : { NoncurrentDays },
    AbortIncompleteMultipartUpload: rule.AbortIncompleteMultipartUpload,
    Transitions: rule.Transitions?.map(({ StorageClass, TransitionInDays: Days }) => ({ StorageClass, Days })),
  };
}
