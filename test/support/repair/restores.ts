import { Backup } from '@aws-sdk/client-backup';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { expect } from 'vitest';
import { deleteOutOfBand, liveResource } from '../stacks.ts';
import { expectRepaired, STACK } from './scenarios.ts';
import * as t from './templates.ts';

export const TableName = 'orders';
export const ROW = { id: { S: 'first' } };

const policyOf = (statement) => ({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', ...statement }] });

const BackupRole = t.role({
  AssumeRolePolicyDocument: policyOf({ Action: 'sts:AssumeRole', Principal: { Service: 'backup.amazonaws.com' } }),
  Policies: [{ PolicyName: 'restores', PolicyDocument: policyOf({ Action: 'dynamodb:Restore*', Resource: '*' }) }],
});

export const BACK_UP = {
  'on demand': (sandbox) => new DynamoDB(sandbox.connection()).createBackup({ TableName, BackupName: 'nightly' }),
  'on deletion': () => {},
  'AWS Backup': (sandbox) =>
    new Backup(sandbox.connection()).startBackupJob({
      ResourceArn: liveResource(sandbox, STACK, 'Table').attributes.Arn,
      IamRoleArn: liveResource(sandbox, STACK, 'BackupRole').attributes.Arn,
      BackupVaultName: 'vault',
    }),
};

/** A table with a row, deleted after a backup of that kind. By default it is the least that takes each kind of step. */
export function tableRestore(sandbox, kind, properties = { DeletionProtectionEnabled: true }, others = {}) {
  const dynamo = new DynamoDB(sandbox.connection());
  const start = kind === 'AWS Backup' ? 'StartRestoreJob' : 'RestoreTableFromBackup';
  return {
    template: t.templateOf({ Table: t.table({ TableName, ...properties }), BackupRole, ...others }),
    async afterwards() {
      await dynamo.putItem({ TableName, Item: ROW });
      await BACK_UP[kind](sandbox);
      await dynamo.updateTable({ TableName, DeletionProtectionEnabled: false });
      await deleteOutOfBand(sandbox, STACK, 'Table');
      sandbox.world.clock.advance(61_000);
    },
    verbs: { Table: 'restore' },
    phases: ['recreating', 'verifying', 'completed'],
    writes: { [start]: 1, TagResource: 1, UpdateTable: 1 },
    async expectEnd(_, driver, scenario, operation) {
      expect(liveResource(sandbox, STACK, 'Table')?.properties, operation.deferral?.explanation).toMatchObject(
        properties,
      );
      expect((await dynamo.scan({ TableName })).Items).toEqual([ROW]);
      await expectRepaired(sandbox, driver, scenario, operation);
    },
  };
}
