import type { Place } from '../model/place.ts';
import type { Clock } from '../model/ports/clock.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import type { Store } from '../model/ports/store.ts';
import type { Change } from './changes.ts';
import type { Config } from './config/schema.ts';

/** What every part of the service has. */
export interface Hub {
  place: Place;
  config: Config;
  store: Store;
  clock: Clock;
}

export interface Members {
  /** Assumes the place's scan role. Fails with an `UnwedgeError` if that is refused. */
  open(place: Place): Promise<Cloud>;
}

export interface Directory {
  /** The accounts directly in a root or unit. */
  accountsIn(parentId: string): Promise<{ id: string; isActive: boolean }[]>;
  unitsIn(parentId: string): Promise<string[]>;
}

export interface Workflows {
  startScan(scanId: string): Promise<void>;
  /** Starts one worker for each `occasion`, however often it is asked. */
  startRepair(operationId: string, occasion: string): Promise<void>;
}

export interface Publisher {
  publish(changes: Change[]): Promise<void>;
}

export interface ScannerPorts extends Hub {
  members: Members;
  workflows: Workflows;
  publisher: Publisher;
}
