import { stackIdPrefix } from '../../model/place.ts';
import { NESTED_STACK_TYPE, type Stack } from '../../model/stack.ts';
import { isFields, textOf } from '../../model/values.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { PATH_SEPARATOR } from '../../stacks/tree.ts';
import { parseTemplate } from '../../template/parse.ts';
import type { GivenParameters } from '../diff/parameters.ts';
import { planDeploy } from '../diff/plan.ts';
import { loadStage } from '../diff/sides.ts';
import type { DeployEffect } from './foresee.ts';

/** A stack of which nothing is known but its id and name. */
export function blankStack(id: string, name: string): Stack {
  const nothing = { capabilities: [], parameters: [], outputs: [], tags: {}, notificationArns: [] };
  return { ...nothing, id, name, status: 'UPDATE_COMPLETE', createdAt: '' };
}

const NO_RESOURCES = '{"Resources": {}}';

/** Plans the creation of a stack as the update of an empty one. A nested stack's real name cannot be known yet. */
export async function planCreation(path: string, text: string, given: GivenParameters, { cloud }: ScanPorts) {
  const stacks = { ...cloud.stacks, listResources: async () => [], getTemplate: async () => NO_RESOURCES };
  const stack = blankStack(`${stackIdPrefix(cloud.place)}${path}/new`, path);
  const stage = await loadStage(stack, text, { stacks }, { ...given, isCautious: true }, []);
  const planned = await planDeploy(stage, async () => undefined, []);
  return { path, deployed: stage.deployed, stage, ...planned, prospects: new Map() } satisfies DeployEffect;
}

/** The nested stacks that a deploy adds below this one, at any depth, as far as their templates are given. */
export async function planNewChildren(
  { path, stage, plans = [] }: DeployEffect,
  templates: ReadonlyMap<string, string>,
  ports: ScanPorts,
): Promise<DeployEffect[]> {
  const added = plans.filter(({ action, resourceType }) => action === 'add' && resourceType === NESTED_STACK_TYPE);
  const families = added.map(async ({ logicalId }) => {
    const childPath = path + PATH_SEPARATOR + logicalId;
    const text = templates.get(childPath);
    if (text === undefined) return [];
    const passed = stage?.after.resolver.propertiesOf(logicalId).Parameters ?? {};
    const parameters = Object.entries(isFields(passed) ? passed : {}).flatMap(([key, declared]) => {
      const value = textOf(declared);
      return value === undefined ? [] : [{ key, value }];
    });
    const unknown = Object.keys(isFields(passed) ? passed : parseTemplate(text).Parameters);
    const child = await planCreation(childPath, text, { parameters, unknown }, ports);
    return [child, ...(await planNewChildren(child, templates, ports))];
  });
  return (await Promise.all(families)).flat();
}
