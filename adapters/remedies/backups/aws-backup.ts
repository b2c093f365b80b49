import {
  BackupClient,
  DescribeRecoveryPointCommand,
  paginateListRecoveryPointsByResource,
} from '@aws-sdk/client-backup';
import type { Backup } from '../../../core/model/ports/remedies.ts';
import { callAws } from '../../aws/errors.ts';
import { allOf } from '../../aws/paging.ts';
import type { AwsSession } from '../../aws/session.ts';

/** Only an empty list means that there is none. No error does. */
export async function recoveryPoints(session: AwsSession, ResourceArn: string): Promise<Backup[]> {
  const pages = paginateListRecoveryPointsByResource({ client: session.client(BackupClient) }, { ResourceArn });
  const points = await callAws('backup:ListRecoveryPointsByResource', () =>
    allOf(pages, (page) => page.RecoveryPoints),
  );
  return points
    .filter(({ Status }) => Status !== 'DELETING')
    .map(({ RecoveryPointArn: id = '', CreationDate, BackupVaultName: vault }) => {
      // A volume's recovery point is an ordinary snapshot, which EC2 restores with no role and no metadata.
      const snapshotId = /:ec2:.*:snapshot\/(snap-\w+)$/.exec(id)?.[1];
      const takenAt = CreationDate?.toISOString();
      // So is a table's, unless AWS Backup's advanced features made it: then its ARN is AWS Backup's own.
      if (/^arn:[^:]+:dynamodb:/.test(id)) return { kind: 'table-backup', id, takenAt, vault };
      return { kind: snapshotId ? 'volume-snapshot' : 'recovery-point', id: snapshotId ?? id, takenAt, vault };
    });
}

/** The list gives no deadline. A recovery point that cannot be described is a backup all the same. */
export async function withDetails(session: AwsSession, backup: Backup): Promise<Backup> {
  if (backup.kind !== 'recovery-point' || !backup.vault) return backup;
  const command = new DescribeRecoveryPointCommand({ BackupVaultName: backup.vault, RecoveryPointArn: backup.id });
  const point = await session
    .client(BackupClient)
    .send(command)
    .catch(() => undefined);
  return { ...backup, expiresAt: point?.CalculatedLifecycle?.DeleteAt?.toISOString(), roleArn: point?.IamRoleArn };
}
