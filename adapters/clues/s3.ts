import { ListObjectVersionsCommand, S3Client } from '@aws-sdk/client-s3';
import type { Holder } from '../../core/model/ports/clues.ts';
import { unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

/** Old versions and delete markers hold a bucket that looks empty. */
export async function objectsIn(session: AwsSession, Bucket: string): Promise<Holder[]> {
  const reply = await unlessError('s3:ListBucketVersions', ['NoSuchBucket'], () =>
    session.client(S3Client).send(new ListObjectVersionsCommand({ Bucket, MaxKeys: 1 })),
  );
  const hasAny = reply?.Versions?.length || reply?.DeleteMarkers?.length;
  return hasAny ? [{ id: `${Bucket}/*`, what: 'the objects, versions or delete markers in it' }] : [];
}
