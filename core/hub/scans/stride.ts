import * as z from 'zod';
import type { ScanRequest } from '../../stacks/scan-request.ts';

const FEW_STACKS = 20;

/**
 * How much of a place a worker takes on. Each one that is lost narrows it: from all that time allows to a few stacks, to
 * one, to passing that one over. Those are the four tries that the state machine gives a worker that crashes.
 */
export const strideSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('few') }),
  z.object({ kind: z.literal('one'), left: z.number() }),
  z.object({ kind: z.literal('pass-over') }),
]);
/** Undefined until a worker is lost. */
export type Stride = z.infer<typeof strideSchema> | undefined;

export function afterLoss(stride: Stride): Stride {
  if (stride === undefined) return { kind: 'few' };
  return stride.kind === 'few' ? { kind: 'one', left: FEW_STACKS } : { kind: 'pass-over' };
}

export function afterSuccess(stride: Stride): Stride {
  if (stride?.kind === 'one' && stride.left > 1) return { kind: 'one', left: stride.left - 1 };
  return stride && { kind: 'few' };
}

export function limitsOf(stride: Stride): Pick<ScanRequest, 'mostStacks' | 'passOver'> {
  if (stride === undefined) return {};
  return { mostStacks: stride.kind === 'few' ? FEW_STACKS : 1, passOver: stride.kind === 'pass-over' };
}
