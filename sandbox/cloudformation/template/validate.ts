import { formatError, templateError } from '../failure.ts';
import { isCustomType, typeSpec } from '../types/specs.ts';
import { callOf, SUBSTITUTION, splitAttribute } from './evaluate.ts';
import type { Template } from './template.ts';
import { listOf, member } from './values.ts';

const PSEUDO_PARAMETER = /^AWS::(AccountId|NotificationARNs|NoValue|Partition|Region|StackId|StackName|URLSuffix)$/;

/** Checks types and names in every branch, as CloudFormation does before it looks at any parameter. */
export function validateReferences(template: Template, absentTypes?: ReadonlySet<string>): void {
  const types = new Set([...template.resources.values()].map((definition) => definition.Type));
  const unrecognized = [...types].filter((type) => absentTypes?.has(type) || (!isCustomType(type) && !typeSpec(type)));
  if (unrecognized.length > 0) throw formatError(`Unrecognized resource types: [${unrecognized.join(', ')}]`);
  const dependsOn = [...template.resources.values()].flatMap((definition) => listOf(definition.DependsOn));
  for (const block of ['Resources', 'Outputs']) {
    const names = new Set(block === 'Resources' ? dependsOn.map(String) : []);
    collectNames(template.document[block], template, names);
    const unresolved = [...names].filter(
      (name) => !template.resources.has(name) && !template.parameters.has(name) && !PSEUDO_PARAMETER.test(name),
    );
    if (unresolved.length > 0) throw unresolvedDependencies(unresolved, block);
  }
}

export function unresolvedDependencies(names: string[], block: string): Error {
  return formatError(`Unresolved resource dependencies [${names.join(', ')}] in the ${block} block of the template`);
}

function collectNames(value: unknown, template: Template, names: Set<string>): void {
  if (typeof value !== 'object' || value === null) return;
  const [name, argument] = callOf(value) ?? [];
  if (name === 'Ref' && typeof argument === 'string') names.add(argument);
  if (name === 'Fn::GetAtt')
    checkAttribute(typeof argument === 'string' ? splitAttribute(argument) : argument, template);
  if (name === 'Fn::Sub') {
    const [text, variables] = listOf(argument);
    for (const [, variable = ''] of typeof text === 'string' ? text.matchAll(SUBSTITUTION) : []) {
      if (variable.startsWith('!') || member(variables, variable.trim()) !== undefined) continue;
      names.add(splitAttribute(variable.trim())[0]);
    }
  }
  for (const item of Object.values(value)) collectNames(item, template, names);
}

function checkAttribute(argument: unknown, template: Template): void {
  const [logicalId, attribute] = listOf(argument);
  if (!logicalId || !attribute) {
    throw templateError(
      'every Fn::GetAtt object requires two non-empty parameters, the resource name and the resource attribute',
    );
  }
  if (typeof logicalId === 'string' && !template.resources.has(logicalId)) {
    throw templateError(`instance of Fn::GetAtt references undefined resource ${logicalId}`);
  }
}
