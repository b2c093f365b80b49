import { safeTextOf } from '../model/errors.ts';
import type { Gap } from '../model/gap.ts';
import { NESTED_STACK_TYPE, type StackResource } from '../model/stack.ts';
import { isTracked } from '../stacks/deployed.ts';
import { gapOf } from '../stacks/labels.ts';
import { childNode, liveStack, type StackNode } from '../stacks/tree.ts';
import { inspectStack, type Opened, openStack, type Postponed } from './inspect-stack.ts';
import type { ScanRun } from './run.ts';
import type { StackResult } from './stack-result.ts';

export interface TreeListener {
  onChildren(count: number): void;
  onResult(result: StackResult): void;
  onPostponed(rest: () => Promise<void>): void;
}

/** Inspects a stack and every stack below it, side by side. Never rejects. */
export async function inspectTree(node: StackNode, run: ScanRun, listener: TreeListener): Promise<void> {
  const opened = await openStack(node, run);
  const { children, gaps } = await childrenOf(opened, run);
  listener.onChildren(children.length);
  const report = (result: StackResult) => listener.onResult({ ...result, gaps: [...result.gaps, ...gaps] });
  const take = (outcome: StackResult | Postponed) =>
    typeof outcome === 'function' ? listener.onPostponed(() => outcome().then(report)) : report(outcome);
  await Promise.all([
    inspectStack(opened, children, run).then(take),
    ...children.map((child) => inspectTree(child, run, listener)),
  ]);
}

async function childrenOf({ node, reading }: Opened, run: ScanRun): Promise<{ children: StackNode[]; gaps: Gap[] }> {
  const gaps: Gap[] = [];
  const listed = run.childrenByParent && (run.childrenByParent.get(node.stack.id) ?? []);
  if (listed?.length === 0) return { children: [], gaps };
  // The stack has a gap already if it was skipped, so a failure here adds nothing.
  const resources: StackResource[] =
    reading?.inventory.resources ?? (await run.cloud.stacks.listResources(node.stack.id).catch(() => []));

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
