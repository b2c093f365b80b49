import {
  GetBucketPolicyCommand,
  GetBucketTaggingCommand,
  HeadBucketCommand,
  ListObjectsV2Command,
  ListObjectVersionsCommand,
  paginateListBuckets,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { S3_OBJECT_TYPE } from '../../core/catalog/facts.ts';
import { isAwsError } from '../aws/errors.ts';
import { firstOf, paged } from '../aws/paging.ts';
import { answers, gone, PRESENT, type ProbeAnswer, presentIf, secondCall } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService, OPAQUE_ID } from './runner/declaration.ts';
import { presentSince } from './runner/ownership.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const BUCKET_NAME = /^[a-zA-Z\d][\w.-]{2,254}$/;
// "Missing or denied" comes as any of the first three, and a bucket in another region as the last.
const INCONCLUSIVE = [400, 403, 404, 301];

const bucketPages = (client: S3Client, Prefix?: string) =>
  paginateListBuckets({ client }, { MaxBuckets: 10_000, Prefix });

async function readBucket(aws: S3Client, subject: ProbedResource): Promise<ProbeAnswer> {
  const { id, place, written } = subject;
  const bucket = { Bucket: id, ExpectedBucketOwner: place.account };
  const refusal = await aws.send(new HeadBucketCommand(bucket)).then(
    () => undefined,
    (error) => {
      const status = error.$metadata?.httpStatusCode;
      // A reply to HEAD has no body to name its error.
      if (status === 503) error.name = 'SlowDown';
      if (!INCONCLUSIVE.includes(status)) throw error;
      return { error, status };
    },
  );
  if (!refusal && !written) return PRESENT;
  const listing = firstOf(bucketPages(aws, id), (page) => page.Buckets?.find(({ Name }) => Name === id));
  const listed = await secondCall('S3 ListBuckets', listing);
  if (refusal && !listed) {
    if (refusal.status !== 404) throw refusal.error;
    return gone('answered NotFound, and ListBuckets does not show it');
  }
  // A bucket's CreationDate moves when its settings are edited.
  return presentSince(listed?.CreationDate, subject, () =>
    aws.send(new GetBucketTaggingCommand(bucket)).then(
      ({ TagSet }) => TagSet,
      (error: unknown) => {
        // A stack's own bucket is in its region, so one that is elsewhere has no tags of this stack.
        if (isAwsError(error, 'NoSuchTagSet', 'PermanentRedirect')) return [];
        throw error;
      },
    ),
  );
}

async function hasObject(aws: S3Client, Bucket: string, key: string) {
  // Keys come in order, so the key itself is first among those that it is a prefix of.
  const pages = paged(
    (ContinuationToken) => aws.send(new ListObjectsV2Command({ Bucket, Prefix: key, MaxKeys: 1, ContinuationToken })),
    (page): string | undefined => page.NextContinuationToken,
  );
  return (await firstOf(pages, (page) => page.Contents?.[0]))?.Key === key;
}

function hasVersion(aws: S3Client, Bucket: string, key: string, versionId: string) {
  const pages = paged(
    (markers?: { KeyMarker?: string; VersionIdMarker?: string }) =>
      aws.send(new ListObjectVersionsCommand({ Bucket, Prefix: key, ...markers })),
    (page) =>
      page.IsTruncated ? { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker } : undefined,
  );
  return firstOf(pages, (page) => page.Versions?.find((each) => each.Key === key && each.VersionId === versionId));
}

const policyOf = async (aws: S3Client, Bucket: string) =>
  (await aws.send(new GetBucketPolicyCommand({ Bucket }))).Policy;

export const service = defineService<S3Client>({
  client: S3Client,
  eventSource: 's3.amazonaws.com',
  probes: {
    'AWS::S3::Bucket': {
      actions: ['s3:ListBucket', 's3:ListAllMyBuckets', 's3:GetBucketTagging'],
      deletedBy: { DeleteBucket: 'bucketName' },
      policy: { action: 's3:GetBucketPolicy', noneOn: ['NoSuchBucketPolicy'], read: policyOf },
      id: BUCKET_NAME,
      call: 'HeadBucket',
      read: readBucket,
      list: listOf(
        'ListBuckets',
        (aws) => bucketPages(aws),
        (page) => page.Buckets?.map((it) => [it.Name, { ...PRESENT, changedAt: it.CreationDate?.toISOString() }]),
      ),
    },
    'AWS::S3::BucketPolicy': {
      needs: ['Bucket'],
      deletedBy: { DeleteBucketPolicy: 'bucketName' },
      id: OPAQUE_ID,
      call: 'GetBucketPolicy',
      goneOn: ['NoSuchBucketPolicy', 'NoSuchBucket'],
      read: (aws, { text }) => answers(policyOf(aws, text('Bucket', BUCKET_NAME))),
    },
    // Listed, because HeadObject needs the right to read the object.
    [S3_OBJECT_TYPE]: {
      actions: ['s3:ListBucket', 's3:ListBucketVersions'],
      needs: ['Bucket', 'Key', 'VersionId'],
      id: OPAQUE_ID,
      call: 'ListObjects',
      goneOn: ['NoSuchBucket'],
      async read(aws, { text, optionalText }) {
        const bucket = text('Bucket', BUCKET_NAME);
        const key = text('Key', OPAQUE_ID);
        const versionId = optionalText('VersionId', OPAQUE_ID);
        return presentIf(await (versionId ? hasVersion(aws, bucket, key, versionId) : hasObject(aws, bucket, key)));
      },
      parent: ({ text }) => text('Bucket', BUCKET_NAME),
      // The list shows current objects, and so says nothing of one version.
      key: ({ text, has }) => (has('VersionId') ? undefined : text('Key', OPAQUE_ID)),
      list: listOf(
        'ListObjectsV2',
        (client, Bucket) => paginateListObjectsV2({ client }, { Bucket }),
        (page) => page.Contents?.map((object) => object.Key),
      ),
    },
  },
});
