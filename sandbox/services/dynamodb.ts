import { randomUUID } from 'node:crypto';
import type { BackupDescription, BackupSummary, TableDescription, TableStatus } from '@aws-sdk/client-dynamodb';
import { AwsError } from '../aws-error.ts';
import { HandlerError } from '../cloudformation/provider.ts';
import type { Properties, Resource } from '../resource-table.ts';
import { readRows } from '../runtime/table-rows.ts';
import { defineSwitch } from '../switches.ts';
import { defineState, type Region } from '../world.ts';
import { authorizeTags, defineApi, firstFrom, pager, withPrefix } from './model/api.ts';
import { defineKind, type Kind, type KindDefinition, kindOf } from './model/kind.ts';
import { retag, tagList } from './model/tags.ts';
import { after, arnOf, asText, byId, DAY, defined, fromJson, hex, MINUTE, pick, stateOf } from './model/values.ts';

const SCHEMA = ['KeySchema', 'AttributeDefinitions', 'GlobalSecondaryIndexes', 'LocalSecondaryIndexes'];
const PROTECTED = 'Resource cannot be deleted as it is currently protected against deletion.';

const restoreSummaryStays = defineSwitch({
  name: 'restoreSummaryStays',
  about: 'DescribeTable still gives the RestoreSummary once the restore has ended.',
  default: true,
});

const restoreWritesViaService = defineSwitch({
  name: 'restoreWritesViaService',
  about: "The item actions that a table's restore needs are checked with aws:ViaAWSService true.",
  default: true,
});

const ITEM_ACTIONS = ['BatchWriteItem', 'DeleteItem', 'GetItem', 'PutItem', 'Query', 'Scan', 'UpdateItem'];

export interface Backup {
  summary: BackupSummary;
  settings: Properties;
  rows: Promise<unknown[]>;
}

const backupsOf = defineState((_: Region): Backup[] => []);

/** How long a table's restore takes. On AWS that is minutes to hours. A test sets it. */
export const restoresOf = defineState((_: Region) => ({ takeMs: 0 }));

const isRestoring = ({ data }: Resource, { world }: Region) => data.restoredAt > world.clock.now().getTime();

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
export const findTable = (region: Region, name: string | undefined) =>
  tables.find(region, nameIn(name)) ?? globalTables.find(region, nameIn(name));

function needTable(region: Region, name: string | undefined, missing?: string): Resource {
  const table = findTable(region, name);
  if (!table && missing) throw new AwsError(missing, `Table not found: ${name}`);
  return table ?? tables.refuse(name);
}

/** DynamoDB changes nothing on a table that it is still restoring. */
function idleTable(region: Region, name: string | undefined, refusal = 'ResourceInUseException', missing?: string) {
  const table = needTable(region, name, missing);
  if (isRestoring(table, region)) throw new AwsError(refusal, `Table is being created: ${name}`);
  return table;
}

export function copyOf(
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
  const settings = pick(table.properties, ...SCHEMA, 'BillingMode', 'ProvisionedThroughput', 'SSESpecification');
  const backup = { summary, settings, rows: readRows(table) };
  region.world.track(backup.rows);
  return backup;
}

function backUp(...[region, ...rest]: Parameters<typeof copyOf>): Backup {
  const backup = copyOf(region, ...rest);
  backupsOf(region).push(backup);
  return backup;
}

function needBackup(region: Region, arn: string | undefined): Backup {
  const now = region.world.clock.now();
  const backup = backupsOf(region).find(({ summary }) => summary.BackupArn === arn);
  if (backup && (backup.summary.BackupExpiryDateTime ?? now) >= now) return backup;
  throw new AwsError('BackupNotFoundException', `Backup not found: ${arn}`);
}

export async function restoreTable(region: Region, backup: Backup, overrides: Properties): Promise<Resource> {
  const rows = await backup.rows;
  if (findTable(region, overrides.TableName)) {
    throw new AwsError('TableAlreadyExistsException', `Table already exists: ${overrides.TableName}`);
  }
  const table = tables.create(region, { ...backup.settings, ...overrides });
  table.data.rows = structuredClone(rows);
  table.data.restoredFrom = backup.summary;
  table.data.restoredAt = table.createdAt.getTime() + restoresOf(region).takeMs;
  return table;
}

