import pMap from 'p-map';
import { isRecreatableByName, unsupportedProperties } from '../catalog/remedies.ts';
import type { OperationItem } from '../model/operation.ts';
import { halt } from '../plans/halt.ts';
import { blueprintsOf } from '../plans/tickets/recreation.ts';
import { loadDeployed } from '../stacks/deployed.ts';
import { isResolved } from '../template/unresolved.ts';
import { unchangedStack } from './evidence.ts';
import { itemsOnRoute } from './next-in-line.ts';
import type { Step, StepResult } from './step.ts';

/** Writes nothing to AWS: from now on the journal says that the namesake is the stack's own. */
export async function adopt(step: Step): Promise<StepResult> {
  const items = itemsOnRoute(step.operation.items, 'adopt');
  const deployed = await loadDeployed((await unchangedStack(step)).stack, step.cloud);
  const blueprints = blueprintsOf(deployed);

  async function adopted(item: OperationItem): Promise<OperationItem> {
    const blueprint = blueprints.get(item.logicalId);
    const isComparable =
      blueprint &&
      isRecreatableByName(blueprint.type) &&
      isResolved(blueprint.properties) &&
      unsupportedProperties(blueprint).length === 0;
    const misfits = isComparable ? await step.cloud.remedies.misfits(blueprint) : [];
    if (misfits.length > 0) {
      const explanation = `${item.physicalId} has another ${misfits.join(', ')} than ${item.logicalId} declares, and that is fixed at creation.`;
      throw halt(step.operation, 'end', 'needs-replacement', explanation, 'Move its data and delete it. Then:');
    }
    return {
      ...item,
      progress: 'done',
      lacks: isComparable ? await step.cloud.remedies.unfinished(blueprint) : undefined,
    };
  }
  await step.record({
    items: await pMap(step.operation.items, (item) => (items.includes(item) ? adopted(item) : item), {
      concurrency: 10,
    }),
  });
  return 'done';
}
