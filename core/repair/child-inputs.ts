import type { ChangeDetail, ChangeRow } from '../model/ports/stack-writer.ts';
import { isStable, lastChangedAt, NESTED_STACK_TYPE, type Stack, type StackParameter } from '../model/stack.ts';
import { own } from '../model/values.ts';
import { type DeployedStack, isTracked, loadDeployed } from '../stacks/deployed.ts';
import { isResolved, mayHaveLostText } from '../template/unresolved.ts';
import { movedParameters, resourcesWithMovedReferences } from './moved-values.ts';
import type { RepairCloud } from './ports.ts';

const MASKED = '****';

/** A stack under the template that a change set would give it, and its nested stacks by logical id. */
export interface Parent {
  next: DeployedStack;
  children: ReadonlyMap<string, Stack>;
}

const isEdit = ({ source, evaluation }: ChangeDetail) => source === 'DirectModification' && evaluation === 'Static';
const outputsOf = ({ outputs }: Stack) =>
  Object.fromEntries(outputs.map(({ key, value }) => [`Outputs.${key}`, value]));

export async function loadParent(stack: Stack, templateText: string, cloud: RepairCloud): Promise<Parent> {
  const resources = await cloud.stacks.listResources(stack.id);
  const children = new Map<string, Stack>();
  for (const { logicalId, type, physicalId } of resources.filter(isTracked)) {
    const child = type === NESTED_STACK_TYPE && (await cloud.stacks.describeStack(physicalId));
    if (child) children.set(logicalId, child);
  }
  const attributes = new Map([...children].map(([logicalId, child]) => [logicalId, outputsOf(child)]));
  return { next: await loadDeployed(stack, cloud, { resources, templateText, attributes }), children };
}

/** The row's nested stack, if its change set has the template and the SSM values that it has already. */
export async function childWithSameTemplate(
  { children }: Parent,
  { logicalId, nestedSet }: ChangeRow,
  cloud: RepairCloud,
): Promise<Parent | undefined> {
  const stack = children.get(logicalId);
  if (!nestedSet || !stack || !isStable(stack.status)) return undefined;
  const [text, deployedText] = await Promise.all([
    cloud.writer.templateOfChangeSet(nestedSet.id),
    cloud.stacks.getTemplate(stack.id, 'Processed'),
  ]);
  if (text !== deployedText) return undefined;
  // Two texts that differ only in characters which came back as `?` look alike, and only the rows tell them apart.
  if (mayHaveLostText(text) && nestedSet.rows.some(({ details }) => details.some(isEdit))) return undefined;
  const moved = [
    ...movedParameters(stack, nestedSet, text),
    ...(await resourcesWithMovedReferences(stack, text, cloud)),
  ];
  return moved.length === 0 ? loadParent(stack, text, cloud) : undefined;
}

/**
 * Whether the parent would pass the child the value that it has. One that cannot be read counts as kept if the
 * parent's words are, and no child has been deployed on its own since.
 */
export function keepsValue(
  { next: { resolver, resources }, children }: Parent,
  logicalId: string,
  child: Parent,
  { key, value }: StackParameter,
  isReworded: boolean,
): boolean {
  const passed = resolver.propertiesOf(logicalId).Parameters;
  const given = typeof passed === 'symbol' ? passed : own(passed, key);
  const next = given ?? own(own(child.next.template.Parameters, key), 'Default');
  if (value !== MASKED && isResolved(next) && !mayHaveLostText([value, next])) return [next].flat().join(',') === value;
  return (
    !isReworded &&
    resources.every(({ logicalId: id, updatedAt }) => {
      const sibling = children.get(id);
      return !sibling || lastChangedAt(sibling) <= updatedAt;
    })
  );
}
