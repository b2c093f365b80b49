import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { anyOf } from '../model/word-list.ts';
import { factsOf } from './facts.ts';

/** Stores that have no probe of Unwedge's own to say so. */
const OTHER_STORES = anyOf(`
  AWS::Backup::(LogicallyAirGapped)?BackupVault AWS::Cassandra::(Keyspace|Table) AWS::CloudTrail::EventDataStore
  AWS::CodeArtifact::(Domain|Repository) AWS::CodeCommit::Repository AWS::Cognito::IdentityPool
  AWS::DirectoryService::(MicrosoftAD|SimpleAD) AWS::DocDB::DBCluster AWS::DocDBElastic::Cluster AWS::DSQL::Cluster
  AWS::ECR::PublicRepository AWS::ElastiCache::(CacheCluster|ReplicationGroup|ServerlessCache) AWS::EMR::Cluster
  AWS::(Elasticsearch|OpenSearchService)::Domain AWS::Events::Archive AWS::FSx::(FileSystem|Volume)
  AWS::Glue::(Database|Table) AWS::KinesisVideo::Stream AWS::Lightsail::(Bucket|Database|Disk|Instance)
  AWS::MemoryDB::Cluster AWS::MSK::(Serverless)?Cluster AWS::Neptune::DBCluster AWS::NeptuneGraph::Graph
  AWS::OpenSearchServerless::Collection AWS::QLDB::Ledger AWS::Redshift::Cluster AWS::RedshiftServerless::Namespace
  AWS::S3Express::DirectoryBucket AWS::S3Tables::(Table|TableBucket) AWS::S3Vectors::(Index|VectorBucket)
  AWS::SDB::Domain AWS::Timestream::(Database|InfluxDBInstance|Table)
`);

/** `maybe` is for a custom resource, a nested stack, and a type that nobody has described. */
export function storesData(type: string): 'yes' | 'maybe' | 'no' {
  const { route, holdsData, unprobeable } = factsOf(type);
  if (!holdsData || unprobeable === 'no-resource') return 'no';
  return (route === 'own' && type !== NESTED_STACK_TYPE) || OTHER_STORES.test(type) ? 'yes' : 'maybe';
}
