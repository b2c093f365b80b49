import { randomUUID } from 'node:crypto';
import type { BackupSummary, TableDescription, TableStatus } from '@aws-sdk/client-dynamodb';
import { AwsError } from '../aws-error.ts';
import { HandlerError } from '../cloudformation/provider.ts';
import type { Properties, Resource } from '../resource-table.ts';
import { readRows } from '../runtime/table-rows.ts';
import { defineState, type Region } from '../world.ts';
import { authorizeTags, defineApi, firstFrom, pager, withPrefix } from './model/api.ts';
import { defineKind, type Kind, type KindDefinition, kindOf } from './model/kind.ts';
import { retag, tagList } from './model/tags.ts';
import { after, arnOf, byId, DAY, defined, fromJson, hex, MINUTE, pick, stateOf } from './model/values.ts';

const SCHEMA = ['KeySchema', 'AttributeDefinitions', 'GlobalSecondaryIndexes', 'LocalSecondaryIndexes'];
const PROTECTED = 'Resource cannot be deleted as it is currently protected against deletion.';

interface Backup {
  summary: BackupSummary;
  settings: Properties;
  rows: Promise<unknown[]>;
}

const backupsOf = defineState((_: Region): Backup[] => []);
const hasRecovery = ({ properties }: Resource) =>
  properties.PointInTimeRecoverySpecification?.PointInTimeRecoveryEnabled;

const definition: KindDefinition = {
  notFound: (id) => `Requested resource not found: Table: ${id} not found`,
  attributes({ physicalId, properties, attributes, createdAt }, region) {
    const Arn = region.arn('dynamodb', `table/${physicalId}`);
    const StreamArn = `${Arn}/stream/${createdAt.toISOString().slice(0, -1)}`;
    return { Arn, TableId: attributes.TableId ?? randomUUID(), StreamArn: properties.StreamSpecification && StreamArn };
  },
  lingers: ['DELETING', MINUTE],
  deletedBy: ['dynamodb:DeleteTable', byId('TableName')],
  delete(table, region) {
    if (table.properties.DeletionProtectionEnabled) throw new HandlerError('InvalidRequest', PROTECTED);
    kindOf(table.type).remove(region, table);
  },
  afterRemoval(table, region) {
    if (hasRecovery(table)) backUp(region, table, `${table.physicalId}$DeletedTableBackup`, 'SYSTEM');
  },
};

const tables: Kind = defineKind('AWS::DynamoDB::Table', definition);
const globalTables = defineKind('AWS::DynamoDB::GlobalTable', definition);

const nameIn = (nameOrArn = '') => after(':table/', nameOrArn).split('/')[0];
const findTable = (region: Region, name: string | undefined) =>
  tables.find(region, nameIn(name)) ?? globalTables.find(region, nameIn(name));

function needTable(region: Region, name: string | undefined, missing?: string): Resource {
  const table = findTable(region, name);
  if (!table && missing) throw new AwsError(missing, `Table not found: ${name}`);
  return table ?? tables.refuse(name);
}

function backUp(
  region: Region,
  table: Resource,
  BackupName: string | undefined,
  BackupType: 'USER' | 'SYSTEM',
): Backup {
  const now = region.world.clock.now();
  const summary: BackupSummary = {
    TableName: table.physicalId,
    TableArn: arnOf(table),
    TableId: table.attributes.TableId,
    BackupArn: `${arnOf(table)}/backup/0${now.getTime()}-${hex(8)}`,
    BackupName,
    BackupType,
    BackupStatus: 'AVAILABLE',
    BackupCreationDateTime: now,
    BackupExpiryDateTime: BackupType === 'SYSTEM' ? new Date(now.getTime() + 35 * DAY) : undefined,
  };
  // A restored table has no stream, tags, expiry or recovery setting.
  const settings = pick(table.properties, ...SCHEMA, 'BillingMode', 'ProvisionedThroughput');
  const backup = { summary, settings, rows: readRows(table) };
  region.world.track(backup.rows);
  backupsOf(region).push(backup);
  return backup;
}

