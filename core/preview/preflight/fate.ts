import { isDeepStrictEqual } from 'node:util';
import { deriveAttribute } from '../../catalog/types.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { Template } from '../../template/parse.ts';
import { createResolver } from '../../template/resolve.ts';

/** Whether a resource that the stack holds is still in it after a deploy. */
export type Fate = 'kept' | 'removed' | 'unknown';

/** The fate of each resource under the next template, taking the parameters to keep their values. */
export function fatesUnder(next: Template, deployed: DeployedStack, original: Template): (logicalId: string) => Fate {
  const resolver = createResolver(next, deployed, deriveAttribute);
  return (logicalId) => {
    const condition = next.Resources[logicalId]?.Condition;
    if (condition !== undefined && resolver.isTrue(condition) === undefined) return 'unknown';
    if (logicalId in next.Resources) return resolver.isActive(logicalId) ? 'kept' : 'removed';
    if (logicalId in original.Resources || next.Transform === undefined) return 'removed';
    // SAM names what it generates after the resource that it comes from. Other transforms follow no rule.
    const sources = Object.keys(original.Resources).filter(
      (id) => logicalId.startsWith(id) && original.Resources[id]?.Type.startsWith('AWS::Serverless::'),
    );
    const source = sources.sort((a, b) => b.length - a.length)[0];
    if (source === undefined) return 'unknown';
    if (!(source in next.Resources)) return 'removed';
    return isDeepStrictEqual(next.Resources[source], original.Resources[source]) ? 'kept' : 'unknown';
  };
}
