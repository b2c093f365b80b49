import { PRESENT, type Present } from './answer.ts';
import type { ListedEntry } from './bulk.ts';

/** The keys that bulk reads have shown to be present. */
export type Proofs = Map<string, Present>;

export function addProofs(proofs: Proofs, sightings: ListedEntry[]): void {
  for (const sighting of sightings) {
    const [key, reading] = typeof sighting === 'object' ? sighting : [sighting, PRESENT];
    if (key !== undefined && reading.state === 'present') proofs.set(key, reading);
  }
}
