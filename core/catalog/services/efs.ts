import { itsArn, itsId, type Types } from '../description.ts';

export const holdData = 'AWS::EFS::FileSystem';
export const holdNoData = 'AWS::EFS::(AccessPoint|MountTarget)';

export const types = {
  'AWS::EFS::FileSystem': {
    arn: 'elasticfilesystem:file-system/',
    attributes: { Arn: itsArn, FileSystemId: itsId },
    backups: [],
  },
} satisfies Types;
