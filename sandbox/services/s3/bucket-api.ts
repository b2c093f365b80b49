import type { BucketLocationConstraint } from '@aws-sdk/client-s3';
import { AwsError } from '../../aws-error.ts';
import type { Resource } from '../../resource-table.ts';
import type { Call } from '../../service.ts';
import { defineSwitch } from '../../switches.ts';
import { authorizeTags, defineApi, joined, pager, withPrefix } from '../model/api.ts';
import { tagList, tagsWithStack } from '../model/tags.ts';
import { asText, defined, fromJson } from '../model/values.ts';
import {
  accessDenied,
  bucketPolicies,
  buckets,
  DEFAULT_SETTINGS,
  NOT_EMPTY,
  objectsOf,
  reachBucket,
  s3Arn,
} from './buckets.ts';

const headHidesAbsence = defineSwitch({
  name: 'headBucketAnswers403WhenMissing',
  about: 'HeadBucket answers 403 for a bucket that does not exist.',
  default: false,
});

function bucketsOf({ world, region }: Call, only: string | undefined, prefix: string | undefined): readonly Resource[] {
  const regions = world.regions().filter(({ account, name }) => account === region.account && name === (only ?? name));
  return joined(...regions.map((one) => withPrefix(buckets.all(one), prefix)));
}

export const s3Buckets = defineApi({
  name: 's3',
  sdk: () => import('@aws-sdk/client-s3'),
  resource: s3Arn,
})({
  CreateBucket(
    {
      Bucket,
      ObjectOwnership,
      ObjectLockEnabledForBucket: ObjectLockEnabled,
      CreateBucketConfiguration: { LocationConstraint, Tags } = {},
    },
    call,
  ) {
    const { region, world } = call;
    if (LocationConstraint !== (region.name === 'us-east-1' ? undefined : region.name)) {
      throw new AwsError('IllegalLocationConstraintException', 'The location does not match the endpoint.');
    }
    authorizeTags(call, Tags, 's3:TagResource', s3Arn({ Bucket }));
    if (ObjectOwnership) call.authorize({ action: 's3:PutBucketOwnershipControls', resource: s3Arn({ Bucket }) });
    for (const action of ObjectLockEnabled ? ['s3:PutBucketObjectLockConfiguration', 's3:PutBucketVersioning'] : []) {
      call.authorize({ action, resource: s3Arn({ Bucket }) });
    }
    const holder = world.findAnywhere(buckets.type, Bucket);
    if (holder && holder.account !== region.account) {
      throw new AwsError('BucketAlreadyExists', 'The requested bucket name is not available.', { status: 409 });
    }
    // Only us-east-1 answers 200 for a bucket that the caller has already.
    if (holder && (holder.region !== region.name || region.name !== 'us-east-1')) {
      throw new AwsError('BucketAlreadyOwnedByYou', 'You already own this bucket.', { status: 409 });
    }
    const OwnershipControls = ObjectOwnership && { Rules: [{ ObjectOwnership }] };
    if (!holder)
      buckets.create(region, { ...DEFAULT_SETTINGS, BucketName: Bucket, Tags, OwnershipControls, ObjectLockEnabled });
    return { Location: `/${Bucket}` };
  },
  DeleteBucket(input, call) {
    const bucket = reachBucket(input, call);
    if (objectsOf(bucket).size > 0) throw new AwsError('BucketNotEmpty', NOT_EMPTY, { status: 409 });
    buckets.delete(call.region, bucket);
  },
  HeadBucket: {
    action: 's3:ListBucket',
    handle(input, call) {
      if (call.world.findAnywhere(buckets.type, input.Bucket)) return { BucketRegion: reachBucket(input, call).region };
      throw call.world.switches.isOn(headHidesAbsence) ? accessDenied() : new AwsError('NotFound', '', { status: 404 });
    },
  },
  ListBuckets: {
    action: 's3:ListAllMyBuckets',
    handle({ BucketRegion, Prefix, MaxBuckets, ContinuationToken: token }, call) {
      const found = bucketsOf(call, BucketRegion, Prefix);
      const isPaged = Object.keys(defined({ BucketRegion, Prefix, MaxBuckets, token })).length > 0;
      const view = ({ physicalId, createdAt, region }: Resource) => ({
        Name: physicalId,
        CreationDate: createdAt,
        BucketRegion: isPaged ? region : undefined,
      });
      if (!isPaged) return { Buckets: found.map(view) };
      const [Buckets, ContinuationToken] = pager(10_000)(call, found, [token, MaxBuckets], view);
      return { Buckets, ContinuationToken, Prefix };
    },
  },
  GetBucketLocation(input, call) {
    const { region } = call.world.findAnywhere(buckets.type, input.Bucket) ?? reachBucket(input, call);
    return { LocationConstraint: region === 'us-east-1' ? undefined : (region as BucketLocationConstraint) };
  },
  GetBucketTagging(input, call) {
    const TagSet = tagList(tagsWithStack(reachBucket(input, call)));
    if (TagSet.length === 0) throw new AwsError('NoSuchTagSet', 'The TagSet does not exist', { status: 404 });
    return { TagSet };
  },
  PutBucketTagging: (input, call) =>
    buckets.change(call.region, reachBucket(input, call), { Tags: input.Tagging?.TagSet }),
  GetBucketPolicy(input, call) {
    const policy = bucketPolicies.find(call.region, reachBucket(input, call).physicalId);
    if (!policy) throw new AwsError('NoSuchBucketPolicy', 'The bucket policy does not exist', { status: 404 });
    return { Policy: asText(policy.properties.PolicyDocument) };
  },
  PutBucketPolicy(input, call) {
    const Bucket = reachBucket(input, call).physicalId;
    bucketPolicies.create(call.region, { Bucket, PolicyDocument: fromJson(input.Policy) });
  },
  DeleteBucketPolicy(input, call) {
    const policy = bucketPolicies.find(call.region, reachBucket(input, call).physicalId);
    if (policy) bucketPolicies.delete(call.region, policy);
  },
});
