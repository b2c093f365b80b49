import type { Snapshot, SnapshotRecycleBinInfo, VolumeRecycleBinInfo } from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.ts';
import { defineState, type Region } from '../world.ts';
import { volumes } from './ec2/kinds.ts';
import { defineApi, pager } from './model/api.ts';
import { graveOf } from './model/graves.ts';
import { hex } from './model/values.ts';

const snapshotsOf = defineState((_: Region): Snapshot[] => []);

/** What the Recycle Bin holds. A test sets these, since there are no retention rules. */
export const recycleBinOf = defineState((_: Region) => ({
  volumes: [] as VolumeRecycleBinInfo[],
  snapshots: [] as SnapshotRecycleBinInfo[],
}));

export const ebsBackups = defineApi({ name: 'ec2', sdk: () => import('@aws-sdk/client-ec2') })({
  CreateSnapshot({ VolumeId }, { region, world }) {
    volumes.need(region, VolumeId);
    const snapshot: Snapshot = {
      SnapshotId: `snap-${hex(17)}`,
      VolumeId,
      State: 'completed',
      StartTime: world.clock.now(),
    };
    snapshotsOf(region).push(snapshot);
    return snapshot;
  },
  DescribeSnapshots({ Filters = [], NextToken: token, MaxResults }, call) {
    if (Filters.some(({ Name }) => Name !== 'volume-id')) {
      throw new AwsError('NotImplemented', 'Only the volume-id filter is simulated.');
    }
    const found = snapshotsOf(call.region).filter(({ VolumeId = '' }) =>
      Filters.every(({ Values }) => Values?.includes(VolumeId)),
    );
    const [Snapshots, NextToken] = pager(1000)(call, found, [token, MaxResults], (one) => one);
    return { Snapshots, NextToken };
  },
  ListVolumesInRecycleBin({ NextToken: token, MaxResults }, call) {
    const [Volumes, NextToken] = pager(500)(call, recycleBinOf(call.region).volumes, [token, MaxResults], (one) => one);
    return { Volumes, NextToken };
  },
  RestoreVolumeFromRecycleBin({ VolumeId = '' }, { region }) {
    const bin = recycleBinOf(region);
    const grave = bin.volumes.some((one) => one.VolumeId === VolumeId) && graveOf(region, volumes.type, VolumeId);
    if (!grave) return volumes.refuse(VolumeId);
    bin.volumes = bin.volumes.filter((one) => one.VolumeId !== VolumeId);
    region.resources.put({ ...grave.resource, softDeletion: undefined });
    return { Return: true };
  },
  ListSnapshotsInRecycleBin({ NextToken: token, MaxResults }, call) {
    const { snapshots } = recycleBinOf(call.region);
    const [Snapshots, NextToken] = pager(1000)(call, snapshots, [token, MaxResults], (one) => one);
    return { Snapshots, NextToken };
  },
});
