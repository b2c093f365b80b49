import type { Operation } from '../model/operation.ts';
import type { WorkingPhase } from '../model/phases.ts';
import { isClosed, isWorking } from '../model/phases.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import { isUnprotected } from '../plans/protection.ts';
import { enter, releaseIfClosed } from '../records/journal.ts';
import { operationRecords, requireOperation } from '../records/operations.ts';
import { itemsOnRoute } from './next-in-line.ts';

// What a person can do to an open operation. Both need the store alone, and take the lease from whoever holds it:
// that worker's next fence fails, so nobody has to wait for a dead one's lease to run out.

type Ports = { store: Store; clock: Clock };

/** Makes an open operation ready for a worker. One that awaits its deploy proves absence again. */
export function reopenOperation(id: string, by: string, ports: Ports): Promise<Operation> {
  return changeOpenOperation(id, ports, (operation) => {
    const { phase, resumeAt = 'capturing' } = operation;
    const again = resumeAt === 'verifying' ? phaseThatMends(operation) : resumeAt;
    if (phase !== 'flip-applied') return enter(operation, isWorking(phase) ? phase : again, ports.clock, { by });
    return enter({ ...operation, expected: undefined, expectsRestore: true }, 'flipping', ports.clock, { by });
  });
}

/** Checking again helps only once what the check found lacking has been set again. */
function phaseThatMends({ items }: Operation): WorkingPhase {
  if (itemsOnRoute(items, 'restore').length > 0) return 'restoring';
  if (itemsOnRoute(items, 'by-name').length > 0) return 'recreating';
  return items.some(isUnprotected) ? 'flipping' : 'verifying';
}

/** Closes an operation where it stands and frees its stack. It undoes nothing, and a Retain policy stays. */
export function abandonOperation(id: string, by: string, ports: Ports): Promise<Operation> {
  return changeOpenOperation(id, ports, (operation) => enter(operation, 'abandoned', ports.clock, { by }));
}

async function changeOpenOperation(id: string, { store }: Ports, change: (operation: Operation) => Operation) {
  const { value } = await requireOperation(id, store);
  const changed = await operationRecords(store).update(id, (operation) =>
    operation && !isClosed(operation.phase) ? change(operation) : undefined,
  );
  await releaseIfClosed(changed ?? value, store);
  return changed ?? value;
}
