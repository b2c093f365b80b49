import { isAttachment, isMadeByCloudControl, isRecreatableByName } from '../../catalog/remedies.ts';
import type { Blueprint } from '../../model/ports/remedies.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import { isFields } from '../../model/values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { historyOf } from '../../stacks/history.ts';
import { recordedValues } from '../../stacks/recorded.ts';
import { expressionsOf } from '../../template/expressions.ts';
import { referencesIn } from '../../template/references.ts';
import { isResolved, unresolvedCause } from '../../template/unresolved.ts';

export type Blueprints = Map<string, Blueprint>;

/** The stack's resources that can be made again by name or hang on such a one, by logical id. */
export function blueprintsOf({ stack, resources, resolver }: DeployedStack): Blueprints {
  const blueprints: Blueprints = new Map();
  for (const { logicalId, type, physicalId } of resources) {
    if (!physicalId || !(isRecreatableByName(type) || isMadeByCloudControl(type) || isAttachment(type))) continue;
    const properties = resolver.propertiesOf(logicalId);
    blueprints.set(logicalId, { type, physicalId, properties, stackTags: stack.tags, stackId: stack.id });
  }
  return blueprints;
}

/**
 * Gives the wanted blueprints the attributes that only AWS knows, such as a table's stream, as CloudFormation last
 * recorded them. An attribute of what is `deleted` is left unknown, since it will be another.
 */
export async function withRecordedValues(
  blueprints: Blueprints,
  { wanted, deleted }: { wanted: readonly string[]; deleted: readonly string[] },
  deployed: DeployedStack,
  stacks: StackReader,
): Promise<Blueprints> {
  const { template, resolver, stack } = deployed;
  const isUnknown = (value: unknown) => unresolvedCause(resolver.resolve(value)) === 'unresolved';
  const filled = new Map(blueprints);
  const recordedValueOf = recordedValues(deployed, historyOf(stack.id, stacks));
  for (const name of new Set(wanted)) {
    const [blueprint, declared] = [blueprints.get(name), template.Resources[name]];
    if (!blueprint || !declared || isResolved(blueprint.properties)) continue;
    const written = structuredClone(declared);
    for (const expression of expressionsOf({ ...template, Resources: { [name]: declared }, Outputs: {} })) {
      const { path, value } = expression;
      const goesStale = referencesIn(value, resolver.isTrue).some(
        ({ logicalId, attribute }) =>
          attribute && deleted.includes(logicalId) && isUnknown({ 'Fn::GetAtt': [logicalId, attribute] }),
      );
      if (goesStale || !isUnknown(value)) continue;
      const recorded = await recordedValueOf(expression);
      const parent = path.slice(0, -1).reduce((node: unknown, step) => Object(node)[step], written);
      if (recorded !== undefined) Object(parent)[String(path.at(-1))] = recorded;
    }
    const properties = resolver.resolve(written.Properties);
    if (isFields(properties)) filled.set(name, { ...blueprint, properties });
  }
  return filled;
}
