import {
  GetSubscriptionAttributesCommand,
  GetTopicAttributesCommand,
  paginateListSubscriptionsByTopic,
  paginateListTopics,
  SNSClient,
} from '@aws-sdk/client-sns';
import { allOf } from '../aws/paging.ts';
import {
  ambiguous,
  answers,
  gone,
  goneOn,
  onAllOf,
  PRESENT,
  type ProbeAnswer,
  presentIf,
  secondCall,
} from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService, OPAQUE_ID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const TOPIC_ARN = arnOf('sns', /[\w-]+(?:\.fifo)?/);
const DEFAULT_POLICY_ID = '__default_policy_ID';

function isDefault(policy: string): boolean {
  const { Id, Statement = [] } = JSON.parse(policy);
  return Id === DEFAULT_POLICY_ID && [Statement].flat().every(({ Sid }) => Sid === '__default_statement_ID');
}

async function policyOf(aws: SNSClient, TopicArn: string) {
  return (await aws.send(new GetTopicAttributesCommand({ TopicArn }))).Attributes?.Policy;
}

const subscriptionsOf = (client: SNSClient, TopicArn: string) =>
  allOf(paginateListSubscriptionsByTopic({ client }, { TopicArn }), (page) => page.Subscriptions);

/** Every other call goes on showing a deleted topic's subscriptions for hours, also once a new topic has its name. */
async function readSubscription(aws: SNSClient, { id, share }: ProbedResource): Promise<ProbeAnswer> {
  const listed = await share(aws, subscriptionsOf, id.slice(0, id.lastIndexOf(':')));
  if (listed.some(({ SubscriptionArn }) => SubscriptionArn === id)) return PRESENT;
  // The list hides the ARN of one that awaits confirmation, which is then known by its endpoint.
  const hidden = listed.filter(({ SubscriptionArn }) => SubscriptionArn === 'PendingConfirmation');
  if (hidden.length === 0) return gone('does not show it');
  const asked = aws.send(new GetSubscriptionAttributesCommand({ SubscriptionArn: id })).then(({ Attributes = {} }) => {
    // A list can mask a password in a URL, so the endpoints of two web hooks may differ and still be the same.
    const isSame = ({ Protocol, Endpoint }: (typeof hidden)[number]) =>
      Protocol === Attributes.Protocol && (Endpoint === Attributes.Endpoint || Endpoint?.includes('****'));
    return presentIf(Attributes.PendingConfirmation !== 'false' && hidden.some(isSame));
  });
  const isMissing = (error: unknown) => ({ ...goneOn('NotFoundException')(error), evidence: 'does not show it' });
  return secondCall('SNS GetSubscriptionAttributes', asked.catch(isMissing));
}

export const service = defineService<SNSClient>({
  client: SNSClient,
  eventSource: 'sns.amazonaws.com',
  probes: {
    'AWS::SNS::Topic': {
      deletedBy: { DeleteTopic: 'topicArn' },
      policy: { action: 'sns:GetTopicAttributes', read: policyOf },
      id: TOPIC_ARN,
      call: 'GetTopicAttributes',
      goneOn: ['NotFoundException'],
      read: (aws, { id, share }) => answers(share(aws, policyOf, id)),
      list: listOf(
        'ListTopics',
        (client) => paginateListTopics({ client }, {}),
        (page) => page.Topics?.map((topic) => topic.TopicArn),
      ),
    },
    'AWS::SNS::Subscription': {
      actions: ['sns:GetSubscriptionAttributes', 'sns:ListSubscriptionsByTopic'],
      needs: ['Protocol'],
      idIsNeverReissued: true,
      deletedBy: { Unsubscribe: 'subscriptionArn' },
      id: arnOf('sns', /[\w.-]+:[\da-f-]{36}/),
      call: 'ListSubscriptionsByTopic',
      goneOn: ['NotFoundException'],
      read: readSubscription,
    },
    'AWS::SNS::TopicPolicy': {
      needs: ['Topics', 'PolicyDocument.Id'],
      id: OPAQUE_ID,
      call: 'GetTopicAttributes',
      read: (aws, { texts, objects, share }) =>
        onAllOf(texts('Topics', TOPIC_ARN), (topic) =>
          share(aws, policyOf, topic).then((policy) => {
            // Which attributes come back depends on the caller's permissions.
            if (!policy) return ambiguous('leaves the policy out');
            // A topic is never without a policy: removing one puts the default back. Templates also copy its id.
            if (!isDefault(policy)) return PRESENT;
            const declaredId = objects('PolicyDocument')[0]?.optionalText('Id', OPAQUE_ID);
            return declaredId === DEFAULT_POLICY_ID ? PRESENT : gone('shows the default policy');
          }, goneOn('NotFoundException')),
        ),
    },
  },
});
