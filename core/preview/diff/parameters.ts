import { UnwedgeError } from '../../model/errors.ts';
import type { StackParameter } from '../../model/stack.ts';
import { listOf, textOf } from '../../model/values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { isNoEcho, type Template } from '../../template/parse.ts';
import { referencesIn } from '../../template/references.ts';
import type { Caveat } from './report.ts';
import { likeness } from './sameness.ts';

export interface GivenParameters {
  /** The values that the deploy passes. */
  parameters?: readonly StackParameter[];
  /** Parameters that the deploy passes with a value that is not known. */
  unknown?: readonly string[];
  /** Where a parameter may or may not keep its value, leave it unknown instead of taking it to stay. */
  isCautious?: boolean;
}

const isFromSsm = (type: unknown): boolean => String(type).startsWith('AWS::SSM::Parameter::Value<');

export function requireDeclared(parameters: readonly StackParameter[], templates: Template[]): void {
  const stray = parameters.find(({ key }) => !templates.some(({ Parameters }) => key in Parameters));
  if (stray)
    throw new UnwedgeError('BadInput', `No template that is given has a parameter ${JSON.stringify(stray.key)}.`);
}

/** As the deploy tools do: a parameter that is not given keeps its value, and a new one takes its default. */
export function nextParameters(
  { stack, template }: DeployedStack,
  next: Template,
  { parameters: given = [], unknown = [], isCautious = false }: GivenParameters,
  caveats: Caveat[],
) {
  const used = new Set(referencesIn([next.Resources, next.Conditions, next.Outputs]).map(({ logicalId }) => logicalId));
  const unsettled = new Set<string>();
  let hasChanged = false;
  const parameters = Object.entries(next.Parameters).flatMap(([key, declared]): StackParameter[] => {
    const { Type, Default } = declared;
    const say = (words: string) => used.has(key) && caveats.push({ explanation: `Parameter ${key} ${words}.` });
    const [kept, passed] = [stack.parameters, given].map((all) => all.find((parameter) => parameter.key === key));
    if (passed) {
      // The two values cannot be held against each other where either is hidden.
      const isHidden = isNoEcho(declared) || isFromSsm(Type) || (!kept && key in template.Parameters);
      if (isHidden) unsettled.add(key);
      hasChanged ||= passed.value !== kept?.value;
      return [passed];
    }
    // The CLIs keep the deployed value, and a bare UpdateStack takes the new default.
    const isNewDefault = kept !== undefined && likeness(template.Parameters[key]?.Default, Default) === 'different';
    if (unknown.includes(key) || (isCautious && (isNewDefault || isFromSsm(Type)))) {
      unsettled.add(key);
      return [];
    }
    if (isFromSsm(Type)) say('is read from Parameter Store at the deploy, and may have another value by then');
    if (isNewDefault) say('has another default, and is taken to keep its deployed value');
    if (kept) return [kept];
    const hasDefault = Default !== undefined && Default !== null;
    say(
      hasDefault ? 'is new, and is taken to have its default' : 'is new and has no default, so its value is not known',
    );
    return hasDefault ? [{ key, value: listOf(Default).map(textOf).join(',') }] : [];
  });
  return { parameters, unsettled, hasChanged: hasChanged || [...unsettled].some((key) => used.has(key)) };
}
