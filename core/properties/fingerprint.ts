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

export type Hashed = ReturnType<typeof hashed>;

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

export const slowFingerprint = async ({ subject, values }: Hashed): Promise<string> =>
  (await slowDigestOf(values, subject)).slice(0, LENGTH);

/**
 * Differences of one stack's resources, as they may be stored and shown. The same values give the same fingerprint
 * wherever a scan runs. `stretch` gives the `slowFingerprint` of each that is not shown in full.
 */
export async function publishable(
  all: { found: ValueDifference; logicalId: string }[],
  deployed: DeployedStack,
  stretch = (hidden: Hashed[]) => Promise.all(hidden.map(slowFingerprint)),
): Promise<Map<ValueDifference, Difference>> {
  const drafts = all.map(({ found, logicalId }) => {
    const path = shownPath(found.path);
    const shown = shownValues(found, deployed, logicalId);
    const isWhole =
      path === found.path && shown.declared === jsonTextOf(found.declared) && shown.live === jsonTextOf(found.live);
    return { found, logicalId, difference: { path, kind: found.kind, ...shown }, isWhole };
  });
  const hidden = drafts.filter(({ isWhole }) => !isWhole);
  const slow = (await stretch(hidden.map(({ found, logicalId }) => hashed(found, deployed, logicalId)))).values();
  return new Map(
    drafts.map(({ found, logicalId, difference, isWhole }) => {
      const fingerprint = isWhole ? quickFingerprint(found, deployed, logicalId) : (slow.next().value as string);
      return [found, { ...difference, fingerprint }];
    }),
  );
}

/** A stack's findings share one stored item. */
export const MOST_DIFFERENCES = 25;
