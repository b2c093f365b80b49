import type { Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';
import type { AccessQuestion } from '../model/ports/access.ts';
import { SAMPLE_NAME } from './trial-reads.ts';

/** IAM's simulator takes no wildcard in an action, so one action that Unwedge calls is asked about in its place. */
const STAND_INS = new Map([
  ['kms:GenerateDataKey*', 'kms:GenerateDataKey'],
  ['dynamodb:Describe*', 'dynamodb:DescribeContinuousBackups'],
  ['ecr:Get*Policy', 'ecr:GetRepositoryPolicy'],
  ['iam:List*Role*', 'iam:ListRolePolicies'],
  ['logs:Tag*', 'logs:TagResource'],
  ['s3:GetBucket*', 's3:GetBucketTagging'],
  ['s3:Get*Configuration', 's3:GetEncryptionConfiguration'],
  ['s3:PutBucket*', 's3:PutBucketTagging'],
  ['s3:Put*Configuration', 's3:PutEncryptionConfiguration'],
  ['sns:List*', 'sns:ListTagsForResource'],
]);

export const standInFor = (action: string): string => STAND_INS.get(action) ?? action;

/** Asks about the grant's first resource, with a made-up name for each wildcard. */
export function questionAbout({ Action, Resource: [resource = '*'], Condition }: Grant, place: Place): AccessQuestion {
  const conditions = Object.entries({ ...Condition?.StringEquals, ...Condition?.StringLike, ...Condition?.Bool }).map(
    ([key, values]) => [
      key,
      // The only patterns are service endpoints, such as `lambda.*`.
      String([values].flat()[0]).replace('*', `${place.region}.amazonaws.com`),
    ],
  );
  return {
    actions: Action.map(standInFor).filter((action) => !action.includes('*')),
    resource: resource === '*' ? resource : resource.replaceAll('*', SAMPLE_NAME),
    context: { 'aws:RequestedRegion': place.region, ...Object.fromEntries(conditions) },
  };
}
