import { DeleteObjectCommand, HeadBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { urlSuffixOf } from '../../core/model/place.ts';
import { STAGING_PREFIX } from '../../core/model/tokens.ts';
import { callAws, classifyAwsError, toUnwedgeError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

/** A template can hold secrets, so every call insists that the bucket belongs to the stack's own account. */
export function templateBucket(session: AwsSession, Bucket: string) {
  const client = session.client(S3Client);
  const { partition, region, account } = session.place;
  const bucket = { Bucket, ExpectedBucketOwner: account };
  const keyOf = (token: string) => `${STAGING_PREFIX}${token}.template`;
  return {
    async isUsable(): Promise<boolean> {
      try {
        const { BucketRegion = region } = await client.send(new HeadBucketCommand(bucket));
        return BucketRegion === region;
      } catch (error) {
        // Missing, someone else's or elsewhere: a HEAD reply has no body to tell which.
        if (['denied', 'other'].includes(classifyAwsError(error).kind)) return false;
        throw toUnwedgeError('s3:ListBucket', error);
      }
    },
    async put(token: string, Body: string): Promise<string> {
      await callAws('s3:PutObject', () => client.send(new PutObjectCommand({ ...bucket, Key: keyOf(token), Body })));
      return `https://s3.${region}.${urlSuffixOf(partition)}/${Bucket}/${keyOf(token)}`;
    },
    async delete(token: string): Promise<void> {
      await callAws('s3:DeleteObject', () => client.send(new DeleteObjectCommand({ ...bucket, Key: keyOf(token) })));
    },
  };
}
