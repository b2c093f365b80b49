import { storesData } from '../../catalog/stored-data.ts';
import { nameOfStack } from '../../model/place.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import { parseTemplate } from '../../template/parse.ts';
import { planDeploy } from '../diff/plan.ts';
import { loadStage } from '../diff/sides.ts';
import { blankStack } from './first-deploy.ts';
import { plannedProspects } from './prospects.ts';
import { type Ruling, ruleOnResource } from './rules.ts';

/** The blockers of a deploy to a stack of which only the two templates are known. It calls nothing. */
export async function ruleUnread(
  stackId: string,
  [before, after]: [before: string, after: string],
  detail: string,
): Promise<Ruling[]> {
  const resources = Object.entries(parseTemplate(before).Resources).map(([logicalId, { Type }]) => ({
    logicalId,
    type: Type,
    physicalId: logicalId,
    status: 'UPDATE_COMPLETE',
    updatedAt: '',
  }));
  const stacks = {
    listResources: async () => resources,
    getTemplate: async () => before,
    describeStack: async () => undefined,
    listExports: async () => new Map<string, string>(),
  };
  const stack = blankStack(stackId, nameOfStack(stackId));
  const unknown = Object.keys(parseTemplate(after).Parameters);
  const stage = await loadStage(stack, after, { stacks }, { unknown }, []);
  const { plans } = await planDeploy(stage, async () => undefined, []);
  const prospects = plannedProspects(plans, stage);

  const gap = { permanent: false, detail, cure: 'Deploy again once Unwedge can read the stack.' };
  return resources.flatMap(({ logicalId, type: resourceType }) => {
    // With no schema to ask, every edit of every type would count, so only what is known to hold data does.
    if (storesData(resourceType) !== 'yes' && resourceType !== NESTED_STACK_TYPE) return [];
    return (
      ruleOnResource({ stackId, logicalId, resourceType, gap, isRetained: false, ...prospects.get(logicalId) }) ?? []
    );
  });
}