function describe(table: Resource): TableDescription {
  const { physicalId, properties, attributes } = table;
  return {
    ...pick(properties, ...SCHEMA, 'ProvisionedThroughput'),
    TableName: physicalId,
    TableArn: attributes.Arn,
    TableId: attributes.TableId,
    TableStatus: stateOf<TableStatus>(table, 'ACTIVE'),
    CreationDateTime: table.createdAt,
    BillingModeSummary: properties.BillingMode && { BillingMode: properties.BillingMode },
    DeletionProtectionEnabled: properties.DeletionProtectionEnabled ?? false,
    StreamSpecification: properties.StreamSpecification && { ...properties.StreamSpecification, StreamEnabled: true },
    LatestStreamArn: attributes.StreamArn,
  };
}

const recoveryOf = (table: Resource) => ({
  ContinuousBackupsDescription: {
    ContinuousBackupsStatus: 'ENABLED',
    PointInTimeRecoveryDescription: { PointInTimeRecoveryStatus: hasRecovery(table) ? 'ENABLED' : 'DISABLED' },
  } as const,
});

const streamOf = (stream: Properties | undefined) =>
  stream?.StreamEnabled ? pick(stream, 'StreamViewType') : undefined;
const change = (region: Region, table: Resource, changes: Properties) =>
  kindOf(table.type).change(region, table, changes);

