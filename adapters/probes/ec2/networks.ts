import type { EC2Client } from '@aws-sdk/client-ec2';
import {
  DescribeDhcpOptionsCommand,
  DescribeFlowLogsCommand,
  DescribeSubnetsCommand,
  DescribeVpcsCommand,
} from '@aws-sdk/client-ec2';
import { unlessState } from '../runner/answer.ts';
import type { DeclaredProbe } from '../runner/declaration.ts';
import { OPAQUE_ID } from '../runner/declaration.ts';
import { described, ec2Id, generated } from './described.ts';

const vpcs = described({
  call: 'DescribeVpcs',
  filter: 'vpc-id',
  goneOn: ['InvalidVpcID.NotFound'],
  send: (aws, query, VpcIds) => aws.send(new DescribeVpcsCommand({ ...query, VpcIds })),
  sightings: (reply) =>
    reply.Vpcs?.flatMap(({ VpcId, State, DhcpOptionsId }) => [
      [VpcId, unlessState(State, ['deleting'])],
      `${VpcId}|${DhcpOptionsId}`,
    ]),
});

const subnets = described({
  call: 'DescribeSubnets',
  filter: 'subnet-id',
  goneOn: ['InvalidSubnetID.NotFound'],
  send: (aws, query, SubnetIds) => aws.send(new DescribeSubnetsCommand({ ...query, SubnetIds })),
  sightings: (reply) => reply.Subnets?.map((subnet) => subnet.SubnetId),
});

const dhcpOptions = described({
  call: 'DescribeDhcpOptions',
  filter: 'dhcp-options-id',
  goneOn: ['InvalidDhcpOptionID.NotFound', 'InvalidDhcpOptionsID.NotFound'],
  send: (aws, query, DhcpOptionsIds) => aws.send(new DescribeDhcpOptionsCommand({ ...query, DhcpOptionsIds })),
  sightings: (reply) => reply.DhcpOptions?.map((options) => options.DhcpOptionsId),
});

const flowLogs = described({
  call: 'DescribeFlowLogs',
  filter: 'flow-log-id',
  goneOn: ['InvalidFlowLogId.NotFound'],
  send: (aws, { Filters, ...query }, FlowLogIds) =>
    aws.send(new DescribeFlowLogsCommand({ ...query, Filter: Filters, FlowLogIds })),
  sightings: (reply) => reply.FlowLogs?.map((log) => log.FlowLogId),
});

export const networkProbes: Record<string, DeclaredProbe<EC2Client>> = {
  'AWS::EC2::VPC': { ...generated('vpc', { DeleteVpc: 'vpcId' }), ...vpcs.reads() },
  'AWS::EC2::Subnet': { ...generated('subnet', { DeleteSubnet: 'subnetId' }), ...subnets.reads() },
  'AWS::EC2::DHCPOptions': { ...generated('dopt', { DeleteDhcpOptions: 'dhcpOptionsId' }), ...dhcpOptions.reads() },
  'AWS::EC2::VPCDHCPOptionsAssociation': {
    needs: ['VpcId', 'DhcpOptionsId'],
    deletedBy: { AssociateDhcpOptions: 'vpcId' },
    id: OPAQUE_ID,
    ...vpcs.reads(({ text }) => `${text('VpcId', ec2Id('vpc'))}|${text('DhcpOptionsId', /^dopt-[\da-f]+$|^default$/)}`),
  },
  'AWS::EC2::FlowLog': { ...generated('fl', { DeleteFlowLogs: 'flowLogId' }), ...flowLogs.reads() },
};
