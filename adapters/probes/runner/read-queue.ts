import pLimit from 'p-limit';
import { memoized } from '../../../core/model/once.ts';
import type { Presence, ReadGate } from '../../../core/model/ports/prober.ts';
import { type AwsFailure, classifyAwsError } from '../../aws/errors.ts';
import { NotProbeable, SecondCallFailed } from './answer.ts';

const FAILURES_THAT_STOP_A_QUEUE = 5;
// The session's limiter sets the pace. This only bounds the sockets and replies held at one time.
const READS_IN_FLIGHT_PER_QUOTA = 32;

const ABORTED: Presence = { state: 'not-read', cause: 'read-aborted' };

const CAUSES = {
  credentials: 'denied',
  denied: 'denied',
  throttled: 'throttled',
  unreachable: 'timed-out',
  other: 'ambiguous',
} as const satisfies Record<AwsFailure['kind'], string>;

/** The single reads of one service, or of Cloud Control, within one survey. */
export interface ReadQueue {
  isStopped(): boolean;
  /** Never rejects. Reads wait in line by `quota`, so that a tight quota holds up no other. */
  read(call: string, quota: string, read: () => Promise<Presence>, gate?: ReadGate): Promise<Presence>;
}

export function createReadQueue(): ReadQueue {
  const lineFor = memoized((_quota: string) => pLimit(READS_IN_FLIGHT_PER_QUOTA));
  // Children that share a read share its error too, and that is one failure.
  const failuresInARow = new Set<unknown>();
  const isStopped = () => failuresInARow.size >= FAILURES_THAT_STOP_A_QUEUE;

  async function attempt(call: string, read: () => Promise<Presence>): Promise<Presence> {
    if (isStopped()) return ABORTED;
    try {
      const presence = await read();
      if (!isStopped()) failuresInARow.clear();
      return presence;
    } catch (error) {
      if (error instanceof NotProbeable) return { state: 'not-read', cause: error.reason };
      const failed = error instanceof SecondCallFailed ? error : { call, cause: error };
      if (isStopped() && !failuresInARow.has(failed.cause)) return ABORTED;
      failuresInARow.add(failed.cause);
      const { kind, code } = classifyAwsError(failed.cause);
      return { state: 'unknown', cause: CAUSES[kind], evidence: `${failed.call} failed with ${code}` };
    }
  }

  return {
    isStopped,
    read(call, quota, read, gate) {
      const inLine = () => lineFor(quota)(attempt, call, read);
      return gate ? gate(quota, inLine) : inLine();
    },
  };
}
