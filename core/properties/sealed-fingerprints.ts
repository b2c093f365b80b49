import * as z from 'zod';
import { slowDigestOf } from '../model/digest.ts';
import { DAY_MS } from '../model/durations.ts';
import { collection, readWhole } from '../records/collection.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import { type Hashed, slowFingerprint } from './fingerprint.ts';

// Nothing else would clear the record of a stack that is gone, or no longer differs.
const KEPT_MS = 30 * DAY_MS;

const sealedSchema = z.object({
  /** One slow digest of all the stack's hidden values together. */
  seal: z.string(),
  fingerprints: z.array(z.string()),
  expiresAt: z.iso.datetime(),
});

/** By stack id. */
export const sealedFingerprintRecords = (store: ScanPorts['store']) =>
  collection(store, 'sealed-fingerprints', sealedSchema, ({ expiresAt }) => expiresAt);

/**
 * The fingerprints of a stack's hidden differences, for the price of one while none of them has changed. Any quicker
 * way to know a value again would be as quick a way to test a guess at it, and a guess at the seal is as slow as any.
 */
export async function slowFingerprints(
  stackId: string,
  hidden: Hashed[],
  ports: Pick<ScanPorts, 'store' | 'clock'> | undefined,
): Promise<string[]> {
  const each = () => Promise.all(hidden.map(slowFingerprint));
  if (!ports || hidden.length < 2) return each();
  const records = sealedFingerprintRecords(ports.store);
  // The record only saves time, so a store that fails does not fail the comparison.
  const [seal, last] = await Promise.all([
    slowDigestOf(hidden, stackId),
    readWhole(records, stackId).catch(() => undefined),
  ]);
  if (last?.seal === seal && last.fingerprints.length === hidden.length) return last.fingerprints;
  const fingerprints = await each();
  const expiresAt = new Date(ports.clock.now() + KEPT_MS).toISOString();
  await records.put(stackId, { seal, fingerprints, expiresAt }).catch(() => undefined);
  return fingerprints;
}
