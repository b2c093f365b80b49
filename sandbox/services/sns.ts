import { randomUUID } from 'node:crypto';
import { AwsError } from '../aws-error.ts';
import type { Properties, Resource } from '../resource-table.ts';
import { defineSwitch } from '../switches.ts';
import { defineState, type Region } from '../world.ts';
import { authorizeTags, defineApi, joined, pager } from './model/api.ts';
import { definePolicyOn } from './model/host-list.ts';
import { defineKind, type Kind } from './model/kind.ts';
import { retag, tagList } from './model/tags.ts';
import { byId, fromAttributes, HOUR, pick, toAttributes } from './model/values.ts';

const subscriptionOutlivesTopic = defineSwitch({
  name: 'subscriptionOutlivesTopic',
  about: "A deleted topic's subscriptions can still be read and listed for hours, although they deliver nothing.",
  default: true,
});

/** The subscriptions of deleted topics, which only two calls still show, and the time at which SNS drops each. */
const orphansOf = defineState((_: Region) => new Map<Resource, number>());

function orphans(region: Region): Resource[] {
  const now = region.world.clock.now().getTime();
  return [...orphansOf(region)].flatMap(([orphan, until]) => (now < until ? [orphan] : []));
}

const topicOf = ({ properties }: Resource) => properties.TopicArn;

function subscribeInline(topic: Resource, region: Region): void {
  for (const inline of topic.properties.Subscription ?? [])
    subscribe(region, { ...inline, TopicArn: topic.physicalId });
}

const topics: Kind = defineKind('AWS::SNS::Topic', {
  missing: 'NotFoundException',
  notFound: () => 'Topic does not exist',
  physicalId(properties, naming) {
    properties.TopicName ??= naming.generatedName(250) + (properties.FifoTopic ? '.fifo' : '');
    return naming.region.arn('sns', properties.TopicName);
  },
  deletedBy: ['sns:DeleteTopic', byId('TopicArn')],
  create: subscribeInline,
  update: (topic, _, region) => subscribeInline(topic, region),
  afterRemoval(topic, region) {
    policies.set(region, topic.physicalId, undefined);
    for (const subscription of subscriptions.where(region, topicOf, topic.physicalId)) {
      subscriptions.remove(region, subscription);
      if (!region.world.switches.isOn(subscriptionOutlivesTopic)) continue;
      orphansOf(region).set(subscription, region.world.clock.now().getTime() + 10 * HOUR);
    }
  },
});

const subscriptions = defineKind('AWS::SNS::Subscription', {
  missing: 'NotFoundException',
  notFound: () => 'Subscription does not exist',
  physicalId: ({ TopicArn }) => `${TopicArn}:${randomUUID()}`,
  deletedBy: ['sns:Unsubscribe', byId('SubscriptionArn')],
  create: ({ properties }, region) => topics.failIfDeleted(region, properties.TopicArn),
});

const policies = definePolicyOn(topics, 'AWS::SNS::TopicPolicy', 'Topics', [
  'sns:SetTopicAttributes',
  ({ properties }) => ({ TopicArn: properties.Topics?.[0], AttributeName: 'Policy' }),
]);

function subscribe(region: Region, wanted: Properties): Resource {
  const isSame = ({ properties }: Resource) =>
    properties.Protocol === wanted.Protocol && properties.Endpoint === wanted.Endpoint;
  return subscriptions.where(region, topicOf, wanted.TopicArn).find(isSame) ?? subscriptions.create(region, wanted);
}

const defaultPolicy = ({ physicalId, account }: Resource) => ({
  Version: '2008-10-17',
  Id: '__default_policy_ID',
  Statement: [
    {
      Sid: '__default_statement_ID',
      Effect: 'Allow',
      Principal: { AWS: '*' },
      Action: ['SNS:GetTopicAttributes', 'SNS:SetTopicAttributes', 'SNS:Subscribe', 'SNS:Publish'],
      Resource: physicalId,
      Condition: { StringEquals: { 'AWS:SourceOwner': account } },
    },
  ],
});

function attributesOf(region: Region, topic: Resource): Record<string, string> {
  const { TopicName: _name, Tags: _tags, Subscription: _inline, ...settings } = topic.properties;
  const Policy = policies.get(region, topic.physicalId) ?? defaultPolicy(topic);
  return toAttributes({ DisplayName: '', ...settings, TopicArn: topic.physicalId, Owner: topic.account, Policy });
}

function configure(region: Region, topic: Resource, { Policy, ...attributes }: Record<string, string>): undefined {
  if (Policy !== undefined) policies.set(region, topic.physicalId, Policy);
  topics.change(region, topic, fromAttributes(attributes));
}

