import { arnIn, type Place } from '../../model/place.ts';
import type { Types } from '../description.ts';

export const holdData = 'AWS::DocDB::DBCluster AWS::Neptune::DBCluster AWS::RDS::(DBCluster|DBInstance)';
export const holdNoData = `
  AWS::DocDB::(DBClusterParameterGroup|DBSubnetGroup)
  AWS::Neptune::(DBClusterParameterGroup|DBParameterGroup|DBSubnetGroup)
  AWS::RDS::(DBClusterParameterGroup|DBParameterGroup|DBProxy|DBProxyEndpoint|DBProxyTargetGroup|DBSubnetGroup)
  AWS::RDS::EventSubscription`;
export const carryIdentity = 'AWS::RDS::(DBProxy|DBProxyEndpoint)';

/** RDS keeps names in lower case. DocumentDB and Neptune share its API and its ARNs. */
const arnOf = (kind: string) => (name: string, place: Place) => arnIn(place, 'rds', `${kind}:${name.toLowerCase()}`);

const safeReverts = {
  always: `CopyTagsToSnapshot PreferredBackupWindow PreferredMaintenanceWindow PubliclyAccessible
    VPCSecurityGroups VpcSecurityGroupIds`,
  upwards: 'BackupRetentionPeriod',
  onlyTo: { DeletionProtection: 'true' },
};

export const types = {
  'AWS::DocDB::DBCluster': { arn: arnOf('cluster'), backups: ['clusterSnapshots'] },
  'AWS::Neptune::DBCluster': { arn: arnOf('cluster'), backups: ['clusterSnapshots'] },
  'AWS::RDS::DBCluster': {
    arn: arnOf('cluster'),
    reissued: ['DBClusterResourceId', 'MasterUserSecret.SecretArn'],
    backups: ['clusterSnapshots', 'clusterAutomatedBackups'],
    safeReverts,
  },
  'AWS::RDS::DBInstance': {
    arn: arnOf('db'),
    reissued: ['DbiResourceId', 'MasterUserSecret.SecretArn'],
    backups: ['instanceSnapshots', 'instanceAutomatedBackups'],
    // The data of an instance in a cluster is its cluster's.
    cannotHaveBackups: ({ DBClusterIdentifier }) => typeof DBClusterIdentifier === 'string',
    safeReverts,
  },
} satisfies Types;