function restoreSummaryOf(table: Resource, RestoreInProgress: boolean) {
  const { BackupArn, TableArn, BackupCreationDateTime: RestoreDateTime } = table.data.restoredFrom;
  return { SourceBackupArn: BackupArn, SourceTableArn: TableArn, RestoreDateTime, RestoreInProgress };
}

const encryptionOf = (given: Properties | undefined) =>
  given && { SSEEnabled: given.Enabled, ...pick(given, 'SSEType', 'KMSMasterKeyId') };

/** The indexes after these updates. DynamoDB creates one at a time. */
function withIndexUpdates(indexes: Properties[] = [], updates: Properties[] = []): Properties[] | undefined {
  const created = updates.flatMap(({ Create }) => Create ?? []);
  if (created.length > 1) throw new AwsError('LimitExceededException', 'Only 1 online index can be created at once');
  if (created.some(({ IndexName }) => indexes.some((one) => one.IndexName === IndexName))) {
    throw new AwsError('ValidationException', 'Attempting to create an index which already exists');
  }
  const updated = indexes.map((index) => ({
    ...index,
    ...updates.find(({ Update }) => Update?.IndexName === index.IndexName)?.Update,
  }));
  return updates.length > 0 ? [...updated, ...created] : undefined;
}

function describe(table: Resource, region: Region): TableDescription {
  const { physicalId, properties, attributes } = table;
  const isCreating = isRestoring(table, region);
  const showsRestore = table.data.restoredFrom && (isCreating || region.world.switches.isOn(restoreSummaryStays));
  return {
    ...pick(properties, ...SCHEMA, 'ProvisionedThroughput', 'OnDemandThroughput'),
    TableName: physicalId,
    TableArn: attributes.Arn,
    TableId: attributes.TableId,
    TableStatus: stateOf<TableStatus>(table, isCreating ? 'CREATING' : 'ACTIVE'),
    RestoreSummary: showsRestore ? restoreSummaryOf(table, isCreating) : undefined,
    TableClassSummary: properties.TableClass && { TableClass: properties.TableClass },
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
  resource: ({ TableName, TargetTableName, ResourceArn, BackupArn }, region, operation) => {
    if (BackupArn) return [BackupArn, ...(TargetTableName ? [region.arn('dynamodb', `table/${TargetTableName}`)] : [])];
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
      SSESpecification: encryptionOf(encryption),
      StreamSpecification: streamOf(StreamSpecification),
      ResourcePolicy: ResourcePolicy && { PolicyDocument: fromJson(ResourcePolicy) },
    });
    return { TableDescription: { ...describe(table, region), TableStatus: 'CREATING' } };
  },
  DescribeTable: ({ TableName }, { region }) => ({ Table: describe(needTable(region, TableName), region) }),
  UpdateTable({ TableName, StreamSpecification, GlobalSecondaryIndexUpdates, ...settings }, { region }) {
    const table = idleTable(region, TableName);
    const { properties } = table;
    if (StreamSpecification?.StreamEnabled && properties.StreamSpecification) {
      throw new AwsError('ValidationException', 'Table already has an enabled stream');
    }
    const capacity = ['BillingMode', 'ProvisionedThroughput', 'OnDemandThroughput'];
    change(region, table, {
      ...(settings.BillingMode === 'PAY_PER_REQUEST' && { ProvisionedThroughput: undefined }),
      ...pick(settings, ...capacity, 'AttributeDefinitions', 'DeletionProtectionEnabled', 'TableClass'),
      GlobalSecondaryIndexes:
        withIndexUpdates(properties.GlobalSecondaryIndexes, GlobalSecondaryIndexUpdates) ??
        properties.GlobalSecondaryIndexes,
      ...(StreamSpecification && { StreamSpecification: streamOf(StreamSpecification) }),
    });
    return { TableDescription: describe(table, region) };
  },
  DeleteTable({ TableName }, { region }) {
    const table = needTable(region, TableName);
    if (table.properties.DeletionProtectionEnabled) throw new AwsError('ValidationException', PROTECTED);
    kindOf(table.type).delete(region, table);
    return { TableDescription: { ...describe(table, region), TableStatus: 'DELETING' } };
  },
  ListTables({ ExclusiveStartTableName: start = '', Limit }, call) {
    const following = [tables, globalTables].flatMap((kind) => namesAfter(kind, call.region, start)).sort();
    const [TableNames, more] = pager(100)(call, following, [undefined, Limit], (name) => name);
    return { TableNames, LastEvaluatedTableName: more && TableNames.at(-1) };
  },
  ListTagsOfResource: ({ ResourceArn }, { region }) => ({
    Tags: tagList(needTable(region, ResourceArn).properties.Tags),
  }),
  TagResource: ({ ResourceArn, Tags }, { region }) => retag(idleTable(region, ResourceArn), Tags),
  UntagResource: ({ ResourceArn, TagKeys }, { region }) => retag(needTable(region, ResourceArn), [], TagKeys),
  GetResourcePolicy({ ResourceArn }, { region }) {
    const document = needTable(region, ResourceArn).properties.ResourcePolicy?.PolicyDocument;
    if (!document) throw new AwsError('PolicyNotFoundException', 'Resource-based policy not found');
    return { Policy: asText(document) };
  },
  PutResourcePolicy: ({ ResourceArn, Policy }, { region }) =>
    change(region, idleTable(region, ResourceArn), { ResourcePolicy: { PolicyDocument: fromJson(Policy) } }),
  DescribeTimeToLive({ TableName }, { region }) {
    const { Enabled, AttributeName } = needTable(region, TableName).properties.TimeToLiveSpecification ?? {};
    return { TimeToLiveDescription: { TimeToLiveStatus: Enabled ? 'ENABLED' : 'DISABLED', AttributeName } };
  },
  UpdateTimeToLive({ TableName, TimeToLiveSpecification }, { region }) {
    const table = idleTable(region, TableName);
    if (TimeToLiveSpecification?.Enabled && table.properties.TimeToLiveSpecification?.Enabled) {
      throw new AwsError('ValidationException', 'TimeToLive is already enabled');
    }
    change(region, table, { TimeToLiveSpecification });
    return { TimeToLiveSpecification };
  },
  DescribeContinuousBackups: ({ TableName }, { region }) =>
    recoveryOf(needTable(region, TableName, 'TableNotFoundException')),
  UpdateContinuousBackups({ TableName, PointInTimeRecoverySpecification }, { region }) {
    const table = idleTable(region, TableName, 'ContinuousBackupsUnavailableException', 'TableNotFoundException');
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
  DeleteBackup({ BackupArn }, { region }) {
    const backups = backupsOf(region);
    backups.splice(backups.indexOf(needBackup(region, BackupArn)), 1);
    return {};
  },
  DescribeBackup({ BackupArn }, { region }) {
    const { summary, settings } = needBackup(region, BackupArn);
    const SourceTableDetails = { ...pick(summary, 'TableName', 'TableId', 'TableArn'), ...pick(settings, 'KeySchema') };
    return { BackupDescription: { BackupDetails: summary, SourceTableDetails } as BackupDescription };
  },
  async RestoreTableFromBackup({ BackupArn, TargetTableName: TableName, SSESpecificationOverride }, call) {
    const { region, world } = call;
    const resource = region.arn('dynamodb', `table/${TableName}`);
    const context = { 'aws:ViaAWSService': String(world.switches.isOn(restoreWritesViaService)) };
    for (const action of ITEM_ACTIONS) call.authorize({ action: `dynamodb:${action}`, resource, context });
    const overrides = defined({ TableName, SSESpecification: encryptionOf(SSESpecificationOverride) });
    const table = await restoreTable(region, needBackup(region, BackupArn), overrides);
    const RestoreSummary = restoreSummaryOf(table, true);
    return { TableDescription: { ...describe(table, region), TableStatus: 'CREATING', RestoreSummary } };
  },
});

/** One more than a page holds, which shows whether another page follows. */
function namesAfter(kind: Kind, region: Region, start: string): string[] {
  const sorted = withPrefix(kind.all(region));
  const first = firstFrom(sorted, `${start}\0`);
  return sorted.slice(first, first + 101).map(({ physicalId }) => physicalId);
}
