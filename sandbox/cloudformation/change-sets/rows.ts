import type { ResourceChange, ResourceChangeDetail } from '@aws-sdk/client-cloudformation';
import { symbolicOutputs } from '../engine/outputs.ts';
import type { Declared, Deployment, Stack } from '../model.ts';
import { declare, newTrace, previewEvaluator } from '../scope.ts';
import { stacksOf } from '../stacks.ts';
import { isOn } from '../switches.ts';
import { asShown, asText, differences, memberAt, sameValue } from '../template/values.ts';
import { knownValue, type Plan, type PlannedChange } from './plan.ts';

export function hasChanges(stack: Stack, to: Deployment, plan: Plan): boolean {
  if (plan.size > 0 || !stack.deployment || stack.status.endsWith('_FAILED')) return true;
  if (!sameValue(stack.deployment.notificationArns, to.notificationArns)) return true;
  const [before, after] = [symbolicOutputs(stack, stack.deployment), symbolicOutputs(stack, to)];
  return isOn(stack.region, 'outputsOnlyEditIsAChange') && !sameValue(before, after);
}

export function plainRows(plan: Plan): ResourceChange[] {
  return sorted(plan).map((change) => rowOf(change, change.details));
}

/** The view of `IncludePropertyValues`, which leaves out what only might change through an attribute. */
export function rowsWithValues(stack: Stack, to: Deployment, plan: Plan) {
  const rows: ResourceChange[] = [];
  const warnings: string[] = [];
  for (const change of sorted(plan)) {
    const { action, logicalId, current, blueprint } = change;
    const certain = change.details.filter((detail) => !isPossibleAttributeChange(detail));
    if (action === 'Modify' && certain.length === 0) continue;
    const secrets = [current?.blueprint, blueprint].flatMap((version) => version?.secrets ?? []);
    const mask = (declared: Declared) => asShown(declared, secrets);
    const trace = newTrace();
    const scope = previewEvaluator(stack, to, trace, (id, attribute) => knownValue(stack, plan, id, attribute));
    const after = blueprint && mask(declare(scope, blueprint.definition));
    const before = current && mask(action === 'Remove' ? current.blueprint.symbolic : current.declared);
    const details = withImpliedEdits(certain).flatMap((detail) => withValues(detail, before, after));
    const row = { ...rowOf(change, details), BeforeContext: asText(before), AfterContext: asText(after) };
    if (action === 'Add' && isOn(stack.region, 'additionSaysReplacement')) row.Replacement = 'True';
    rows.push(row);
    for (const name of trace.imports) {
      if (stacksOf(stack.region).exports.has(name)) continue;
      warnings.push(`ChangeSet creation failed for resource [${logicalId}] because: No export named ${name}`);
    }
  }
  const prefix = '[WARN] --include-property-values option can return incomplete ChangeSet data because: ';
  return { rowsWithValues: rows, valuesWarning: warnings.length > 0 ? prefix + warnings.join(', ') : undefined };
}

function sorted(plan: Plan): PlannedChange[] {
  return [...plan.values()].sort((left, right) => (left.logicalId < right.logicalId ? -1 : 1));
}

function rowOf(change: PlannedChange, details: ResourceChangeDetail[]): ResourceChange {
  return {
    Action: change.action,
    LogicalResourceId: change.logicalId,
    PhysicalResourceId: change.current?.physicalId,
    ResourceType: change.type,
    Replacement: change.replacement,
    PolicyAction: change.policyAction,
    Scope: [...new Set(details.flatMap(({ Target }) => Target?.Attribute ?? []))].sort(),
    Details: details,
  };
}

function isPossibleAttributeChange({ ChangeSource, Evaluation }: ResourceChangeDetail): boolean {
  return ChangeSource === 'ResourceAttribute' && Evaluation === 'Dynamic';
}

/** A value that changes through a replaced resource also shows as a dynamic edit of its own. */
function withImpliedEdits(details: ResourceChangeDetail[]): ResourceChangeDetail[] {
  const edited = new Set(
    details.filter((detail) => detail.ChangeSource === 'DirectModification').map(({ Target }) => Target),
  );
  const implied = new Set(
    details.filter((detail) => detail.ChangeSource?.startsWith('Resource')).map(({ Target }) => Target),
  );
  const edits = [...implied]
    .filter((Target) => !edited.has(Target))
    .map((Target) => ({ Target, Evaluation: 'Dynamic', ChangeSource: 'DirectModification' }) as const);
  return [...edits, ...details];
}

function withValues(detail: ResourceChangeDetail, before: unknown, after: unknown): ResourceChangeDetail[] {
  const { Attribute = 'Properties', Name } = detail.Target ?? {};
  const path = Name ? [Attribute, Name] : [Attribute];
  const found = differences(memberAt(before, path), memberAt(after, path), `/${path.join('/')}`);
  if (found.length === 0 || detail.ChangeSource === 'Automatic') return [detail];
  return found.map((difference) => {
    const kind = difference.after === undefined ? 'Remove' : 'Modify';
    const values = {
      Path: difference.path,
      BeforeValue: asText(difference.before),
      AfterValue: asText(difference.after),
    };
    const AttributeChangeType = difference.before === undefined ? 'Add' : kind;
    return { ...detail, Target: { ...detail.Target, ...values, AttributeChangeType } };
  });
}
