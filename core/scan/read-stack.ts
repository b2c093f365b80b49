import { factsOf } from '../catalog/facts.ts';
import { digestOf } from '../model/digest.ts';
import { DAY_MS } from '../model/durations.ts';
import { safeTextOf } from '../model/errors.ts';
import type { Gap } from '../model/gap.ts';
import { once } from '../model/once.ts';
import type { Operation } from '../model/operation.ts';
import { isStable, lastChangedAt, type Stack, type StackResource } from '../model/stack.ts';
import type { Inventory, InventoryResource } from '../records/inventory.ts';
import { recreationsIn } from '../records/recreations.ts';
import { type DeployedStack, identifiersOf, isTracked } from '../stacks/deployed.ts';
import { type History, historyOf, lastOperation } from '../stacks/history.ts';
import { gapOf } from '../stacks/labels.ts';
import { reachOf } from '../stacks/reach.ts';
import { hasSecretId } from '../stacks/recorded.ts';
import type { StackNode } from '../stacks/tree.ts';
import { markerOf } from '../template/marker.ts';
import { dependenciesOf } from './dependencies.ts';
import type { ScanRun } from './run.ts';
import { containerDependencies } from './stuck/containers.ts';
import { externalsOf, hasFailed, journal, originsOf } from './suspects.ts';

/** What CloudFormation says of a stack, from the cache or afresh. */
export interface StackContents {
  node: StackNode;
  inventory: Inventory;
  /** What could not be read. With any of these, the inventory lacks some dependencies or suspects. */
  gaps: Gap[];
  history: History;
  /** This scan reads singly what lists show only in part, as by a name that may have a new owner. */
  isThorough: boolean;
  /** The stack's operations that recreate by name, read when first wanted. */
  operations(): Promise<Operation[]>;
}

/** Changes with every operation on the stack. */
export const versionOf = (stack: Stack): string => `${stack.status} ${lastChangedAt(stack)} ${hasFailed(stack)}`;

/** An upgrade that gives a type a new probe can need properties which an older inventory lacks. */
function inventoryVersion(stack: Stack, resources: StackResource[]): string {
  const needs = [...new Set(resources.map(({ type }) => type))].map((type) => factsOf(type).needs);
  return digestOf([versionOf(stack), needs]).slice(0, 16);
}

export const isCurrent = (inventory: Inventory, stack: Stack): boolean =>
  inventory.version === inventoryVersion(stack, inventory.resources);

/** A failed rollback or delete can be tried again and fail again, with no change of status or time to show for it. */
const isSettled = (status: string): boolean => isStable(status) || status === 'ROLLBACK_COMPLETE';

export function isListedInPart(type: string): boolean {
  const { listHidesAge, isListedByRevision } = factsOf(type);
  return listHidesAge === true || isListedByRevision === true;
}

// A read of each on every scan would cost several times what the rest of a rescan does.
const THOROUGH_INTERVAL_MS = DAY_MS;

export async function readStack(node: StackNode, cached: Inventory | undefined, run: ScanRun): Promise<StackContents> {
  const contents = await readInventory(node, cached, run);
  if (!contents.inventory.resources.some(({ type }) => isListedInPart(type))) return { ...contents, isThorough: false };
  const now = run.clock.now();
  const since = cached?.listedSince ?? now;
  const isThorough = now - since >= THOROUGH_INTERVAL_MS;
  return { ...contents, isThorough, inventory: { ...contents.inventory, listedSince: isThorough ? now : since } };
}

async function readInventory(
  node: StackNode,
  cached: Inventory | undefined,
  run: ScanRun,
): Promise<Omit<StackContents, 'isThorough'>> {
  const { stack } = node;
  const history = historyOf(stack.id, run.cloud.stacks);
  const operations = once(() => recreationsIn(stack.id, run.store));
  if (cached && isCurrent(cached, stack)) {
    return { node, inventory: cached, gaps: [], history, operations };
  }

  const gaps: Gap[] = [];
  const orGap = (cause: Gap['cause']) => (error: unknown) => void gaps.push(gapOf(node, cause, safeTextOf(error)));
  const [resources, deployed, failed] = await run.inTurn(() => {
    const listed = run.known.resourcesOf(stack);
    // Every template is read once, since nothing else shows a dynamic reference. It has a quota of its own.
    return Promise.all([
      listed,
      run.known.load(stack, listed).catch(orGap('template-unreadable')),
      hasFailed(stack) ? readFailure(history, run).catch(orGap('events-unreadable')) : undefined,
    ]);
  });
  const { operation = [], origins = [] } = failed ?? {};
  const known = deployed ? dependenciesOf(deployed) : [];
  const externals = origins.flatMap((origin) => externalsOf(origin, resources, operation));
  const ofContainers = deployed ? origins.flatMap(({ event }) => containerDependencies(event, deployed)) : [];
  const needed = [...known, ...ofContainers];
  const explained = new Set(cached?.failures.filter((one) => one.explained).map(({ event }) => event.id));
  const earlier = new Map(cached?.resources.map((resource) => [resource.logicalId, resource]));
  const marker = deployed ? markerOf(deployed.template) : cached?.marker;
  const inventory: Inventory = {
    version: isSettled(stack.status) && gaps.length === 0 ? inventoryVersion(stack, resources) : undefined,
    marker: marker && { Id: marker.Id, Rebuilding: marker.Rebuilding },
    reach: deployed && reachOf(deployed.template, deployed.templateText),
    resources: resources.map((resource) => entryOf(resource, deployed, earlier.get(resource.logicalId))),
    dependencies: [...needed, ...externals.filter(({ missing }) => !needed.some((one) => names(one, missing.id)))],
    failures: origins
      .map((origin) => journal(origin, resources, deployed))
      .map((failure) => (explained.has(failure.event.id) ? { ...failure, explained: true } : failure)),
  };
  return { node, inventory, gaps, history, operations };
}

async function readFailure(history: History, run: ScanRun) {
  const operation = await lastOperation(history);
  return { operation, origins: await originsOf(operation, run.cloud.stacks) };
}

const names = ({ target }: Inventory['dependencies'][number], physicalId: string): boolean =>
  typeof target === 'object' && target.physicalId === physicalId;

function entryOf(resource: StackResource, deployed?: DeployedStack, earlier?: InventoryResource): InventoryResource {
  const needsProperties = isTracked(resource) && factsOf(resource.type).needs.length > 0;
  const isSame = earlier?.physicalId === resource.physicalId && earlier?.type === resource.type;
  return {
    ...resource,
    physicalId: resource.physicalId && hasSecretId(resource) ? 'withheld' : resource.physicalId,
    properties: deployed && needsProperties ? identifiersOf(deployed, resource) : undefined,
    seen: isSame ? earlier.seen : undefined,
  };
}
