import { factsOf } from '../catalog/facts.ts';
import { type Finding, findingKey, type Missing } from '../model/finding.ts';
import type { GapCause } from '../model/gap.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import type { Stack } from '../model/stack.ts';
import type { InventoryResource } from '../records/inventory.ts';
import { isTracked } from '../stacks/deployed.ts';
import type { ScanRequest } from '../stacks/scan-request.ts';
import { writtenOf } from '../stacks/written.ts';
import { serviceRoleOf } from './dependencies.ts';
import { isListedInPart, type StackContents } from './read-stack.ts';

/** One question about a stack: is this resource there, or this thing that it depends on? */
export interface Check {
  logicalId: string;
  resourceType: string;
  physicalId: string;
  /** Set when the question is about a dependency. */
  missing?: Missing;
  /** Set when it is about the resource itself. */
  resource?: InventoryResource;
  /** What to ask, or why nothing can be asked. */
  target: ProbeTarget | GapCause;
  isSuspect: boolean;
  /** The open finding on this subject, which may be about the physical resource that the stack held before. */
  earlier?: Finding;
}

/** Such a stack has no live resources: what its failed creation made, it has removed again. */
export const neverCameUp = ({ status }: Stack): boolean =>
  status === 'ROLLBACK_COMPLETE' || status === 'REVIEW_IN_PROGRESS';

export function checksOf(contents: StackContents, open: Finding[], request: ScanRequest): Check[] {
  const { node, inventory } = contents;
  const earlierBySubject = new Map(open.map((finding) => [findingKey(finding), finding]));
  const suspects = new Set(inventory.failures.flatMap((failure) => failure.suspects));
  const reported = new Set(request.deletions?.map(({ physicalId }) => physicalId));
  const physicalIds = new Map(inventory.resources.map(({ logicalId, physicalId }) => [logicalId, physicalId]));
  physicalIds.set(node.stack.name, physicalIds.get(node.stack.name) ?? node.stack.id);

  const questions = [
    ...(neverCameUp(node.stack) ? [] : inventory.resources).map((resource) => ({
      logicalId: resource.logicalId,
      resourceType: resource.type,
      resource,
      target: targetOf(resource, node.stack),
    })),
    ...serviceRoleOf(node.stack),
    ...inventory.dependencies,
  ];
  return questions.map((question) => {
    const { logicalId, target } = question;
    const physicalId = physicalIds.get(logicalId) ?? '';
    const earlier = earlierBySubject.get(findingKey(question));
    const isSuspect =
      suspects.has(logicalId) ||
      reported.has(physicalId) ||
      ('resource' in question && !!request.suspects?.has(physicalId));
    // A list can lag behind a deletion, and a list that is minutes old must not close a finding.
    const isDue = contents.isThorough && isListedInPart(question.resourceType);
    const singly = isSuspect || earlier !== undefined || isDue;
    return {
      ...question,
      physicalId,
      earlier,
      isSuspect,
      target: typeof target === 'string' ? target : { ...target, singly },
    };
  });
}

function targetOf(resource: InventoryResource, stack: Stack): ProbeTarget | GapCause {
  if (!isTracked(resource)) return 'no-live-resource';
  const { logicalId, type, physicalId, properties, seen } = resource;
  if (properties === undefined && factsOf(type).needs.length > 0) return 'template-unreadable';
  const owner = { stackId: stack.id, logicalId };
  return {
    type,
    physicalId,
    properties: properties ?? {},
    owner,
    uniqueId: seen?.uniqueId,
    revision: seen?.revision,
    written: writtenOf(resource, stack),
  };
}

/** The open finding on this very physical resource, or on this dependency. */
export function standingFinding({ earlier, physicalId, missing }: Check): Finding | undefined {
  return missing !== undefined || earlier?.physicalId === physicalId ? earlier : undefined;
}
