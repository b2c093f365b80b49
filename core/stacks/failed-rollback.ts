import { nameOfStack } from '../model/place.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { StackResource } from '../model/stack.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { isStackOwnEvent } from './history.ts';

/** CloudFormation lets a rollback skip only what failed in that rollback, not what failed in the update before it. */
export async function failedInRollback(stackId: string, resources: StackResource[], stacks: StackReader) {
  const failed = new Set<string>();
  for await (const event of stacks.events(stackId)) {
    if (isStackOwnEvent(event) && event.status === 'UPDATE_ROLLBACK_IN_PROGRESS') break;
    if (event.status === 'UPDATE_FAILED') failed.add(event.logicalId);
  }
  return resources.filter(({ logicalId, status }) => status === 'UPDATE_FAILED' && failed.has(logicalId));
}

/**
 * What `ResourcesToSkip` must say to get past the resources of a stack that failed in its rollback, or just the
 * `chosen` ones. A live nested stack cannot be skipped itself: what failed in it goes by `StackName.LogicalId`.
 */
export async function namesToSkip(
  stackId: string,
  stacks: StackReader,
  { isNested, chosen }: { isNested: boolean; chosen?: readonly string[] },
): Promise<string[]> {
  if (chosen?.length === 0) return [];
  const resources = await stacks.listResources(stackId);
  const failed = chosen
    ? resources.filter(({ logicalId }) => chosen.includes(logicalId))
    : await failedInRollback(stackId, resources, stacks);
  const names = failed.map(async ({ logicalId, type, physicalId }) => {
    const child = type === NESTED_STACK_TYPE && physicalId ? await stacks.describeStack(physicalId) : undefined;
    if (child && !child.status.startsWith('DELETE_')) return namesToSkip(child.id, stacks, { isNested: true });
    return isNested ? `${nameOfStack(stackId)}.${logicalId}` : logicalId;
  });
  return (await Promise.all(names)).flat().sort();
}
