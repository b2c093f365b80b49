import {
  CreateTableCommand,
  DescribeContinuousBackupsCommand,
  DescribeTimeToLiveCommand,
  DynamoDBClient,
  ListTagsOfResourceCommand,
  type TableDescription,
  TagResourceCommand,
  UpdateContinuousBackupsCommand,
  UpdateTimeToLiveCommand,
} from '@aws-sdk/client-dynamodb';
import { callAws, unlessError } from '../aws/errors.ts';
import { allOf, pagedByNextToken } from '../aws/paging.ts';
import { describeTable } from './dynamodb-reads.ts';
import { encryptionOf, policy, type TableWork, updates } from './dynamodb-settings.ts';
import { fromTagList, NotYet, type Recreator, type Setting, type Tags, toTagList } from './recreator.ts';

async function tagsOf({ session }: TableWork, { TableArn: ResourceArn, TableStatus }: TableDescription) {
  // Tags cannot be read while a table is being created.
  if (TableStatus === 'CREATING' || TableStatus === 'DELETING') throw new NotYet();
  const pages = pagedByNextToken((NextToken) =>
    session.client(DynamoDBClient).send(new ListTagsOfResourceCommand({ ResourceArn, NextToken })),
  );
  const tags = await unlessError('dynamodb:ListTagsOfResource', ['ResourceNotFoundException'], () =>
    allOf(pages, (page) => page.Tags),
  );
  if (!tags) throw new NotYet();
  return fromTagList(tags);
}

export const table: Recreator<'AWS::DynamoDB::Table'> = {
  async tags(work) {
    const live = await describeTable(work.session, work.id);
    return live && tagsOf(work, live);
  },
  create({ session, id, properties, write }, tags) {
    const { TimeToLiveSpecification: _ttl, PointInTimeRecoverySpecification: _recovery, ...declared } = properties;
    const { SSESpecification: _encryption, StreamSpecification: stream, ResourcePolicy, ...settings } = declared;
    // Templates give an on-demand table a throughput of zero, which CreateTable refuses.
    const billed = <Part extends object>(part: Part): Part =>
      settings.BillingMode === 'PAY_PER_REQUEST' ? { ...part, ProvisionedThroughput: undefined } : part;
    const command = new CreateTableCommand({
      ...billed(settings),
      GlobalSecondaryIndexes: settings.GlobalSecondaryIndexes?.map(billed),
      TableName: id,
      SSESpecification: encryptionOf(properties),
      StreamSpecification: stream && { ...stream, StreamEnabled: true },
      ResourcePolicy: ResourcePolicy?.PolicyDocument,
      Tags: toTagList(tags),
    });
    return write('dynamodb:CreateTable', () => session.client(DynamoDBClient).send(command), 'ResourceInUseException');
  },
  settings: (work) => [...recovery(work), ...expiry(work)],
  fromBackup: {
    restore: async (...request) => (await import('./backups/restore-table.ts')).restoreTable(...request),
    async settings(work, tags) {
      const live = await describeTable(work.session, work.id);
      if (!live) throw new NotYet();
      return [
        ...policy(work, live),
        tagging(work, live, tags),
        ...recovery(work),
        ...expiry(work),
        ...updates(work, live),
      ];
    },
  },
};

function tagging(work: TableWork, live: TableDescription, tags: Tags): Setting {
  const command = new TagResourceCommand({ ResourceArn: live.TableArn, Tags: toTagList(tags) });
  const tag = () => work.session.client(DynamoDBClient).send(command);
  return {
    name: 'Tags',
    async isSet() {
      const present = await tagsOf(work, live);
      return Object.entries(tags).every(([key, value]) => present[key] === value);
    },
    set: () => work.write('dynamodb:TagResource', tag, 'ResourceInUseException', 'LimitExceededException'),
  };
}

function* recovery({ session, id: TableName, properties, write }: TableWork): Iterable<Setting> {
  const { PointInTimeRecoverySpecification } = properties;
  if (!PointInTimeRecoverySpecification?.PointInTimeRecoveryEnabled) return;
  const dynamo = session.client(DynamoDBClient);
  const command = new UpdateContinuousBackupsCommand({
    TableName,
    PointInTimeRecoverySpecification: { ...PointInTimeRecoverySpecification, PointInTimeRecoveryEnabled: true },
  });
  yield {
    name: 'PointInTimeRecoverySpecification',
    async isSet() {
      const { ContinuousBackupsDescription: live } = await callAws('dynamodb:DescribeContinuousBackups', () =>
        dynamo.send(new DescribeContinuousBackupsCommand({ TableName })),
      );
      return live?.PointInTimeRecoveryDescription?.PointInTimeRecoveryStatus === 'ENABLED';
    },
    set: () =>
      write('dynamodb:UpdateContinuousBackups', () => dynamo.send(command), 'ContinuousBackupsUnavailableException'),
  };
}

function* expiry({ session, id: TableName, properties, write }: TableWork): Iterable<Setting> {
  const { Enabled, AttributeName } = properties.TimeToLiveSpecification ?? {};
  if (!Enabled) return;
  const dynamo = session.client(DynamoDBClient);
  const command = new UpdateTimeToLiveCommand({ TableName, TimeToLiveSpecification: { Enabled, AttributeName } });
  yield {
    name: 'TimeToLiveSpecification',
    async isSet() {
      const { TimeToLiveDescription: live } = await callAws('dynamodb:DescribeTimeToLive', () =>
        dynamo.send(new DescribeTimeToLiveCommand({ TableName })),
      );
      return live?.TimeToLiveStatus === 'ENABLED' || live?.TimeToLiveStatus === 'ENABLING';
    },
    set: () => write('dynamodb:UpdateTimeToLive', () => dynamo.send(command), 'ResourceInUseException'),
  };
}
