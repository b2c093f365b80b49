import type { StackReader } from '../model/ports/stack-reader.ts';
import { NESTED_STACK_TYPE, type Stack, type StackResource } from '../model/stack.ts';

export const PATH_SEPARATOR = '~';

export interface StackNode {
  stack: Stack;
  /** `Parent~Child`, where `Child` is the nested stack's logical id in its parent. */
  path: string;
}

export const isDeleted = (stack: Stack): boolean => stack.status === 'DELETE_COMPLETE';

/** The stack, unless it is deleted. */
export async function liveStack(nameOrId: string, stacks: StackReader): Promise<Stack | undefined> {
  const stack = await stacks.describeStack(nameOrId);
  return stack && !isDeleted(stack) ? stack : undefined;
}

function nestedStackIds(resources: readonly StackResource[]): string[] {
  return resources.flatMap(({ type, physicalId }) => (type === NESTED_STACK_TYPE && physicalId ? [physicalId] : []));
}

/** A child that its parent has let go of has no logical id there, and goes by its own name. */
export function childNode(parentPath: string, parentResources: readonly StackResource[], stack: Stack): StackNode {
  const label = parentResources.find(({ physicalId }) => physicalId === stack.id)?.logicalId ?? stack.name;
  return { stack, path: `${parentPath}${PATH_SEPARATOR}${label}` };
}

/** Finds a stack's path by climbing to its root. */
async function nodeOf(stack: Stack, stacks: StackReader): Promise<StackNode> {
  const parent = stack.parentId === undefined ? undefined : await liveStack(stack.parentId, stacks);
  if (!parent) return { stack, path: stack.name };
  const [{ path }, resources] = await Promise.all([nodeOf(parent, stacks), stacks.listResources(parent.id)]);
  return childNode(path, resources, stack);
}

/** Follows `Parent~Child~Grandchild` down. Where a stack on the way is gone, the answer is its name or id. */
export async function followPath(path: string, stacks: StackReader): Promise<StackNode | { absent: string }> {
  const [name = '', ...labels] = path.split(PATH_SEPARATOR);
  const top = await liveStack(name, stacks);
  if (!top) return { absent: name };
  let node = await nodeOf(top, stacks);
  for (const label of labels) {
    const resources = await stacks.listResources(node.stack.id);
    const [id] = nestedStackIds(resources.filter(({ logicalId }) => logicalId === label));
    const child = id === undefined ? undefined : await liveStack(id, stacks);
    if (!child) return { absent: id ?? path };
    node = childNode(node.path, resources, child);
  }
  return node;
}
