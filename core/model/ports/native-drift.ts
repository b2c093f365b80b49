import type { Fields } from '../values.ts';

export interface NativeRow {
  logicalId: string;
  physicalId?: string;
  status: string;
  checkedAt: string;
  /** Both can hold secrets: never store them. */
  expected: Fields;
  actual: Fields;
  /** Each path is a JSON pointer. */
  differences: { path: string; type: string }[];
}

export interface StackSetInstance {
  account: string;
  region: string;
  stackId?: string;
  status: string;
  checkedAt?: string;
}

/** CloudFormation's own drift detection. It reads resources with the caller's permissions, and changes none. */
export interface NativeDrift {
  /** Gives the detection's id. */
  start(stackId: string): Promise<string>;
  status(detectionId: string): Promise<{ detectionStatus: string; stackStatus?: string; startedAt: string }>;
  /** The latest row of each resource, whichever detection made it. */
  rows(stackId: string): Promise<NativeRow[]>;
  /** Gives the operation's id. */
  startSet(name: string, limits: { concurrency: number; failureTolerancePercent: number }): Promise<string>;
  setStatus(
    name: string,
    operationId: string,
  ): Promise<{ operationStatus: string; detectionStatus?: string; startedAt: string }>;
  instances(name: string): Promise<StackSetInstance[]>;
}
