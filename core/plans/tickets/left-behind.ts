import { isCreatedByPut, namePropertyOf } from '../../catalog/custom-names.ts';
import { factsOf } from '../../catalog/facts.ts';
import { nameOf } from '../../catalog/types.ts';
import { defer, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { someOf } from '../../model/phrases.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { ProbeTarget } from '../../model/ports/prober.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import type { Deferral } from '../../model/ticket.ts';
import { textOf } from '../../model/values.ts';
import { identifiersOf, loadDeployed } from '../../stacks/deployed.ts';

interface Retained extends ProbeTarget {
  /** Its template asks for this very name again. */
  holdsName: boolean;
}

/** CloudFormation describes a deleted stack for 90 days. After that, nothing tells what it retained. */
async function retainedBy(stackId: string, cloud: Cloud): Promise<Retained[]> {
  const stack = await cloud.stacks.describeStack(stackId);
  if (!stack) return [];
  const deployed = await loadDeployed(stack, cloud);
  const found = deployed.resources.map(async (resource): Promise<Retained[]> => {
    const { logicalId, type, physicalId, status } = resource;
    if (!physicalId) return [];
    if (type === NESTED_STACK_TYPE) return retainedBy(physicalId, cloud);
    if (status === 'DELETE_COMPLETE') return [];
    const declared = deployed.resolver.propertiesOf(logicalId);
    const name = textOf(declared[namePropertyOf(type, Object.keys(declared)) ?? '']);
    // A secret's id is its name and a random end.
    const isItsName = name === nameOf(type, physicalId) || (type === 'AWS::SecretsManager::Secret' && !!name);
    // A new nested stack has a new name, and so has what is named after it.
    const holdsName = isItsName && !physicalId.includes(stack.name) && !isCreatedByPut(type);
    return [{ type, physicalId, properties: identifiersOf(deployed, resource), holdsName }];
  });
  return (await Promise.all(found)).flat();
}

/** What a deleted nested stack retained stands in the way of a new one, or keeps data that the new one will lack. */
export async function leftBehindBy(finding: Finding, cloud: Cloud): Promise<{ obstacle?: Deferral; unused: string[] }> {
  if (finding.resourceType !== NESTED_STACK_TYPE) return { unused: [] };
  const retained = await retainedBy(finding.physicalId, cloud);
  const answers = await cloud.prober.survey().check(retained);
  const present = retained.filter((_, index) => answers[index]?.state === 'present');
  const unused = present
    .filter(({ type }) => factsOf(type).holdsData)
    .map(({ type, physicalId }) => `the retained ${physicalId} (${type}), whose data the new stack will not use`);
  const names = present.filter(({ holdsName }) => holdsName).map(({ physicalId }) => physicalId);
  if (names.length === 0) return { unused };
  const explanation = `${finding.logicalId} retained ${someOf(names)}, and a new nested stack would fail on that name.`;
  const obstacle = defer({ ...finding, verb: 'recreate' }, 'name-taken', explanation, [
    `To keep it in use, deploy your source without ${finding.logicalId}, then with all of it but what was retained, and import that into the nested stack.`,
    'Or move its data and delete it. Then:',
    repairCommand(finding),
  ]);
  return { obstacle, unused };
}
