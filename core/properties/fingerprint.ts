import { digestOf, slowDigestOf } from '../model/digest.ts';
import type { Difference } from '../model/finding.ts';
import { shownPath } from '../model/shown-values.ts';
import { isFields } from '../model/values.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import type { ValueDifference } from './compare/comparison.ts';
import { parsedLive } from './compare/documents.ts';
import { jsonTextOf } from './compare/json-text.ts';
import { isPolicy } from './compare/policy.ts';
import { shownValues } from './secrecy.ts';

/** IAM, S3 and KMS can return the lists of one policy in another order at each read. */
function withPoliciesSorted(value: unknown, isInPolicy = false): unknown {
  const document = parsedLive(value);
  if (!isInPolicy && isPolicy(document)) return withPoliciesSorted(document, true);
  if (Array.isArray(value)) {
    const entries = value.map((entry) => withPoliciesSorted(entry, isInPolicy));
    return isInPolicy ? entries.map(jsonTextOf).sort() : entries;
  }
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withPoliciesSorted(part, isInPolicy)]));
}

function hashed({ path, declared, live }: ValueDifference, { stack }: DeployedStack, logicalId: string) {
  const values = [declared, live].map((value) => jsonTextOf(withPoliciesSorted(value)));
  return { subject: digestOf([stack.id, logicalId, path]), values };
}

const LENGTH = 16;

/**
 * The fingerprint of values that are shown in full. An earlier version showed more, so its exceptions and operations
 * can know a hidden value by this one. It makes a guess at the value cheap: compare with it, and never store it.
 */
export function quickFingerprint(found: ValueDifference, deployed: DeployedStack, logicalId: string): string {
  const { subject, values } = hashed(found, deployed, logicalId);
  return digestOf([subject, values]).slice(0, LENGTH);
}

/** The difference as it may be stored and shown. The same values give the same fingerprint wherever a scan runs. */
export async function publishable(
  found: ValueDifference,
  deployed: DeployedStack,
  logicalId: string,
): Promise<Difference> {
  const { kind, declared, live } = found;
  const path = shownPath(found.path);
  const shown = shownValues(found, deployed, logicalId);
  if (path === found.path && shown.declared === jsonTextOf(declared) && shown.live === jsonTextOf(live)) {
    return { path, kind, ...shown, fingerprint: quickFingerprint(found, deployed, logicalId) };
  }
  const { subject, values } = hashed(found, deployed, logicalId);
  return { path, kind, ...shown, fingerprint: (await slowDigestOf(values, subject)).slice(0, LENGTH) };
}

/** A stack's findings share one stored item. */
export const MOST_DIFFERENCES = 25;
