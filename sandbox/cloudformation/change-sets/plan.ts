import type {
  PolicyAction,
  Replacement,
  ResourceChangeDetail,
  ResourceTargetDefinition,
} from '@aws-sdk/client-cloudformation';
import { ssmValuesIn } from '../dynamic-references.ts';
import {
  type Blueprint,
  type Declared,
  type Deployment,
  type Instance,
  NESTED_STACK,
  POLICIES,
  RESOURCE_ATTRIBUTES,
  type Stack,
} from '../model.ts';
import { declare, newTrace, pendingReference, previewEvaluator } from '../scope.ts';
import { isOn } from '../switches.ts';
import { mapLeaves, mapValues, member, memberAt, sameValue, withoutNonAscii } from '../template/values.ts';
import { recreationOf } from '../types/replacement.ts';
import { typeSpec } from '../types/specs.ts';

/** What an update would do to one resource, judged from the two templates and never from live state. */
export interface PlannedChange {
  action: 'Add' | 'Modify' | 'Remove';
  logicalId: string;
  type: string;
  current?: Instance | undefined;
  blueprint?: Blueprint;
  replacement?: Replacement;
  policyAction?: PolicyAction | undefined;
  details: ResourceChangeDetail[];
}

export type Plan = Map<string, PlannedChange>;

interface Comparison {
  stack: Stack;
  to: Deployment;
  plan: Plan;
  current: Instance;
  blueprint: Blueprint;
}

export function planChanges(stack: Stack, to: Deployment): Plan {
  const plan: Plan = new Map();
  for (const { logicalId, type, instance: current } of stack.resources.values()) {
    if (to.blueprints.has(logicalId) || !current) continue;
    const policyAction = disposal(type, current, current.declared.DeletionPolicy);
    plan.set(logicalId, { action: 'Remove', logicalId, type, current, policyAction, details: [] });
  }
  for (const [logicalId, blueprint] of to.blueprints) {
    const current = stack.resources.get(logicalId)?.instance;
    const subject = { logicalId, type: blueprint.definition.Type, blueprint, current };
    if (!current) {
      plan.set(logicalId, { ...subject, action: 'Add', details: [] });
      continue;
    }
    const details = detailsOf({ stack, to, plan, current, blueprint });
    if (details.length === 0) continue;
    const replacement = replacementOf(details);
    const fate = disposal(subject.type, current, blueprint.symbolic.UpdateReplacePolicy);
    const policyAction = replacement === 'True' ? (`ReplaceAnd${fate}` as const) : undefined;
    plan.set(logicalId, { ...subject, action: 'Modify', replacement, policyAction, details });
  }
  return plan;
}

/** A resource's id or attribute, unless the plan makes it anew. */
export function knownValue(stack: Stack, plan: Plan, logicalId: string, attribute: string | undefined): unknown {
  const change = plan.get(logicalId);
  const instance = change?.replacement === 'True' ? undefined : stack.resources.get(logicalId)?.instance;
  const { attributes, declared, physicalId } = instance ?? {};
  const value = attribute ? (member(attributes, attribute) ?? member(declared?.Properties, attribute)) : physicalId;
  return value ?? pendingReference(logicalId, attribute);
}

function disposal(type: string, { declared }: Instance, policy: unknown): 'Delete' | 'Retain' | 'Snapshot' {
  if (String(policy).startsWith('Retain')) return 'Retain';
  const isLoneInstance = type === 'AWS::RDS::DBInstance' && !declared.Properties.DBClusterIdentifier;
  const fallback = type === 'AWS::RDS::DBCluster' || isLoneInstance ? 'Snapshot' : 'Delete';
  return (policy ?? fallback) === 'Snapshot' ? 'Snapshot' : 'Delete';
}

function replacementOf(details: ResourceChangeDetail[]): Replacement {
  const risky = details.filter(({ Target }) => (Target?.RequiresRecreation ?? 'Never') !== 'Never');
  if (risky.some(({ Target, Evaluation }) => Target?.RequiresRecreation === 'Always' && Evaluation === 'Static')) {
    return 'True';
  }
  return risky.length > 0 ? 'Conditional' : 'False';
}

