import { childrenOf, intrinsicOf, listOf, own, textOf } from '../model/values.ts';
import type { Template } from './parse.ts';
import { readSub, splitAttribute } from './substitution.ts';

/** A use of a resource or parameter by name. A variable in `Fn::Sub` counts as the Ref or GetAtt it stands for. */
export interface Reference {
  logicalId: string;
  kind: 'Ref' | 'GetAtt' | 'DependsOn';
  attribute?: string;
}

/** A resource or Output that uses a resource. For an Output, `logicalId` is its key. */
export interface Dependant extends Reference {
  section: 'Resources' | 'Outputs';
}

export interface ReferenceGraph {
  /** The resources that this one uses, once for each way it uses them. */
  referencesOf(logicalId: string): Reference[];
  dependantsOf(logicalId: string): Dependant[];
}

/** Undefined when the condition cannot be decided: both branches count then. */
export type ConditionTest = (condition: string) => boolean | undefined;

/** With `isTrue`, only what is in force. Without it every reference in the text, which is what a removal must clear. */
export function referenceGraph(template: Template, isTrue?: ConditionTest): ReferenceGraph {
  const references = new Map<string, Reference[]>();
  const dependants = new Map<string, Dependant[]>(Object.keys(template.Resources).map((id) => [id, []]));
  for (const section of ['Resources', 'Outputs'] as const) {
    for (const [logicalId, entry] of Object.entries(template[section])) {
      if (typeof entry.Condition === 'string' && isTrue?.(entry.Condition) === false) continue;
      const used = [...referencesIn(Object.values(entry), isTrue), ...dependsOn(entry)].filter((reference) =>
        dependants.has(reference.logicalId),
      );
      if (section === 'Resources') references.set(logicalId, used);
      for (const reference of used) dependants.get(reference.logicalId)?.push({ ...reference, section, logicalId });
    }
  }
  return {
    referencesOf: (logicalId) => references.get(logicalId) ?? [],
    dependantsOf: (logicalId) => dependants.get(logicalId) ?? [],
  };
}

/** Whether anything at all in a value names one of these resources, the bodies of `Fn::ForEach` loops included. */
export function mentionsAny(value: unknown, logicalIds: ReadonlySet<string>): boolean {
  const isNamed = ({ logicalId }: Reference) => logicalIds.has(logicalId);
  const waitsForOne = (part: unknown): boolean =>
    (own(part, 'Type') !== undefined && dependsOn(part).some(isNamed)) || childrenOf(part).some(waitsForOne);
  return referencesIn(value).some(isNamed) || waitsForOne(value);
}

function dependsOn(resource: unknown): Reference[] {
  const names = listOf(own(resource, 'DependsOn')).flatMap((name) => textOf(name) ?? []);
  return [...new Set(names)].map((logicalId) => ({ logicalId, kind: 'DependsOn' }));
}

/** Every distinct Ref and GetAtt within a value, to resources, parameters and pseudo parameters alike. */
export function referencesIn(root: unknown, isTrue?: ConditionTest): Reference[] {
  const found = new Map<string, Reference>();
  const add = (reference: Reference) => found.set(JSON.stringify(reference), reference);
  const addName = (name: string) => {
    const [logicalId, attribute] = splitAttribute(name);
    add(attribute === undefined ? { logicalId, kind: 'Ref' } : { logicalId, kind: 'GetAtt', attribute });
  };

  function walk(value: unknown): void {
    const { name, argument } = intrinsicOf(value) ?? {};
    if (name === 'Ref' || name === 'Fn::GetAtt') {
      const [target, attribute] = listOf(argument).map(textOf);
      if (target !== undefined && attribute !== undefined) addName(`${target}.${attribute}`);
      else if (target !== undefined && (name === 'Ref' || target.includes('.'))) addName(target);
      else if (target !== undefined) add({ logicalId: target, kind: 'GetAtt' });
    } else if (name === 'Fn::Sub') {
      const sub = readSub(argument);
      for (const part of sub?.parts ?? []) {
        if (typeof part !== 'string' && own(sub?.variables, part.variable) === undefined) addName(part.variable);
      }
    } else if (name === 'Fn::If' && Array.isArray(argument) && typeof argument[0] === 'string') {
      const truth = isTrue?.(argument[0]);
      if (truth !== true) walk(argument[2]);
      if (truth !== false) walk(argument[1]);
      return;
    }
    for (const child of childrenOf(value)) walk(child);
  }

  walk(root);
  return [...found.values()];
}
