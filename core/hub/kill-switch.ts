import * as z from 'zod';
import { isoNow } from '../model/ports/clock.ts';
import type { Store } from '../model/ports/store.ts';
import { collection } from '../records/collection.ts';
import type { Hub } from './ports.ts';

const ID = 'repairs';

export const killSwitchSchema = z.object({
  engaged: z.boolean(),
  by: z.string().optional(),
  at: z.iso.datetime().optional(),
});
export type KillSwitch = z.infer<typeof killSwitchSchema>;

const records = (store: Store) => collection(store, 'kill-switch', killSwitchSchema);

/** A record that cannot be read counts as engaged, so an item with the two keys alone stops repairs too. */
export async function readKillSwitch(store: Store): Promise<KillSwitch> {
  const entry = await records(store).read(ID);
  return entry?.kind === 'whole' ? entry.value : { engaged: entry !== undefined };
}

export async function setKillSwitch(engaged: boolean, by: string, { store, clock }: Hub): Promise<KillSwitch> {
  const state = { engaged, by, at: isoNow(clock) };
  await records(store).put(ID, state);
  return state;
}
