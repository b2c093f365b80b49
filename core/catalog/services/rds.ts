import { arnIn, type Place } from '../../model/place.ts';
import type { Types } from '../description.ts';

export const holdData = 'AWS::DocDB::DBCluster AWS::Neptune::DBCluster AWS::RDS::(DBCluster|DBInstance)';
export const holdNoData = 'AWS::RDS::(DBClusterParameterGroup|DBParameterGroup|DBSubnetGroup)';

/** RDS keeps names in lower case. DocumentDB and Neptune share its API and its ARNs. */
const arnOf = (kind: string) => (name: string, place: Place) => arnIn(place, 'rds', `${kind}:${name.toLowerCase()}`);

const safeReverts = {
  always: `CopyTagsToSnapshot PreferredBackupWindow PreferredMaintenanceWindow PubliclyAccessible
    VPCSecurityGroups VpcSecurityGroupIds`,
  upwards: 'BackupRetentionPeriod',
  onlyTo: { DeletionProtection: 'true' },
};

export const types = {
  'AWS::DocDB::DBCluster': { arn: arnOf('cluster'), backups: ['cluster-snapshots'] },
  'AWS::Neptune::DBCluster': { arn: arnOf('cluster'), backups: ['cluster-snapshots'] },
  'AWS::RDS::DBCluster': {
    arn: arnOf('cluster'),
    reissued: ['DBClusterResourceId', 'MasterUserSecret.SecretArn'],
    backups: ['cluster-snapshots', 'cluster-automated-backups'],
    safeReverts,
  },
  'AWS::RDS::DBInstance': {
    arn: arnOf('db'),
    reissued: ['DbiResourceId', 'MasterUserSecret.SecretArn'],
    backups: ['db-snapshots', 'db-automated-backups'],
    // The data of an instance in a cluster is its cluster's.
    cannotHaveBackups: ({ DBClusterIdentifier }) => typeof DBClusterIdentifier === 'string',
    safeReverts,
  },
} satisfies Types;