/** The calls on tags have a not-found error of their own. */
function taggedTopic(region: Region, arn: string | undefined): Resource {
  const topic = topics.find(region, arn);
  if (!topic) throw new AwsError('ResourceNotFoundException', 'Resource does not exist');
  return topic;
}

/** Endpoints confirm at once, unless a test sets `data.isPending`. A list hides the ARN of one that has not. */
const summary = ({ physicalId, properties, account, data }: Resource) => ({
  ...pick(properties, 'TopicArn', 'Protocol', 'Endpoint'),
  SubscriptionArn: data.isPending ? 'PendingConfirmation' : physicalId,
  Owner: account,
});

const page = pager(100);

export const sns = defineApi({
  name: 'sns',
  deniedError: 'AuthorizationErrorException',
  sdk: () => import('@aws-sdk/client-sns'),
  // The calls that take a subscription's ARN support no resource-level permissions.
  resource: ({ TopicArn, ResourceArn, Name }, region) => TopicArn ?? ResourceArn ?? (Name && region.arn('sns', Name)),
})({
  CreateTopic({ Name = '', Attributes = {}, Tags }, call) {
    const { region } = call;
    const TopicArn = region.arn('sns', Name);
    authorizeTags(call, Tags, 'sns:TagResource', TopicArn);
    const holder = topics.find(region, TopicArn);
    if (!holder) configure(region, topics.create(region, { TopicName: Name, Tags }), Attributes);
    else if (Object.entries(Attributes).some(([name, value]) => attributesOf(region, holder)[name] !== value)) {
      throw new AwsError('InvalidParameterException', 'Topic already exists with different attributes');
    }
    return { TopicArn };
  },
  DeleteTopic({ TopicArn }, { region }) {
    const topic = topics.find(region, TopicArn);
    if (topic) topics.delete(region, topic);
  },
  GetTopicAttributes: ({ TopicArn }, { region }) => ({
    Attributes: attributesOf(region, topics.need(region, TopicArn)),
  }),
  SetTopicAttributes: ({ TopicArn, AttributeName = '', AttributeValue = '' }, { region }) =>
    configure(region, topics.need(region, TopicArn), { [AttributeName]: AttributeValue }),
  ListTopics({ NextToken: token }, call) {
    const [Topics, NextToken] = page(call, topics.all(call.region), [token], (topic) => ({
      TopicArn: topic.physicalId,
    }));
    return { Topics, NextToken };
  },
  Subscribe({ TopicArn, Protocol, Endpoint, Attributes }, call) {
    const { region } = call;
    const role = Attributes?.SubscriptionRoleArn;
    const context = { 'iam:PassedToService': 'sns.amazonaws.com' };
    if (role) call.authorize({ action: 'iam:PassRole', resource: role, context });
    topics.need(region, TopicArn);
    return {
      SubscriptionArn: subscribe(region, { TopicArn, Protocol, Endpoint, ...fromAttributes(Attributes) }).physicalId,
    };
  },
  Unsubscribe: ({ SubscriptionArn }, { region }) =>
    subscriptions.delete(region, subscriptions.need(region, SubscriptionArn)),
  GetSubscriptionAttributes({ SubscriptionArn }, { region }) {
    const subscription =
      orphans(region).find(({ physicalId }) => physicalId === SubscriptionArn) ??
      subscriptions.need(region, SubscriptionArn);
    return {
      Attributes: toAttributes({
        ...subscription.properties,
        ...summary(subscription),
        SubscriptionArn,
        PendingConfirmation: subscription.data.isPending === true,
      }),
    };
  },
  ListSubscriptions({ NextToken: token }, call) {
    const [Subscriptions, NextToken] = page(
      call,
      joined(subscriptions.all(call.region), orphans(call.region)),
      [token],
      summary,
    );
    return { Subscriptions, NextToken };
  },
  ListSubscriptionsByTopic({ TopicArn, NextToken: token }, call) {
    const found = subscriptions.where(call.region, topicOf, topics.need(call.region, TopicArn).physicalId);
    const [Subscriptions, NextToken] = page(call, found, [token], summary);
    return { Subscriptions, NextToken };
  },
  ListTagsForResource: ({ ResourceArn }, { region }) => ({
    Tags: tagList(taggedTopic(region, ResourceArn).properties.Tags),
  }),
  TagResource: ({ ResourceArn, Tags }, { region }) => retag(taggedTopic(region, ResourceArn), Tags),
  UntagResource: ({ ResourceArn, TagKeys }, { region }) => retag(taggedTopic(region, ResourceArn), [], TagKeys),
});
