import { parsedJson } from '../model/parsed-json.ts';
import type { StackResource } from '../model/stack.ts';
import { isCustomResource } from '../model/stack.ts';
import type { Fields } from '../model/values.ts';
import { isFields, listOf, own, textOf } from '../model/values.ts';
import type { Expression, Path } from '../template/expressions.ts';
import { hasDoubtfulText } from '../template/lost-text.ts';
import type { Template } from '../template/parse.ts';
import { isNoEcho } from '../template/parse.ts';
import type { Reference } from '../template/references.ts';
import { referencesIn } from '../template/references.ts';
import type { DeployedStack } from './deployed.ts';
import type { History } from './history.ts';

// An attribute such as a stream's ARN follows from nothing, and cannot be read once its resource is gone. But
// CloudFormation wrote down what each reader was given: in the stack's Outputs, and in the reader's events.

const SECRET_ATTRIBUTE = /(Secret(AccessKey|String)?|Password|Token|Credentials?|(Private|Api|Shared|Stream)Key)$/i;
const MASK = '****';
const APPLIED = ['CREATE_COMPLETE', 'UPDATE_COMPLETE', 'IMPORT_COMPLETE'];

/** A wait condition handle's id is a presigned URL, and an AppSync key's ARN ends in the key. */
export const hasSecretId = ({ type }: Pick<StackResource, 'type'>): boolean =>
  type === 'AWS::CloudFormation::WaitConditionHandle' || type === 'AWS::AppSync::ApiKey';

/** Whether what a reference gives may be a secret. Only its provider knows that of a custom resource's attribute. */
export function maySpillSecret({ logicalId, kind, attribute = '' }: Reference, { Resources, Parameters }: Template) {
  const type = Resources[logicalId]?.Type;
  if (type === undefined) return isNoEcho(Parameters[logicalId] ?? {});
  const isOpaque = kind === 'GetAtt' && isCustomResource(type) && !attribute.endsWith('Arn');
  return hasSecretId({ type }) || isOpaque || SECRET_ATTRIBUTE.test(attribute);
}

/** Whether a record is what the declared value resolved to, as far as that is known. Records hold only strings. */
function agrees(declared: unknown, recorded: unknown): boolean {
  if (typeof declared === 'symbol' || declared === null) return true;
  if (Array.isArray(declared)) {
    const isSameLength = Array.isArray(recorded) && recorded.length === declared.length;
    return isSameLength && declared.every((item, index) => agrees(item, recorded[index]));
  }
  if (isFields(declared)) return Object.entries(declared).every(([key, one]) => agrees(one, own(recorded, key)));
  return textOf(declared) === textOf(recorded);
}

/** The properties that CloudFormation last applied to a resource, with every reference resolved. */
export async function lastRecordOf(name: string, history: History, isWanted = (_: Fields) => true) {
  for await (const { logicalId, status, properties } of history) {
    const record = logicalId === name && APPLIED.includes(status) ? parsedJson(properties) : undefined;
    if (isFields(record) && isWanted(record)) return record;
  }
  return undefined;
}

/** Gives an expression's last value as CloudFormation recorded it. Undefined if that is unknown or may be secret. */
export function recordedValues(deployed: DeployedStack, history: History): (at: Expression) => Promise<unknown> {
  const { stack, template, resolver } = deployed;

  /** After a failed update the newest event can be of the other template, so a record must agree with this one. */
  async function inEvents({ name, path: [attribute, ...path] }: Expression): Promise<unknown> {
    const [property] = path;
    if (attribute !== 'Properties' || typeof property !== 'string') return undefined;
    const declared = resolver.propertiesOf(name)[property];
    const recorded = await lastRecordOf(name, history, (record) => agrees(declared, own(record, property)));
    return recorded && follow(template.Resources[name]?.Properties, recorded, path);
  }

  /** `AWS::NoValue` drops out of a list, which moves up what comes after it. */
  function follow(written: unknown, recorded: unknown, [step, ...rest]: Path): unknown {
    if (step === undefined) return recorded;
    if (typeof step === 'string') return follow(own(written, step), own(recorded, step), rest);
    const items = listOf(written);
    const index = listOf(resolver.resolve(items.slice(0, step))).length;
    return follow(items[step], listOf(recorded)[index], rest);
  }

  return async (expression) => {
    const { section, name, path, value } = expression;
    if (referencesIn(value, resolver.isTrue).some((reference) => maySpillSecret(reference, template))) return undefined;
    const output = path.join() === 'Value' ? stack.outputs.find(({ key }) => key === name)?.value : undefined;
    const recorded = section === 'Outputs' ? output : await inEvents(expression);
    const text = JSON.stringify(recorded) ?? MASK;
    return text.includes(MASK) || hasDoubtfulText(recorded) ? undefined : recorded;
  };
}
