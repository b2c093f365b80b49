import {
  type DBClusterAutomatedBackup,
  type DBClusterSnapshot,
  paginateDescribeDBClusterAutomatedBackups,
  paginateDescribeDBClusterSnapshots,
  paginateDescribeDBInstanceAutomatedBackups,
  paginateDescribeDBSnapshots,
  RDSClient,
} from '@aws-sdk/client-rds';
import { DAY_MS } from '../../../core/model/durations.ts';
import type { Backup } from '../../../core/model/ports/remedies.ts';
import { callAws, unlessError } from '../../aws/errors.ts';
import { allOf } from '../../aws/paging.ts';
import type { AwsSession } from '../../aws/session.ts';

/** By a filter, since the parameter for an identifier asks for a database that exists. */
function asking(session: AwsSession, Name: string, id: string) {
  const input = { Filters: [{ Name, Values: [id.toLowerCase()] }] };
  return [{ client: session.client(RDSClient) }, input] as const;
}

const isKept = ({ Status }: { Status?: string }) => !['deleting', 'deleted', 'failed'].includes(Status ?? '');

type Snapshot = Pick<DBClusterSnapshot, 'SnapshotCreateTime' | 'Engine'>;
type Automated = Pick<DBClusterAutomatedBackup, 'RestoreWindow' | 'BackupRetentionPeriod'>;

function ofSnapshot(kind: Backup['kind'], id = '', { SnapshotCreateTime, Engine: engine }: Snapshot): Backup {
  return { kind, id, takenAt: SnapshotCreateTime?.toISOString(), engine };
}

/** It ages out as if the database still ran, so nothing is left of it a retention period after its last moment. */
function ofAutomated(kind: Backup['kind'], id = '', { RestoreWindow, BackupRetentionPeriod: days }: Automated): Backup {
  const latest = RestoreWindow?.LatestTime;
  const expiresAt = latest && days ? new Date(latest.getTime() + days * DAY_MS).toISOString() : undefined;
  return { kind, id, takenAt: latest?.toISOString(), expiresAt };
}

export async function instanceSnapshots(session: AwsSession, name: string): Promise<Backup[]> {
  const pages = paginateDescribeDBSnapshots(...asking(session, 'db-instance-id', name));
  const found = await callAws('rds:DescribeDBSnapshots', () => allOf(pages, (page) => page.DBSnapshots));
  return found.filter(isKept).map((one) => ofSnapshot('db-snapshot', one.DBSnapshotIdentifier, one));
}

export async function clusterSnapshots(session: AwsSession, name: string): Promise<Backup[]> {
  const pages = paginateDescribeDBClusterSnapshots(...asking(session, 'db-cluster-id', name));
  const found = await callAws('rds:DescribeDBClusterSnapshots', () => allOf(pages, (page) => page.DBClusterSnapshots));
  return found.filter(isKept).map((one) => ofSnapshot('cluster-snapshot', one.DBClusterSnapshotIdentifier, one));
}

export async function instanceAutomatedBackups(session: AwsSession, name: string): Promise<Backup[]> {
  const pages = paginateDescribeDBInstanceAutomatedBackups(...asking(session, 'db-instance-id', name));
  const found = await unlessError(
    'rds:DescribeDBInstanceAutomatedBackups',
    ['DBInstanceAutomatedBackupNotFoundFault'],
    () => allOf(pages, (page) => page.DBInstanceAutomatedBackups),
  );
  return (found ?? []).filter(isKept).map((one) => ofAutomated('db-automated-backup', one.DbiResourceId, one));
}

export async function clusterAutomatedBackups(session: AwsSession, name: string): Promise<Backup[]> {
  const pages = paginateDescribeDBClusterAutomatedBackups(...asking(session, 'db-cluster-id', name));
  const found = await unlessError(
    'rds:DescribeDBClusterAutomatedBackups',
    ['DBClusterAutomatedBackupNotFoundFault'],
    () => allOf(pages, (page) => page.DBClusterAutomatedBackups),
  );
  return (found ?? [])
    .filter(isKept)
    .map((one) => ofAutomated('cluster-automated-backup', one.DbClusterResourceId, one));
}
