import * as z from 'zod';
import type { ScanRequest } from '../../stacks/scan-request.ts';

const FEW_STACKS = 20;

/**
 * How much of a place a worker takes on. Each one that is lost narrows it: from all that time allows to a few stacks, to
 * one, to passing that one over. Those are the four tries that the state machine gives a worker that crashes.
 */
export const workerLoadSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('few') }),
  z.object({ kind: z.literal('one'), left: z.number() }),
  z.object({ kind: z.literal('pass-over') }),
]);
/** Undefined until a worker is lost. */
export type WorkerLoad = z.infer<typeof workerLoadSchema> | undefined;

export function afterLoss(load: WorkerLoad): WorkerLoad {
  if (load === undefined) return { kind: 'few' };
  return load.kind === 'few' ? { kind: 'one', left: FEW_STACKS } : { kind: 'pass-over' };
}

export function afterSuccess(load: WorkerLoad): WorkerLoad {
  if (load?.kind === 'one' && load.left > 1) return { kind: 'one', left: load.left - 1 };
  return load && { kind: 'few' };
}

export function limitsOf(load: WorkerLoad): Pick<ScanRequest, 'mostStacks' | 'passOver'> {
  if (load === undefined) return {};
  return { mostStacks: load.kind === 'few' ? FEW_STACKS : 1, passOver: load.kind === 'pass-over' };
}
