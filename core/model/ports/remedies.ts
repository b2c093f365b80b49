/** A resource as the deployed template declares it. Resolved properties can hold secrets: never store or log one. */
export interface Blueprint {
  type: string;
  physicalId: string;
  properties: Record<string, unknown>;
  /** The stack's own tags, which CloudFormation copies to its resources. */
  stackTags?: Record<string, string>;
  /** What hung on it, in its own stack or another. Each is put back on this one host alone. */
  attachments?: Attachment[];
}

export interface Attachment extends Blueprint {
  /** Its logical id, after its stack's name if that is another stack. */
  name: string;
}

/** Awaited right before every write. It rejects when the worker has lost its lock or repairs were stopped. */
export type Fence = () => Promise<void>;

/** Writes to the owning services. Each method reads before it writes, so it can be repeated after any crash. */
export interface Remedies {
  /** Cancels a pending deletion. A key is enabled again unless its template disables it. */
  restore(blueprint: Blueprint, fence: Fence): Promise<'done' | 'not-yet' | 'gone'>;
  /**
   * Creates the resource under its old name, tagged with the operation id, and gives it its settings and attachments:
   * what protects it before what opens it. `untagged` means that whatever holds the name does not show that tag, and
   * was not touched. `not-yet` asks for another call after a wait.
   */
  recreate(blueprint: Blueprint, operationId: string, fence: Fence): Promise<'done' | 'not-yet' | 'untagged'>;
  /**
   * Only reads. Names the declared settings and attachments that a recreated or restored resource lacks, and none
   * when it is whole. A read can lag behind a write by some seconds.
   */
  unfinished(blueprint: Blueprint): Promise<string[]>;
  /** Only reads. Names the declared properties that a namesake has otherwise, and that no update can change. */
  misfits(blueprint: Blueprint): Promise<string[]>;
}

export interface Backup {
  kind:
    | 'recovery-point'
    | 'table-backup'
    | 'db-snapshot'
    | 'db-automated-backup'
    | 'cluster-snapshot'
    | 'cluster-automated-backup'
    | 'volume-snapshot'
    | 'recycled-snapshot'
    | 'recycled-volume';
  /** What the restoring call takes: an ARN, a snapshot's name or, for automated backups, the database's resource id. */
  id: string;
  /** The moment that it gives back. Unset while it is being made, and for a snapshot in the Recycle Bin. */
  takenAt?: string;
  expiresAt?: string;
  /** Of a database's snapshot. */
  engine?: string;
  /** Of a recovery point: its vault, and the role that made it. */
  vault?: string;
  roleArn?: string;
}

/** Read-only, so that a scan can decide which verbs a ticket offers. */
export interface Backups {
  /** The newest backup, if the deleted resource left one behind. Fails when AWS cannot say. */
  newestBackup(resource: Pick<Blueprint, 'type' | 'physicalId'>): Promise<Backup | undefined>;
}
