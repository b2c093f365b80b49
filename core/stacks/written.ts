import type { Stack, StackResource } from '../model/stack.ts';
import type { ProbeTarget } from '../ports/prober.ts';

/** Undefined for a resource that was last written before its stack existed: its times prove nothing. */
export function writtenOf({ status, updatedAt }: StackResource, { createdAt }: Stack): ProbeTarget['written'] {
  if (Date.parse(updatedAt) < Date.parse(createdAt)) return undefined;
  return { at: updatedAt, stackCreatedAt: createdAt, wasCreation: status === 'CREATE_COMPLETE' };
}
