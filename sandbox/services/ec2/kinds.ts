import { randomInt } from 'node:crypto';
import { HandlerError } from '../../cloudformation/provider.ts';
import type { Properties, Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import { defineKind, type Kind, type KindDefinition } from '../model/kind.ts';
import { byId, HOUR, hex, nameIn, pick } from '../model/values.ts';

/** `noun` is the word in the type's error codes, calls and members. */
const define = (name: string, noun: string, missing: string, definition?: KindDefinition) =>
  defineKind(`AWS::EC2::${name}`, {
    missing,
    notFound: (id) => `The ${noun} ID '${id}' does not exist`,
    deletedBy: [`ec2:Delete${noun}`, byId(`${noun}Id`)],
    ...definition,
  });

/** Something that EC2 shows only as a part of another resource. */
const partOf = (parent: Kind, member: string, name: string, call: string, definition?: KindDefinition) =>
  defineKind(`AWS::EC2::${name}`, {
    parent: [parent, (properties) => properties[member]],
    deletedBy: [`ec2:${call}`, ({ properties }) => properties],
    ...definition,
  });

/** CloudTrail records a newer call as its XML: under the request's name, with a list's items numbered. */
const deletedInList = (operation: string, member: string): KindDefinition['deletedBy'] => [
  `ec2:${operation}`,
  ({ physicalId }) => ({ [`${operation}Request`]: { [member]: { tag: 1, content: physicalId } } }),
];

export const vpcs = define('VPC', 'Vpc', 'InvalidVpcID.NotFound', {
  attributes: ({ attributes }) => ({
    DefaultSecurityGroup: attributes.DefaultSecurityGroup ?? `sg-${hex(17)}`,
    DefaultNetworkAcl: attributes.DefaultNetworkAcl ?? `acl-${hex(17)}`,
  }),
});

export const subnetOf = ({ properties }: Resource) => properties.SubnetId;

export const subnets = define('Subnet', 'Subnet', 'InvalidSubnetID.NotFound', {
  afterRemoval({ physicalId }, region) {
    for (const kind of [routeTableAssociations, aclAssociations]) {
      for (const association of kind.where(region, subnetOf, physicalId)) kind.remove(region, association);
    }
  },
});

export const securityGroups: Kind = define('SecurityGroup', 'Group', 'InvalidGroup.NotFound', {
  physicalId(properties, naming) {
    nameIn(properties, 'GroupName', naming);
    return `sg-${hex(17)}`;
  },
  // A read lists the rules that are resources of their own too.
  read({ physicalId, properties }, region) {
    const lists = Object.entries({ SecurityGroupIngress: ingressRules, SecurityGroupEgress: egressRules }).flatMap(
      ([name, kind]) => {
        const rules = kind.under(region, physicalId).map(({ properties: { GroupId: _, ...rule } }) => rule);
        return rules.length > 0 ? [[name, [...(properties[name] ?? []), ...rules]]] : [];
      },
    );
    return { ...properties, ...Object.fromEntries(lists) };
  },
  // A group declared without a VPC is known to its stack by name.
  ref: ({ physicalId, properties }) => (properties.VpcId ? physicalId : properties.GroupName),
  delete(group, region) {
    if (interfacesIn(region, group.physicalId).length > 0) {
      throw new HandlerError(
        'InvalidRequest',
        `resource ${group.physicalId} has a dependent object (Service: Ec2, Status Code: 400)`,
      );
    }
    securityGroups.remove(region, group);
  },
  notFound: (id) => `The security group '${id}' does not exist`,
  deletedBy: ['ec2:DeleteSecurityGroup', byId('GroupId')],
});

const rule = (name: string) =>
  partOf(securityGroups, 'GroupId', name, `Revoke${name}`, { missing: 'InvalidSecurityGroupRuleId.NotFound' });

export const interfacesIn = (region: Region, groupId: string): Resource[] =>
  interfaces.all(region).filter(({ properties }) => properties.GroupSet?.includes(groupId));

export const ingressRules = rule('SecurityGroupIngress');
export const egressRules = rule('SecurityGroupEgress');

export const instances = define('Instance', 'Instance', 'InvalidInstanceID.NotFound', {
  lingers: ['terminated', HOUR],
  deletedBy: [
    'ec2:TerminateInstances',
    ({ physicalId }) => ({ InstancesSet: { items: [{ instanceId: physicalId }] } }),
  ],
});

export const volumes = define('Volume', 'Volume', 'InvalidVolume.NotFound', { lingers: ['deleted', HOUR] });
export const volumeAttachments = partOf(volumes, 'VolumeId', 'VolumeAttachment', 'DetachVolume');

export const natGateways = define('NatGateway', 'NatGateway', 'NatGatewayNotFound', { lingers: ['deleted', HOUR] });

export const internetGateways = define('InternetGateway', 'InternetGateway', 'InvalidInternetGatewayID.NotFound');
export const vpnGateways = define('VPNGateway', 'VpnGateway', 'InvalidVpnGatewayID.NotFound', {
  physicalId: () => `vgw-${hex(17)}`,
  lingers: ['deleted', HOUR],
});

export const gatewayOf = ({ properties }: Resource) => properties.InternetGatewayId ?? properties.VpnGatewayId;

export const gatewayAttachments = partOf(vpcs, 'VpcId', 'VPCGatewayAttachment', 'DetachInternetGateway', {
  physicalId: ({ InternetGatewayId, VpcId }) => `${InternetGatewayId ? 'IGW' : 'VPN'}|${VpcId}`,
});

export const routeTables = define('RouteTable', 'RouteTable', 'InvalidRouteTableID.NotFound');

export const DESTINATIONS = ['DestinationCidrBlock', 'DestinationIpv6CidrBlock', 'DestinationPrefixListId'];
export const routeId = (route: Properties) => `${route.RouteTableId}|${Object.values(pick(route, ...DESTINATIONS))[0]}`;

export const routes = partOf(routeTables, 'RouteTableId', 'Route', 'DeleteRoute', {
  missing: 'InvalidRoute.NotFound',
  physicalId: routeId,
});

export const routeTableAssociations = partOf(routeTables, 'RouteTableId', 'SubnetRouteTableAssociation', '', {
  missing: 'InvalidAssociationID.NotFound',
  deletedBy: ['ec2:DisassociateRouteTable', byId('AssociationId')],
});

export const acls = define('NetworkAcl', 'NetworkAcl', 'InvalidNetworkAclID.NotFound');
export const aclEntries = partOf(acls, 'NetworkAclId', 'NetworkAclEntry', 'DeleteNetworkAclEntry');
export const aclAssociations = partOf(acls, 'NetworkAclId', 'SubnetNetworkAclAssociation', '', {
  deletedBy: ['ec2:ReplaceNetworkAclAssociation', byId('AssociationId')],
});

export const dhcpOptions = define('DHCPOptions', 'DhcpOptions', 'InvalidDhcpOptionID.NotFound');
export const dhcpAssociations = partOf(vpcs, 'VpcId', 'VPCDHCPOptionsAssociation', 'AssociateDhcpOptions');

export const addresses = define('EIP', 'Address', 'InvalidAddress.NotFound', {
  physicalId: () => [randomInt(11, 100), randomInt(256), randomInt(256), randomInt(1, 255)].join('.'),
  attributes: ({ attributes }) => ({ AllocationId: attributes.AllocationId ?? `eipalloc-${hex(17)}` }),
  deletedBy: ['ec2:ReleaseAddress', ({ attributes }) => ({ AllocationId: attributes.AllocationId })],
});

export const addressAssociations = defineKind('AWS::EC2::EIPAssociation', {
  physicalId: () => `eipassoc-${hex(17)}`,
  deletedBy: ['ec2:DisassociateAddress', byId('AssociationId')],
});

export const endpoints = define('VPCEndpoint', 'VpcEndpoint', 'InvalidVpcEndpointId.NotFound', {
  lingers: ['deleted', HOUR],
  deletedBy: deletedInList('DeleteVpcEndpoints', 'VpcEndpointId'),
});

export const flowLogs = define('FlowLog', 'FlowLog', 'InvalidFlowLogId.NotFound', {
  deletedBy: deletedInList('DeleteFlowLogs', 'FlowLogId'),
});

export const launchTemplates = define('LaunchTemplate', 'LaunchTemplate', 'InvalidLaunchTemplateId.NotFound', {
  attributes: () => ({ LatestVersionNumber: '1', DefaultVersionNumber: '1' }),
});

export const interfaces = define('NetworkInterface', 'NetworkInterface', 'InvalidNetworkInterfaceID.NotFound');
export const keyPairs = define('KeyPair', 'KeyPair', 'InvalidKeyPair.NotFound', {
  deletedBy: ['ec2:DeleteKeyPair', byId('KeyName')],
});

export const peerings = define(
  'VPCPeeringConnection',
  'VpcPeeringConnection',
  'InvalidVpcPeeringConnectionID.NotFound',
  {
    lingers: ['deleted', 2 * HOUR],
  },
);

export const transitGateways = define('TransitGateway', 'TransitGateway', 'InvalidTransitGatewayID.NotFound', {
  lingers: ['deleted', HOUR],
});

const transitAttachment = (name: string) =>
  define(name, 'TransitGatewayAttachment', 'InvalidTransitGatewayAttachmentID.NotFound', {
    physicalId: () => `tgw-attach-${hex(17)}`,
    lingers: ['deleted', HOUR],
    deletedBy: ['ec2:DeleteTransitGatewayVpcAttachment', byId('TransitGatewayAttachmentId')],
  });

export const transitAttachments = ['TransitGatewayAttachment', 'TransitGatewayVpcAttachment'].map(transitAttachment);
