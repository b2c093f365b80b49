import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { nameOf } from '../../catalog/types.ts';
import type { Stack, StackResource } from '../../model/stack.ts';
import { identifiersOf, isTracked, loadDeployed } from '../../stacks/deployed.ts';
import { liveStack } from '../../stacks/tree.ts';
import { secretNameOf } from '../diff/disposal.ts';
import type { Outlook } from './outlook.ts';
import type { WantedName } from './wanted-names.ts';

export interface Holder {
  stack: Stack;
  logicalId: string;
}

const MOST_STACKS_SEARCHED = 200;
const STACKS_AT_ONCE = 8;

/** The stack that holds a resource that exists. `unknown` where the search was too large. */
export async function holderOf(
  { type, name, properties }: WantedName,
  id: string,
  { effects, cloud }: Outlook,
): Promise<Holder | 'none' | 'unknown'> {
  const isNamed = ({ physicalId = '', ...one }: StackResource) =>
    one.type === type && (nameOf(type, physicalId) === nameOf(type, id) || secretNameOf(type, physicalId) === name);

  async function holderIn(stack: Stack): Promise<Holder | undefined> {
    const known = effects.get(stack.id)?.deployed;
    const resources = known?.resources ?? (await cloud.stacks.listResources(stack.id));
    for (const resource of resources.filter(isTracked).filter(isNamed)) {
      const isScoped = Object.keys(properties).length > 0;
      const scope = isScoped ? identifiersOf(known ?? (await loadDeployed(stack, cloud, { resources })), resource) : {};
      if (isDeepStrictEqual(scope, properties)) return { stack, logicalId: resource.logicalId };
    }
    return undefined;
  }
  const firstIn = async (stacks: Stack[]) =>
    (await pMap(stacks, holderIn, { concurrency: STACKS_AT_ONCE })).find(Boolean);

  const near = await firstIn([...effects.values()].map(({ deployed }) => deployed.stack));
  if (near) return near;
  const ownerId = await cloud.stacks.findOwner(id);
  const owner = ownerId === undefined ? undefined : await liveStack(ownerId, cloud.stacks);
  const told = owner && (await holderIn(owner));
  if (told) return told;
  // CloudFormation names one stack for an id, of any type and even a deleted one. A secret's id has a random end.
  if (ownerId === undefined && !type.startsWith('AWS::SecretsManager::')) return 'none';
  const all = await cloud.stacks.listStacks();
  return all.length > MOST_STACKS_SEARCHED ? 'unknown' : ((await firstIn(all)) ?? 'none');
}
