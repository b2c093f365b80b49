import { memoized } from '../model/once.ts';
import type { ChangeDetail, ChangeRow, ChangeSet } from '../model/ports/stack-writer.ts';
import type { Stack } from '../model/stack.ts';
import { isCustomResource, NESTED_STACK_TYPE } from '../model/stack.ts';
import { own } from '../model/values.ts';
import { echoes, movesWithUpdates } from '../plans/tickets/new-id.ts';
import { type Reference, referencesIn } from '../template/references.ts';
import type { Parent } from './child-inputs.ts';
import { childWithSameTemplate, keepsValue, loadParent } from './child-inputs.ts';
import type { RepairCloud } from './ports.ts';

// CloudFormation gives a nested change set a stand-in for each output of a sibling. The set then shows changes that
// will not happen, or fails. So a child is judged by what goes into it: under the same template, only a parameter
// that really gets a new value can change anything.

interface Judged {
  /** Undefined if all that the row says is false. */
  row?: ChangeRow;
  /** Whether its id or one of its attributes may change. */
  mayChange: boolean;
  /** For a nested stack that changes: the attributes, `Outputs.NAME`, that keep their value all the same. */
  keptOutputs?: ReadonlySet<string>;
}

/** A stack's rows, and which of its parameters keep their value and which may not. */
interface Level {
  parent: Parent;
  rows: ChangeRow[];
  kept: ReadonlySet<string>;
  changing: ReadonlySet<string>;
}

const readsResource = ({ source = '' }: ChangeDetail) => source.startsWith('Resource');
const readsParameter = ({ source }: ChangeDetail) => source === 'ParameterReference';
const resourceOf = ({ cause = '' }: ChangeDetail) => cause.split('.')[0] ?? '';
const isOfProperties = ({ attribute }: ChangeDetail) => attribute === 'Properties' || attribute === 'Tags';
const isOwnEdit = (detail: ChangeDetail) =>
  isOfProperties(detail) && !readsResource(detail) && detail.source !== 'Automatic';

/** The change set's rows, less those of its nested stacks that are proved false. What is in doubt stays. */
export async function withoutFalseRows(stack: Stack, changeSet: ChangeSet, cloud: RepairCloud): Promise<ChangeRow[]> {
  const { rows } = changeSet;
  const isInDoubt = rows.some(({ nestedSet, nested }) => nestedSet && nested?.length !== 0);
  const templateText = isInDoubt && (await cloud.writer.templateOfChangeSet(changeSet.id));
  if (!templateText) return rows;
  const parent = await loadParent(stack, templateText, cloud);
  return trueRows(await judgeRows({ parent, rows, kept: new Set(), changing: new Set() }, cloud));
}

const trueRows = (judged: Judged[]): ChangeRow[] => judged.flatMap(({ row }) => row ?? []);

function judgeRows(level: Level, cloud: RepairCloud): Promise<Judged[]> {
  const { rows, kept, changing } = level;
  const listed = new Map(rows.map((row) => [row.logicalId, row]));
  const judge = memoized(judgeOnce);

  async function mayChange(name: string, attribute = ''): Promise<boolean> {
    const row = listed.get(name);
    if (!row) return changing.has(name);
    const judged = await judge(row);
    return judged.mayChange && !judged.keptOutputs?.has(attribute);
  }

  async function isFalse(detail: ChangeDetail, { details }: ChangeRow): Promise<boolean> {
    if (readsParameter(detail)) return kept.has(detail.cause ?? '');
    const cause = readsResource(detail) && listed.get(resourceOf(detail));
    if (cause) return !(await judge(cause)).row;
    // A parameter's new value also shows as a dynamic edit of the property that reads it.
    const twins = details.filter(
      (one) => readsParameter(one) && one.attribute === detail.attribute && one.name === detail.name,
    );
    const isTwin = detail.source === 'DirectModification' && detail.evaluation === 'Dynamic' && twins.length > 0;
    return isTwin && twins.every((twin) => kept.has(twin.cause ?? ''));
  }

  async function judgeOnce(given: ChangeRow): Promise<Judged> {
    if (given.action !== 'Modify') return { row: given, mayChange: true };
    const falsehoods = await Promise.all(given.details.map((detail) => isFalse(detail, given)));
    const details = given.details.filter((_, index) => !falsehoods[index]);
    const row = falsehoods.includes(true) ? withOnly(given, details) : given;
    if (row.type === NESTED_STACK_TYPE) return judgeChild(level.parent, row, mayChange, cloud);
    if (row !== given && details.length === 0) return { mayChange: false };
    const causes = await Promise.all(
      details.filter(readsResource).map((one) => !one.cause || mayChange(resourceOf(one))),
    );
    return { row, mayChange: details.length === 0 || details.some(isOwnEdit) || causes.includes(true) };
  }

  return Promise.all(rows.map(judge));
}

