import {
  DescribeAccessPointsCommand,
  DescribeFileSystemsCommand,
  DescribeMountTargetsCommand,
  EFSClient,
  paginateDescribeFileSystems,
} from '@aws-sdk/client-efs';
import { unlessState } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';

const judge = (item?: { LifeCycleState?: string }) => unlessState(item?.LifeCycleState, ['deleting', 'deleted']);

function generated(prefix: string, call: string) {
  const id = new RegExp(`^${prefix}-[\\da-f]{8,40}$`);
  return { call, id, idIsNeverReissued: true };
}

export const service = defineService<EFSClient>({
  client: EFSClient,
  eventSource: 'elasticfilesystem.amazonaws.com',
  probes: {
    'AWS::EFS::FileSystem': {
      ...generated('fs', 'DescribeFileSystems'),
      deletedBy: { DeleteFileSystem: 'fileSystemId' },
      goneOn: ['FileSystemNotFound'],
      read: async (aws, { id }) =>
        judge((await aws.send(new DescribeFileSystemsCommand({ FileSystemId: id }))).FileSystems?.[0]),
      list: listOf(
        'DescribeFileSystems',
        (client) => paginateDescribeFileSystems({ client }, {}),
        (page) => page.FileSystems?.map((system) => [system.FileSystemId, judge(system)]),
      ),
    },
    'AWS::EFS::MountTarget': {
      ...generated('fsmt', 'DescribeMountTargets'),
      deletedBy: { DeleteMountTarget: 'mountTargetId' },
      goneOn: ['MountTargetNotFound'],
      read: async (aws, { id }) =>
        judge((await aws.send(new DescribeMountTargetsCommand({ MountTargetId: id }))).MountTargets?.[0]),
    },
    'AWS::EFS::AccessPoint': {
      ...generated('fsap', 'DescribeAccessPoints'),
      deletedBy: { DeleteAccessPoint: 'accessPointId' },
      goneOn: ['AccessPointNotFound'],
      read: async (aws, { id }) =>
        judge((await aws.send(new DescribeAccessPointsCommand({ AccessPointId: id }))).AccessPoints?.[0]),
    },
  },
});
