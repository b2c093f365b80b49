import type { Failure } from '../model/failure.ts';
import type { Finding } from '../model/finding.ts';
import type { Gap } from '../model/gap.ts';
import { rootIdOf } from '../model/stack.ts';
import type { Deferral, Ticket } from '../model/ticket.ts';
import type { StackNode } from '../stacks/tree.ts';
import type { StackBlock } from './report.ts';

/** One stack's part of a report. */
export interface StackResult {
  block: StackBlock;
  findings: Finding[];
  gaps: Gap[];
  failures?: Failure[];
  ticket?: Ticket;
  deferrals?: Deferral[];
}

export function blockOf({ stack, path }: StackNode, known: Partial<StackBlock> = {}): StackBlock {
  return {
    stackId: stack.id,
    stackName: stack.name,
    stackPath: path,
    rootStackId: rootIdOf(stack),
    status: stack.status,
    isExpress: stack.isExpress,
    tags: stack.tags,
    resources: 0,
    checked: 0,
    nestedStacks: 0,
    changed: false,
    ...known,
  };
}
