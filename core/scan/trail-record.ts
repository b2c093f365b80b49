import * as z from 'zod';
import { type Deletion, deletionsIn } from '../catalog/deletion-events.ts';
import type { Attribution } from '../model/ports/trail.ts';

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);

const trailRecordSchema = z.object({
  eventSource: z.string(),
  eventName: z.string(),
  eventTime: z.coerce.date(),
  errorCode: text,
  requestParameters: z.unknown(),
  userIdentity: z.object({ arn: text, invokedBy: text, type: text }).optional(),
});

export interface DeletionRecord {
  deletions: Deletion[];
  attribution: Attribution;
}

/** What a CloudTrail record says was deleted, and by whom. Undefined for any other record, a failed call's too. */
export function readDeletionRecord(raw: unknown): DeletionRecord | undefined {
  const record = trailRecordSchema.safeParse(raw).data;
  const deletions = record ? deletionsIn(record) : [];
  if (!record || deletions.length === 0) return undefined;
  const { arn, invokedBy, type } = record.userIdentity ?? {};
  return {
    deletions,
    attribution: { deletedBy: arn ?? invokedBy ?? type ?? 'unknown', deletedAt: record.eventTime.toISOString() },
  };
}
