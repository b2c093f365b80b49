import { BackupClient, DescribeRestoreJobCommand, StartRestoreJobCommand } from '@aws-sdk/client-backup';
import { DynamoDB, type TableDescription } from '@aws-sdk/client-dynamodb';
import type { Backup, RestoreJournal, RestoreOutcome } from '../../../core/model/ports/remedies.ts';
import { isAfter } from '../../../core/stacks/written.ts';
import { callAws, isAwsError } from '../../aws/errors.ts';
import { describeTable, misfitsOf } from '../dynamodb-reads.ts';
import { encryptionOf, type TableWork } from '../dynamodb-settings.ts';
import { NotYet } from '../recreator.ts';

/** Undefined once the table is the restore's own, and ready for its settings. */
type Outcome = RestoreOutcome | undefined;

export async function restoreTable(work: TableWork, backup: Backup, journal: RestoreJournal): Promise<Outcome> {
  const { session, id, properties } = work;
  if (!journal.state) {
    const holder = await describeTable(session, id);
    // The deleted table keeps its name until its deletion has ended.
    if (holder) return holder.TableStatus === 'DELETING' ? 'not-yet' : 'name-taken';
    await journal.note({});
  }
  if (!journal.state?.uniqueId) {
    const outcome = await (backup.kind === 'recovery-point' ? byJob : byDynamo)(work, backup, journal);
    if (outcome) return outcome;
  }
  const live = await describeTable(session, id);
  // A new table can read as missing for a moment.
  if (!live || live.TableStatus === 'DELETING') return 'not-yet';
  if (live.TableId !== journal.state?.uniqueId) return 'name-taken';
  if (live.TableStatus === 'CREATING') return { underWay: 'DynamoDB is restoring it' };
  if (live.GlobalSecondaryIndexes?.some(({ IndexStatus }) => IndexStatus === 'CREATING')) {
    return { underWay: 'DynamoDB is building an index' };
  }
  if (live.TableStatus === 'UPDATING') return { underWay: 'DynamoDB is applying a setting' };
  return misfitsOf(live, properties).includes('KeySchema') ? 'misfit' : undefined;
}

/** The call takes no token. If its reply is lost, the table's RestoreSummary is all that says where it came from. */
async function byDynamo(work: TableWork, { id: BackupArn }: Backup, journal: RestoreJournal): Promise<Outcome> {
  const { session, id, properties, write } = work;
  let table: TableDescription | undefined = await describeTable(session, id);
  let isGone = false;
  const request = { BackupArn, TargetTableName: id, SSESpecificationOverride: encryptionOf(properties) };
  async function restore(): Promise<void> {
    try {
      table = (await session.client(DynamoDB).restoreTableFromBackup(request)).TableDescription;
    } catch (error) {
      isGone = isAwsError(error, 'BackupNotFoundException');
      if (!isGone) throw error;
    }
  }
  // LimitExceededException says that fifty restores are running.
  const passing = [
    'TableAlreadyExistsException',
    'TableInUseException',
    'BackupInUseException',
    'LimitExceededException',
  ];
  if (!table) await write('dynamodb:RestoreTableFromBackup', restore, ...passing);
  else if (table.RestoreSummary?.SourceBackupArn !== BackupArn) return 'name-taken';
  if (isGone) return 'backup-gone';
  if (!table?.TableId) throw new NotYet();
  await journal.note({ uniqueId: table.TableId });
  return undefined;
}

/** A job never overwrites a table, and asking again under its token gives the same job. */
async function byJob(work: TableWork, backup: Backup, journal: RestoreJournal): Promise<Outcome> {
  const { session, id, properties, write } = work;
  const client = session.client(BackupClient);
  let RestoreJobId = journal.state?.jobId;
  if (!RestoreJobId) {
    const { Enabled, KMSMasterKeyId } = encryptionOf(properties) ?? {};
    const key = KMSMasterKeyId && { kmsMasterKeyArn: KMSMasterKeyId };
    const command = new StartRestoreJobCommand({
      RecoveryPointArn: backup.id,
      IamRoleArn: backup.roleArn,
      IdempotencyToken: journal.token,
      // AWS Backup would otherwise encrypt it under a key that AWS owns.
      Metadata: { targetTableName: id, ...(Enabled && { encryptionType: 'KMS', ...key }) },
    });
    await write('backup:StartRestoreJob', async () => ({ RestoreJobId } = await client.send(command)));
    await journal.note({ jobId: RestoreJobId });
  }
  const job = await callAws('backup:DescribeRestoreJob', () =>
    client.send(new DescribeRestoreJobCommand({ RestoreJobId })),
  );
  if (job.Status === 'FAILED' || job.Status === 'ABORTED') return 'job-failed';
  if (job.Status !== 'COMPLETED') {
    return { underWay: `AWS Backup has restored ${Math.floor(Number.parseFloat(job.PercentDone ?? '') || 0)}%` };
  }
  const table = await describeTable(session, id);
  if (!table?.TableId) throw new NotYet();
  if (isAfter(table.CreationDateTime, job.CompletionDate)) return 'name-taken';
  await journal.note({ uniqueId: table.TableId });
  return undefined;
}
