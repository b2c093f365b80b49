import type * as z from 'zod';
import type { backupSchema, Restoration } from '../backup.ts';

/** A resource as the deployed template declares it. Resolved properties can hold secrets: never store or log one. */
export interface Blueprint {
  type: string;
  physicalId: string;
  properties: Record<string, unknown>;
  /** The stack's own tags, which CloudFormation copies to its resources. */
  stackTags?: Record<string, string>;
  stackId?: string;
  /** What hung on it, in its own stack or another. Each is put back on this one host alone. */
  attachments?: Attachment[];
  /** Set if it is to come back from this backup, and not empty. */
  backup?: Backup;
}

export interface Attachment extends Blueprint {
  /** Its logical id, after its stack's name if that is another stack. */
  name: string;
}

/** Awaited right before every write. It rejects when the worker has lost its lock or repairs were stopped. */
export type Fence = () => Promise<void>;

/** What an operation remembers of one restore. */
export interface RestoreJournal {
  /** The same on every try, for a call that takes a token. */
  token: string;
  /** Undefined until the name has been seen free. */
  readonly state: Restoration | undefined;
  note(change: Restoration): Promise<void>;
}

/** `underWay` says what AWS is doing, which can take hours. A `misfit` has other keys than are declared. */
export type RestoreOutcome =
  'done' | 'not-yet' | { underWay: string } | 'name-taken' | 'backup-gone' | 'job-failed' | 'misfit';

/** A short text that one operation keeps for one resource, from step to step. */
export interface Note {
  load(): Promise<string | undefined>;
  save(text: string): Promise<unknown>;
}

/** Writes to the owning services. Each method reads before it writes, so it can be repeated after any crash. */
export interface Remedies {
  /** Cancels a pending deletion. A key is enabled again unless its template disables it. */
  restore(blueprint: Blueprint, fence: Fence): Promise<'done' | 'not-yet' | 'gone'>;
  /**
   * Creates the resource under its old name, tagged with the operation id, and gives it its settings and attachments:
   * what protects it before what opens it. `untagged` means that whatever holds the name does not show that tag, and
   * was not touched. `not-yet` asks for another call after a wait.
   */
  recreate(
    blueprint: Blueprint,
    operationId: string,
    fence: Fence,
    note: Note,
  ): Promise<'done' | 'not-yet' | 'untagged'>;
  /** Restores the blueprint's backup under the old name, and then sets what a restore leaves out. */
  restoreBackup(
    blueprint: Blueprint,
    operationId: string,
    journal: RestoreJournal,
    fence: Fence,
  ): Promise<RestoreOutcome>;
  /**
   * Only reads. Names the declared settings and attachments that a recreated or restored resource lacks, and none
   * when it is whole. A read can lag behind a write by some seconds.
   */
  unfinished(blueprint: Blueprint): Promise<string[]>;
}

export type Backup = z.infer<typeof backupSchema>;

/** Read-only, so that a scan can decide which verbs a ticket offers. */
export interface Backups {
  /** The newest backup, if the deleted resource left one behind. Fails when AWS cannot say. */
  newestBackup(resource: Pick<Blueprint, 'type' | 'physicalId'>): Promise<Backup | undefined>;
}
