import * as z from 'zod';
import { digestOf } from '../model/digest.ts';
import type { Store } from '../model/ports/store.ts';
import type { Stack } from '../model/stack.ts';
import { lastChangedAt } from '../model/stack.ts';
import { collection } from './collection.ts';

// A resource that is brought back by name and deleted again leaves its stack exactly as it was the first time. So
// the end of each incident is noted, and goes into the next ticket's digest: no consent can then serve twice.

const incidentSchema = z.object({
  /** Unique to the incident that ended. */
  endedBy: z.string(),
  /** The stack's last-updated time then. A later update changes every digest by itself. */
  changedAt: z.string(),
});

/** By stack id. */
export const incidentRecords = (store: Store) => collection(store, 'incidents', incidentSchema);

export async function lastIncidentOf(stack: Stack, store: Store): Promise<string | undefined> {
  const entry = await incidentRecords(store).read(stack.id);
  // Whatever a damaged record said, no earlier digest rests on this.
  if (entry?.kind === 'damaged') return digestOf(entry.revision);
  const incident = entry?.value;
  return incident?.changedAt === lastChangedAt(stack) ? incident.endedBy : undefined;
}

export async function endIncident(stack: Stack, endedBy: string, store: Store): Promise<void> {
  await incidentRecords(store).put(stack.id, { endedBy, changedAt: lastChangedAt(stack) });
}
