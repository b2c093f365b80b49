import { type Gap, type GapCause, gapFields } from '../model/gap.ts';
import { placeOfStack } from '../model/place.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import type { StackNode } from '../stacks/tree.ts';

/** What every finding, gap and failure says about where it is. */
export function labelsOf({ stack, path }: StackNode) {
  const { account, region } = placeOfStack(stack.id);
  return { account, region, stackId: stack.id, stackName: stack.name, stackPath: path };
}

/** Stands where a resource would, in what concerns the stack as a whole. */
const wholeStack = ({ stack }: StackNode) => ({ logicalId: stack.name, resourceType: NESTED_STACK_TYPE });

export function gapOf(
  node: StackNode,
  cause: GapCause,
  detail?: string,
  { logicalId, resourceType }: { logicalId: string; resourceType: string } = wholeStack(node),
): Gap {
  return { ...labelsOf(node), logicalId, resourceType, ...gapFields(cause), detail };
}
