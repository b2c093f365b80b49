import { type Place, stackIdPrefix } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { announcedRecords } from '../announce.ts';
import { keyOfGroup } from './groups.ts';
import { episodes, postings } from './records.ts';
import type { Hint } from './tell-stack.ts';

// Well within the notifier's time. The next round takes the rest.
const MAX_STACKS = 500;

/** Stacks whose messages, their own and those they share, all got through. */
async function toldStacks(store: Store): Promise<Set<string>> {
  const isShown = new Map<string, boolean>();
  for await (const entry of postings(store).all()) {
    isShown.set(entry.id, entry.kind === 'whole' && entry.value.shown !== undefined);
  }
  const told = new Set<string>();
  for await (const entry of episodes(store).all()) {
    if (entry.kind === 'damaged') continue;
    const attempts = [entry.id, ...entry.value.groups.map(keyOfGroup)].flatMap((key) => isShown.get(key) ?? []);
    if (attempts.length > 0 && attempts.every(Boolean)) told.add(entry.id);
  }
  return told;
}

/** Drift that Slack has missed: it is from before Slack was turned on, and goes in a summary, or its message failed. */
export async function untoldStacks(store: Store): Promise<Hint[]> {
  const told = await toldStacks(store);
  const hints: Hint[] = [];
  for await (const entry of announcedRecords(store).all()) {
    if (entry.kind === 'damaged' || told.has(entry.id)) continue;
    hints.push({ type: 'Catch-up', stackId: entry.id, tags: entry.value.tags, firstScan: true });
    if (hints.length === MAX_STACKS) break;
  }
  return hints;
}

/** The stacks whose messages say whether this place is still scanned. Nothing about them is news. */
export async function toldStacksIn(place: Place, store: Store): Promise<Hint[]> {
  const told = new Set<string>();
  for await (const { id } of episodes(store).unopened(stackIdPrefix(place))) told.add(id);
  const hints: Hint[] = [];
  for await (const entry of announcedRecords(store).all(stackIdPrefix(place))) {
    if (entry.kind === 'damaged' || !told.has(entry.id)) continue;
    hints.push({ type: 'Coverage Changed', stackId: entry.id, tags: entry.value.tags, firstScan: false });
  }
  return hints;
}
