import { DynamoDB, type TableDescription, type UpdateTableInput } from '@aws-sdk/client-dynamodb';
import type { PropertiesOf } from '../../core/catalog/remedies.ts';
import { unlessError } from '../aws/errors.ts';
import { NotYet, type Setting, type Work } from './recreator.ts';

export type TableWork = Work<PropertiesOf<'AWS::DynamoDB::Table'>>;

export const encryptionOf = ({ SSESpecification: declared }: TableWork['properties']) =>
  declared && { Enabled: declared.SSEEnabled, SSEType: declared.SSEType, KMSMasterKeyId: declared.KMSMasterKeyId };

// What CreateTable takes, and a restore leaves out or brings back as it was at the time of the backup.

export function* policy({ session, properties, write }: TableWork, live: TableDescription): Iterable<Setting> {
  const Policy = properties.ResourcePolicy?.PolicyDocument;
  if (!Policy) return;
  const read = () => session.client(DynamoDB).getResourcePolicy({ ResourceArn: live.TableArn });
  const put = () => session.client(DynamoDB).putResourcePolicy({ ResourceArn: live.TableArn, Policy });
  yield {
    name: 'ResourcePolicy',
    isSet: async () => !!(await unlessError('dynamodb:GetResourcePolicy', ['PolicyNotFoundException'], read)),
    set: () => write('dynamodb:PutResourcePolicy', put, 'ResourceInUseException'),
  };
}

export function* updates(work: TableWork, live: TableDescription): Iterable<Setting> {
  const { session, id: TableName, properties, write } = work;
  const { StreamSpecification, TableClass, BillingMode = 'PROVISIONED' } = properties;
  const { GlobalSecondaryIndexes: indexes = [], AttributeDefinitions, OnDemandThroughput } = properties;
  const dynamo = session.client(DynamoDB);

  /** DynamoDB takes one such change at a time, so the table is read again after each. */
  const update = (name: string, isSet: boolean, change: Partial<UpdateTableInput>): Setting => ({
    name,
    isSet: async () => isSet,
    async set() {
      await write('dynamodb:UpdateTable', () => dynamo.updateTable({ TableName, ...change }), 'ResourceInUseException');
      throw new NotYet();
    },
  });

  if (StreamSpecification) {
    const { StreamEnabled = false, StreamViewType } = live.StreamSpecification ?? {};
    yield update('StreamSpecification', StreamEnabled && StreamViewType === StreamSpecification.StreamViewType, {
      StreamSpecification: { ...StreamSpecification, StreamEnabled: true },
    });
  }
  if (properties.DeletionProtectionEnabled) {
    yield update('DeletionProtectionEnabled', !!live.DeletionProtectionEnabled, { DeletionProtectionEnabled: true });
  }
  if (TableClass) {
    yield update('TableClass', (live.TableClassSummary?.TableClass ?? 'STANDARD') === TableClass, { TableClass });
  }

  // The throughput itself stays as the backup has it: auto scaling may have moved it from the declared one.
  const isProvisioned = BillingMode === 'PROVISIONED';
  const exists = ({ IndexName }: { IndexName: string }) =>
    live.GlobalSecondaryIndexes?.some((one) => one.IndexName === IndexName) ?? false;
  const throughputs = indexes
    .filter(exists)
    .map(({ IndexName, ProvisionedThroughput }) => ({ Update: { IndexName, ProvisionedThroughput } }));
  yield update('BillingMode', (live.BillingModeSummary?.BillingMode ?? 'PROVISIONED') === BillingMode, {
    BillingMode,
    ProvisionedThroughput: isProvisioned ? properties.ProvisionedThroughput : undefined,
    GlobalSecondaryIndexUpdates: isProvisioned && throughputs.length > 0 ? throughputs : undefined,
  });
  if (OnDemandThroughput) {
    const limits = ['MaxReadRequestUnits', 'MaxWriteRequestUnits'] as const;
    const isSet = limits.every((one) => (OnDemandThroughput[one] ?? -1) === (live.OnDemandThroughput?.[one] ?? -1));
    yield update('OnDemandThroughput', isSet, { OnDemandThroughput });
  }

  // An index that is younger than the backup. DynamoDB refuses the definition of an attribute that no key uses.
  for (const index of indexes) {
    const keyed = [live, index, ...(live.GlobalSecondaryIndexes ?? []), ...(live.LocalSecondaryIndexes ?? [])];
    const used = keyed.flatMap(({ KeySchema = [] }) => KeySchema.map(({ AttributeName }) => AttributeName));
    yield update(`the index ${index.IndexName}`, exists(index), {
      AttributeDefinitions: AttributeDefinitions.filter(({ AttributeName }) => used.includes(AttributeName)),
      GlobalSecondaryIndexUpdates: [
        { Create: { ...index, ProvisionedThroughput: isProvisioned ? index.ProvisionedThroughput : undefined } },
      ],
    });
  }
}
