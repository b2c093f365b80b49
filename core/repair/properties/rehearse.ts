import { revertGrants } from '../../catalog/remedies.ts';
import type { OperationItem } from '../../model/operation.ts';
import type { Presence } from '../../model/ports/prober.ts';
import { halt } from '../../plans/halt.ts';
import { exceptionId, exceptionRecords } from '../../properties/ignore/exceptions.ts';
import { damagedRecordError } from '../../records/collection.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { Step, StepResult } from '../step.ts';
import { allInOrder, requireAcceptable } from './accept.ts';
import { liveStateReader, wasDeleted } from './live-state.ts';
import { provedPatch } from './revert.ts';

/** Makes every check of every accept and revert on paper, so that none is refused after the first has been done. */
export async function rehearseModified(
  step: Step,
  deployed: DeployedStack,
  probed: ReadonlyMap<string, Presence>,
): Promise<StepResult> {
  const gone = step.operation.items.find(({ logicalId }) => probed.get(logicalId)?.state === 'gone');
  if (gone) throw wasDeleted(step, gone);
  const items = step.operation.items.map((item) => (item.route === 'revert' ? withGrants(step, item) : item));
  const stateOf = liveStateReader(step, deployed);
  await allInOrder(
    items.map(async (item) => {
      if (item.route === 'revert') return provedPatch(step, item, await stateOf(item));
      await requireWholeExceptions(step, item);
      return requireAcceptable(step, item, stateOf);
    }),
  );
  await step.record({ items });
  return 'done';
}

const withGrants = ({ cloud }: Step, item: OperationItem): OperationItem => ({
  ...item,
  grants: revertGrants(item.resourceType, item.physicalId, cloud.place),
});

async function requireWholeExceptions({ operation, store }: Step, item: OperationItem): Promise<void> {
  const entry = await exceptionRecords(store).read(exceptionId({ ...item, stackId: operation.stackId }));
  if (entry?.kind !== 'damaged') return;
  const { message, cure } = damagedRecordError(entry);
  throw halt(operation, 'end', 'damaged-record', message, `${cure} Then:`);
}
