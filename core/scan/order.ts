import { DAY_MS } from '../model/durations.ts';
import { lastChangedAt, type Stack } from '../model/stack.ts';
import type { ScanRequest } from '../stacks/scan-request.ts';
import type { StackNode } from '../stacks/tree.ts';
import { hasFailed } from './suspects.ts';

export interface ScanOrder {
  /** What is still to be scanned, from first to last. */
  tops: StackNode[];
  /** Where the next part starts once this many are begun. Undefined when that is all of them. */
  cursorAfter(begun: number): string | undefined;
}

// A cursor names each stack that was taken out of turn, so a scan in parts takes no more than these.
const MOST_OUT_OF_TURN = 50;

const byUrgency = (a: Stack, b: Stack): number =>
  Number(hasFailed(b)) - Number(hasFailed(a)) || Date.parse(lastChangedAt(b)) - Date.parse(lastChangedAt(a));

/**
 * Stacks that failed come first, then those changed in the past day, then the rest by id, as `selected` has them. A
 * cursor holds ids alone, so a stack that fails between two parts is neither left out nor scanned twice.
 */
export function orderOf(selected: StackNode[], { cursor, deadline, mostStacks }: ScanRequest, now: number): ScanOrder {
  const [reached = '', ...ahead] = cursor?.split(' ') ?? [];
  const left = selected.filter(({ stack }) => stack.id > reached && !ahead.includes(stack.id));
  const isInParts = deadline !== undefined || mostStacks !== undefined;
  const urgent = left
    .filter(({ stack }) => hasFailed(stack) || Date.parse(lastChangedAt(stack)) > now - DAY_MS)
    .sort((a, b) => byUrgency(a.stack, b.stack))
    .slice(0, isInParts ? MOST_OUT_OF_TURN - ahead.length : undefined);
  const tops = [...new Set([...urgent, ...left])];
  return {
    tops,
    cursorAfter(begun) {
      if (begun >= tops.length) return undefined;
      const ids = tops.slice(0, begun).map(({ stack }) => stack.id);
      const last = ids.slice(urgent.length).at(-1) ?? reached;
      return [last, ...[...ahead, ...ids].filter((id) => id > last)].join(' ');
    },
  };
}
