import type { Types } from '../description.ts';

// The services of which Unwedge knows a fact or two. One that gains more gets a file of its own.
export const holdData = `
  AWS::Backup::(LogicallyAirGapped)?BackupVault AWS::Cassandra::(Keyspace|Table) AWS::CloudTrail::EventDataStore
  AWS::CodeArtifact::(Domain|Repository) AWS::CodeCommit::Repository AWS::DirectoryService::(MicrosoftAD|SimpleAD)
  AWS::DocDBElastic::Cluster AWS::DSQL::Cluster AWS::ElastiCache::(CacheCluster|ReplicationGroup|ServerlessCache)
  AWS::(Elasticsearch|OpenSearchService)::Domain AWS::EMR::Cluster AWS::FSx::(FileSystem|Volume)
  AWS::Glue::(Database|Table) AWS::Lightsail::(Bucket|Database|Disk|Instance) AWS::MemoryDB::Cluster
  AWS::MSK::(Serverless)?Cluster AWS::NeptuneGraph::Graph AWS::OpenSearchServerless::Collection AWS::QLDB::Ledger
  AWS::Redshift::Cluster AWS::RedshiftServerless::Namespace AWS::SDB::Domain
  AWS::Timestream::(Database|InfluxDBInstance|Table)`;
export const holdNoData = `
  AWS::Batch::JobDefinition AWS::CodeDeploy::(Application|DeploymentGroup) AWS::Config::ConfigRule AWS::DAX::SubnetGroup
  AWS::DMS::ReplicationSubnetGroup AWS::ElastiCache::(ParameterGroup|SubnetGroup) AWS::Glue::(Crawler|Job|Trigger)
  AWS::IoT::TopicRule AWS::MemoryDB::SubnetGroup AWS::Pipes::Pipe
  AWS::Redshift::(ClusterParameterGroup|ClusterSubnetGroup) AWS::SageMaker::(Endpoint|EndpointConfig|Model)
  AWS::Scheduler::Schedule AWS::WAFRegional::WebACLAssociation AWS::WAFv2::(LoggingConfiguration|WebACLAssociation)`;
export const carryIdentity = 'AWS::SageMaker::Endpoint';

export const types = {
  'AWS::Cassandra::Table': { backupsCommand: 'keyspaces restore-table help' },
  'AWS::CloudHSM::Cluster': { backupsCommand: 'cloudhsmv2 describe-backups' },
  'AWS::DocDBElastic::Cluster': { backupsCommand: 'docdb-elastic list-cluster-snapshots' },
  'AWS::DSQL::Cluster': { arn: 'dsql:cluster/', backups: [] },
  'AWS::EKS::Cluster': { arn: 'eks:cluster/', backups: [] },
  'AWS::ElastiCache::CacheCluster': {
    backupsCommand: 'elasticache describe-snapshots',
    cannotHaveBackups: ({ Engine }) => Engine === 'memcached',
  },
  'AWS::ElastiCache::ReplicationGroup': { backupsCommand: 'elasticache describe-snapshots' },
  'AWS::ElastiCache::ServerlessCache': { backupsCommand: 'elasticache describe-serverless-cache-snapshots' },
  'AWS::FSx::FileSystem': { backupsCommand: 'fsx describe-backups' },
  'AWS::FSx::Volume': { backupsCommand: 'fsx describe-backups' },
  'AWS::Lightsail::Database': { backupsCommand: 'lightsail get-relational-database-snapshots' },
  'AWS::Lightsail::Disk': { backupsCommand: 'lightsail get-disk-snapshots' },
  'AWS::Lightsail::Instance': { backupsCommand: 'lightsail get-instance-snapshots' },
  'AWS::MemoryDB::Cluster': { backupsCommand: 'memorydb describe-snapshots' },
  'AWS::NeptuneGraph::Graph': { backupsCommand: 'neptune-graph list-graph-snapshots' },
  'AWS::Redshift::Cluster': { backupsCommand: 'redshift describe-cluster-snapshots' },
  'AWS::RedshiftServerless::Namespace': { backupsCommand: 'redshift-serverless list-snapshots' },
  'AWS::Timestream::Table': { backupsCommand: 'backup list-protected-resources' },
} satisfies Types;
