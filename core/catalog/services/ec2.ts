import { itsId, type Types } from '../description.ts';

export const holdData = 'AWS::EC2::(Instance|Volume)';
export const holdNoData = `
  AWS::EC2::(DHCPOptions|EIP|EIPAssociation|FlowLog|InternetGateway|LaunchTemplate|NatGateway|NetworkAcl)
  AWS::EC2::(NetworkAclEntry|NetworkInterface|Route|RouteTable|SecurityGroup|SecurityGroupEgress)
  AWS::EC2::(SecurityGroupIngress|Subnet|SubnetNetworkAclAssociation|SubnetRouteTableAssociation|TransitGateway)
  AWS::EC2::(TransitGatewayAttachment|TransitGatewayRoute|TransitGatewayRouteTableAssociation)
  AWS::EC2::(TransitGatewayRouteTablePropagation|TransitGatewayVpcAttachment|VPC|VPCDHCPOptionsAssociation)
  AWS::EC2::(VPCEndpoint|VPCGatewayAttachment|VPCPeeringConnection|VPNGatewayRoutePropagation)
  Custom::VpcRestrictDefaultSG`;
export const carryIdentity = 'AWS::EC2::EIP';

export const types = {
  'AWS::EC2::Instance': { arn: 'ec2:instance/', attributes: { InstanceId: itsId }, backups: [] },
  'AWS::EC2::InternetGateway': { attributes: { InternetGatewayId: itsId } },
  'AWS::EC2::LaunchTemplate': { attributes: { LaunchTemplateId: itsId } },
  'AWS::EC2::NatGateway': { attributes: { NatGatewayId: itsId } },
  'AWS::EC2::RouteTable': { attributes: { RouteTableId: itsId } },
  'AWS::EC2::SecurityGroup': { idPrefix: 'sg', attributes: { GroupId: /^(sg-[0-9a-f]+)$/ } },
  'AWS::EC2::Subnet': { idPrefix: 'subnet', attributes: { SubnetId: itsId } },
  'AWS::EC2::Volume': { arn: 'ec2:volume/', backups: ['volumeSnapshots', 'inRecycleBin'] },
  'AWS::EC2::VPC': { idPrefix: 'vpc', attributes: { VpcId: itsId } },
} satisfies Types;
