import * as z from 'zod';
import type { Grant } from '../../model/grant.ts';
import type { Blueprint } from '../../model/ports/remedies.ts';
import { ID_AS_ARN, itsName, LAST_SEGMENT, type Types } from '../description.ts';
import { allowIn, passedTo } from '../grants.ts';
import { flag, jsonText, optionals, resourcePolicy, tags, text } from '../property-values.ts';

export const holdNoData = 'AWS::SNS::(Subscription|Topic|TopicInlinePolicy|TopicPolicy)';

const topic = () =>
  optionals({
    TopicName: text,
    DisplayName: text,
    FifoTopic: flag,
    FifoThroughputScope: text,
    ContentBasedDeduplication: flag,
    KmsMasterKeyId: text,
    SignatureVersion: text,
    TracingConfig: text,
    ArchivePolicy: jsonText,
    Subscription: z.array(z.strictObject({ Protocol: text, Endpoint: text })),
    Tags: tags,
  });

const subscription = () =>
  optionals({
    Endpoint: text,
    RawMessageDelivery: flag,
    FilterPolicy: jsonText,
    FilterPolicyScope: text,
    DeliveryPolicy: jsonText,
    RedrivePolicy: jsonText,
    SubscriptionRoleArn: text,
  }).extend({ TopicArn: text, Protocol: text });

// More would not fit a session policy.
const MAX_ROLES_NAMED = 5;

/** A subscription to Firehose hands SNS the role that writes to the stream. */
function subscriptionGrants(topicId: string, attachments: Blueprint[]): Grant[] {
  const declared = attachments.map(({ properties }) => properties.SubscriptionRoleArn);
  const roles = [...new Set(declared.filter((role) => typeof role === 'string'))];
  if (topicId === '*' || roles.length > MAX_ROLES_NAMED) return [passedTo('sns', ['*'])];
  return roles.length > 0 ? [passedTo('sns', roles)] : [];
}

const CONFIRMED_AT_ONCE = ['application', 'firehose', 'lambda', 'sms', 'sqs'];

const host = 'AWS::SNS::Topic';

export const types = {
  'AWS::SNS::Subscription': {
    hangsOn: { host, via: 'TopicArn', schema: subscription },
    deletedByAws: ({ Protocol }) =>
      !CONFIRMED_AT_ONCE.includes(String(Protocol).toLowerCase()) &&
      'SNS itself deletes a subscription that its endpoint does not confirm within a few days',
  },
  'AWS::SNS::Topic': {
    name: LAST_SEGMENT,
    arn: 'sns:',
    idInArn: /^sns:[\w.-]+$/,
    attributes: { TopicArn: ID_AS_ARN, TopicName: itsName },
    recreate: {
      schema: topic,
      grants: ({ arn, physicalId, attachments }) => [
        allowIn('sns', 'CreateTopic GetTopicAttributes List* SetTopicAttributes Subscribe TagResource', arn),
        ...subscriptionGrants(physicalId, attachments),
      ],
    },
    revertGrants: ({ arn }) => [allowIn('sns', 'SetTopicAttributes TagResource UntagResource', arn)],
  },
  'AWS::SNS::TopicInlinePolicy': { hangsOn: { host, via: 'TopicArn', schema: resourcePolicy } },
  'AWS::SNS::TopicPolicy': {
    hangsOn: { host, via: 'Topics', schema: resourcePolicy },
    worksLike: 'AWS::SNS::TopicInlinePolicy',
  },
} satisfies Types;
