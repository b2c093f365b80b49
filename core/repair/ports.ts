import type { RepairRights } from '../ports/access.ts';
import type { Clock } from '../ports/clock.ts';
import type { Cloud } from '../ports/cloud.ts';
import type { Forensics } from '../ports/forensics.ts';
import type { Remedies } from '../ports/remedies.ts';
import type { ResourceUpdater } from '../ports/resource-updater.ts';
import type { StackWriter } from '../ports/stack-writer.ts';
import type { Store } from '../ports/store.ts';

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
