import { type Tags, tagValue } from './reading.ts';
import type { Subject } from './subject.ts';

// Services round their times to the second, and their clocks are not CloudFormation's.
const CLOCK_SKEW_MS = 1_000;

type Time = Date | string | undefined;

/** False where either time is unknown. */
export const isLater = (time: Time, other: Time): boolean =>
  new Date(time ?? Number.NaN).getTime() > new Date(other ?? Number.NaN).getTime() + CLOCK_SKEW_MS;

/** Whether CloudFormation's own tags name this resource of this stack. Undefined where there are none. */
export function isTaggedFor({ owner }: Subject, tags: Tags): boolean | undefined {
  const stackId = tagValue(tags, 'aws:cloudformation:stack-id');
  if (!stackId || !owner) return undefined;
  return stackId === owner.stackId && tagValue(tags, 'aws:cloudformation:logical-id') === owner.logicalId;
}
