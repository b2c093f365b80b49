import type { EC2Client } from '@aws-sdk/client-ec2';
import {
  DescribeInternetGatewaysCommand,
  DescribeNatGatewaysCommand,
  DescribeTransitGatewayAttachmentsCommand,
  DescribeTransitGatewaysCommand,
  DescribeVpcEndpointsCommand,
  DescribeVpcPeeringConnectionsCommand,
  DescribeVpnGatewaysCommand,
} from '@aws-sdk/client-ec2';
import { presentIf, unlessState } from '../runner/answer.ts';
import type { DeclaredProbe } from '../runner/declaration.ts';
import { OPAQUE_ID } from '../runner/declaration.ts';
import { described, ec2Id, generated } from './described.ts';

// All of these but the internet gateway stay visible for up to an hour after they are deleted.
const unlessDeleted = (state: string | undefined) => unlessState(state?.toLowerCase(), ['deleting', 'deleted']);

const VPC_ID = ec2Id('vpc');

const internetGateways = described({
  call: 'DescribeInternetGateways',
  filter: 'internet-gateway-id',
  goneOn: ['InvalidInternetGatewayID.NotFound'],
  send: (aws, query, InternetGatewayIds) =>
    aws.send(new DescribeInternetGatewaysCommand({ ...query, InternetGatewayIds })),
  sightings: (reply) =>
    reply.InternetGateways?.flatMap(({ InternetGatewayId: id, Attachments = [] }) => [
      id,
      ...Attachments.map((it) => [`${id}|${it.VpcId}`, unlessState(it.State, ['detaching', 'detached'])] as const),
    ]),
});

const internetAttachment = internetGateways.reads(
  ({ text }) => `${text('InternetGatewayId', ec2Id('igw'))}|${text('VpcId', VPC_ID)}`,
);

async function isVpnGatewayAttached(aws: EC2Client, gatewayId: string, vpcId: string) {
  const { VpnGateways = [] } = await aws.send(new DescribeVpnGatewaysCommand({ VpnGatewayIds: [gatewayId] }));
  const attachments = VpnGateways.flatMap((gateway) => gateway.VpcAttachments ?? []);
  return attachments.some(({ VpcId, State }) => VpcId === vpcId && !State?.startsWith('detach'));
}

const natGateways = described({
  call: 'DescribeNatGateways',
  filter: 'nat-gateway-id',
  goneOn: ['NatGatewayNotFound', 'InvalidNatGatewayID.NotFound'],
  // This call names its filters in the singular.
  send: (aws, { Filters, ...query }, NatGatewayIds) =>
    aws.send(new DescribeNatGatewaysCommand({ ...query, Filter: Filters, NatGatewayIds })),
  sightings: (reply) =>
    reply.NatGateways?.map((it) => [it.NatGatewayId, unlessState(it.State, ['deleting', 'deleted', 'failed'])]),
});

const endpoints = described({
  call: 'DescribeVpcEndpoints',
  filter: 'vpc-endpoint-id',
  goneOn: ['InvalidVpcEndpointId.NotFound'],
  send: (aws, query, VpcEndpointIds) => aws.send(new DescribeVpcEndpointsCommand({ ...query, VpcEndpointIds })),
  sightings: (reply) => reply.VpcEndpoints?.map((it) => [it.VpcEndpointId, unlessDeleted(it.State)]),
});

const peerings = described({
  call: 'DescribeVpcPeeringConnections',
  filter: 'vpc-peering-connection-id',
  goneOn: ['InvalidVpcPeeringConnectionID.NotFound'],
  send: (aws, query, VpcPeeringConnectionIds) =>
    aws.send(new DescribeVpcPeeringConnectionsCommand({ ...query, VpcPeeringConnectionIds })),
  sightings: (reply) =>
    reply.VpcPeeringConnections?.map((it) => [it.VpcPeeringConnectionId, unlessDeleted(it.Status?.Code)]),
});

const transitGateways = described({
  call: 'DescribeTransitGateways',
  filter: 'transit-gateway-id',
  goneOn: ['InvalidTransitGatewayID.NotFound'],
  send: (aws, query, TransitGatewayIds) =>
    aws.send(new DescribeTransitGatewaysCommand({ ...query, TransitGatewayIds })),
  sightings: (reply) => reply.TransitGateways?.map((it) => [it.TransitGatewayId, unlessDeleted(it.State)]),
});

const transitAttachment = {
  ...generated('tgw-attach', { DeleteTransitGatewayVpcAttachment: 'transitGatewayAttachmentId' }),
  ...described({
    call: 'DescribeTransitGatewayAttachments',
    filter: 'transit-gateway-attachment-id',
    goneOn: ['InvalidTransitGatewayAttachmentID.NotFound'],
    send: (aws, query, TransitGatewayAttachmentIds) =>
      aws.send(new DescribeTransitGatewayAttachmentsCommand({ ...query, TransitGatewayAttachmentIds })),
    sightings: (reply) =>
      reply.TransitGatewayAttachments?.map((it) => [it.TransitGatewayAttachmentId, unlessDeleted(it.State)]),
  }).reads(),
};

export const gatewayProbes: Record<string, DeclaredProbe<EC2Client>> = {
  'AWS::EC2::InternetGateway': {
    ...generated('igw', { DeleteInternetGateway: 'internetGatewayId' }),
    ...internetGateways.reads(),
  },
  'AWS::EC2::VPCGatewayAttachment': {
    ...internetAttachment,
    actions: ['ec2:DescribeInternetGateways', 'ec2:DescribeVpnGateways'],
    needs: ['VpcId', 'InternetGatewayId', 'VpnGatewayId'],
    deletedBy: { DetachInternetGateway: 'vpcId', DetachVpnGateway: 'vpcId' },
    id: OPAQUE_ID,
    goneOn: [...internetAttachment.goneOn, 'InvalidVpnGatewayID.NotFound'],
    key: (subject) => (subject.has('VpnGatewayId') ? undefined : internetAttachment.key?.(subject)),
    async read(aws, subject) {
      const vpnGatewayId = subject.optionalText('VpnGatewayId', ec2Id('vgw'));
      if (!vpnGatewayId) return internetAttachment.read(aws, subject);
      return presentIf(await isVpnGatewayAttached(aws, vpnGatewayId, subject.text('VpcId', VPC_ID)));
    },
  },
  'AWS::EC2::NatGateway': { ...generated('nat', { DeleteNatGateway: 'natGatewayId' }), ...natGateways.reads() },
  'AWS::EC2::VPCEndpoint': { ...generated('vpce', { DeleteVpcEndpoints: 'vpcEndpointId' }), ...endpoints.reads() },
  'AWS::EC2::VPCPeeringConnection': {
    ...generated('pcx', { DeleteVpcPeeringConnection: 'vpcPeeringConnectionId' }),
    ...peerings.reads(),
  },
  'AWS::EC2::TransitGateway': {
    ...generated('tgw', { DeleteTransitGateway: 'transitGatewayId' }),
    ...transitGateways.reads(),
  },
  'AWS::EC2::TransitGatewayAttachment': transitAttachment,
  'AWS::EC2::TransitGatewayVpcAttachment': transitAttachment,
};
