import {
  CreateTopicCommand,
  ListTagsForResourceCommand,
  paginateListSubscriptionsByTopic,
  SetTopicAttributesCommand,
  SNSClient,
  SubscribeCommand,
} from '@aws-sdk/client-sns';
import { statementsOf } from '../../core/catalog/policy-effects.ts';
import type { AttachmentProperties } from '../../core/catalog/remedies.ts';
import { nameOf } from '../../core/catalog/types.ts';
import { own } from '../../core/model/values.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import {
  asAttributes,
  attached,
  fromTagList,
  type Recreator,
  type Setting,
  toTagList,
  type Work,
} from './recreator.ts';

const policyOf = (work: Work<unknown>) => attached(work, 'AWS::SNS::TopicPolicy', 'AWS::SNS::TopicInlinePolicy')[0];

export const topic: Recreator<'AWS::SNS::Topic'> = {
  async tags({ session, id }) {
    const reply = await unlessError('sns:ListTagsForResource', ['ResourceNotFoundException'], () =>
      session.client(SNSClient).send(new ListTagsForResourceCommand({ ResourceArn: id })),
    );
    return reply && fromTagList(reply.Tags);
  },
  create(work, tags) {
    const { session, id, properties, write } = work;
    const Policy = policyOf(work)?.properties.PolicyDocument;
    const { TopicName: _name, Tags: _tags, Subscription: _inline, FifoTopic, ...attributes } = properties;
    const command = new CreateTopicCommand({
      Name: nameOf('AWS::SNS::Topic', id),
      Attributes: asAttributes({ ...attributes, Policy, FifoTopic: FifoTopic || undefined }),
      Tags: toTagList(tags),
    });
    return write('sns:CreateTopic', () => session.client(SNSClient).send(command));
  },
  settings: (work) => [
    ...policy(work),
    ...(work.properties.Subscription ?? []).map((inline) =>
      subscription(work, 'Subscription', { ...inline, TopicArn: work.id }),
    ),
    ...attached(work, 'AWS::SNS::Subscription').map(({ name, properties }) => subscription(work, name, properties)),
  ],
};

function subscription(
  { session, write }: Work<unknown>,
  name: string,
  { TopicArn, Protocol, Endpoint, ...attributes }: AttachmentProperties<'AWS::SNS::Subscription'>,
): Setting {
  const client = session.client(SNSClient);
  const command = new SubscribeCommand({ TopicArn, Protocol, Endpoint, Attributes: asAttributes(attributes) });
  return {
    name,
    isSet: () =>
      callAws('sns:ListSubscriptionsByTopic', () =>
        firstOf(paginateListSubscriptionsByTopic({ client }, { TopicArn }), (page) =>
          page.Subscriptions?.some((one) => one.Protocol === Protocol && one.Endpoint === Endpoint),
        ),
      ).then(Boolean),
    set: () => write('sns:Subscribe', () => client.send(command)),
  };
}

// SNS gives a topic that has no policy one with this id. Templates often copy the id into a policy of their own.
const DEFAULT_POLICY_ID = '__default_policy_ID';

const outline = (document: string) =>
  JSON.stringify(statementsOf(document)?.map((statement) => [own(statement, 'Sid'), own(statement, 'Effect')]));

/** The topic is created with it, so this writes only if it has been lost since. */
function* policy(work: Work<unknown>): Iterable<Setting> {
  const declared = policyOf(work);
  if (!declared) return;
  const { session, id: TopicArn, write } = work;
  const AttributeValue = declared.properties.PolicyDocument;
  const command = new SetTopicAttributesCommand({ TopicArn, AttributeName: 'Policy', AttributeValue });
  yield {
    name: declared.name,
    async isSet() {
      const Policy = await work.livePolicy();
      return !!Policy && (!Policy.includes(DEFAULT_POLICY_ID) || outline(Policy) === outline(AttributeValue));
    },
    set: () => write('sns:SetTopicAttributes', () => session.client(SNSClient).send(command)),
  };
}
