import { storesData } from '../../catalog/stored-data.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import { isTracked } from '../../stacks/deployed.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { childNode, liveStack, PATH_SEPARATOR, type StackNode } from '../../stacks/tree.ts';
import { type Deploy, type DeployEffect, foresee, reachOf } from '../preflight/foresee.ts';
import { plannedProspects } from '../preflight/prospects.ts';
import type { GivenParameters } from './parameters.ts';
import type { Planned } from './plan.ts';
import type { Stage } from './sides.ts';

/** Something below a nested stack that can hold data, and that the deploy may delete. */
export interface NestedLoss {
  logicalId: string;
  isCertain: boolean;
}

/** By the logical id of each nested stack that the deploy changes or drops. One that cannot be read is itself a loss. */
export async function nestedLosses(node: StackNode, plans: Planned[], deploy: Deploy, ports: ScanPorts) {
  const touched = plans.filter(({ heldType, action }) => heldType === NESTED_STACK_TYPE && action !== 'none');
  const { effects } =
    touched.length > 0 ? await foresee([node], deploy, ports) : { effects: new Map<string, DeployEffect>() };

  function lossesIn(logicalId: string, stackId = ''): NestedLoss[] {
    const effect = effects.get(stackId);
    if (!effect) return [{ logicalId, isCertain: false }];
    return effect.deployed.resources.filter(isTracked).flatMap((resource) => {
      if (resource.type === NESTED_STACK_TYPE) return lossesIn(resource.logicalId, resource.physicalId);
      const danger = effect.prospects.get(resource.logicalId)?.danger;
      const stores = storesData(resource.type);
      const isSure = danger === 'removes' || danger === 'replaces';
      if (!danger || stores === 'no' || (stores === 'maybe' && !isSure)) return [];
      return [{ logicalId: resource.logicalId, isCertain: isSure && stores === 'yes' }];
    });
  }
  return new Map(touched.map(({ logicalId, physicalId }) => [logicalId, lossesIn(logicalId, physicalId)]));
}

/** By logical id, the nested stacks that stay and whose next template is given, or is the deployed one with new values. */
export async function childrenToFollow(
  { path }: StackNode,
  { stage, plans }: { stage: Stage; plans: Planned[] },
  templates: ReadonlyMap<string, string>,
  { stacks }: Cloud,
) {
  const children = new Map<string, { node: StackNode; templateText: string; given: GivenParameters }>();
  const effect = { stage, plans, prospects: plannedProspects(plans, stage) };
  for (const { logicalId, heldType, physicalId, action } of plans) {
    const given = heldType === NESTED_STACK_TYPE && reachOf(logicalId, effect, {});
    if (typeof given !== 'object' || physicalId === undefined) continue;
    const text = templates.get(path + PATH_SEPARATOR + logicalId);
    if (text === undefined && (!given.keepsTemplate || action === 'none')) continue;
    const stack = await liveStack(physicalId, stacks);
    if (!stack) continue;
    const templateText = text ?? (await stacks.getTemplate(stack.id, 'Original'));
    children.set(logicalId, { node: childNode(path, stage.deployed.resources, stack), templateText, given });
  }
  return children;
}
