import { itsArn, itsId, itsName, LAST_SEGMENT, type Types } from '../description.ts';
import { allowIn } from '../grants.ts';
import { count, flag, jsonText, optionals, resourcePolicy, tags, text } from '../property-values.ts';

export const holdData = 'AWS::SQS::Queue';
export const holdNoData = 'AWS::SQS::(QueueInlinePolicy|QueuePolicy)';

const queue = () =>
  optionals({
    QueueName: text,
    FifoQueue: flag,
    ContentBasedDeduplication: flag,
    DeduplicationScope: text,
    FifoThroughputLimit: text,
    DelaySeconds: count,
    MaximumMessageSize: count,
    MessageRetentionPeriod: count,
    ReceiveMessageWaitTimeSeconds: count,
    VisibilityTimeout: count,
    KmsMasterKeyId: text,
    KmsDataKeyReusePeriodSeconds: count,
    SqsManagedSseEnabled: flag,
    RedrivePolicy: jsonText,
    RedriveAllowPolicy: jsonText,
    Tags: tags,
  });

export const types = {
  'AWS::SQS::Queue': {
    // Its id is its URL.
    name: LAST_SEGMENT,
    arn: 'sqs:',
    attributes: { Arn: itsArn, QueueName: itsName, QueueUrl: itsId },
    recreate: {
      schema: queue,
      grants: ({ arn }) => [
        allowIn('sqs', 'CreateQueue GetQueueAttributes ListQueueTags SetQueueAttributes TagQueue', arn),
      ],
    },
    revertGrants: ({ arn }) => [allowIn('sqs', 'SetQueueAttributes TagQueue UntagQueue', arn)],
    safeReverts: {
      always: `VisibilityTimeout DelaySeconds ReceiveMessageWaitTimeSeconds MaximumMessageSize
        KmsDataKeyReusePeriodSeconds RedriveAllowPolicy`,
      upwards: 'MessageRetentionPeriod',
    },
  },
  'AWS::SQS::QueueInlinePolicy': { hangsOn: { host: 'AWS::SQS::Queue', via: 'Queue', schema: resourcePolicy } },
  'AWS::SQS::QueuePolicy': {
    hangsOn: { host: 'AWS::SQS::Queue', via: 'Queues', schema: resourcePolicy },
    worksLike: 'AWS::SQS::QueueInlinePolicy',
  },
} satisfies Types;
