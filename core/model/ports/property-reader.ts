import type { Fields } from '../values.ts';
import type { Presence, ProbeTarget } from './prober.ts';

export interface LiveRead {
  presence: Presence;
  /** Set when the resource was found. It can hold secrets: never store it. */
  model?: Fields;
}

/** What only a resource's own service tells. Each fails with an `UnwedgeError`. */
export interface ServiceReads {
  /** The text of the resource's policy, where that is kept apart from its properties. It can hold secrets. */
  policyOf(type: string, physicalId: string): Promise<string | undefined>;
  /** Whether Lambda keeps the function's variables from this caller. */
  hidesEnvironment(functionName: string): Promise<boolean>;
  /** The declared properties on which its users rely, and that it lacks or has otherwise: a table's keys and stream. */
  misfits(target: ProbeTarget): Promise<string[]>;
}

export interface PropertyReader extends ServiceReads {
  /** One pass of Cloud Control reads, which stops after five failures in a row. A read never rejects. */
  survey(): (target: ProbeTarget) => Promise<LiveRead>;
  /** The type's registry schema, parsed. Undefined for a type that the registry lacks. */
  schemaOf(type: string): Promise<unknown>;
}
