import type { DeployedStack } from '../../stacks/deployed.ts';
import { customNameOf, disposalOf, keepsItsName } from '../diff/disposal.ts';
import type { Planned } from '../diff/plan.ts';
import type { Stage } from '../diff/sides.ts';
import { type Fate, fatesUnder } from './fate.ts';

/** What a deploy holds in store for one physical resource. */
export interface Prospect {
  /** Undefined where its stack's next template is not known. */
  fate?: Fate | 'replaced';
  /** Set if the deploy may delete it, because it may let go of it and no policy retains it. */
  danger?: 'removes' | 'replaces' | 'may remove or replace';
}

/** By the plan of a stack whose next template is known. */
export function plannedProspects(plans: Planned[], stage: Stage): Map<string, Prospect> {
  const byText = fatesUnder(stage.after.template, stage.after, stage.before.template);

  function fateOf(planned: Planned): Prospect['fate'] {
    const { logicalId, action, heldType, resourceType, edits } = planned;
    if (action === 'remove') return 'removed';
    if (action === 'unknown') return byText(logicalId) === 'kept' ? 'kept' : 'unknown';
    // CloudFormation refuses these two, and the resource stays.
    if (heldType !== resourceType || keepsItsName(planned, stage.after)) return 'kept';
    if (action === 'replace') return 'replaced';
    // Where the deployed name is hidden, a new one shows only in that the physical id does not hold it.
    const { key } = customNameOf(planned, stage.after) ?? {};
    return edits.some(({ path, replaces }) => replaces && path[0] === key) ? 'unknown' : 'kept';
  }

  function dangerOf(planned: Planned): Prospect['danger'] {
    const disposal = disposalOf(planned, stage);
    if (!disposal || disposal.policy === 'Retain') return undefined;
    if (!disposal.isCertain) return 'may remove or replace';
    return planned.action === 'remove' ? 'removes' : 'replaces';
  }

  return new Map(plans.map((planned) => [planned.logicalId, { fate: fateOf(planned), danger: dangerOf(planned) }]));
}

export type Sweep = 'dropped' | 'let-go' | 'hidden';

/**
 * For a nested stack with no plan of its own: one that the deploy drops, may drop, or gives a template that was not
 * shown. Its deployed policies are all that there is to go by.
 */
export function sweepingProspects(
  { resources, resolver, template }: DeployedStack,
  sweep: Sweep,
): Map<string, Prospect> {
  function prospectOf(logicalId: string): Prospect {
    const isRetained = resolver.isRetained(logicalId);
    if (sweep === 'let-go') return { fate: 'removed' };
    if (sweep === 'dropped') return { fate: 'removed', danger: isRetained ? undefined : 'removes' };
    const outlivesReplacement = resolver.resolve(template.Resources[logicalId]?.UpdateReplacePolicy) === 'Retain';
    return { danger: isRetained && outlivesReplacement ? undefined : 'may remove or replace' };
  }
  return new Map(resources.map(({ logicalId }) => [logicalId, prospectOf(logicalId)]));
}
