import { UnwedgeError } from '../errors.ts';
import type { Finding } from '../model/finding.ts';
import { placeOfStack } from '../model/place.ts';
import type { Deferral } from '../model/ticket.ts';
import type { Cloud } from '../ports/cloud.ts';
import type { Backup } from '../ports/remedies.ts';
import { command, defer, repairCommand } from '../repair/deferrals.ts';

function restoreSteps(table: Finding, { arn, keptBy }: Backup): string[] {
  const { physicalId: name, stackId } = table;
  const aws = (...words: string[]) => command(table, 'aws', keptBy, ...words);
  if (keptBy === 'dynamodb')
    return [aws('restore-table-from-backup', '--target-table-name', name, '--backup-arn', arn)];
  const { partition, account } = placeOfStack(stackId);
  const role = `arn:${partition}:iam::${account}:role/service-role/AWSBackupDefaultServiceRole`;
  const metadata = `targetTableName=${name}`;
  return [
    aws('start-restore-job', '--recovery-point-arn', arn, '--metadata', metadata, '--iam-role-arn', role),
    "That is AWS Backup's default role. Name another if your restores use one.",
  ];
}

/** An empty table under the old name would stand in the way of restoring its rows. */
export async function backupDeferral(subject: Finding, { backups }: Cloud): Promise<Deferral | undefined> {
  const { resourceType: type, physicalId } = subject;
  try {
    const backup = await backups.newestBackup({ type, physicalId });
    if (!backup) return undefined;
    return defer(subject, 'backup-exists', `${physicalId} has a backup, and recreating it would give an empty table.`, [
      'Restore it, then set its streams, time to live, tags and point-in-time recovery again:',
      ...restoreSteps(subject, backup),
    ]);
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
    return defer(subject, 'backup-unknown', `It is not known whether ${physicalId} has a backup: ${error.message}`, [
      error.cure ?? 'Clear that error.',
      repairCommand(subject),
    ]);
  }
}
