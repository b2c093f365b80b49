import { DescribeRegionsCommand, EC2Client } from '@aws-sdk/client-ec2';
import { hasCode, UnwedgeError } from '../../core/model/errors.ts';
import { callAws } from './errors.ts';
import { resolveConnection } from './identity.ts';
import { type Connection, clientConfig } from './session.ts';

/** Unless asked for all of them, EC2 lists only the regions that are enabled for the account. */
export async function enabledRegions(given: Connection): Promise<string[]> {
  const connection = await resolveConnection(given).catch((cause: unknown) => {
    if (!hasCode(cause, 'NoRegion')) throw cause;
    throw new UnwedgeError('NoRegion', cause.message, {
      cure: 'Set AWS_REGION to a region that can be asked for the others.',
      cause,
    });
  });
  const client = new EC2Client(clientConfig(connection));
  const { Regions = [] } = await callAws('ec2:DescribeRegions', () => client.send(new DescribeRegionsCommand({})));
  const names = Regions.flatMap(({ RegionName }) => RegionName ?? []).sort();
  if (names.length === 0) throw new UnwedgeError('AwsFailure', 'ec2:DescribeRegions named no region.');
  return names;
}
