import { hasCode } from '../model/errors.ts';
import type { AccessAnswer } from '../model/ports/access.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';

/** Stands for any stack or resource. */
export const SAMPLE_NAME = 'unwedge-doctor';

/** What real reads show, by action. They see what the simulator cannot, such as a session policy. */
export async function tryReads({ stacks, trail }: Cloud): Promise<Map<string, AccessAnswer>> {
  const answers = new Map<string, AccessAnswer>();

  async function attempt<T>(action: string, read: () => Promise<T>): Promise<T | undefined> {
    try {
      const reply = await read();
      answers.set(action, 'allowed');
      return reply;
    } catch (error) {
      if (hasCode(error, 'AccessDenied')) answers.set(action, 'not-granted');
      else if (!hasCode(error, 'Throttled', 'Unreachable', 'AwsFailure')) throw error;
      return undefined;
    }
  }

  await Promise.all([
    attempt('cloudformation:DescribeStacks', () => stacks.describeStack(SAMPLE_NAME)),
    attempt('cloudformation:ListExports', () => stacks.listExports()),
    attempt('cloudtrail:LookupEvents', () => trail.findDeletion({ type: NESTED_STACK_TYPE, physicalId: SAMPLE_NAME })),
  ]);
  // Describing all stacks takes the right to list them as well.
  if (answers.get('cloudformation:DescribeStacks') !== 'allowed') return answers;
  const id = (await attempt('cloudformation:ListStacks', () => stacks.listStacks()))?.[0]?.id;
  if (id === undefined) return answers;
  await Promise.all([
    attempt('cloudformation:ListStackResources', () => stacks.listResources(id)),
    attempt('cloudformation:GetTemplate', () => stacks.getTemplate(id, 'Processed')),
    attempt('cloudformation:DescribeStackEvents', () => stacks.events(id)[Symbol.asyncIterator]().next()),
  ]);
  return answers;
}
