import type { StackReader } from '../model/ports/stack-reader.ts';
import type { StackEvent, StackResource } from '../model/stack.ts';

/** A stack's events, newest first. It can be read many times over, and fetches each page once. */
export type History = AsyncIterable<StackEvent>;

// An operation on 500 resources that rolls back makes about 3,000 events.
export const MAX_EVENTS = 5_000;
const OPERATION_START = /^(CREATE|UPDATE|DELETE|IMPORT)_IN_PROGRESS$/;

export function historyOf(stackId: string, stacks: StackReader): History {
  const source = stacks.events(stackId)[Symbol.asyncIterator]();
  const fetched: Promise<IteratorResult<StackEvent>>[] = [];
  return {
    async *[Symbol.asyncIterator]() {
      for (let index = 0; index < MAX_EVENTS; index++) {
        const next = fetched[index] ?? source.next();
        fetched[index] = next;
        const { done, value } = await next;
        if (done) return;
        yield value;
      }
    },
  };
}

export const isStackOwnEvent = (event: StackEvent): boolean => event.physicalId === event.stackId;

/** The events of the last operation, its rollback included, oldest first. */
export async function lastOperation(history: History): Promise<StackEvent[]> {
  const events: StackEvent[] = [];
  for await (const event of history) {
    events.push(event);
    if (isStackOwnEvent(event) && OPERATION_START.test(event.status)) break;
  }
  return events.reverse();
}

/** Oldest first. */
export async function eventsSince(history: History, since: string): Promise<StackEvent[]> {
  const events: StackEvent[] = [];
  for await (const event of history) {
    if (event.at < since) break;
    events.push(event);
  }
  return events.reverse();
}

/**
 * Whether CloudFormation created, imported or replaced the physical resource since then. Its last-updated time cannot
 * tell, because any update refreshes that, even a failed one. A history too long to read counts as yes.
 */
export async function wasMadeSince(history: History, resource: StackResource, since: string): Promise<boolean> {
  if (resource.updatedAt < since) return false;
  if (resource.status === 'CREATE_COMPLETE') return true;
  const events = await eventsSince(history, since);
  if (events.length === MAX_EVENTS) return true;
  const own = events.filter((event) => event.logicalId === resource.logicalId && event.physicalId !== undefined);
  const wasReplaced = own[0] !== undefined && own[0].physicalId !== resource.physicalId;
  return wasReplaced || own.some((event) => event.physicalId === resource.physicalId && isCreation(event));
}

function isCreation({ status, reason = '' }: StackEvent): boolean {
  return /^(CREATE|IMPORT)_/.test(status) || /^Resource creation Initiated/i.test(reason);
}
