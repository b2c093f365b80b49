import { denialMessage } from '../../iam/authorize.ts';
import type { Caller } from '../../iam/caller.ts';
import { Failure, templateError } from '../failure.ts';
import { ANY_ATTRIBUTE } from '../handlers/custom.ts';
import { deniedCall } from '../handlers/rights.ts';
import { NESTED_STACK, type Reference, type Stack, type Step, type Update } from '../model.ts';
import { isOn } from '../switches.ts';
import { member } from '../template/values.ts';
import { findLive, notFound } from '../types/live.ts';
import { isCustomType } from '../types/specs.ts';

/** Answers `Ref` and `Fn::GetAtt` from what the stack remembers. */
export function rememberedValue(stack: Stack, logicalId: string, attribute: string | undefined): unknown {
  const instance = stack.resources.get(logicalId)?.instance;
  if (!instance) throw templateError(`resource ${logicalId} does not exist in the stack`);
  if (attribute === undefined) return instance.physicalId;
  const { attributes, declared } = instance;
  const value = member(attributes, attribute) ?? member(declared.Properties, attribute) ?? attributes[ANY_ATTRIBUTE];
  if (value === undefined) throw new Failure(`Attribute '${attribute}' does not exist for resource ${logicalId}`);
  return value;
}

/** Whether an update counts the resource as modified, when it decides which references to read live. */
export function isModified(stack: Stack, action: Step['action'] | undefined): boolean {
  if (action === 'record') return isOn(stack.region, 'policyEditReadsReferences');
  return action !== undefined && action !== 'none';
}

/** Reads the targets of references from their services. This is how a deleted resource fails its neighbour's update. */
export function readReferences(
  { stack, steps }: Update,
  actor: Caller,
  references: Reference[],
  fromModified: boolean,
): void {
  const { region } = stack;
  for (const { logicalId, attribute } of references) {
    const record = stack.resources.get(logicalId);
    if (!record?.instance || record.type === NESTED_STACK || isCustomType(record.type)) continue;
    const isNearChange = fromModified || isModified(stack, steps.get(logicalId)?.action);
    const isRead = attribute
      ? isNearChange || isOn(region, 'everyAttributeIsRead')
      : isNearChange && isOn(region, 'refIsReadLive');
    if (!isRead) continue;
    const live = findLive(region, record.type, record.instance.key);
    const denied = attribute && deniedCall(region, actor, { type: record.type, work: 'attribute', resource: live });
    if (live && !denied) {
      record.instance.attributes = { ...live.attributes };
      continue;
    }
    const error = notFound(record.type, record.instance.physicalId);
    if (!attribute) throw error;
    const detail = denied ? denialMessage(actor, denied) : error.detail;
    throw new Failure(`Unable to retrieve ${attribute} attribute for ${record.type}, with error message ${detail}`);
  }
}
