import { memoized } from '../model/once.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { DeployedStack } from './deployed.ts';
import { loadDeployed } from './deployed.ts';
import { liveStack, PATH_SEPARATOR } from './tree.ts';

/** A stack and its `Parent~Child` path. */
export interface Relative {
  deployed: DeployedStack;
  path: string;
}

/** The other stacks under the same root, each read once and only when it is wanted. */
export interface Family {
  /** Undefined for a root stack. `logicalId` is what the parent calls this stack. */
  parentOf(relative: Relative): Promise<(Relative & { logicalId: string }) | undefined>;
  /** Undefined for a nested stack that is deleted. */
  childOf(relative: Relative, logicalId: string): Promise<Relative | undefined>;
}

export function familyOf(known: DeployedStack, stacks: StackReader): Family {
  const load = memoized(async (stackId: string) =>
    stackId === known.stack.id ? known : liveStack(stackId, stacks).then((one) => one && loadDeployed(one, { stacks })),
  );
  return {
    async parentOf({ deployed: { stack }, path }) {
      const deployed = stack.parentId ? await load(stack.parentId) : undefined;
      const logicalId = deployed?.resources.find(({ physicalId }) => physicalId === stack.id)?.logicalId;
      return deployed && logicalId
        ? { deployed, logicalId, path: path.slice(0, path.lastIndexOf(PATH_SEPARATOR)) }
        : undefined;
    },
    async childOf({ deployed: { resources }, path }, logicalId) {
      const stackId = resources.find((one) => one.logicalId === logicalId)?.physicalId;
      const deployed = stackId ? await load(stackId) : undefined;
      return deployed && { deployed, path: path + PATH_SEPARATOR + logicalId };
    },
  };
}
