import {
  DescribeTableCommand,
  DynamoDBClient,
  ListTagsOfResourceCommand,
  paginateListTables,
} from '@aws-sdk/client-dynamodb';
import { allOf, pagedByNextToken } from '../aws/paging.ts';
import { present, tagsOfSuspect, unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService, type Probe } from './runner/declaration.ts';

const table: Probe<DynamoDBClient> = {
  actions: ['dynamodb:DescribeTable', 'dynamodb:ListTables', 'dynamodb:ListTagsOfResource'],
  listHidesAge: true,
  deletedBy: { DeleteTable: 'tableName' },
  id: /^[\w.-]{3,255}$/,
  call: 'DescribeTable',
  goneOn: ['ResourceNotFoundException'],
  async read(aws, subject) {
    const { Table } = await aws.send(new DescribeTableCommand({ TableName: subject.id }));
    const tags = await tagsOfSuspect(subject, () =>
      allOf(
        pagedByNextToken((NextToken) =>
          aws.send(new ListTagsOfResourceCommand({ ResourceArn: Table?.TableArn, NextToken })),
        ),
        (page) => page.Tags,
      ),
    );
    const live = present({ created: Table?.CreationDateTime, uniqueId: Table?.TableId, tags });
    return unlessState(Table?.TableStatus, ['DELETING'], live);
  },
  // Still shows a table for the moments that its deletion takes. That cannot be cancelled, so no rescue is missed.
  list: listOf(
    'ListTables',
    (client) => paginateListTables({ client }, { Limit: 100 }),
    (page) => page.TableNames,
  ),
};

export const service = defineService<DynamoDBClient>({
  client: DynamoDBClient,
  eventSource: 'dynamodb.amazonaws.com',
  // A global table always has a replica in its stack's region, and that is the one read.
  probes: { 'AWS::DynamoDB::Table': table, 'AWS::DynamoDB::GlobalTable': table },
});
