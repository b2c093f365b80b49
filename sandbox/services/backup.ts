import { randomUUID } from 'node:crypto';
import type {
  DescribeRecoveryPointOutput,
  DescribeRestoreJobOutput,
  RecoveryPointByResource,
} from '@aws-sdk/client-backup';
import { AwsError } from '../aws-error.ts';
import { isAllowed } from '../iam/authorize.ts';
import { assumeServiceRole } from '../iam/roles.ts';
import { defineState, type Region } from '../world.ts';
import { type Backup, copyOf, findTable, restoreTable } from './dynamodb.ts';
import { defineApi, pager } from './model/api.ts';

type RecoveryPoint = RecoveryPointByResource & DescribeRecoveryPointOutput;

const SERVICE = 'backup.amazonaws.com';

/** The tables that recovery points hold, by the point's ARN. */
const tablesIn = defineState((_: Region) => new Map<string, Backup>());
const jobsIn = defineState((_: Region): (DescribeRestoreJobOutput & { token?: string })[] => []);

/** What AWS Backup's vaults hold, by resource ARN. A test sets these. DynamoDB's own list does not show them. */
export const recoveryPointsOf = defineState((_: Region) => new Map<string, RecoveryPoint[]>());

/** What the job comes to. It acts as its role, and never overwrites a table. */
async function runJob(region: Region, copy: Backup, roleArn: string, metadata: Record<string, string>) {
  const { targetTableName: TableName, encryptionType, kmsMasterKeyArn: KMSMasterKeyId } = metadata;
  const resource = region.arn('dynamodb', `table/${TableName}`);
  const role = assumeServiceRole(region.world, roleArn, SERVICE);
  const mayRestore = role && isAllowed(region.world, role, { action: 'dynamodb:RestoreTableFromAwsBackup', resource });
  // Unless it is told otherwise, it encrypts under a key that AWS owns.
  const SSESpecification = encryptionType === 'KMS' ? { SSEEnabled: true, SSEType: 'KMS', KMSMasterKeyId } : undefined;
  if (!mayRestore || findTable(region, TableName)) return { Status: 'FAILED' } as const;
  const { data } = await restoreTable(region, copy, { TableName, SSESpecification });
  return { Status: 'COMPLETED', CreatedResourceArn: resource, CompletionDate: new Date(data.restoredAt) } as const;
}

export const backup = defineApi({
  name: 'backup',
  sdk: () => import('@aws-sdk/client-backup'),
  resource: ({ RecoveryPointArn }) => RecoveryPointArn,
})({
  async StartBackupJob({ ResourceArn = '', BackupVaultName, IamRoleArn }, { region, world }) {
    const table = ResourceArn.includes(':dynamodb:') && findTable(region, ResourceArn);
    if (!table) throw new AwsError('NotImplemented', 'Only the backup of an existing table is simulated.');
    const RecoveryPointArn = region.arn('backup', `recovery-point:${randomUUID()}`);
    const copy = copyOf(region, table, undefined, 'USER');
    tablesIn(region).set(RecoveryPointArn, { ...copy, summary: { ...copy.summary, BackupArn: RecoveryPointArn } });
    const point = { RecoveryPointArn, BackupVaultName, IamRoleArn, CreationDate: world.clock.now() };
    const points = recoveryPointsOf(region);
    points.set(ResourceArn, [...(points.get(ResourceArn) ?? []), { ...point, Status: 'COMPLETED' }]);
    await copy.rows;
    return { BackupJobId: randomUUID(), RecoveryPointArn };
  },
  async StartRestoreJob({ RecoveryPointArn = '', IamRoleArn = '', Metadata = {}, IdempotencyToken: token }, call) {
    const { region, world } = call;
    call.authorize({ action: 'iam:PassRole', resource: IamRoleArn, context: { 'iam:PassedToService': SERVICE } });
    const repeated = jobsIn(region).find((job) => token !== undefined && job.token === token);
    if (repeated) return { RestoreJobId: repeated.RestoreJobId };
    const copy = tablesIn(region).get(RecoveryPointArn);
    if (!copy) throw new AwsError('ResourceNotFoundException', 'Cannot find recovery point');
    const job = { RestoreJobId: randomUUID(), RecoveryPointArn, CreationDate: world.clock.now(), token };
    jobsIn(region).push({ ...job, ...(await runJob(region, copy, IamRoleArn, Metadata)) });
    return { RestoreJobId: job.RestoreJobId };
  },
  DescribeRestoreJob({ RestoreJobId }, { region, world }) {
    const job = jobsIn(region).find((one) => one.RestoreJobId === RestoreJobId);
    if (!job) throw new AwsError('ResourceNotFoundException', 'Cannot find restore job');
    const { CreationDate, CompletionDate } = job;
    const now = world.clock.now();
    if (!CreationDate || !CompletionDate || CompletionDate <= now) return job;
    const share = (+now - +CreationDate) / (+CompletionDate - +CreationDate);
    return { RestoreJobId, CreationDate, Status: 'RUNNING', PercentDone: `${(share * 100).toFixed(2)}%` };
  },
  ListRecoveryPointsByResource({ ResourceArn = '', NextToken: token, MaxResults }, call) {
    const points = recoveryPointsOf(call.region).get(ResourceArn) ?? [];
    const [RecoveryPoints, NextToken] = pager(1000)(call, points, [token, MaxResults], (point) => point);
    return { RecoveryPoints, NextToken };
  },
  DescribeRecoveryPoint({ BackupVaultName, RecoveryPointArn }, { region }) {
    const point = [...recoveryPointsOf(region).values()]
      .flat()
      .find((one) => one.RecoveryPointArn === RecoveryPointArn && one.BackupVaultName === BackupVaultName);
    if (!point) throw new AwsError('ResourceNotFoundException', 'Cannot find recovery point');
    return point;
  },
});
