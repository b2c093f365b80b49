import { isIP } from 'node:net';
import type { EC2Client } from '@aws-sdk/client-ec2';
import { DescribeRouteTablesCommand } from '@aws-sdk/client-ec2';
import { NotProbeable, unlessState } from '../runner/answer.ts';
import type { DeclaredProbe } from '../runner/declaration.ts';
import { OPAQUE_ID } from '../runner/declaration.ts';
import type { ProbedResource } from '../runner/probed-resource.ts';
import { described, ec2Id, generated } from './described.ts';

const TABLE_ID = ec2Id('rtb');
const DESTINATIONS = ['DestinationCidrBlock', 'DestinationIpv6CidrBlock', 'DestinationPrefixListId'];

/** EC2 stores a block without its host bits and in the shortest spelling, whatever the template says. */
function canonical(destination: string): string {
  const [address = '', length] = destination.split('/');
  if (isIP(address) === 4) {
    const bits = address.split('.').map((byte) => Number(byte).toString(2).padStart(8, '0'));
    return `v4:${bits.join('').slice(0, Number(length))}`;
  }
  if (isIP(address) === 6) {
    const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
    const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
    const bits = groups.map((group) => Number.parseInt(group, 16).toString(2).padStart(16, '0'));
    return `v6:${bits.join('').slice(0, Number(length))}`;
  }
  return destination;
}

function routeKey({ text, has }: ProbedResource): string {
  const [property = '', ...others] = DESTINATIONS.filter(has);
  const destination = text(property, /^(?:[\d.]+|[\da-f:]+)\/\d{1,3}$|^pl-[\da-f]+$/i);
  const key = canonical(destination);
  if (others.length > 0 || key.includes('/')) throw new NotProbeable('unresolved-identifier');
  return `${text('RouteTableId', TABLE_ID)}|${key}`;
}

const tables = described({
  call: 'DescribeRouteTables',
  filter: 'route-table-id',
  pageSize: 100,
  goneOn: ['InvalidRouteTableID.NotFound'],
  send: (aws, query, RouteTableIds) => aws.send(new DescribeRouteTablesCommand({ ...query, RouteTableIds })),
  sightings: (reply) =>
    reply.RouteTables?.flatMap(({ RouteTableId: id, Routes = [], Associations = [] }) => [
      id,
      // A route whose target is gone stays, as a black hole, and so is present. One that a VPN gateway
      // propagates can have the destination of a static one, and outlives it.
      ...Routes.filter(({ Origin }) => Origin !== 'EnableVgwRoutePropagation')
        .map((it) => it.DestinationCidrBlock ?? it.DestinationIpv6CidrBlock ?? it.DestinationPrefixListId)
        .map((destination = '') => `${id}|${canonical(destination)}`),
      ...Associations.flatMap(({ RouteTableAssociationId, SubnetId, AssociationState }) => {
        const reading = unlessState(AssociationState?.State, ['disassociating', 'disassociated']);
        return [RouteTableAssociationId, SubnetId].map((key) => [`${id}|${key}`, reading] as const);
      }),
    ]),
});

export const routingProbes: Record<string, DeclaredProbe<EC2Client>> = {
  'AWS::EC2::RouteTable': { ...generated('rtb', { DeleteRouteTable: 'routeTableId' }), ...tables.reads() },
  'AWS::EC2::Route': {
    needs: ['RouteTableId', ...DESTINATIONS],
    deletedBy: { DeleteRoute: 'routeTableId' },
    id: OPAQUE_ID,
    ...tables.reads(routeKey),
  },
  'AWS::EC2::SubnetRouteTableAssociation': {
    ...generated('rtbassoc', {
      DisassociateRouteTable: 'associationId',
      ReplaceRouteTableAssociation: 'associationId',
    }),
    ...tables.association('RouteTableId', 'rtb'),
  },
};
