import * as z from 'zod';
import { failureEventSchema } from '../model/failure.ts';
import { missingSchema } from '../model/finding.ts';
import type { Place } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import { reachSchema } from '../model/reach.ts';
import { type Collection, collection } from './collection.ts';

const identifiers = z.record(z.string(), z.unknown());

const seenIdentitySchema = z.object({
  createdAt: z.string().optional(),
  uniqueId: z.string().optional(),
  genericIdentifier: z.string().optional(),
  revision: z.string().optional(),
  /** The resource's last-updated time in the stack when this was seen. */
  asOf: z.string(),
});
/** What the service said of a resource while it was there. */
export type SeenIdentity = z.infer<typeof seenIdentitySchema>;

const resourceSchema = z.object({
  logicalId: z.string(),
  type: z.string(),
  physicalId: z.string().optional(),
  status: z.string(),
  updatedAt: z.string(),
  /** Only the names and ids that the type's probe needs beside the physical id. */
  properties: identifiers.optional(),
  seen: seenIdentitySchema.optional(),
});
export type InventoryResource = z.infer<typeof resourceSchema>;

const dependencySchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  missing: missingSchema,
  /** How to probe it, or why that cannot be done. */
  target: z.union([
    z.object({ type: z.string(), physicalId: z.string(), properties: identifiers }),
    z.enum(['other-place', 'unresolved-identifier']),
  ]),
});
/** Something outside the resource list that a resource, or the stack itself, cannot be deployed without. */
export type Dependency = z.infer<typeof dependencySchema>;

const journalledFailureSchema = z.object({
  event: failureEventSchema,
  /** Logical ids in this stack. */
  suspects: z.array(z.string()),
  /** The nested stack through which the failure reached this one. */
  childId: z.string().optional(),
  /** A finding has accounted for it, so it is not called unexplained once that finding is cured. */
  explained: z.boolean().optional(),
});
export type JournalledFailure = z.infer<typeof journalledFailureSchema>;

const inventorySchema = z.object({
  /** The state of the stack that this was derived from. Left out when it must be derived again. */
  version: z.string().optional(),
  /** Since when lists alone may have vouched for the stack's tables, queues and permissions. */
  listedSince: z.number().optional(),
  /** What the template's marker says that a repair has yet to put right: the type, by logical id. */
  marker: z.object({ Id: z.string(), Rebuilding: z.record(z.string(), z.string()) }).optional(),
  reach: reachSchema.optional(),
  resources: z.array(resourceSchema),
  dependencies: z.array(dependencySchema),
  failures: z.array(journalledFailureSchema),
});
/** All that a rescan needs to probe a stack without asking CloudFormation. No template text, no event reasons. */
export type Inventory = z.infer<typeof inventorySchema>;

/** By stack id. */
export function inventoryRecords(store: Store, { account, region }: Place): Collection<Inventory> {
  return collection(store, `inventory/${account}/${region}`, inventorySchema);
}
