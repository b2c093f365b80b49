import type { Template } from '../../../core/template/parse.ts';
import { referenceGraph } from '../../../core/template/references.ts';

const HAS_INTERFACES =
  'EC2::NatGateway EC2::VPCEndpoint EC2::Instance EFS::MountTarget ElasticLoadBalancingV2::LoadBalancer';

/** By type: the readers under which its delete call is refused, as the call's own documentation says. */
const REFUSED_UNDER: Record<string, string> = {
  'ApiGateway::Deployment': 'ApiGateway::Stage',
  'CloudFront::CloudFrontOriginAccessIdentity': 'CloudFront::Distribution',
  'CloudFront::Function': 'CloudFront::Distribution',
  'CloudFront::OriginAccessControl': 'CloudFront::Distribution',
  'EC2::EIP': 'EC2::NatGateway',
  'EC2::InternetGateway': 'EC2::VPCGatewayAttachment',
  'EC2::RouteTable': 'EC2::SubnetRouteTableAssociation',
  'EC2::SecurityGroup': `${HAS_INTERFACES} RDS::DBInstance RDS::DBCluster OpenSearchService::Domain Elasticsearch::Domain`,
  'EC2::Subnet': `${HAS_INTERFACES} OpenSearchService::Domain Elasticsearch::Domain`,
  'EC2::VPC': 'EC2::Subnet EC2::SecurityGroup EC2::RouteTable EC2::VPCGatewayAttachment',
  'ECS::Cluster': 'ECS::Service',
  'EFS::FileSystem': 'EFS::MountTarget',
  'ElastiCache::SubnetGroup': 'ElastiCache::CacheCluster ElastiCache::ReplicationGroup',
  'ElasticLoadBalancingV2::TargetGroup': 'ElasticLoadBalancingV2::Listener ElasticLoadBalancingV2::ListenerRule',
  'RDS::DBSubnetGroup': 'RDS::DBInstance RDS::DBCluster',
  'WAFv2::WebACL': 'WAFv2::WebACLAssociation CloudFront::Distribution',
};

/** The logical ids of what AWS refuses to delete while the rest of the stack stands. */
export function resourcesInUse(template: Template): Set<string> {
  const graph = referenceGraph(template);
  const typeOf = (logicalId: string) => template.Resources[logicalId]?.Type.replace('AWS::', '') ?? '';
  const isInUse = (logicalId: string) =>
    graph
      .dependantsOf(logicalId)
      .filter(({ section, kind }) => section === 'Resources' && kind !== 'DependsOn')
      .some((reader) => REFUSED_UNDER[typeOf(logicalId)]?.split(' ').includes(typeOf(reader.logicalId)));
  return new Set(Object.keys(template.Resources).filter(isInUse));
}