export const dynamoDb = defineApi({
  name: 'dynamodb',
  sdk: () => import('@aws-sdk/client-dynamodb'),
  resource: ({ TableName, TargetTableName, ResourceArn }, region, operation) => {
    const name = TableName ?? TargetTableName ?? ResourceArn;
    return name && operation !== 'ListBackups' && region.arn('dynamodb', `table/${nameIn(name)}`);
  },
})({
  CreateTable({ SSESpecification: encryption, StreamSpecification, ResourcePolicy, ...settings }, call) {
    const { region } = call;
    const resource = region.arn('dynamodb', `table/${settings.TableName}`);
    authorizeTags(call, settings.Tags, 'dynamodb:TagResource', resource);
    if (ResourcePolicy) call.authorize({ action: 'dynamodb:PutResourcePolicy', resource });
    const parts = [settings, ...(settings.GlobalSecondaryIndexes ?? [])];
    if (settings.BillingMode === 'PAY_PER_REQUEST' && parts.some((part) => part.ProvisionedThroughput)) {
      throw new AwsError('ValidationException', 'No throughput can be specified when BillingMode is PAY_PER_REQUEST');
    }
    if (findTable(region, settings.TableName)) {
      throw new AwsError('ResourceInUseException', `Table already exists: ${settings.TableName}`);
    }
    const table = tables.create(region, {
      ...settings,
      SSESpecification: encryption && {
        SSEEnabled: encryption.Enabled,
        ...pick(encryption, 'SSEType', 'KMSMasterKeyId'),
      },
      StreamSpecification: streamOf(StreamSpecification),
      ResourcePolicy: ResourcePolicy && { PolicyDocument: fromJson(ResourcePolicy) },
    });
    return { TableDescription: { ...describe(table), TableStatus: 'CREATING' } };
  },
  DescribeTable: ({ TableName }, { region }) => ({ Table: describe(needTable(region, TableName)) }),
  UpdateTable({ TableName, StreamSpecification, BillingMode, DeletionProtectionEnabled }, { region }) {
    const table = needTable(region, TableName);
    const stream = StreamSpecification && { StreamSpecification: streamOf(StreamSpecification) };
    change(region, table, { ...defined({ BillingMode, DeletionProtectionEnabled }), ...stream });
    return { TableDescription: describe(table) };
  },
  DeleteTable({ TableName }, { region }) {
    const table = needTable(region, TableName);
    if (table.properties.DeletionProtectionEnabled) throw new AwsError('ValidationException', PROTECTED);
    kindOf(table.type).delete(region, table);
    return { TableDescription: { ...describe(table), TableStatus: 'DELETING' } };
  },
  ListTables({ ExclusiveStartTableName: start = '', Limit }, call) {
    const following = [tables, globalTables].flatMap((kind) => namesAfter(kind, call.region, start)).sort();
    const [TableNames, more] = pager(100)(call, following, [undefined, Limit], (name) => name);
    return { TableNames, LastEvaluatedTableName: more && TableNames.at(-1) };
  },
  ListTagsOfResource: ({ ResourceArn }, { region }) => ({
    Tags: tagList(needTable(region, ResourceArn).properties.Tags),
  }),
  TagResource: ({ ResourceArn, Tags }, { region }) => retag(needTable(region, ResourceArn), Tags),
  UntagResource: ({ ResourceArn, TagKeys }, { region }) => retag(needTable(region, ResourceArn), [], TagKeys),
  DescribeTimeToLive({ TableName }, { region }) {
    const { Enabled, AttributeName } = needTable(region, TableName).properties.TimeToLiveSpecification ?? {};
    return { TimeToLiveDescription: { TimeToLiveStatus: Enabled ? 'ENABLED' : 'DISABLED', AttributeName } };
  },
  UpdateTimeToLive({ TableName, TimeToLiveSpecification }, { region }) {
    const table = needTable(region, TableName);
    if (TimeToLiveSpecification?.Enabled && table.properties.TimeToLiveSpecification?.Enabled) {
      throw new AwsError('ValidationException', 'TimeToLive is already enabled');
    }
    change(region, table, { TimeToLiveSpecification });
    return { TimeToLiveSpecification };
  },
  DescribeContinuousBackups: ({ TableName }, { region }) =>
    recoveryOf(needTable(region, TableName, 'TableNotFoundException')),
  UpdateContinuousBackups({ TableName, PointInTimeRecoverySpecification }, { region }) {
    const table = needTable(region, TableName, 'TableNotFoundException');
    change(region, table, { PointInTimeRecoverySpecification });
    return recoveryOf(table);
  },
  async CreateBackup({ TableName, BackupName }, { region }) {
    const { summary, rows } = backUp(
      region,
      needTable(region, TableName, 'TableNotFoundException'),
      BackupName,
      'USER',
    );
    await rows;
    return { BackupDetails: summary as Required<BackupSummary> };
  },
  ListBackups({ TableName, BackupType = 'USER', ExclusiveStartBackupArn, Limit }, call) {
    const matching = backupsOf(call.region)
      .map(({ summary }) => summary)
      .filter((one) => one.TableName === (TableName ?? one.TableName) && ['ALL', one.BackupType].includes(BackupType));
    const following = matching.slice(matching.findIndex((one) => one.BackupArn === ExclusiveStartBackupArn) + 1);
    const [BackupSummaries, more] = pager(100)(call, following, [undefined, Limit], (summary) => summary);
    return { BackupSummaries, LastEvaluatedBackupArn: more && BackupSummaries.at(-1)?.BackupArn };
  },
  async RestoreTableFromBackup({ BackupArn, TargetTableName: TableName }, { region }) {
    const backup = backupsOf(region).find(({ summary }) => summary.BackupArn === BackupArn);
    if (!backup) throw new AwsError('BackupNotFoundException', `Backup not found: ${BackupArn}`);
    const rows = await backup.rows;
    if (findTable(region, TableName))
      throw new AwsError('TableAlreadyExistsException', `Table already exists: ${TableName}`);
    const table = tables.create(region, { ...backup.settings, TableName });
    table.data.rows = structuredClone(rows);
    return { TableDescription: describe(table) };
  },
});

/** One more than a page holds, which shows whether another page follows. */
function namesAfter(kind: Kind, region: Region, start: string): string[] {
  const sorted = withPrefix(kind.all(region));
  const first = firstFrom(sorted, `${start}\0`);
  return sorted.slice(first, first + 101).map(({ physicalId }) => physicalId);
}
