import * as z from 'zod';
import type { Types } from '../description.ts';
import { allowIn, anyKey } from '../grants.ts';
import { count, optionals, tags, text } from '../property-values.ts';

export const holdData = 'AWS::Logs::LogGroup';
// Not CDK's Custom::LogRetention: with the RemovalPolicy `destroy`, deleting it deletes the log group.
export const holdNoData = 'AWS::Logs::(MetricFilter|QueryDefinition|ResourcePolicy|SubscriptionFilter)';

const logGroup = () =>
  optionals({
    LogGroupName: text,
    KmsKeyId: text,
    LogGroupClass: z.enum(['STANDARD', 'INFREQUENT_ACCESS', 'DELIVERY']),
    RetentionInDays: count,
    Tags: tags,
  });

export const types = {
  'AWS::Logs::LogGroup': {
    arn: 'logs:log-group:',
    attributes: { Arn: ({ name, arn }) => name && `${arn}:*` },
    recreate: {
      schema: logGroup,
      // Logs names a group with `:*` for most actions, and without it for those on tags.
      grants: ({ arn, place, declares }) => [
        allowIn('logs', 'CreateLogGroup ListTagsForResource PutRetentionPolicy Tag*', arn, `${arn}:*`),
        allowIn('logs', 'DescribeLogGroups', '*'),
        ...(declares('KmsKeyId') ? [allowIn('kms', 'DescribeKey', anyKey(place))] : []),
      ],
    },
    revertGrants: ({ arn, physicalId }) => [
      allowIn('logs', 'PutRetentionPolicy TagResource UntagResource', arn, ...(physicalId === '*' ? [] : [`${arn}:*`])),
    ],
    safeReverts: { upwards: 'RetentionInDays' },
  },
  'Custom::LogRetention': {
    hangsOn: {
      host: 'AWS::Logs::LogGroup',
      via: 'LogGroupName',
      schema: () => z.object({ RetentionInDays: count.optional() }),
    },
  },
} satisfies Types;
