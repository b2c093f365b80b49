import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { UnwedgeError } from '../model/errors.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { isoNow } from '../model/ports/clock.ts';
import { halt } from '../plans/halt.ts';
import { lockRecords } from '../records/locks.ts';
import { operationRecords, requireOperation } from '../records/operations.ts';
import type { RepairPorts } from './ports.ts';

/** Safety rests on the fence, not on this time: it only keeps two drivers from taking the step from each other. */
const LEASE_MS = 30_000;
/** What a step has read goes stale while its process is suspended, as on a closed laptop, though nobody takes over. */
const LONGEST_STEP_MINUTES = 10;

export type StepResult = 'done' | 'again' | 'wait';

/** One worker's hold on an operation, for one step. Every method fails with `LockLost` once another has taken over. */
export interface Step extends RepairPorts {
  readonly operation: Operation;
  record(change: Partial<Operation>): Promise<void>;
  /** Saves to forensics: text as it is, anything else as JSON. */
  save(name: string, content: unknown): Promise<void>;
  /** Journals the operation and gives up the lease. */
  finish(operation: Operation): Promise<void>;
  /** Whether the root stack's lock is the operation's. */
  holdsLock(): Promise<boolean>;
  /** Awaited right before every write to AWS. Fences may be awaited side by side. */
  fence(): Promise<void>;
  /** The fence for a write that changes a resource or the stack. */
  fenceChange(): Promise<void>;
}

export const withItems = (
  { items }: Operation,
  chosen: readonly OperationItem[],
  change: Partial<OperationItem>,
): OperationItem[] => {
  const ids = new Set(chosen.map(({ logicalId }) => logicalId));
  return items.map((item) => (ids.has(item.logicalId) ? { ...item, ...change } : item));
};

export async function checkKillSwitch(step: Step): Promise<void> {
  if (!(await step.repairsAreStopped?.())) return;
  throw halt(step.operation, 'stop', 'repairs-stopped', 'All repairs are switched off.', 'Once they are on again:');
}

/** Takes the lease. Undefined while another worker holds it. */
export async function beginStep(
  entry: { value: Operation; revision: string },
  ports: RepairPorts,
): Promise<Step | undefined> {
  const { store, clock } = ports;
  let { value: operation, revision } = entry;
  const held = operation.lease;
  if (held && held.until > isoNow(clock) && held.worker !== ports.worker) return undefined;

  const token = randomUUID();
  const staleAt = clock.now() + LONGEST_STEP_MINUTES * 60_000;
  const lease = () => ({ worker: ports.worker ?? token, token, until: new Date(clock.now() + LEASE_MS).toISOString() });
  const lost = () => new UnwedgeError('LockLost', `Another worker has taken over operation ${operation.id}.`);

  async function write(next: Operation): Promise<boolean> {
    const stamped = { ...next, updatedAt: isoNow(clock) };
    const written = await operationRecords(store).put(next.id, stamped, revision);
    // A write whose reply was lost fails its own retry. The token tells that from another worker's write.
    const stored = written ? { value: stamped, revision: written } : await requireOperation(next.id, store);
    if (!written && stored.value.lease?.token !== token) return false;
    ({ value: operation, revision } = stored);
    return true;
  }

  let lockRevision: string | undefined;
  async function holdsLock(): Promise<boolean> {
    const locks = lockRecords(store);
    if (lockRevision && lockRevision === (await locks.revisionOf(operation.rootStackId))) return true;
    const lock = await locks.get(operation.rootStackId);
    lockRevision = lock?.value.id === operation.id ? lock.revision : undefined;
    return lockRevision !== undefined;
  }

  /** Whoever takes over writes the journal. So an unchanged one proves the hold, and is written only to renew it. */
  async function requireHold(): Promise<void> {
    const isRenewalDue = Date.parse(operation.lease?.until ?? '') - clock.now() < LEASE_MS / 2;
    if (isRenewalDue || revision !== (await operationRecords(store).revisionOf(operation.id))) await step.record({});
  }

  const inTurn = pLimit(1);
  // Two at once would share a revision, and the later would be taken for a repeat of the earlier.
  const recordInTurn = pLimit(1);
  async function fence(isChange: boolean): Promise<void> {
    const [isHeld] = await Promise.all([holdsLock(), checkKillSwitch(step)]);
    if (!isHeld) throw lost();
    await inTurn(() => (isChange && !operation.hasWritten ? step.record({ hasWritten: true }) : requireHold()));
    if (clock.now() < staleAt) return;
    const explanation = `The checks before a write were over ${LONGEST_STEP_MINUTES} minutes old.`;
    throw halt(operation, 'retry', 'timed-out', explanation, 'To check again:');
  }

  const step: Step = {
    ...ports,
    get operation() {
      return operation;
    },
    async record(change) {
      if (!(await recordInTurn(() => write({ ...operation, ...change, lease: lease() })))) throw lost();
    },
    async save(name, content) {
      if ((await requireOperation(operation.id, store)).value.lease?.token !== token) throw lost();
      const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
      await ports.forensics.save(operation.id, name, text);
    },
    async finish(next) {
      if (await write({ ...next, lease: undefined })) return;
      const stored = (await requireOperation(next.id, store)).value;
      const isOwnWrite = !stored.lease && stored.phase === next.phase && stored.history.length === next.history.length;
      if (!isOwnWrite) throw lost();
      operation = stored;
    },
    holdsLock,
    fence: () => fence(false),
    fenceChange: () => fence(true),
  };
  return (await write({ ...operation, lease: lease() })) ? step : undefined;
}
