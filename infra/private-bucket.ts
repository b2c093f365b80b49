import type { Duration, RemovalPolicy } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { acknowledge } from './acknowledge.ts';

/** For templates, which can hold secrets: encrypted, closed to the public, and emptied as its objects age. */
export function privateBucket(
  scope: Construct,
  id: string,
  expiration: Duration,
  removalPolicy: RemovalPolicy,
  encryptionKey?: IKey,
): Bucket {
  const bucket = new Bucket(scope, id, {
    encryption: encryptionKey ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
    encryptionKey,
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    enforceSSL: true,
    lifecycleRules: [{ expiration }],
    removalPolicy,
  });
  acknowledge(bucket, 'S1', 'One role uses the bucket. Access logs would need a second one that outlives the stack.');
  return bucket;
}
