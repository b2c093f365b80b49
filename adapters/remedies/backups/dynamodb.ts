import { DescribeBackupCommand, DynamoDBClient, ListBackupsCommand } from '@aws-sdk/client-dynamodb';
import type { Backup } from '../../../core/model/ports/remedies.ts';
import { callAws } from '../../aws/errors.ts';
import { allOf, paged } from '../../aws/paging.ts';
import type { AwsSession } from '../../aws/session.ts';

export async function tableBackups(session: AwsSession, TableName: string): Promise<Backup[]> {
  const dynamo = session.client(DynamoDBClient);
  // The default type leaves out the backup that DynamoDB makes when a table with recovery on is deleted.
  const pages = paged(
    (ExclusiveStartBackupArn?: string) =>
      dynamo.send(new ListBackupsCommand({ TableName, BackupType: 'ALL', ExclusiveStartBackupArn })),
    (page) => page.LastEvaluatedBackupArn,
  );
  const backups = await callAws('dynamodb:ListBackups', () => allOf(pages, (page) => page.BackupSummaries));
  return backups
    .filter(({ BackupStatus }) => BackupStatus !== 'DELETED')
    .map(({ BackupArn: id = '', BackupCreationDateTime, BackupExpiryDateTime }) => ({
      kind: 'table-backup',
      id,
      takenAt: BackupCreationDateTime?.toISOString(),
      expiresAt: BackupExpiryDateTime?.toISOString(),
    }));
}

/** A backup that cannot be described is one all the same. Its keys are then checked once it is restored. */
export async function withKeys(session: AwsSession, backup: Backup): Promise<Backup> {
  const command = new DescribeBackupCommand({ BackupArn: backup.id });
  const reply = await session
    .client(DynamoDBClient)
    .send(command)
    .catch(() => undefined);
  const keys = reply?.BackupDescription?.SourceTableDetails?.KeySchema?.map(({ AttributeName = '' }) => AttributeName);
  return { ...backup, keys };
}
