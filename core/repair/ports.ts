import type { RepairRights } from '../model/ports/access.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import type { Forensics } from '../model/ports/forensics.ts';
import type { Remedies } from '../model/ports/remedies.ts';
import type { ResourceUpdater } from '../model/ports/resource-updater.ts';
import type { StackWriter } from '../model/ports/stack-writer.ts';
import type { Store } from '../model/ports/store.ts';

export type RepairOptions = RepairRights;

export interface RepairCloud extends Cloud {
  writer: StackWriter;
  remedies: Remedies;
  updater: ResourceUpdater;
  options: RepairOptions;
}

export interface RepairPorts {
  cloud: RepairCloud;
  store: Store;
  forensics: Forensics;
  clock: Clock;
  /** The kill switch. Asked at the start of every step and before every write. */
  repairsAreStopped?: () => Promise<boolean>;
  /** Names the driver, such as an execution. Its own retry need not wait for the lease of the attempt that died. */
  worker?: string;
}
