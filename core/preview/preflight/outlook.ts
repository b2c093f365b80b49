import type { Cloud } from '../../model/ports/cloud.ts';
import { isInProgress, rootIdOf, type Stack } from '../../model/stack.ts';
import type { DeployEffect } from './foresee.ts';

/** The whole of a deploy, for the checks that look across stacks. */
export interface Outlook {
  /** By stack id. */
  effects: ReadonlyMap<string, DeployEffect>;
  cloud: Cloud;
  importsExisting?: boolean;
  leavesNestedUpdates?: boolean;
}

/** Whether a deploy whose template is not in view is changing this stack, so that what it holds may soon be free. */
export async function isChanging(stack: Stack, { effects, cloud, leavesNestedUpdates }: Outlook): Promise<boolean> {
  if (leavesNestedUpdates && effects.has(rootIdOf(stack))) return true;
  const root = stack.rootId === undefined ? stack : await cloud.stacks.describeStack(stack.rootId);
  return root !== undefined && root.status !== 'REVIEW_IN_PROGRESS' && isInProgress(root.status);
}
