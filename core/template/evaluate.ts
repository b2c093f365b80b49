import { intrinsicOf, isFields, listOf, own, textOf } from '../model/values.ts';
import { hasDynamicReference } from './dynamic-references.ts';
import { TEMPLATE_LIMITS } from './limits.ts';
import type { Template } from './parse.ts';
import { applyPureFunction } from './pure-functions.ts';
import { readSub, splitAttribute } from './substitution.ts';
import { DYNAMIC_REFERENCE, UNRESOLVED, unknownFrom } from './unresolved.ts';

/** What the template cannot tell by itself. */
export interface Scope {
  ref(name: string): unknown;
  attribute(logicalId: string, name: string): unknown;
  importValue(name: string): unknown;
  isTrue(condition: string): boolean | undefined;
  /** Sees each text that holds a dynamic reference, with GAP for the parts that are not known. */
  onDynamicText?(text: string): void;
}

export const GAP = '\0';

/** Evaluates intrinsic functions. `AWS::NoValue` gives undefined, and is dropped from what holds it. */
export function evaluate(root: unknown, template: Template, scope: Scope): unknown {
  // Nested functions can double a value at each level, so all that they build draws on these allowances.
  let charactersLeft = TEMPLATE_LIMITS.characters;
  let valuesLeft = TEMPLATE_LIMITS.values;

  function evaluated(value: unknown): unknown {
    const intrinsic = intrinsicOf(value);
    if (intrinsic) return call(intrinsic.name, intrinsic.argument);
    if (own(value, 'Fn::Transform') !== undefined) return UNRESOLVED;
    return mapChildren(value, evaluated);
  }

  /** Dynamic references are often joined from pieces, so they are hidden only once the text is whole. */
  function hidden(value: unknown): unknown {
    if (--valuesLeft < 0) return UNRESOLVED;
    if (typeof value !== 'string') return mapChildren(value, hidden);
    if (!hasDynamicReference(value)) return value;
    scope.onDynamicText?.(value);
    return DYNAMIC_REFERENCE;
  }

  function call(name: string, argument: unknown): unknown {
    if (name === 'Fn::If') return choose(listOf(argument));
    if (name === 'Fn::Sub') return substitute(argument);
    if (name === 'Fn::FindInMap') return findInMap(listOf(argument));
    const input = evaluated(argument);
    if (name === 'Fn::Join') return join(listOf(input));
    if (name === 'Fn::GetAtt') return getAtt(listOf(input));
    if (name === 'Ref' || name === 'Fn::ImportValue') {
      const key = textOf(hidden(input));
      if (key === undefined) return unknownFrom(hidden(input));
      return name === 'Ref' ? scope.ref(key) : scope.importValue(key);
    }
    const result = applyPureFunction(name, hidden(input));
    return typeof result !== 'string' || spend(result.length) ? result : UNRESOLVED;
  }

  function spend(characters: number): boolean {
    charactersLeft -= characters;
    return charactersLeft >= 0;
  }

  function choose([condition, whenTrue, whenFalse]: unknown[]): unknown {
    const truth = typeof condition === 'string' ? scope.isTrue(condition) : undefined;
    return truth === undefined ? UNRESOLVED : evaluated(truth ? whenTrue : whenFalse);
  }

  function getAtt(path: unknown[]): unknown {
    const names = path.map(textOf);
    if (names.includes(undefined)) return unknownFrom(path);
    const [logicalId, attribute] = splitAttribute(names.join('.'));
    return attribute === undefined ? UNRESOLVED : scope.attribute(logicalId, attribute);
  }

  function findInMap(argument: unknown[]): unknown {
    const path = argument.slice(0, 3).map((key) => hidden(evaluated(key)));
    const [map, first, second] = path.map(textOf);
    if (map === undefined || first === undefined || second === undefined) return unknownFrom(path);
    const found = own(own(template.Mappings[map], first), second);
    if (found !== undefined) return intrinsicOf(found) ? UNRESOLVED : found;
    const fallback = own(argument[3], 'DefaultValue');
    return fallback === undefined ? UNRESOLVED : evaluated(fallback);
  }

  function substitute(argument: unknown): unknown {
    const sub = readSub(argument);
    if (!sub) return UNRESOLVED;
    const variables = new Map(Object.entries(sub.variables).map(([name, value]) => [name, evaluated(value)]));
    const lookUp = (name: string) => {
      if (variables.has(name)) return variables.get(name);
      // Under AWS::LanguageExtensions the map can itself be a function, which hides the names that it binds.
      if (intrinsicOf(sub.variables)) return UNRESOLVED;
      return name.includes('.') ? getAtt([name]) : scope.ref(name);
    };
    return join(['', sub.parts.map((part) => (typeof part === 'string' ? part : lookUp(part.variable)))]);
  }

  function join([separator, parts]: unknown[]): unknown {
    const delimiter = textOf(separator);
    if (delimiter === undefined || !Array.isArray(parts)) return unknownFrom([separator, parts]);
    const texts = parts.map(textOf);
    if (!spend(texts.reduce((sum, text) => sum + (text?.length ?? 0) + delimiter.length, 0))) return UNRESOLVED;
    const text = texts.map((part) => part ?? GAP).join(delimiter);
    return texts.includes(undefined) ? unknownFrom([parts, hidden(text)]) : text;
  }

  return hidden(evaluated(root));
}

function mapChildren(value: unknown, change: (child: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change).filter((item) => item !== undefined);
  if (!isFields(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, change(child)]);
  return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
}

/** The truth of a condition's definition; undefined when it cannot be decided. */
export function evaluateCondition(definition: unknown, template: Template, scope: Scope): boolean | undefined {
  const named = own(definition, 'Condition');
  if (typeof named === 'string') return scope.isTrue(named);
  const { name, argument } = intrinsicOf(definition) ?? {};
  if (name === 'Fn::Equals') {
    const sides = listOf(argument).map((side) => evaluate(side, template, scope));
    const [left, right] = sides.map(textOf);
    return left === undefined || right === undefined ? undefined : left === right;
  }
  if (name === 'Fn::And' || name === 'Fn::Or' || name === 'Fn::Not') {
    const truths = listOf(argument).map((operand) => evaluateCondition(operand, template, scope));
    if (name === 'Fn::Not') return truths[0] === undefined ? undefined : !truths[0];
    const decisive = name === 'Fn::Or';
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  const text = textOf(evaluate(definition, template, scope));
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}
