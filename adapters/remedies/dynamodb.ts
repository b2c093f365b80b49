import {
  CreateTableCommand,
  DescribeContinuousBackupsCommand,
  DescribeTableCommand,
  DescribeTimeToLiveCommand,
  DynamoDBClient,
  ListTagsOfResourceCommand,
  type TableDescription,
  UpdateContinuousBackupsCommand,
  UpdateTimeToLiveCommand,
} from '@aws-sdk/client-dynamodb';
import type { PropertiesOf } from '../../core/catalog/remedies.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { allOf, pagedByNextToken } from '../aws/paging.ts';
import { fromTagList, NotYet, type Recreator, type Setting, toTagList, type Work } from './recreator.ts';

type TableWork = Work<PropertiesOf<'AWS::DynamoDB::Table'>>;

export const table: Recreator<'AWS::DynamoDB::Table'> = {
  async tags({ session, id }) {
    const dynamo = session.client(DynamoDBClient);
    const reply = await unlessError('dynamodb:DescribeTable', ['ResourceNotFoundException'], () =>
      dynamo.send(new DescribeTableCommand({ TableName: id })),
    );
    if (!reply) return undefined;
    // Tags cannot be read while a table is being created.
    if (reply.Table?.TableStatus === 'CREATING' || reply.Table?.TableStatus === 'DELETING') throw new NotYet();
    const ResourceArn = reply.Table?.TableArn;
    const pages = pagedByNextToken((NextToken) =>
      dynamo.send(new ListTagsOfResourceCommand({ ResourceArn, NextToken })),
    );
    const tags = await unlessError('dynamodb:ListTagsOfResource', ['ResourceNotFoundException'], () =>
      allOf(pages, (page) => page.Tags),
    );
    if (!tags) throw new NotYet();
    return fromTagList(tags);
  },
  create({ session, id, properties, write }, tags) {
    const { TimeToLiveSpecification: _ttl, PointInTimeRecoverySpecification: _recovery, ...declared } = properties;
    const { SSESpecification: encryption, StreamSpecification: stream, ResourcePolicy, ...settings } = declared;
    // Templates give an on-demand table a throughput of zero, which CreateTable refuses.
    const billed = <Part extends object>(part: Part): Part =>
      settings.BillingMode === 'PAY_PER_REQUEST' ? { ...part, ProvisionedThroughput: undefined } : part;
    const command = new CreateTableCommand({
      ...billed(settings),
      GlobalSecondaryIndexes: settings.GlobalSecondaryIndexes?.map(billed),
      TableName: id,
      SSESpecification: encryption && {
        Enabled: encryption.SSEEnabled,
        SSEType: encryption.SSEType,
        KMSMasterKeyId: encryption.KMSMasterKeyId,
      },
      StreamSpecification: stream && { ...stream, StreamEnabled: true },
      ResourcePolicy: ResourcePolicy?.PolicyDocument,
      Tags: toTagList(tags),
    });
    return write('dynamodb:CreateTable', () => session.client(DynamoDBClient).send(command), 'ResourceInUseException');
  },
  async misfits({ session, id, properties }) {
    const { Table } = await callAws('dynamodb:DescribeTable', () =>
      session.client(DynamoDBClient).send(new DescribeTableCommand({ TableName: id })),
    );
    return keysOf(Table ?? {}) === keysOf(properties) ? [] : ['KeySchema'];
  },
  settings: (work) => [...recovery(work), ...expiry(work)],
};

function keysOf({
  KeySchema = [],
  AttributeDefinitions = [],
}: Pick<TableDescription, 'KeySchema' | 'AttributeDefinitions'>): string {
  const types = new Map(AttributeDefinitions.map(({ AttributeName, AttributeType }) => [AttributeName, AttributeType]));
  return JSON.stringify(KeySchema.map(({ KeyType, AttributeName: name }) => [KeyType, name, types.get(name)]).sort());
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
