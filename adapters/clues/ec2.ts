import { EC2Client, paginateDescribeNetworkInterfaces, paginateDescribeSecurityGroups } from '@aws-sdk/client-ec2';
import type { Holder } from '../../core/model/ports/clues.ts';
import { callAws } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import type { AwsSession } from '../aws/session.ts';

const RULE_FILTERS = ['ip-permission.group-id', 'egress.ip-permission.group-id'];

/** The network interfaces in a group, subnet or VPC, and the other groups whose rules name a group. */
export async function usersOf(session: AwsSession, filter: string, id: string): Promise<Holder[]> {
  const client = session.client(EC2Client);
  const where = (Name: string) => ({ Filters: [{ Name, Values: [id] }] });
  const interfaces = callAws('ec2:DescribeNetworkInterfaces', () =>
    allOf(paginateDescribeNetworkInterfaces({ client }, where(filter)), (page) =>
      page.NetworkInterfaces?.map(({ NetworkInterfaceId = '', Description, Attachment }) => {
        const owner = Attachment?.InstanceId ?? Description;
        return { id: NetworkInterfaceId, what: `network interface ${NetworkInterfaceId}${owner ? ` (${owner})` : ''}` };
      }),
    ),
  );
  const groups = (filter === 'group-id' ? RULE_FILTERS : []).map((name) =>
    callAws('ec2:DescribeSecurityGroups', () =>
      allOf(paginateDescribeSecurityGroups({ client }, where(name)), (page) =>
        page.SecurityGroups?.map(({ GroupId = '' }) => ({ id: GroupId, what: `a rule of security group ${GroupId}` })),
      ),
    ),
  );
  return (await Promise.all([interfaces, ...groups])).flat().filter((holder) => holder.id !== id);
}
