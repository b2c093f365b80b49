import { isAfter } from '../../../core/stacks/written.ts';
import { PRESENT, type Present, present, type Tags, tagValue } from './answer.ts';
import type { ProbedResource } from './probed-resource.ts';

/** Whether CloudFormation's own tags name this resource of this stack. Undefined where there are none. */
export function isTaggedFor({ owner }: ProbedResource, tags: Tags): boolean | undefined {
  const stackId = tagValue(tags, 'aws:cloudformation:stack-id');
  if (!stackId || !owner) return undefined;
  return stackId === owner.stackId && tagValue(tags, 'aws:cloudformation:logical-id') === owner.logicalId;
}

/**
 * For a type whose only date also moves when it is edited. CloudFormation tags what it makes, and no one else can write
 * those tags, so the date counts as a creation only where they are missing.
 */
export async function presentSince(
  changed: Date | undefined,
  subject: ProbedResource,
  readTags: () => Promise<Tags>,
): Promise<Present> {
  const { written, singly } = subject;
  // A failed update refreshes CloudFormation's time, which can hide a namesake from before it.
  const isInDoubt = isAfter(changed, written?.at) || (singly && written?.wasCreation === false);
  if (!isInDoubt) return PRESENT;
  const tags = await readTags().catch(() => 'unread' as const);
  return tags !== 'unread' && isTaggedFor(subject, tags) ? PRESENT : present({ created: changed, tags });
}
