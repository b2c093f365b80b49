import type { ProbeTarget } from '../model/ports/prober.ts';
import type { Stack, StackResource } from '../model/stack.ts';

/** Undefined for a resource that was last written before its stack existed: its times prove nothing. */
export function writtenOf({ status, updatedAt }: StackResource, { createdAt }: Stack): ProbeTarget['written'] {
  if (Date.parse(updatedAt) < Date.parse(createdAt)) return undefined;
  return { at: updatedAt, stackCreatedAt: createdAt, wasCreation: status === 'CREATE_COMPLETE' };
}

/** Services round their times to the second, and their clocks are not CloudFormation's. */
export const CLOCK_SKEW_MS = 1_000;

type Time = Date | string | undefined;

/** False where either time is unknown. */
export const isAfter = (time: Time, other: Time): boolean =>
  new Date(time ?? Number.NaN).getTime() > new Date(other ?? Number.NaN).getTime() + CLOCK_SKEW_MS;
