import { arnIn, type Place } from '../model/place.ts';
import type { Blueprint } from '../model/ports/remedies.ts';

/** A list of the owning service. None of them shows all that AWS Backup holds. */
export type OwnList =
  | 'table-backups'
  | 'db-snapshots'
  | 'db-automated-backups'
  | 'cluster-snapshots'
  | 'cluster-automated-backups'
  | 'volume-snapshots'
  | 'recycle-bin';

interface Sources {
  own: OwnList[];
  /** What AWS Backup calls the resource. */
  arn(physicalId: string, place: Place): string;
}

const sources = (service: string, prefix: string, ...own: OwnList[]): Sources => ({
  own,
  arn: (id, place) => (id.startsWith('arn:') ? id : arnIn(place, service, prefix + id)),
});

/** RDS keeps names in lower case. DocumentDB and Neptune share its API and its ARNs. */
const inRds = (prefix: string, ...own: OwnList[]): Sources => ({
  own,
  arn: (id, place) => arnIn(place, 'rds', prefix + id.toLowerCase()),
});

/** Where the backups of each type are listed. */
export const BACKUP_SOURCES: ReadonlyMap<string, Sources> = new Map([
  ['AWS::DocDB::DBCluster', inRds('cluster:', 'cluster-snapshots')],
  ['AWS::DSQL::Cluster', sources('dsql', 'cluster/')],
  ['AWS::DynamoDB::GlobalTable', sources('dynamodb', 'table/', 'table-backups')],
  ['AWS::DynamoDB::Table', sources('dynamodb', 'table/', 'table-backups')],
  ['AWS::EC2::Instance', sources('ec2', 'instance/')],
  ['AWS::EC2::Volume', sources('ec2', 'volume/', 'volume-snapshots', 'recycle-bin')],
  ['AWS::EFS::FileSystem', sources('elasticfilesystem', 'file-system/')],
  ['AWS::EKS::Cluster', sources('eks', 'cluster/')],
  ['AWS::Neptune::DBCluster', inRds('cluster:', 'cluster-snapshots')],
  ['AWS::RDS::DBCluster', inRds('cluster:', 'cluster-snapshots', 'cluster-automated-backups')],
  ['AWS::RDS::DBInstance', inRds('db:', 'db-snapshots', 'db-automated-backups')],
  ['AWS::S3::Bucket', { own: [], arn: (id, { partition }) => `arn:${partition}:s3:::${id}` }],
]);

/** Types whose backups outlive them, and which Unwedge cannot list. Each has the AWS CLI's command that does. */
export const UNLISTED_BACKUPS: ReadonlyMap<string, string> = new Map([
  ['AWS::Cassandra::Table', 'keyspaces restore-table help'],
  ['AWS::CloudHSM::Cluster', 'cloudhsmv2 describe-backups'],
  ['AWS::DocDBElastic::Cluster', 'docdb-elastic list-cluster-snapshots'],
  ['AWS::ElastiCache::CacheCluster', 'elasticache describe-snapshots'],
  ['AWS::ElastiCache::ReplicationGroup', 'elasticache describe-snapshots'],
  ['AWS::ElastiCache::ServerlessCache', 'elasticache describe-serverless-cache-snapshots'],
  ['AWS::FSx::FileSystem', 'fsx describe-backups'],
  ['AWS::FSx::Volume', 'fsx describe-backups'],
  ['AWS::Lightsail::Database', 'lightsail get-relational-database-snapshots'],
  ['AWS::Lightsail::Disk', 'lightsail get-disk-snapshots'],
  ['AWS::Lightsail::Instance', 'lightsail get-instance-snapshots'],
  ['AWS::MemoryDB::Cluster', 'memorydb describe-snapshots'],
  ['AWS::NeptuneGraph::Graph', 'neptune-graph list-graph-snapshots'],
  ['AWS::Redshift::Cluster', 'redshift describe-cluster-snapshots'],
  ['AWS::RedshiftServerless::Namespace', 'redshift-serverless list-snapshots'],
  ['AWS::Timestream::Table', 'backup list-protected-resources'],
]);

/** The data of an instance in a cluster is its cluster's, and a Memcached cluster has no snapshots. */
export function cannotHaveBackups({ type, properties }: Blueprint): boolean {
  if (type === 'AWS::RDS::DBInstance') return typeof properties.DBClusterIdentifier === 'string';
  return type === 'AWS::ElastiCache::CacheCluster' && properties.Engine === 'memcached';
}
