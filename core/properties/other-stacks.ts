import pMap from 'p-map';
import { safeTextOf } from '../model/errors.ts';
import { once } from '../model/once.ts';
import type { Stack } from '../model/stack.ts';
import { loadDeployed } from '../stacks/deployed.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import { affectsOthers } from './attachments.ts';
import { type Effect, effectsIn } from './siblings.ts';

const STACKS_AT_ONCE = 8;

/** What the place's other stacks do to resources. With a `problem`, some of them were not read. */
export type OtherStacks = (ownStackId: string) => Promise<{ effects: Effect[]; problem?: string }>;

/** Reads the place once, and only when first asked: few scans find anything that another stack could explain. */
export function otherStacks({ cloud, clock }: Pick<ScanPorts, 'cloud' | 'clock'>, deadline = Infinity): OtherStacks {
  async function read(stack: Stack): Promise<{ stackId?: string; effects?: Effect[]; problem?: string }> {
    if (clock.now() > deadline) return { problem: 'Time ran out before the other stacks were read.' };
    try {
      const resources = await cloud.stacks.listResources(stack.id);
      if (!resources.some(({ type }) => affectsOthers(type))) return {};
      const deployed = await loadDeployed(stack, cloud, { resources });
      return { stackId: stack.id, effects: effectsIn(deployed, { isForeign: true }) };
    } catch (error) {
      return { stackId: stack.id, problem: `${stack.name} may declare it, and was not read: ${safeTextOf(error)}` };
    }
  }
  const readAll = once(async (): Promise<Awaited<ReturnType<typeof read>>[]> => {
    try {
      return await pMap(await cloud.stacks.listStacks(), read, { concurrency: STACKS_AT_ONCE });
    } catch (error) {
      return [{ problem: `Another stack may declare it, and they were not listed: ${safeTextOf(error)}` }];
    }
  });
  return async (ownStackId) => {
    const others = (await readAll()).filter(({ stackId }) => stackId !== ownStackId);
    return {
      effects: others.flatMap(({ effects = [] }) => effects),
      problem: others.find((one) => one.problem)?.problem,
    };
  };
}
