import {
  EC2Client,
  ListVolumesInRecycleBinCommand,
  paginateDescribeSnapshots,
  paginateListSnapshotsInRecycleBin,
} from '@aws-sdk/client-ec2';
import type { Backup } from '../../../core/model/ports/remedies.ts';
import { callAws } from '../../aws/errors.ts';
import { allOf, pagedByNextToken } from '../../aws/paging.ts';
import type { AwsSession } from '../../aws/session.ts';

export async function volumeSnapshots(session: AwsSession, volumeId: string): Promise<Backup[]> {
  const input = { OwnerIds: ['self'], Filters: [{ Name: 'volume-id', Values: [volumeId] }] };
  const pages = paginateDescribeSnapshots({ client: session.client(EC2Client) }, input);
  const snapshots = await callAws('ec2:DescribeSnapshots', () => allOf(pages, (page) => page.Snapshots));
  return snapshots
    .filter(({ State }) => State !== 'error')
    .map(({ SnapshotId: id = '', StartTime }) => ({ kind: 'volume-snapshot', id, takenAt: StartTime?.toISOString() }));
}

/** The bin is listed whole: it takes no filter, and its answer to an id that it lacks is not documented. */
export async function inRecycleBin(session: AwsSession, volumeId: string): Promise<Backup[]> {
  const client = session.client(EC2Client);
  const volumePages = pagedByNextToken((NextToken) => client.send(new ListVolumesInRecycleBinCommand({ NextToken })));
  const [volumes, snapshots] = await Promise.all([
    callAws('ec2:ListVolumesInRecycleBin', () => allOf(volumePages, (page) => page.Volumes)),
    callAws('ec2:ListSnapshotsInRecycleBin', () =>
      allOf(paginateListSnapshotsInRecycleBin({ client }, {}), (page) => page.Snapshots),
    ),
  ]);
  const isOfVolume = ({ VolumeId }: { VolumeId?: string }) => VolumeId === volumeId;
  return [
    ...volumes.filter(isOfVolume).map(
      (one): Backup => ({
        kind: 'recycled-volume',
        id: volumeId,
        takenAt: one.RecycleBinEnterTime?.toISOString(),
        expiresAt: one.RecycleBinExitTime?.toISOString(),
      }),
    ),
    // The bin does not say when a snapshot was taken.
    ...snapshots.filter(isOfVolume).map(
      (one): Backup => ({
        kind: 'recycled-snapshot',
        id: one.SnapshotId ?? '',
        expiresAt: one.RecycleBinExitTime?.toISOString(),
      }),
    ),
  ];
}
