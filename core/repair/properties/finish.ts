import type { OperationItem } from '../../model/operation.ts';
import { MOST_DIFFERENCES } from '../../properties/fingerprint.ts';
import { closeFindings } from '../../records/findings.ts';
import { type Step, withItems } from '../step.ts';

/** Closes the item's stored finding, which otherwise would stand until properties are next compared. */
export async function finishItem(step: Step, item: OperationItem): Promise<void> {
  const settled = new Set(item.differences?.map(({ fingerprint }) => fingerprint));
  // A full list may have been cut short, and only a new comparison can tell what else differs.
  const isWhole = (item.differences?.length ?? 0) < MOST_DIFFERENCES;
  await closeFindings(
    step.store,
    step.operation.stackId,
    ({ logicalId, differences }) =>
      isWhole &&
      logicalId === item.logicalId &&
      differences?.every(({ fingerprint }) => settled.has(fingerprint)) === true,
  );
  await step.record({ items: withItems(step.operation, [item], { progress: 'done' }) });
}
