import * as z from 'zod';

/** What a deleted resource left behind. */
export const backupSchema = z.object({
  kind: z.enum([
    'recovery-point',
    'table-backup',
    'db-snapshot',
    'db-automated-backup',
    'cluster-snapshot',
    'cluster-automated-backup',
    'volume-snapshot',
    'recycled-snapshot',
    'recycled-volume',
  ]),
  /** What the restoring call takes: an ARN, a snapshot's name or, for automated backups, the database's resource id. */
  id: z.string(),
  /** The moment that it gives back. Unset while it is being made, and for a snapshot in the Recycle Bin. */
  takenAt: z.string().optional(),
  expiresAt: z.string().optional(),
  /** Of a database's snapshot. */
  engine: z.string().optional(),
  /** Of a table's backup: the names of its key attributes, the partition key first. */
  keys: z.array(z.string()).optional(),
  /** Of a recovery point: its vault, and the role that made it. */
  vault: z.string().optional(),
  roleArn: z.string().optional(),
});

/** A restore takes no tags, so this is what tells its result from a stranger's. It is journalled before the request. */
export const restorationSchema = z.object({
  jobId: z.string().optional(),
  /** The service's own id for what the restore made. */
  uniqueId: z.string().optional(),
  /** What AWS is doing, for as long as it is at work. */
  underWay: z.string().optional(),
});
export type Restoration = z.infer<typeof restorationSchema>;
