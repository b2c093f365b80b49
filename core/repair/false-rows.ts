import type { ChangeDetail, ChangeRow, ChangeSet } from '../model/ports/stack-writer.ts';
import { isStable, lastChangedAt, NESTED_STACK_TYPE, type Stack } from '../model/stack.ts';
import { own } from '../model/values.ts';
import { type DeployedStack, isTracked, loadDeployed } from '../stacks/deployed.ts';
import { isResolved, mayHaveLostText } from '../template/unresolved.ts';
import { movedParameters, resourcesWithMovedReferences } from './moved-values.ts';
import type { RepairCloud } from './ports.ts';

// CloudFormation gives a nested change set a stand-in for each output of a sibling. The set then shows changes that
// will not happen, or fails. So a child is judged by what goes into it: with the same template, parameters and SSM
// values, nothing in it changes.

const MASKED = '****';

/** A stack with the template that a change set would give it, and its nested stacks by logical id. */
interface Parent {
  next: DeployedStack;
  children: ReadonlyMap<string, Stack>;
}

const isNestedStack = ({ type }: { type: string }) => type === NESTED_STACK_TYPE;
const readsResource = ({ source = '' }: ChangeDetail) => source.startsWith('Resource');
const isEdit = ({ source, evaluation }: ChangeDetail) => source === 'DirectModification' && evaluation === 'Static';

/** The change set's rows, with nothing under each nested stack that is proved to stay as it is. */
export async function withoutFalseRows(stack: Stack, changeSet: ChangeSet, cloud: RepairCloud): Promise<ChangeRow[]> {
  const { rows } = changeSet;
  const isInDoubt = (row: ChangeRow) => row.nestedSet !== undefined && row.nested?.length !== 0;
  const templateText = rows.some(isInDoubt) && (await cloud.writer.templateOfChangeSet(changeSet.id));
  if (!templateText) return rows;
  const parent = await loadParent(stack, templateText, cloud);

  const judged = new Map<string, Promise<boolean>>();
  function stays(logicalId: string): Promise<boolean> {
    const row = rows.find((one) => one.logicalId === logicalId);
    const answer = judged.get(logicalId) ?? (row ? rowStays(row) : Promise.resolve(true));
    judged.set(logicalId, answer);
    return answer;
  }
  async function rowStays(row: ChangeRow): Promise<boolean> {
    if (row.action !== 'Modify' || row.replacement === 'True') return false;
    const details = row.details.filter(({ attribute }) => attribute === 'Properties' || attribute === 'Tags');
    for (const { cause } of details.filter(readsResource)) {
      if (!cause || !(await stays(cause.split('.')[0] ?? ''))) return false;
    }
    const edits = details.filter((detail) => !readsResource(detail) && detail.source !== 'Automatic');
    if (!isNestedStack(row)) return edits.length === 0;
    return edits.every(({ name }) => name === 'Parameters') && childStays(parent, row, edits.length > 0, cloud);
  }

  return Promise.all(
    rows.map(async (row) => (isInDoubt(row) && (await stays(row.logicalId)) ? { ...row, nested: [] } : row)),
  );
}

async function loadParent(stack: Stack, templateText: string, cloud: RepairCloud): Promise<Parent> {
  const resources = await cloud.stacks.listResources(stack.id);
  const children = new Map<string, Stack>();
  for (const { logicalId, physicalId } of resources.filter(isTracked).filter(isNestedStack)) {
    const child = await cloud.stacks.describeStack(physicalId);
    if (child) children.set(logicalId, child);
  }
  const outputsOf = ({ outputs }: Stack) =>
    Object.fromEntries(outputs.map(({ key, value }) => [`Outputs.${key}`, value]));
  const attributes = new Map([...children].map(([logicalId, child]) => [logicalId, outputsOf(child)]));
  return { next: await loadDeployed(stack, cloud, { resources, templateText, attributes }), children };
}

async function childStays(parent: Parent, row: ChangeRow, isEdited: boolean, cloud: RepairCloud): Promise<boolean> {
  const { logicalId, nestedSet } = row;
  const stack = parent.children.get(logicalId);
  if (!nestedSet || !stack || !isStable(stack.status)) return false;
  const [text, deployedText] = await Promise.all([
    cloud.writer.templateOfChangeSet(nestedSet.id),
    cloud.stacks.getTemplate(stack.id, 'Processed'),
  ]);
  if (text !== deployedText) return false;
  // Two texts that differ only in characters which came back as `?` look alike, and only the rows tell them apart.
  if (mayHaveLostText(text) && nestedSet.rows.some(({ details }) => details.some(isEdit))) return false;
  const child = await loadParent(stack, text, cloud);
  if (!keepsParameters(parent, logicalId, child.next, isEdited)) return false;
  const moved = [
    ...movedParameters(stack, nestedSet, text),
    ...(await resourcesWithMovedReferences(stack, text, cloud)),
  ];
  if (moved.length > 0) return false;
  for (const id of child.children.keys()) {
    const inner = nestedSet.rows.find((one) => one.logicalId === id);
    if (!inner || !(await childStays(child, inner, false, cloud))) return false;
  }
  return true;
}

/** A value that cannot be read counts as kept if its expression is, and only the parent has deployed its children. */
function keepsParameters(parent: Parent, logicalId: string, child: DeployedStack, isEdited: boolean): boolean {
  const { resolver, resources } = parent.next;
  const passed = resolver.propertiesOf(logicalId).Parameters;
  const isAsDeployed = resources.every(({ logicalId: id, updatedAt }) => {
    const sibling = parent.children.get(id);
    return !sibling || lastChangedAt(sibling) <= updatedAt;
  });
  return child.stack.parameters.every(({ key, value }) => {
    const given = typeof passed === 'symbol' ? passed : own(passed, key);
    const next = given ?? own(own(child.template.Parameters, key), 'Default');
    const isReadable = value !== MASKED && isResolved(next) && !mayHaveLostText([value, next]);
    return isReadable ? [next].flat().join(',') === value : !isEdited && isAsDeployed;
  });
}
