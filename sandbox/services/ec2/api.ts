import type { InstanceStateName, RouteState } from '@aws-sdk/client-ec2';
import type { IndexKey, Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import { defineApi } from '../model/api.ts';
import type { Kind } from '../model/kind.ts';
import { deleteOne } from '../model/reads.ts';
import { tagList, tagsWithStack } from '../model/tags.ts';
import { pick, stateOf } from '../model/values.ts';
import { describe, type Finder, type Query } from './describe.ts';
import * as kinds from './kinds.ts';

const { vpcs, subnets, securityGroups, instances, natGateways, routeTables, acls, addresses, gatewayAttachments } =
  kinds;

const query = (kind: Kind | Kind[], prefix: string, member: string, filter: string, more?: Partial<Query>): Query => ({
  kinds: [kind].flat(),
  prefix,
  ids: [member, filter],
  ...more,
});

const indexed =
  (kind: Kind, keyOf: IndexKey): Finder =>
  (region, value) =>
    kind.where(region, keyOf, value);
const withProperty = (kind: Kind, member: string) => indexed(kind, ({ properties }) => properties[member]);
const inVpc = (kind: Kind) => ({ 'vpc-id': withProperty(kind, 'VpcId') });

/** Finds the resources that hold the parts which another finder gives. */
const holding =
  (kind: Kind, member: string, parts: Finder): Finder =>
  (region, value) =>
    parts(region, value).flatMap(({ properties }) => kind.find(region, properties[member]) ?? []);
const part =
  (kind: Kind): Finder =>
  (region, id) =>
    [kind.find(region, id) ?? []].flat();

const allocationOf = ({ properties }: Resource) => properties.AllocationId ?? properties.EIP;
const withAllocation = indexed(addresses, ({ attributes }) => attributes.AllocationId);
const withAssociation: Finder = (region, id) =>
  part(kinds.addressAssociations)(region, id)
    .map(allocationOf)
    .flatMap((key) => addresses.find(region, key) ?? withAllocation(region, key));

/** A group that was made without a VPC is in the default one, and only there does a bare name find it. */
const inDefaultVpc: Finder = (region, name) => groupsNamed(region, name).filter(({ properties }) => !properties.VpcId);
const groupsNamed = withProperty(securityGroups, 'GroupName');

const interfacesOfSubnet = withProperty(kinds.interfaces, 'SubnetId');
const subnetsOfVpc = withProperty(subnets, 'VpcId');

/** Finds the groups with a rule, inline or a resource of its own, that names another group. */
const groupsNaming =
  (rules: Kind, inline: string, member: string): Finder =>
  (region, id) =>
    securityGroups.all(region).filter(({ physicalId, properties }) => {
      const separate = rules.under(region, physicalId).map((rule) => rule.properties);
      return [...(properties[inline] ?? []), ...separate].some((rule) => rule[member] === id);
    });

const attachmentsOf = <State extends string>(gateway: Resource, region: Region, State: State) =>
  gatewayAttachments
    .where(region, kinds.gatewayOf, gateway.physicalId)
    .map(({ properties }) => ({ VpcId: properties.VpcId, State }));

function routeView(region: Region, { properties }: Resource) {
  const nat = natGateways.find(region, properties.NatGatewayId);
  const State: RouteState = properties.NatGatewayId && (!nat || nat.softDeletion) ? 'blackhole' : 'active';
  return { ...pick(properties, ...kinds.DESTINATIONS, 'GatewayId', 'NatGatewayId', 'TransitGatewayId'), State };
}

/** The regions that need no opt-in. */
const ENABLED_REGIONS =
  `ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-southeast-1 ap-southeast-2 ca-central-1
  eu-central-1 eu-north-1 eu-west-1 eu-west-2 eu-west-3 sa-east-1 us-east-1 us-east-2 us-west-1 us-west-2`.split(/\s+/);

export const ec2 = defineApi({
  name: 'ec2',
  sdk: () => import('@aws-sdk/client-ec2'),
})({
  DescribeRegions: () => ({ Regions: ENABLED_REGIONS.map((RegionName) => ({ RegionName })) }),
  DescribeVpcs: describe('Vpcs', query(vpcs, 'vpc', 'VpcIds', 'vpc-id'), ({ physicalId, properties }, region) => ({
    VpcId: physicalId,
    State: 'available' as const,
    CidrBlock: properties.CidrBlock,
    DhcpOptionsId: kinds.dhcpAssociations.under(region, physicalId).at(-1)?.properties.DhcpOptionsId ?? 'default',
  })),
  DescribeSubnets: describe(
    'Subnets',
    query(subnets, 'subnet', 'SubnetIds', 'subnet-id', { filters: inVpc(subnets) }),
    ({ physicalId, properties }) => ({
      SubnetId: physicalId,
      State: 'available' as const,
      ...pick(properties, 'VpcId', 'CidrBlock'),
    }),
  ),
  DescribeSecurityGroups: describe(
    'SecurityGroups',
    query(securityGroups, 'sg', 'GroupIds', 'group-id', {
      filters: {
        ...inVpc(securityGroups),
        'group-name': groupsNamed,
        'name-in-default-vpc': inDefaultVpc,
        'ip-permission.group-id': groupsNaming(kinds.ingressRules, 'SecurityGroupIngress', 'SourceSecurityGroupId'),
        'egress.ip-permission.group-id': groupsNaming(
          kinds.egressRules,
          'SecurityGroupEgress',
          'DestinationSecurityGroupId',
        ),
      },
      lists: { GroupNames: ['name-in-default-vpc', 'InvalidGroup.NotFound'] },
    }),
    (group) => ({
      GroupId: group.physicalId,
      ...pick(group.properties, 'GroupName', 'VpcId'),
      Tags: tagList(tagsWithStack(group)),
    }),
  ),
  DescribeSecurityGroupRules: describe(
    'SecurityGroupRules',
    query([kinds.ingressRules, kinds.egressRules], 'sgr', 'SecurityGroupRuleIds', 'security-group-rule-id', {
      filters: {
        'group-id': (region, id) => [...kinds.ingressRules.under(region, id), ...kinds.egressRules.under(region, id)],
      },
    }),
    ({ type, physicalId, properties }) => ({
      SecurityGroupRuleId: physicalId,
      IsEgress: type === kinds.egressRules.type,
      ...pick(properties, 'GroupId', 'IpProtocol', 'FromPort', 'ToPort'),
    }),
  ),
  DescribeInstances: describe('Reservations', query(instances, 'i', 'InstanceIds', 'instance-id'), (instance) => ({
    OwnerId: instance.account,
    Instances: [
      {
        InstanceId: instance.physicalId,
        LaunchTime: instance.createdAt,
        State: { Name: stateOf<InstanceStateName>(instance, 'running') },
      },
    ],
  })),
  DescribeVolumes: describe('Volumes', query(kinds.volumes, 'vol', 'VolumeIds', 'volume-id'), (volume, region) => ({
    VolumeId: volume.physicalId,
    State: stateOf(volume, 'available'),
    CreateTime: volume.createdAt,
    Attachments: kinds.volumeAttachments.under(region, volume.physicalId).map(({ properties }) => ({
      ...pick(properties, 'VolumeId', 'InstanceId', 'Device'),
      State: 'attached' as const,
    })),
  })),
  DescribeNatGateways: describe(
    'NatGateways',
    query(natGateways, 'nat', 'NatGatewayIds', 'nat-gateway-id'),
    (gateway) => ({
      NatGatewayId: gateway.physicalId,
      State: stateOf(gateway, 'available'),
      CreateTime: gateway.createdAt,
    }),
  ),
  DescribeInternetGateways: describe(
    'InternetGateways',
    query(kinds.internetGateways, 'igw', 'InternetGatewayIds', 'internet-gateway-id', {
      filters: {
        'attachment.vpc-id': holding(kinds.internetGateways, 'InternetGatewayId', (region, id) =>
          gatewayAttachments.under(region, id),
        ),
      },
    }),
    // The SDK's enum lacks `available`, which its doc comment gives as the state of an attached internet gateway.
    (gateway, region) => ({
      InternetGatewayId: gateway.physicalId,
      Attachments: attachmentsOf(gateway, region, 'available' as 'attached'),
    }),
  ),
  DescribeVpnGateways: describe(
    'VpnGateways',
    query(kinds.vpnGateways, 'vgw', 'VpnGatewayIds', 'vpn-gateway-id'),
    (gateway, region) => ({
      VpnGatewayId: gateway.physicalId,
      State: stateOf(gateway, 'available'),
      VpcAttachments: attachmentsOf(gateway, region, 'attached'),
    }),
  ),
  DescribeRouteTables: describe(
    'RouteTables',
    query(routeTables, 'rtb', 'RouteTableIds', 'route-table-id', {
      filters: {
        ...inVpc(routeTables),
        'association.route-table-association-id': holding(
          routeTables,
          'RouteTableId',
          part(kinds.routeTableAssociations),
        ),
        'association.subnet-id': holding(
          routeTables,
          'RouteTableId',
          indexed(kinds.routeTableAssociations, kinds.subnetOf),
        ),
      },
    }),
    ({ physicalId, properties }, region) => ({
      RouteTableId: physicalId,
      VpcId: properties.VpcId,
      Routes: kinds.routes.under(region, physicalId).map((route) => routeView(region, route)),
      Associations: kinds.routeTableAssociations.under(region, physicalId).map((association) => ({
        RouteTableAssociationId: association.physicalId,
        ...pick(association.properties, 'RouteTableId', 'SubnetId'),
        AssociationState: { State: 'associated' as const },
      })),
    }),
  ),
  DescribeNetworkAcls: describe(
    'NetworkAcls',
    query(acls, 'acl', 'NetworkAclIds', 'network-acl-id', {
      filters: {
        ...inVpc(acls),
        'association.association-id': holding(acls, 'NetworkAclId', part(kinds.aclAssociations)),
        'association.subnet-id': holding(acls, 'NetworkAclId', indexed(kinds.aclAssociations, kinds.subnetOf)),
      },
    }),
    ({ physicalId }, region) => ({
      NetworkAclId: physicalId,
      Entries: kinds.aclEntries.under(region, physicalId).map(({ properties }) => ({
        Egress: false,
        ...pick(properties, 'RuleNumber', 'Egress', 'RuleAction', 'CidrBlock'),
      })),
      Associations: kinds.aclAssociations.under(region, physicalId).map((association) => ({
        NetworkAclAssociationId: association.physicalId,
        ...pick(association.properties, 'NetworkAclId', 'SubnetId'),
      })),
    }),
  ),
  DescribeAddresses: describe(
    'Addresses',
    query(addresses, '', 'PublicIps', 'public-ip', {
      filters: { 'allocation-id': withAllocation, 'association-id': withAssociation },
      lists: { AllocationIds: ['allocation-id', 'InvalidAllocationID.NotFound'] },
    }),
    ({ physicalId, attributes: { AllocationId } }, region) => {
      const [association] = [AllocationId, physicalId].flatMap((key) =>
        kinds.addressAssociations.where(region, allocationOf, key),
      );
      return { PublicIp: physicalId, AllocationId, AssociationId: association?.physicalId };
    },
  ),
  DescribeDhcpOptions: describe(
    'DhcpOptions',
    query(kinds.dhcpOptions, 'dopt', 'DhcpOptionsIds', 'dhcp-options-id'),
    (options) => ({
      DhcpOptionsId: options.physicalId,
    }),
  ),
  DescribeVpcEndpoints: describe(
    'VpcEndpoints',
    query(kinds.endpoints, 'vpce', 'VpcEndpointIds', 'vpc-endpoint-id'),
    (endpoint) => ({
      VpcEndpointId: endpoint.physicalId,
      // The replies are in lower case, although the SDK's enum is not.
      State: stateOf(endpoint, 'available') as 'Available',
    }),
  ),
  DescribeFlowLogs: describe('FlowLogs', query(kinds.flowLogs, 'fl', 'FlowLogIds', 'flow-log-id'), (log) => ({
    FlowLogId: log.physicalId,
  })),
  DescribeLaunchTemplates: describe(
    'LaunchTemplates',
    query(kinds.launchTemplates, 'lt', 'LaunchTemplateIds', ''),
    (template) => ({
      LaunchTemplateId: template.physicalId,
      CreateTime: template.createdAt,
    }),
  ),
  DescribeNetworkInterfaces: describe(
    'NetworkInterfaces',
    query(kinds.interfaces, 'eni', 'NetworkInterfaceIds', 'network-interface-id', {
      filters: {
        'group-id': kinds.interfacesIn,
        'subnet-id': interfacesOfSubnet,
        'vpc-id': (region, id) =>
          subnetsOfVpc(region, id).flatMap(({ physicalId }) => interfacesOfSubnet(region, physicalId)),
      },
    }),
    ({ physicalId, properties }) => ({
      NetworkInterfaceId: physicalId,
      Description: properties.Description,
      Status: 'available' as const,
    }),
  ),
  DescribeKeyPairs: describe('KeyPairs', query(kinds.keyPairs, '', 'KeyNames', 'key-name'), (pair) => ({
    KeyName: pair.physicalId,
    KeyPairId: pair.attributes.KeyPairId,
    CreateTime: pair.createdAt,
  })),
  DescribeVpcPeeringConnections: describe(
    'VpcPeeringConnections',
    query(kinds.peerings, 'pcx', 'VpcPeeringConnectionIds', 'vpc-peering-connection-id'),
    (peering) => ({ VpcPeeringConnectionId: peering.physicalId, Status: { Code: stateOf(peering, 'active') } }),
  ),
  DescribeTransitGateways: describe(
    'TransitGateways',
    query(kinds.transitGateways, 'tgw', 'TransitGatewayIds', 'transit-gateway-id'),
    (gateway) => ({ TransitGatewayId: gateway.physicalId, State: stateOf(gateway, 'available') }),
  ),
  DescribeTransitGatewayAttachments: describe(
    'TransitGatewayAttachments',
    query(kinds.transitAttachments, 'tgw-attach', 'TransitGatewayAttachmentIds', 'transit-gateway-attachment-id'),
    (attachment) => ({ TransitGatewayAttachmentId: attachment.physicalId, State: stateOf(attachment, 'available') }),
  ),
  DeleteVpc: deleteOne(vpcs, 'VpcId'),
  DeleteSubnet: deleteOne(subnets, 'SubnetId'),
  DeleteSecurityGroup: deleteOne(securityGroups, 'GroupId'),
  DeleteVolume: deleteOne(kinds.volumes, 'VolumeId'),
  DeleteRoute: deleteOne(kinds.routes, kinds.routeId),
  DeleteNatGateway({ NatGatewayId }, { region }) {
    natGateways.softDelete(region, natGateways.need(region, NatGatewayId));
    return { NatGatewayId };
  },
  TerminateInstances({ InstanceIds = [] }, { region }) {
    for (const instance of InstanceIds.map((id) => instances.need(region, id))) instances.softDelete(region, instance);
    return { TerminatingInstances: InstanceIds.map((InstanceId) => ({ InstanceId })) };
  },
});
