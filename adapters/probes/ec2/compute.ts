import type { EC2Client } from '@aws-sdk/client-ec2';
import {
  DescribeAddressesCommand,
  DescribeInstancesCommand,
  DescribeLaunchTemplatesCommand,
  DescribeNetworkInterfacesCommand,
  DescribeVolumesCommand,
} from '@aws-sdk/client-ec2';
import { paged } from '../../aws/paging.ts';
import type { ProbeAnswer } from '../runner/answer.ts';
import { PRESENT, present, presentIf, unlessState } from '../runner/answer.ts';
import { listOf } from '../runner/bulk.ts';
import type { DeclaredProbe } from '../runner/declaration.ts';
import { described, ec2Id, generated } from './described.ts';

const instances = described({
  call: 'DescribeInstances',
  filter: 'instance-id',
  goneOn: ['InvalidInstanceID.NotFound'],
  send: (aws, query, InstanceIds) => aws.send(new DescribeInstancesCommand({ ...query, InstanceIds })),
  sightings: (reply) =>
    reply.Reservations?.flatMap((reservation) => reservation.Instances ?? []).map((it) => [
      it.InstanceId,
      unlessState(it.State?.Name, ['shutting-down', 'terminated']),
    ]),
});

const volumes = described({
  call: 'DescribeVolumes',
  filter: 'volume-id',
  pageSize: 500,
  goneOn: ['InvalidVolume.NotFound'],
  send: (aws, query, VolumeIds) => aws.send(new DescribeVolumesCommand({ ...query, VolumeIds })),
  sightings: (reply) => reply.Volumes?.map((it) => [it.VolumeId, unlessState(it.State, ['deleting', 'deleted'])]),
});

// Where there are many interfaces, a call without pages fails, also with a filter on their ids.
const interfaces = described({
  call: 'DescribeNetworkInterfaces',
  goneOn: ['InvalidNetworkInterfaceID.NotFound'],
  send: (aws, query, NetworkInterfaceIds) =>
    aws.send(new DescribeNetworkInterfacesCommand({ ...query, NetworkInterfaceIds })),
  sightings: (reply) => reply.NetworkInterfaces?.map((it) => it.NetworkInterfaceId),
});

const launchTemplates = described({
  call: 'DescribeLaunchTemplates',
  pageSize: 200,
  goneOn: ['InvalidLaunchTemplateId.NotFound'],
  send: (aws, query, LaunchTemplateIds) =>
    aws.send(new DescribeLaunchTemplatesCommand({ ...query, LaunchTemplateIds })),
  sightings: (reply) => reply.LaunchTemplates?.map((it) => it.LaunchTemplateId),
});

/** DescribeAddresses has no pages: one reply holds every address. */
async function allAddresses(aws: EC2Client): Promise<[string | undefined, ProbeAnswer][]> {
  const { Addresses = [] } = await aws.send(new DescribeAddressesCommand({}));
  return Addresses.flatMap(({ PublicIp, CarrierIp, CustomerOwnedIp, AllocationId, AssociationId }) => [
    [PublicIp ?? CarrierIp ?? CustomerOwnedIp, present({ uniqueId: AllocationId })],
    [AssociationId, PRESENT],
  ]);
}

const address = {
  call: 'DescribeAddresses',
  goneOn: [],
  read: async (aws, { id, share }) =>
    (await share(aws, allAddresses)).find(([key]) => key === id)?.[1] ?? presentIf(false),
  list: listOf(
    'DescribeAddresses',
    (aws: EC2Client) => paged(() => allAddresses(aws)),
    (sightings) => sightings,
  ),
} satisfies Partial<DeclaredProbe<EC2Client>>;

export const computeProbes: Record<string, DeclaredProbe<EC2Client>> = {
  'AWS::EC2::Instance': {
    ...generated('i', { TerminateInstances: 'instancesSet.items.instanceId' }),
    ...instances.reads(),
  },
  // A volume in the Recycle Bin comes back under its old id.
  'AWS::EC2::Volume': {
    ...generated('vol', { DeleteVolume: 'volumeId' }),
    ...volumes.reads(),
    idIsNeverReissued: false,
  },
  'AWS::EC2::NetworkInterface': {
    ...generated('eni', { DeleteNetworkInterface: 'networkInterfaceId' }),
    ...interfaces.reads(),
  },
  'AWS::EC2::LaunchTemplate': {
    ...generated('lt', { DeleteLaunchTemplate: 'launchTemplateId' }),
    ...launchTemplates.reads(),
  },
  'AWS::EC2::EIP': {
    ...address,
    id: /^\d{1,3}(?:\.\d{1,3}){3}$/,
    deletedBy: { ReleaseAddress: ['allocationId', 'publicIp'] },
  },
  'AWS::EC2::EIPAssociation': {
    ...address,
    id: ec2Id('eipassoc'),
    idIsNeverReissued: true,
    deletedBy: { DisassociateAddress: 'associationId' },
  },
};
