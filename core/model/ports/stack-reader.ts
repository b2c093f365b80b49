import type { Stack, StackEvent, StackResource } from '../stack.ts';

/** Read-only CloudFormation. Every method pages to the end, and fails with an `UnwedgeError`. */
export interface StackReader {
  /** Every stack that is not deleted, nested ones too. */
  listStacks(): Promise<Stack[]>;
  /** By id, a deleted stack answers `DELETE_COMPLETE` for 90 days. */
  describeStack(nameOrId: string): Promise<Stack | undefined>;
  /** The id of the last stack of this name that was deleted in the past 90 days. */
  findDeletedStack(name: string): Promise<string | undefined>;
  /** The id of the stack that holds the resource with exactly this physical id. */
  findOwner(physicalId: string): Promise<string | undefined>;
  listResources(stackId: string): Promise<StackResource[]>;
  getTemplate(stackId: string, stage: 'Original' | 'Processed'): Promise<string>;
  /** Newest first. Pages are fetched only as far as the caller reads. */
  events(stackId: string): AsyncIterable<StackEvent>;
  /** Export values by name. */
  listExports(): Promise<Map<string, string>>;
  /** Names of the stacks that import this export. */
  listImporters(exportName: string): Promise<string[]>;
  /** When an SSM parameter was last written. Undefined if this account has none of that name. */
  parameterChangedAt(name: string): Promise<string | undefined>;
}
