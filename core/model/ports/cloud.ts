import type { Place } from '../place.ts';
import type { RepairRights } from './access.ts';
import type { Clues } from './clues.ts';
import type { NativeDrift } from './native-drift.ts';
import type { Prober } from './prober.ts';
import type { PropertyReader } from './property-reader.ts';
import type { Backups, Remedies } from './remedies.ts';
import type { StackReader } from './stack-reader.ts';
import type { Trail } from './trail.ts';

/** Everything that Unwedge reads in one place. Nothing here can write. */
export interface Cloud {
  place: Place;
  stacks: StackReader;
  prober: Prober;
  properties: PropertyReader;
  drift: NativeDrift;
  trail: Trail;
  backups: Backups;
  settingsLacking: Remedies['unfinished'];
  clues: Clues;
  /** Undefined where nobody in particular is to repair what a scan finds. */
  repairRights?(): Promise<RepairRights | undefined>;
}
