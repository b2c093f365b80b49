import { safeTextOf } from '../model/errors.ts';
import type { Gap } from '../model/gap.ts';
import { NESTED_STACK_TYPE, type StackResource } from '../model/stack.ts';
import { isTracked } from '../stacks/deployed.ts';
import { gapOf } from '../stacks/labels.ts';
import { childNode, liveStack, type StackNode } from '../stacks/tree.ts';
import type { Probed } from './inspect-stack.ts';
import { concludeStack, type Opened, openStack, probeStack } from './inspect-stack.ts';
import type { ScanRun } from './run.ts';
import type { StackResult } from './stack-result.ts';

/** A stack that has been probed, and whose findings are still to be concluded. */
export interface Inspection {
  probed: Probed;
  children: StackNode[];
  /** Nested stacks that could not be described. */
  gaps: Gap[];
}

export interface TreeListener {
  onChildren(count: number): void;
  onProbed(inspection: Inspection): Promise<void>;
}

/** Probes a stack and every stack below it, side by side. Never rejects. */
export async function probeTree(node: StackNode, run: ScanRun, listener: TreeListener): Promise<void> {
  const opened = await openStack(node, run);
  const { children, gaps } = await childrenOf(opened, run);
  listener.onChildren(children.length);
  await Promise.all([
    probeStack(opened, children, run).then((probed) => listener.onProbed({ probed, children, gaps })),
    ...children.map((child) => probeTree(child, run, listener)),
  ]);
}

export async function finishInspection({ probed, children, gaps }: Inspection, run: ScanRun): Promise<StackResult> {
  const result = await concludeStack(probed, children, run);
  run.known.release(probed.node.stack);
  return { ...result, gaps: [...result.gaps, ...gaps] };
}

async function childrenOf({ node, contents }: Opened, run: ScanRun): Promise<{ children: StackNode[]; gaps: Gap[] }> {
  const gaps: Gap[] = [];
  const listed = run.childrenByParent && (run.childrenByParent.get(node.stack.id) ?? []);
  if (listed?.length === 0) return { children: [], gaps };
  // The stack has a gap already if it was skipped, so a failure here adds nothing.
  const resources: StackResource[] =
    contents?.inventory.resources ?? (await run.cloud.stacks.listResources(node.stack.id).catch(() => []));

  async function describe({ logicalId, physicalId, type }: StackResource & { physicalId: string }) {
    try {
      return await liveStack(physicalId, run.cloud.stacks);
    } catch (error) {
      gaps.push(gapOf(node, 'stack-unreadable', safeTextOf(error), { logicalId, resourceType: type }));
      return undefined;
    }
  }
  const nested = resources.filter(isTracked).filter(({ type }) => type === NESTED_STACK_TYPE);
  const stacks = listed ?? (await Promise.all(nested.map(describe)));
  return { children: stacks.flatMap((stack) => (stack ? [childNode(node.path, resources, stack)] : [])), gaps };
}
