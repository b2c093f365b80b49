import type { OperationItem } from '../../model/operation.ts';
import { MOST_DIFFERENCES } from '../../properties/fingerprint.ts';
import { closeFindings } from '../../records/findings.ts';
import { type Step, withItems } from '../step.ts';

/** Closes the items' stored findings, which otherwise would stand until properties are next compared. */
export async function finishItems(step: Step, items: OperationItem[]): Promise<void> {
  // A full list may have been cut short, and only a new comparison can tell what else differs.
  const whole = items.filter(({ differences = [] }) => differences.length < MOST_DIFFERENCES);
  const settled = new Map(
    whole.map(({ logicalId, differences }) => [logicalId, differences?.map((one) => one.fingerprint)]),
  );
  await closeFindings(
    step.store,
    step.operation.stackId,
    ({ logicalId, differences }) =>
      settled.has(logicalId) &&
      differences?.every(({ fingerprint }) => settled.get(logicalId)?.includes(fingerprint)) === true,
  );
  await step.record({ items: withItems(step.operation, items, { progress: 'done' }) });
}
