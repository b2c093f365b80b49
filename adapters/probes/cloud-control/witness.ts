import { CloudFormationClient, DetectStackResourceDriftCommand } from '@aws-sdk/client-cloudformation';
import type { ProbeTarget } from '../../../core/model/ports/prober.ts';
import type { AwsSession } from '../../aws/session.ts';

/**
 * What CloudFormation's own check says of the resource. It uses the identifier that it stored, not the one that Unwedge
 * put together. It says nothing of a type that it does not check, in a stack that is busy, or without the right to ask.
 */
export async function askCloudFormation(
  session: AwsSession,
  { owner, physicalId }: ProbeTarget,
): Promise<'deleted' | 'exists' | undefined> {
  if (!owner) return undefined;
  const command = new DetectStackResourceDriftCommand({ StackName: owner.stackId, LogicalResourceId: owner.logicalId });
  const reply = await session
    .client(CloudFormationClient)
    .send(command)
    .catch(() => undefined);
  const { PhysicalResourceId, StackResourceDriftStatus: status } = reply?.StackResourceDrift ?? {};
  if (PhysicalResourceId !== physicalId) return undefined;
  if (status === 'DELETED') return 'deleted';
  return status === 'IN_SYNC' || status === 'MODIFIED' ? 'exists' : undefined;
}
