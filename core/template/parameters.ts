import { placeOfStack, urlSuffixOf } from '../model/place.ts';
import type { Stack } from '../model/stack.ts';
import { childrenOf, listOf, own, textOf } from '../model/values.ts';
import { isNoEcho, type Template, type TemplateParameter } from './parse.ts';
import { referencesIn } from './references.ts';
import { NO_ECHO, UNRESOLVED } from './unresolved.ts';

export type StackValues = Pick<Stack, 'id' | 'name' | 'parameters' | 'notificationArns'>;

/** What `Ref` gives for each parameter and pseudo parameter of a deployed stack. */
export function parameterValues(template: Template, stack: StackValues): Map<string, unknown> {
  const { partition, account, region } = placeOfStack(stack.id);
  const values = new Map<string, unknown>([
    ['AWS::AccountId', account],
    ['AWS::NotificationARNs', stack.notificationArns],
    ['AWS::NoValue', undefined],
    ['AWS::Partition', partition],
    ['AWS::Region', region],
    ['AWS::StackId', stack.id],
    ['AWS::StackName', stack.name],
    ['AWS::URLSuffix', urlSuffixOf(partition) ?? UNRESOLVED],
  ]);
  const deployed = new Map(stack.parameters.map((parameter) => [parameter.key, parameter]));
  for (const [key, declared] of Object.entries(template.Parameters)) {
    values.set(key, parameterValue(declared, deployed.get(key)));
  }
  return values;
}

function parameterValue(declared: TemplateParameter, deployed: Stack['parameters'][number] | undefined): unknown {
  if (isNoEcho(declared) || deployed?.value === '****') return NO_ECHO;
  const type = textOf(declared.Type) ?? '';
  const value = type.startsWith('AWS::SSM::Parameter::Value<') ? deployed?.resolvedValue : deployed?.value;
  if (value === undefined) return UNRESOLVED;
  return /List<|CommaDelimitedList/.test(type) ? value.split(',').map((item) => item.trim()) : value;
}

/** Whether a parameter supplies or selects any part of a value as it is written in the template. */
export function usesParameter(template: Template, value: unknown): boolean {
  const pending = new Set([value]);
  const followConditions = (part: unknown): void => {
    const name = listOf(own(part, 'Fn::If'))[0] ?? own(part, 'Condition');
    if (typeof name === 'string') pending.add(template.Conditions[name]);
    for (const child of childrenOf(part)) followConditions(child);
  };
  for (const part of pending) {
    if (referencesIn(part).some(({ logicalId }) => logicalId in template.Parameters)) return true;
    followConditions(part);
  }
  return false;
}
