import { targetsNamedIn } from '../catalog/arn-targets.ts';
import { placeOfStack } from '../model/place.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import { NESTED_STACK_TYPE, type Stack, type StackEvent, type StackResource } from '../model/stack.ts';
import type { Dependency, JournalledFailure } from '../records/inventory.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { eventsSince, historyOf, isStackOwnEvent } from '../stacks/history.ts';
import { isAmong } from './dependencies.ts';
import { describeEvent } from './reasons.ts';

const MAX_NESTING = 10;
// One deleted role can fail hundreds of resources in the same way, and every resource is probed in any case.
const MAX_FAILURES = 50;
export const CANCELLED = /^Resource (creation|update) cancelled/;
const SAYS_MISSING = /not ?found|does ?n[o']t exist|can't find|could not be found|NoSuch/i;

/** A blocked delete or a failed cleanup ends in a healthy status, and only the reason beside it tells. */
export const hasFailed = ({ status, statusReason = '' }: Stack): boolean =>
  /ROLLBACK|FAILED/.test(status) || /cannot be deleted|could not be deleted|failed/i.test(statusReason);

export interface Origin {
  /** The failure in this stack, and the one where it began: the same event, unless that was in a nested stack. */
  event: StackEvent;
  leaf: StackEvent;
}

/** The failures among an operation's events, each followed down to the nested stack where it began. */
export async function originsOf(operation: StackEvent[], stacks: StackReader, depth = 0): Promise<Origin[]> {
  const since = operation[0]?.at ?? '';
  const origins = await Promise.all(
    failuresAmong(operation).map(async (event) => {
      const isChild = event.type === NESTED_STACK_TYPE && !isStackOwnEvent(event) && depth < MAX_NESTING;
      const childId = isChild ? event.physicalId : undefined;
      const childEvents = childId === undefined ? [] : await eventsSince(historyOf(childId, stacks), since);
      const below = await originsOf(childEvents, stacks, depth + 1);
      return below.length > 0 ? below.map(({ leaf }) => ({ event, leaf })) : [{ event, leaf: event }];
    }),
  );
  return origins.flat().slice(0, MAX_FAILURES);
}

export function failuresAmong(operation: StackEvent[]): StackEvent[] {
  const failed = operation.filter(
    (event) => !isStackOwnEvent(event) && event.status.endsWith('_FAILED') && !CANCELLED.test(event.reason ?? ''),
  );
  const firstOfEach = failed.filter(
    ({ logicalId }, index) => failed.findIndex((e) => e.logicalId === logicalId) === index,
  );
  if (firstOfEach.length > 0) return firstOfEach.slice(0, MAX_FAILURES);
  // An Output or an export fails no resource: the reason is on the stack's own event.
  const own = operation.filter((event) => isStackOwnEvent(event) && event.reason !== undefined);
  return own
    .filter(({ status, reason = '' }) => /ROLLBACK|FAILED|_COMPLETE$/.test(status) && !/Initiated/.test(reason))
    .slice(0, 1);
}

/** The event often lands on a neighbour, so what the failing resource reads and what its reason names is suspect too. */
export function journal(
  { event, leaf }: Origin,
  resources: StackResource[],
  deployed?: DeployedStack,
): JournalledFailure {
  const words = new Set((leaf.reason ?? '').split(/[^\w:]+/));
  const named = resources.filter(
    ({ logicalId, type, physicalId }) =>
      words.has(logicalId) || words.has(type) || (physicalId !== undefined && leaf.reason?.includes(physicalId)),
  );
  const used = deployed?.graph.referencesOf(event.logicalId).filter(({ kind }) => kind !== 'DependsOn') ?? [];
  const described = describeEvent(leaf);
  const lacksKey = event === leaf && described.codes.includes('SecretKeyNotFound');
  const references = lacksKey ? deployed?.resolver.dynamicReferencesOf(event.logicalId) : undefined;
  const secretKeys = references?.flatMap(({ name, jsonKey }) => (jsonKey ? [{ secret: name, key: jsonKey }] : []));
  const exports = described.codes.includes('ExportInUse') ? deployed?.stack.outputs : undefined;
  const inUse = exports?.find(({ exportName }) => exportName && leaf.reason?.includes(` ${exportName} cannot be `));
  return {
    event: { ...described, secretKeys, exportName: inUse?.exportName },
    suspects: [...new Set([event, ...used, ...named].map(({ logicalId }) => logicalId))],
    childId: event.type === NESTED_STACK_TYPE && !isStackOwnEvent(event) ? event.physicalId : undefined,
  };
}

/** What a failure calls missing and is not the stack's, nor something that the operation made and took away again. */
export function externalsOf(
  { event, leaf }: Origin,
  resources: StackResource[],
  operation: StackEvent[],
): Dependency[] {
  if (event !== leaf || !SAYS_MISSING.test(event.reason ?? '')) return [];
  return targetsNamedIn(event.reason ?? '', placeOfStack(event.stackId))
    .filter((target) => !isAmong(resources, target) && !isAmong(operation, target))
    .map((target) => ({
      logicalId: event.logicalId,
      resourceType: event.type,
      missing: { kind: 'external', id: target.physicalId },
      target,
    }));
}