function detailsOf(comparison: Comparison): ResourceChangeDetail[] {
  const { stack, to, current, blueprint } = comparison;
  const { region } = stack;
  const { definition, symbolic: after } = blueprint;
  const before = isOn(region, 'pinShowsRow') ? current.blueprint.symbolic : withoutPins(comparison);
  const details: ResourceChangeDetail[] = [];
  for (const name of new Set([...Object.keys(before.Properties), ...Object.keys(after.Properties)])) {
    const RequiresRecreation = recreationOf(definition.Type, name, before.Properties, after.Properties);
    const values = [member(before.Properties, name), member(after.Properties, name)] as const;
    const target = { Attribute: 'Properties', Name: name, RequiresRecreation } as const;
    details.push(...causesOf(comparison, target, member(definition.Properties, name) ?? values[1], ...values));
  }
  for (const attribute of RESOURCE_ATTRIBUTES) {
    const isPolicy = POLICIES.some((policy) => policy === attribute);
    if (isPolicy && !isOn(region, 'policyOnlyEditIsAChange')) continue;
    const RequiresRecreation = isPolicy && !isOn(region, 'policyDetailSaysNever') ? undefined : 'Never';
    const target = { Attribute: attribute, RequiresRecreation } as const;
    details.push(...causesOf(comparison, target, definition[attribute], before[attribute], after[attribute]));
  }
  if (before.Metadata === undefined && after.Metadata !== undefined && isOn(region, 'firstMetadataListsPolicies')) {
    for (const Attribute of ['UpdatePolicy', 'CreationPolicy'] as const) {
      const Target = { Attribute, RequiresRecreation: 'Never' } as const;
      details.push({ Target, Evaluation: 'Static', ChangeSource: 'DirectModification' });
    }
  }
  if (typeSpec(definition.Type)?.tagProperty && !sameValue(current.stackTags, to.tags)) {
    details.push({ Target: { Attribute: 'Tags', RequiresRecreation: 'Never' }, Evaluation: 'Static' });
  }
  if (definition.Type === NESTED_STACK) {
    const Target = { Attribute: 'Properties', RequiresRecreation: 'Never' } as const;
    details.push({ Target, Evaluation: 'Dynamic', ChangeSource: 'Automatic' });
  }
  return details;
}

/** The resource as it was, but already in the new words wherever they give the value that it has. */
function withoutPins({ stack, to, plan, current, blueprint }: Comparison): Declared {
  const scope = previewEvaluator(stack, to, newTrace(), (id, attribute) => knownValue(stack, plan, id, attribute));
  const resolved = declare(scope, blueprint.definition);
  const { symbolic } = current.blueprint;
  const reworded = (path: string[]) => {
    const isKept = sameValue(memberAt(current.declared, path), memberAt(resolved, path));
    return memberAt(isKept ? blueprint.symbolic : symbolic, path);
  };
  const Properties = mapValues(symbolic.Properties, (_, name) => reworded(['Properties', name]));
  return { ...mapValues(symbolic, (_, attribute) => reworded([attribute])), Properties };
}

function causesOf(
  comparison: Comparison,
  Target: ResourceTargetDefinition,
  expression: unknown,
  before: unknown,
  after: unknown,
): ResourceChangeDetail[] {
  const { stack, to, plan } = comparison;
  const trace = newTrace();
  previewEvaluator(stack, to, trace).value(expression);
  const details: ResourceChangeDetail[] = [];
  if (isEdited(comparison, before, after)) {
    const moved = [...trace.parameters].filter((name) => {
      const earlier = stack.deployment?.parameters.get(name);
      return earlier && earlier.value !== to.parameters.get(name)?.value;
    });
    for (const CausingEntity of moved) {
      details.push({ Target, Evaluation: 'Static', ChangeSource: 'ParameterReference', CausingEntity });
    }
    details.push({ Target, Evaluation: moved.length > 0 ? 'Dynamic' : 'Static', ChangeSource: 'DirectModification' });
  }
  for (const { logicalId, attribute } of trace.references) {
    const cause = plan.get(logicalId);
    const CausingEntity = attribute ? `${logicalId}.${attribute}` : logicalId;
    if (!cause || (!attribute && cause.replacement === 'False')) continue;
    if (details.some((detail) => detail.CausingEntity === CausingEntity)) continue;
    const Evaluation = cause.action === 'Add' || cause.replacement === 'True' ? 'Static' : 'Dynamic';
    details.push({
      Target,
      Evaluation,
      ChangeSource: attribute ? 'ResourceAttribute' : 'ResourceReference',
      CausingEntity,
    });
  }
  return details;
}

function isEdited({ stack: { region }, current }: Comparison, before: unknown, after: unknown): boolean {
  const shown = (value: unknown) =>
    mapLeaves(value, (leaf) => (typeof leaf === 'string' ? withoutNonAscii(leaf) : leaf));
  if (!sameValue(before, after)) {
    return !isOn(region, 'changeSetHidesLostCharacters') || !sameValue(shown(before), shown(after));
  }
  if (!isOn(region, 'changeSetShowsMovedSsmReference')) return false;
  const remembered = Object.entries(ssmValuesIn(region, after)).filter(([name]) => name in current.ssmValues);
  return remembered.some(([name, value]) => current.ssmValues[name] !== value);
}
