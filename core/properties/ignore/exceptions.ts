import * as z from 'zod';
import { digestOf } from '../../model/digest.ts';
import { type Difference, type Finding, isUnnamedEntry } from '../../model/finding.ts';
import type { Store } from '../../model/ports/store.ts';
import { collection } from '../../records/collection.ts';

const exceptionSchema = z.object({
  path: z.string(),
  /** Of the declared and live values that were accepted. When either moves, the exception no longer applies. */
  fingerprint: z.string(),
  approver: z.string().min(1),
  reason: z.string().min(1),
  expiresAt: z.iso.datetime(),
});
export type Exception = z.infer<typeof exceptionSchema>;

type Resource = Pick<Finding, 'stackId' | 'logicalId' | 'physicalId'>;

const latestExpiry = (exceptions: Exception[]) =>
  exceptions
    .map(({ expiresAt }) => expiresAt)
    .sort()
    .at(-1);

/** One record for each physical resource, so a replacement inherits nothing. */
export const exceptionRecords = (store: Store) =>
  collection(store, 'exceptions', z.array(exceptionSchema), latestExpiry);

export const exceptionId = ({ stackId, logicalId, physicalId }: Resource): string =>
  `${stackId} ${digestOf([logicalId, physicalId]).slice(0, 32)}`;

/** Records the live values as accepted. Doing so twice leaves the same record. */
export async function acceptDifferences(
  resource: Resource,
  differences: Pick<Difference, 'path' | 'fingerprint'>[],
  terms: Pick<Exception, 'approver' | 'reason' | 'expiresAt'>,
  store: Store,
): Promise<void> {
  const accepted = differences.map(({ path, fingerprint }) => ({ path, fingerprint, ...terms }));
  const isSuperseded = (old: Exception) =>
    accepted.some((one) => (isUnnamedEntry(one) ? one.fingerprint === old.fingerprint : one.path === old.path));
  await exceptionRecords(store).update(exceptionId(resource), (earlier = []) => [
    ...earlier.filter((old) => !isSuperseded(old)),
    ...accepted,
  ]);
}
