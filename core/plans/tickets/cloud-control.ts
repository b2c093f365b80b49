import { cloudControlIdentifier, isMadeByCloudControl, unsupportedProperties } from '../../catalog/remedies.ts';
import { descriptionOf } from '../../catalog/types.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { handlerCalls, type OwnCall } from '../../stacks/own-calls.ts';
import { hasDoubtfulText } from '../../template/lost-text.ts';
import { isResolved } from '../../template/unresolved.ts';
import type { Blueprints } from './blueprints.ts';
import { deniedToRepairer } from './rights.ts';
import type { Situation } from './situation.ts';

/** Whether Cloud Control can safely make this resource under its old name, with the rights of whoever repairs here. */
export async function suitsCloudControl(
  logicalId: string,
  { situation: { deployed }, blueprints }: { situation: Situation; blueprints: Blueprints },
  cloud: Cloud,
): Promise<boolean> {
  const blueprint = blueprints.get(logicalId);
  if (!blueprint || !isMadeByCloudControl(blueprint.type)) return false;
  const isKnown = isResolved(blueprint.properties) && !hasDoubtfulText(blueprint);
  if (!isKnown || unsupportedProperties(blueprint).length > 0 || !cloudControlIdentifier(blueprint, cloud.place))
    return false;
  // Its resource policy went with it, and would come back only in a later update.
  const hadPolicy = deployed.graph.dependantsOf(logicalId).some((dependant) => {
    const type = deployed.template.Resources[dependant.logicalId]?.Type ?? '';
    return type.endsWith('Policy') && serviceOf(type) === serviceOf(blueprint.type);
  });
  if (hadPolicy) return false;

  const { scopedRole, simulator } = (await cloud.repairRights?.()) ?? {};
  if (scopedRole) return descriptionOf(blueprint.type).cloudControl?.grants !== undefined;
  const calls: OwnCall[] = [
    { logicalId, does: 'create', actions: ['cloudformation:CreateResource'], arn: '*' },
    ...deployed.resources
      .flatMap((one) => (one.logicalId === logicalId ? handlerCalls(deployed, one, 'create') : []))
      .map((call) => ({ ...call, arn: call.arn ?? '*' })),
  ];
  return !simulator || (await deniedToRepairer(calls, deployed.stack.id, simulator)).length === 0;
}

const serviceOf = (type: string) => type.split('::')[1];
