import { isNamedBy } from '../catalog/deletion-events.ts';
import { groupBy } from '../model/group-by.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { rootIdOf } from '../model/stack.ts';
import type { ReportedDeletion } from '../stacks/scan-request.ts';
import { liveStack } from '../stacks/tree.ts';
import type { Directory } from './directory.ts';
import { readDeletionRecord } from './trail-record.ts';

export interface Hit {
  rootStackId: string;
  /** To be passed on to the scan of that stack. */
  deletions: ReportedDeletion[];
}

/**
 * The root stacks that hold, or depend on, what a CloudTrail record says was deleted. The directory knows a resource
 * by any of its names, and CloudFormation knows the stacks deployed since the last scan.
 */
export async function stacksHitBy(raw: unknown, cloud: Cloud, directory: Directory): Promise<Hit[]> {
  const record = readDeletionRecord(raw);
  if (!record) return [];
  const { deletions, attribution } = record;
  const byType = await directory(cloud.place);
  const recorded = deletions.flatMap(
    (deletion) => byType.get(deletion.type)?.filter((entry) => isNamedBy(deletion, entry)) ?? [],
  );
  const owned = await Promise.all(
    deletions.map(async ({ type, name }) => {
      const stackId = await cloud.stacks.findOwner(name);
      return stackId === undefined ? [] : [{ stackId, isHeld: true, type, physicalId: name }];
    }),
  );

  const byRoot = new Map<string, ReportedDeletion[]>();
  const byStack = groupBy([...recorded, ...owned.flat()], ({ stackId }) => stackId);
  await Promise.all(
    [...byStack].map(async ([stackId, entries]) => {
      const stack = await liveStack(stackId, cloud.stacks);
      if (!stack) return;
      const held = entries.filter(({ isHeld }) => isHeld);
      const reported = held.map(({ type, physicalId = '' }) => ({ type, physicalId, ...attribution }));
      byRoot.set(rootIdOf(stack), [...(byRoot.get(rootIdOf(stack)) ?? []), ...reported]);
    }),
  );
  return [...byRoot].map(([rootStackId, reported]) => ({ rootStackId, deletions: reported }));
}
