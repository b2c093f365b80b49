import { vi } from 'vitest';
import { arrange, STACK } from '../../support/repair/scenarios.ts';
import { stackOf } from '../../support/stacks.ts';

/** Stands for the store's folder in a recording. */
export const HOME = '<home>';

/**
 * Breaks the story's stack in a sandbox whose clock moves only when told to. A ticket's fingerprint covers the stack's
 * id and times, so a replay has to give the stack those that it had when it was recorded.
 */
export async function stage(sandbox, story, { stackId, startedAt }) {
  sandbox.reset();
  const { clock } = sandbox.world;
  const region = sandbox.world.region();
  const arn = region.arn.bind(region);
  let now = Date.parse(startedAt);
  const spies = [
    vi.spyOn(clock, 'now').mockImplementation(() => new Date(now)),
    vi.spyOn(clock, 'advance').mockImplementation((milliseconds) => {
      now += milliseconds;
    }),
    vi
      .spyOn(region, 'arn')
      .mockImplementation((...parts) => (stackId && parts[1].startsWith(`stack/${STACK}/`) ? stackId : arn(...parts))),
  ];
  const physicalIds = await arrange(sandbox, story);
  const stack = stackOf(sandbox, STACK);
  const roles = region.resources.list('AWS::IAM::Role');
  const roleIds = Object.fromEntries(
    roles.map(({ physicalId, attributes }) => [`role ${physicalId}`, attributes.RoleId]),
  );
  clock.advance(3_600_000);
  return {
    stack,
    /** All that AWS has made up, by what it names. */
    ids: { ...physicalIds, ...roleIds },
    newestEventId: () => stack.events.at(-1).EventId,
    beforeWrite: () => clock.advance(1000),
    letTimeRun() {
      for (const spy of spies) spy.mockRestore();
      clock.advance(now + 1000 - clock.now());
    },
  };
}
