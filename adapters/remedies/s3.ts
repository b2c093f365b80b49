import { type BucketLocationConstraint, paginateListBuckets, S3 } from '@aws-sdk/client-s3';
import { mayDeny } from '../../core/catalog/policy-effects.ts';
import { hasCode } from '../../core/model/errors.ts';
import { callAws, isAwsError, unlessError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import type { AwsSession } from '../aws/session.ts';
import {
  attached,
  fromTagList,
  type Recreator,
  SEAL,
  type Setting,
  sealingPolicy,
  toTagList,
  type Work,
} from './recreator.ts';
import { bucketSettings, cannedAclOf } from './s3-settings.ts';

export const bucket: Recreator<'AWS::S3::Bucket'> = {
  async tags({ session, id: Bucket }) {
    try {
      const reply = await unlessError('s3:GetBucketTagging', ['NoSuchBucket'], () =>
        session.client(S3).getBucketTagging({ Bucket, ExpectedBucketOwner: session.place.account }),
      );
      return reply && fromTagList(reply.TagSet);
    } catch (error) {
      // Names are global: a denial or a redirect means that the bucket is another account's or in another region.
      const isTaken = hasCode(error, 'AwsFailure') && isAwsError(error.cause, 'NoSuchTagSet', 'PermanentRedirect');
      if (isTaken || (hasCode(error, 'AccessDenied') && !(await isInAccount(session, Bucket)))) return {};
      throw error;
    }
  },
  create({ session, id: Bucket, properties, write }, tags) {
    const { region } = session.place;
    const create = () =>
      session.client(S3).createBucket({
        Bucket,
        // A bucket that has an ACL and declares no ownership dates from when this was the default.
        ObjectOwnership:
          properties.OwnershipControls?.Rules[0]?.ObjectOwnership ?? (cannedAclOf(properties) && 'ObjectWriter'),
        ObjectLockEnabledForBucket: properties.ObjectLockEnabled || undefined,
        CreateBucketConfiguration: {
          // us-east-1 is the one region that refuses to be named.
          LocationConstraint: region === 'us-east-1' ? undefined : (region as BucketLocationConstraint),
          Tags: toTagList(tags),
        },
      });
    return write('s3:CreateBucket', create, 'OperationAborted', 'BucketAlreadyOwnedByYou', 'BucketAlreadyExists');
  },
  settings: (work) => withPolicy(work, bucketSettings(work)),
};

function isInAccount(session: AwsSession, name: string) {
  const pages = paginateListBuckets({ client: session.client(S3) }, { Prefix: name });
  return callAws('s3:ListAllMyBuckets', () =>
    firstOf(pages, (page) => page.Buckets?.some(({ Name }) => Name === name)),
  );
}

/**
 * The policy comes last: it can let others in, or shut Unwedge out of the other settings. If it denies anything, a
 * policy that denies every use of an object stands in for it until then.
 */
function withPolicy(work: Work<unknown>, others: Setting[]): Setting[] {
  const [declared] = attached(work, 'AWS::S3::BucketPolicy');
  if (!declared) return others;
  const { session, id: Bucket, write } = work;
  const s3 = session.client(S3);
  const own = { Bucket, ExpectedBucketOwner: session.place.account };
  const policy = (Policy: string, isIt: (live: string) => boolean): Setting => ({
    name: declared.name,
    async isSet() {
      const live = await unlessError('s3:GetBucketPolicy', ['NoSuchBucketPolicy'], () => s3.getBucketPolicy(own));
      return live !== undefined && isIt(live.Policy ?? '');
    },
    set: () => write('s3:PutBucketPolicy', () => s3.putBucketPolicy({ ...own, Policy }), 'OperationAborted'),
  });
  const { PolicyDocument } = declared.properties;
  const last = policy(PolicyDocument, (live) => !live.includes(SEAL));
  if (others.length === 0 || !mayDeny(PolicyDocument)) return [...others, last];
  const seal = sealingPolicy({ Action: 's3:*', Resource: `arn:${session.place.partition}:s3:::${Bucket}/*` });
  // A read that lags can have the seal written over the policy, and show the policy still. So the one brings the other.
  const first = policy(seal, () => true);
  let isJustSealed = false;
  return [
    {
      ...first,
      set() {
        isJustSealed = true;
        return first.set();
      },
    },
    ...others,
    { ...last, isSet: async () => !isJustSealed && last.isSet() },
  ];
}
