import {
  CloudWatchLogsClient,
  DescribeLogGroupsCommand,
  DescribeQueryDefinitionsCommand,
  ListTagsForResourceCommand,
  type LogGroup,
  paginateDescribeLogGroups,
  paginateDescribeMetricFilters,
  paginateDescribeSubscriptionFilters,
} from '@aws-sdk/client-cloudwatch-logs';
import { firstOf, paged } from '../aws/paging.ts';
import { present, presentIf, tagsOfSuspect } from './runner/answer.ts';
import { type ListedEntry, listOf } from './runner/bulk.ts';
import { amongChildren } from './runner/children.ts';
import { defineService, UUID } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const GROUP_NAME = /^[\w./#-]+$/;
const filter = {
  needs: ['LogGroupName'],
  id: /^[^:*|]+$/,
  goneOn: ['ResourceNotFoundException'],
};

// Lambda makes a deleted group again, under the same name and without its settings: the time tells them apart.
const sightings = (page: { logGroups?: LogGroup[] }): ListedEntry[] =>
  page.logGroups?.map((group) => [group.logGroupName, present({ created: group.creationTime })]) ?? [];

const groupOf = ({ text }: ProbedResource) => text('LogGroupName', GROUP_NAME);

const queries = listOf(
  'DescribeQueryDefinitions',
  async function* (aws: CloudWatchLogsClient) {
    // Each call shows the queries of one language, and the first is the default.
    for (const queryLanguage of [undefined, 'SQL', 'PPL'] as const) {
      yield* paged(
        (nextToken) => aws.send(new DescribeQueryDefinitionsCommand({ queryLanguage, maxResults: 1000, nextToken })),
        (page): string | undefined => page.nextToken,
      );
    }
  },
  (page) => page.queryDefinitions?.map((query) => query.queryDefinitionId),
);

export const service = defineService<CloudWatchLogsClient>({
  client: CloudWatchLogsClient,
  eventSource: 'logs.amazonaws.com',
  probes: {
    'AWS::Logs::LogGroup': {
      actions: ['logs:DescribeLogGroups', 'logs:ListTagsForResource'],
      deletedBy: { DeleteLogGroup: 'logGroupName' },
      id: GROUP_NAME,
      call: 'DescribeLogGroups',
      async read(client, subject) {
        const { id } = subject;
        const pages = paginateDescribeLogGroups({ client }, { logGroupNamePrefix: id });
        const group = await firstOf(pages, (page) => page.logGroups?.find((it) => it.logGroupName === id));
        if (!group) return presentIf(false);
        const resourceArn = group.arn?.replace(/:\*$/, '');
        const readTags = async () => (await client.send(new ListTagsForResourceCommand({ resourceArn }))).tags;
        return present({ created: group.creationTime, tags: await tagsOfSuspect(subject, readTags) });
      },
      list: listOf('DescribeLogGroups', (client) => paginateDescribeLogGroups({ client }, { limit: 50 }), sightings),
      batch: {
        call: 'DescribeLogGroups',
        size: 50,
        read: async (aws, logGroupIdentifiers) =>
          sightings(await aws.send(new DescribeLogGroupsCommand({ logGroupIdentifiers }))),
      },
    },
    'AWS::Logs::MetricFilter': {
      ...filter,
      deletedBy: { DeleteMetricFilter: 'filterName' },
      call: 'DescribeMetricFilters',
      read: amongChildren(
        groupOf,
        (client: CloudWatchLogsClient, logGroupName) => paginateDescribeMetricFilters({ client }, { logGroupName }),
        (page) => page.metricFilters?.map((it) => it.filterName),
      ),
    },
    'AWS::Logs::SubscriptionFilter': {
      ...filter,
      deletedBy: { DeleteSubscriptionFilter: 'filterName' },
      call: 'DescribeSubscriptionFilters',
      read: amongChildren(
        groupOf,
        (client: CloudWatchLogsClient, logGroupName) =>
          paginateDescribeSubscriptionFilters({ client }, { logGroupName }),
        (page) => page.subscriptionFilters?.map((it) => it.filterName),
      ),
    },
    'AWS::Logs::QueryDefinition': {
      idIsNeverReissued: true,
      deletedBy: { DeleteQueryDefinition: 'queryDefinitionId' },
      id: UUID,
      call: 'DescribeQueryDefinitions',
      read: async (aws, { id }) => presentIf(await firstOf(queries.pages(aws, ''), (ids) => ids.includes(id))),
      list: queries,
    },
  },
});
