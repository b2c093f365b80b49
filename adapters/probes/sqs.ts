import { GetQueueAttributesCommand, ListQueueTagsCommand, paginateListQueues, SQSClient } from '@aws-sdk/client-sqs';
import { nameOf } from '../../core/catalog/types.ts';
import { isAwsError } from '../aws/errors.ts';
import { firstOf } from '../aws/paging.ts';
import {
  ambiguous,
  gone,
  onAllOf,
  type ProbeAnswer,
  present,
  presentIf,
  secondCall,
  tagsOfSuspect,
} from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService, OPAQUE_ID } from './runner/declaration.ts';
import { type ProbedResource, requireHere } from './runner/probed-resource.ts';

const QUEUE_URL = /^https?:\/\/[^/]+\/\d{12}\/[\w-]+(?:\.fifo)?$/;

// One queue has several host names, so the path is what identifies it.
const pathOf = (url: string) => url.split('/').slice(-2).join('/');

// Without MaxResults the reply stops at 1,000 queues and gives no token.
const queuePages = (client: SQSClient, QueueNamePrefix?: string) =>
  paginateListQueues({ client }, { MaxResults: 1000, QueueNamePrefix });

async function describeQueue(aws: SQSClient, QueueUrl: string) {
  const command = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['CreatedTimestamp', 'Policy'] });
  return (await aws.send(command)).Attributes ?? {};
}

/** QueueDoesNotExist can also mean "no access", so the list has the last word. */
async function readQueue(
  aws: SQSClient,
  { place, share }: ProbedResource,
  url: string,
  judge: (attributes: Awaited<ReturnType<typeof describeQueue>> | undefined) => ProbeAnswer | Promise<ProbeAnswer>,
): Promise<ProbeAnswer> {
  const [account] = pathOf(url).split('/');
  const name = nameOf('AWS::SQS::Queue', url);
  requireHere(place, { account, region: /[/.]([a-z]+(?:-[a-z]+)+-\d+)\./.exec(url)?.[1] });
  try {
    return judge(await share(aws, describeQueue, url));
  } catch (error) {
    if (!isAwsError(error, 'QueueDoesNotExist')) throw error;
    const listed = firstOf(queuePages(aws, name), (page) => page.QueueUrls?.find((it) => pathOf(it) === pathOf(url)));
    if (await secondCall('SQS ListQueues', listed)) return judge(undefined);
    return gone('answered QueueDoesNotExist, and ListQueues does not show the queue');
  }
}

const actions = ['sqs:GetQueueAttributes', 'sqs:ListQueues'];

export const service = defineService<SQSClient>({
  client: SQSClient,
  eventSource: 'sqs.amazonaws.com',
  probes: {
    'AWS::SQS::Queue': {
      actions: [...actions, 'sqs:ListQueueTags'],
      listHidesAge: true,
      deletedBy: { DeleteQueue: 'queueUrl' },
      policy: { action: 'sqs:GetQueueAttributes', read: async (aws, url) => (await describeQueue(aws, url)).Policy },
      id: QUEUE_URL,
      call: 'GetQueueAttributes',
      read: (aws, subject) =>
        readQueue(aws, subject, subject.id, async (attributes) => {
          const readTags = async () => (await aws.send(new ListQueueTagsCommand({ QueueUrl: subject.id }))).Tags;
          const tags = await tagsOfSuspect(subject, readTags);
          return present({ created: Number(attributes?.CreatedTimestamp) * 1000, tags });
        }),
      key: ({ id }) => pathOf(id),
      list: listOf(
        'ListQueues',
        (aws) => queuePages(aws),
        (page) => page.QueueUrls?.map(pathOf),
      ),
    },
    'AWS::SQS::QueuePolicy': {
      actions,
      needs: ['Queues'],
      id: OPAQUE_ID,
      call: 'GetQueueAttributes',
      read: (aws, subject) =>
        onAllOf(subject.texts('Queues', QUEUE_URL), (url) =>
          readQueue(aws, subject, url, (attributes) =>
            attributes ? presentIf(attributes.Policy) : ambiguous('answered QueueDoesNotExist for a listed queue'),
          ),
        ),
    },
  },
});
