import { cloudFormationControls, type PlantedFailure } from '../controls.ts';
import { inspect } from '../drift/inspect.ts';
import { ssmValuesIn } from '../dynamic-references.ts';
import { Failure, reasonOf } from '../failure.ts';
import { customHandler } from '../handlers/custom.ts';
import type { Job } from '../handlers/handler.ts';
import { nativeHandler } from '../handlers/native.ts';
import { nestedHandler, updateChild } from '../handlers/nested.ts';
import {
  type Blueprint,
  type Desired,
  type Identity,
  type Instance,
  NESTED_STACK,
  type Operation,
  RESOURCE_ATTRIBUTES,
  type Stack,
  type Step,
  type Update,
} from '../model.ts';
import { declare, liveEvaluator, newTrace } from '../scope.ts';
import { isOn } from '../switches.ts';
import { changedKeys, sameValue } from '../template/values.ts';
import { findLive } from '../types/live.ts';
import { recreationOf } from '../types/replacement.ts';
import { isCustomType, typeSpec } from '../types/specs.ts';
import { setResourceStatus, shownProperties } from './operation.ts';
import { isModified, readReferences, rememberedValue } from './references.ts';
import { enforceStackPolicy } from './stack-policy.ts';

const REPLACING = 'Requested update requires the creation of a new physical resource; hence creating one.';

export function leafHandlerOf(type: string) {
  return isCustomType(type) ? customHandler : nativeHandler;
}

export function handlerOf(type: string) {
  return type === NESTED_STACK ? nestedHandler : leafHandlerOf(type);
}

export function throwIfPlanted({ stack, record }: Job, action: PlantedFailure['action']): void {
  const reason = cloudFormationControls(stack.region.world).takeFailure(stack, record.logicalId, action);
  if (reason !== undefined) throw new Failure(reason);
}

/** Brings one resource to its blueprint, and notes in the update's steps what was done. */
export async function applyResource(
  update: Update,
  operation: Operation,
  blueprint: Blueprint,
  imports: Set<string>,
): Promise<Step> {
  const { stack, to } = update;
  const { logicalId, definition } = blueprint;
  const record = stack.resources.get(logicalId) ?? {
    logicalId,
    type: definition.Type,
    status: 'CREATE_IN_PROGRESS',
    updatedAt: stack.createdAt,
  };
  stack.resources.set(logicalId, record);
  const drift = update.revertDrift ? inspect(stack, record)?.StackResourceDriftStatus : undefined;
  const lost = drift === 'DELETED' && isOn(stack.region, 'revertDriftRecreates') ? record.instance : undefined;
  if (lost) record.instance = undefined;
  const job: Job = { stack, operation, record };
  const step: Step = { record, lost, before: record.instance, action: record.instance ? 'none' : 'create' };
  const verb = step.before ? 'UPDATE' : 'CREATE';
  update.steps.set(logicalId, step);

  const scope = liveEvaluator(stack, to, { ...newTrace(), imports }, (id, name) => rememberedValue(stack, id, name));
  const desire = (): Desired => {
    const declared = declare(scope, definition);
    return { blueprint, declared, stackTags: to.tags, ssmValues: ssmValuesIn(stack.region, declared.Properties) };
  };
  try {
    readReferences(
      update,
      operation.actor,
      blueprint.references,
      !step.before || isModified(stack, actionFor(stack, step.before, desire())),
    );
    const desired = desire();
    job.properties = shownProperties(desired);
    if (step.before) step.action = actionFor(stack, step.before, desired);
    if (step.before && drift === 'MODIFIED' && step.action !== 'replace') {
      step.action = 'update';
      step.liveBefore = findLive(stack.region, record.type, step.before.key)?.properties;
    }
    if (step.before && step.action === 'none') {
      record.instance = { ...step.before, ...desired };
      return step;
    }
    await setResourceStatus(job, `${verb}_IN_PROGRESS`, step.action === 'replace' ? REPLACING : undefined);
    if (operation.isCancelled) throw new Failure(`Resource ${step.before ? 'update' : 'creation'} cancelled`);
    const { physicalId, key, attributes } = await callHandler(job, step, desired);
    record.instance = { ...desired, physicalId, key, attributes };
    const isMade = step.action === 'create' || step.action === 'replace';
    if (step.before && step.before.key !== key) step.action = 'replace';
    if (isMade) await setResourceStatus(job, `${verb}_IN_PROGRESS`, 'Resource creation Initiated');
    if (!step.before) throwIfPlanted(job, 'stabilize');
    await setResourceStatus(job, `${verb}_COMPLETE`);
  } catch (error) {
    step.failed = true;
    await setResourceStatus(job, `${verb}_FAILED`, reasonOf(error));
  }
  return step;
}

function actionFor({ region }: Stack, current: Instance, desired: Desired): Step['action'] {
  const type = desired.blueprint.definition.Type;
  const [before, after] = [current.declared, desired.declared];
  const changed = changedKeys(before.Properties, after.Properties);
  if (changed.some((name) => recreationOf(type, name, before.Properties, after.Properties) === 'Always')) {
    return 'replace';
  }
  const isRetagged = typeSpec(type)?.tagProperty !== undefined && !sameValue(current.stackTags, desired.stackTags);
  if (changed.length > 0 || isRetagged || type === NESTED_STACK) return 'update';
  if (!sameValue(current.ssmValues, desired.ssmValues)) return 'update';
  const isReworded = !sameValue(current.blueprint.symbolic.Properties, desired.blueprint.symbolic.Properties);
  if (isReworded && isOn(region, 'pinCallsHandler')) return 'update';
  const edited = RESOURCE_ATTRIBUTES.filter((attribute) => !sameValue(before[attribute], after[attribute]));
  if (edited.includes('Metadata') && !isCustomType(type) && isOn(region, 'metadataEditCallsHandler')) return 'update';
  return edited.length > 0 ? 'record' : 'none';
}

function callHandler(job: Job, step: Step, desired: Desired): Identity | Promise<Identity> {
  const { stack, record } = job;
  const { before, action } = step;
  throwIfPlanted(job, before ? 'update' : 'create');
  if (!before) return handlerOf(record.type).create(job, desired);
  if (action !== 'record' || isOn(stack.region, 'stackPolicyCoversPolicyEdits')) {
    enforceStackPolicy(stack, record, action === 'replace' ? 'Replace' : 'Modify');
  }
  if (action === 'record') return before;
  if (action === 'replace') {
    if (!stack.disableRollback) return handlerOf(record.type).create(job, desired);
    throw new Failure('Replacement type updates not supported on stack with disable-rollback.');
  }
  step.desired = desired;
  if (record.type === NESTED_STACK) return updateChild(job, step, before, desired);
  return leafHandlerOf(record.type).update(job, before, desired);
}