function withOnly(row: ChangeRow, details: ChangeDetail[]): ChangeRow {
  const isInPlace = details.every(({ recreation }) => recreation === 'Never');
  return {
    ...row,
    details,
    scope: row.scope.filter((scope) => details.some(({ attribute }) => attribute === scope)),
    ...(isInPlace && { replacement: 'False', policyAction: undefined }),
  };
}

async function judgeChild(
  parent: Parent,
  row: ChangeRow,
  mayChange: (name: string, attribute?: string) => Promise<boolean>,
  cloud: RepairCloud,
): Promise<Judged> {
  const inDoubt = { row, mayChange: true };
  const edits = row.details.filter(isOwnEdit);
  const child = edits.every(({ name }) => name === 'Parameters') && (await childWithSameTemplate(parent, row, cloud));
  if (!child || !row.nestedSet) return inDoubt;

  const passed = own(parent.next.template.Resources[row.logicalId]?.Properties, 'Parameters');
  const [kept, changing] = [new Set<string>(), new Set<string>()];
  for (const parameter of child.next.stack.parameters) {
    const sources = referencesIn(own(passed, parameter.key) ?? passed);
    const isFed = (await Promise.all(sources.map((one) => mayChange(one.logicalId, one.attribute)))).includes(true);
    const isKept = !isFed && keepsValue(parent, row.logicalId, child, parameter, edits.length > 0);
    (isKept ? kept : changing).add(parameter.key);
  }
  const level = { parent: child, rows: row.nestedSet.rows, kept, changing };

  if (changing.size === 0) {
    const inner = level.rows.filter(({ logicalId }) => child.children.has(logicalId));
    const asVisited = inner.map((one) => ({ ...one, details: [] }));
    const judged = await judgeRows({ ...level, rows: asVisited }, cloud);
    const stays = inner.length === child.children.size && judged.every((one) => !one.mayChange);
    if (stays) return { row: { ...row, nested: [] }, mayChange: false };
  }
  // A stand-in in a condition can hide a true change as well as show a false one.
  const suspects = level.rows.flatMap(({ details }) => details.filter(readsParameter).map(({ cause }) => cause));
  const isConditional = referencesIn(child.next.template.Conditions).some(
    ({ logicalId }) => changing.has(logicalId) || suspects.includes(logicalId),
  );
  if (!row.nested || isConditional) return inDoubt;
  const judged = await judgeRows(level, cloud);
  return { row: { ...row, nested: trueRows(judged) }, mayChange: true, keptOutputs: keptOutputs(level, judged) };
}

/** The Outputs that read only what stays as it is, or the id or a fixed attribute of what is updated in place. */
function keptOutputs({ parent, rows, changing }: Level, judged: Judged[]): Set<string> {
  const byId = new Map(rows.map(({ logicalId }, index) => [logicalId, judged[index]]));
  function stays({ logicalId, attribute }: Reference): boolean {
    const one = byId.get(logicalId);
    if (!one?.row || !one.mayChange) return !changing.has(logicalId);
    const { type, action, replacement, details } = one.row;
    if (type === NESTED_STACK_TYPE) return one.keptOutputs?.has(attribute ?? '') === true;
    const isInPlace = action === 'Modify' && replacement === 'False' && !isCustomResource(type);
    return isInPlace && !movesWithUpdates(attribute) && !details.some(({ name }) => name && echoes(name, attribute));
  }
  const outputs = Object.entries(parent.next.template.Outputs);
  return new Set(outputs.filter(([, { Value }]) => referencesIn(Value).every(stays)).map(([key]) => `Outputs.${key}`));
}
