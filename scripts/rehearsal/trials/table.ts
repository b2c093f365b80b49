import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { poll } from '../poll.ts';
import { proveRepair } from '../prove-repair.ts';
import { isRefused, parameter, storedValue } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';

const ROW = { id: { S: 'kept' } };

const Table = {
  Type: 'AWS::DynamoDB::Table',
  Properties: {
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    StreamSpecification: { StreamViewType: 'KEYS_ONLY' },
    TimeToLiveSpecification: { AttributeName: 'expires', Enabled: true },
  },
};

/** A backup can lack what was written in the minute before it. */
const BACKUP_LAG_MS = 65_000;

export const tableRestore: Trial = {
  name: 'restore a table from its backup, under a reader of its stream',
  isRepair: true,
  observes: ['restoreSummaryStays'],
  async run(bench) {
    const { lab, observe } = bench;
    const dynamo = lab.session.client(DynamoDB);
    const template = { Resources: { Table, Reader: parameter({ 'Fn::GetAtt': ['Table', 'StreamArn'] }) } };
    const stack = await lab.create('table', template);
    const { physicalId: TableName } = await stack.resource('Table');
    await dynamo.putItem({ TableName, Item: ROW });
    await lab.clock.sleep(BACKUP_LAG_MS);
    await poll(lab.clock, 'the table to take a backup', async () => {
      const backup = dynamo.createBackup({ TableName, BackupName: 'rehearsal' });
      return (await isRefused(backup, /^ContinuousBackupsUnavailable/)) ? undefined : true;
    });
    await poll(lab.clock, 'the backup', async () =>
      (await dynamo.listBackups({ TableName })).BackupSummaries?.find((one) => one.BackupStatus === 'AVAILABLE'),
    );
    await stack.sabotage('Table');

    async function check() {
      const { Table: live } = await dynamo.describeTable({ TableName });
      await observe('restoreSummaryStays', () => live?.RestoreSummary !== undefined);
      const { Item } = await dynamo.getItem({ TableName, Key: ROW, ConsistentRead: true });
      if (!Item) throw new Inconclusive('The restored table lacks its row.');
      if ((await storedValue(stack, 'Reader')) !== live?.LatestStreamArn) {
        throw new Inconclusive("The reader does not hold the new stream's ARN.");
      }
    }
    await proveRepair(bench, { stack, verb: 'restore', physicalIds: [TableName], template, check });
  },
};
