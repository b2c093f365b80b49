import { factsOf } from '../../catalog/facts.ts';
import { identifierPartsOf } from '../../catalog/identifier-parts.ts';
import { UnwedgeError } from '../../model/errors.ts';
import { groupBy } from '../../model/group-by.ts';
import { memoized } from '../../model/once.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import { isCustomResource, NESTED_STACK_TYPE } from '../../model/stack.ts';
import type { AffectedReader, Consequences, Effect } from '../../model/ticket.ts';
import { EFFECTS } from '../../model/ticket.ts';
import type { Family, Relative } from '../../stacks/family.ts';
import type { Expression } from '../../template/expressions.ts';
import { expressionsOf, propertyAt } from '../../template/expressions.ts';
import type { Reference } from '../../template/references.ts';
import { referencesIn } from '../../template/references.ts';
import { searchParameterReaders } from './parameter-readers.ts';
import type { SchemaOf } from './replacement.ts';
import { replacementAt } from './replacement.ts';

// A resource that comes back under a new id changes its readers, and replaces those that are tied to the old one.
// Each replacement is a new id in turn, and Outputs and parameters carry them on to parents, children and siblings.
// Parameter Store carries them to any stack of the region, at that stack's next deploy.

/** Which of a resource's or parameter's values change. */
type Changed = (reference: Reference) => boolean;

export const EVERY_VALUE: Changed = () => true;

/** An update in place keeps a resource's id and attributes, but for those that count its versions. */
export const movesWithUpdates = (attribute = ''): boolean => /Version|Revision/.test(attribute);

/** An attribute can also give back a property, as the `Value` of an SSM parameter does. */
export function echoes(property: string, attribute = ''): boolean {
  const stem = (name: string) => name.replace(/\..*/, '').replace(/(?<=.)(Id|Arn)?s?$/, '');
  return stem(attribute) === stem(property);
}

const PARAMETER_TYPE = 'AWS::SSM::Parameter';

const physicalIdOf = ({ deployed }: Relative, name: string): string | undefined =>
  deployed.resources.find(({ logicalId }) => logicalId === name)?.physicalId;

/** A replacement is made before the old resource goes, so it fails if the template gives both the same name. */
function keepsName(stack: Relative, { logicalId, resourceType, effect, properties }: AffectedReader): boolean {
  // A name that is only part of the identifier is free under a new parent. Data is the graver reason.
  const isWholeId = identifierPartsOf(resourceType)?.length === 1;
  if (effect !== 'replaced' || !isWholeId || factsOf(resourceType).holdsData) return false;
  const names = Object.entries(stack.deployed.resolver.propertiesOf(logicalId)).filter(
    ([key, value]) => key.endsWith('Name') && value !== undefined && value === physicalIdOf(stack, logicalId),
  );
  return names.length > 0 && !names.some(([key]) => properties.includes(key));
}

const mayLoseData = (type: string, effect: Effect): boolean =>
  effect === 'unknown' || (effect.endsWith('replaced') && Boolean(factsOf(type).holdsData));

interface Ports {
  family: Family;
  stacks: StackReader;
  schemaOf: SchemaOf;
}

/** Gives all that would change, at any remove, if these values of a resource did. What cannot be read is `unknown`. */
export function newIdTracer(start: Relative, { family, stacks, schemaOf }: Ports) {
  const indexes = new Map<string, Map<string, { reference: Reference; expression: Expression }[]>>();
  const importersOf = memoized((exportName: string) => stacks.listImporters(exportName));
  const readersOfParameter = searchParameterReaders(start.deployed.stack.id, stacks);

  function readersIn({ deployed: { stack, template, resolver } }: Relative, logicalId: string) {
    const isInForce = ({ section, name }: Expression) => {
      const { Condition } = template[section][name] ?? {};
      return typeof Condition !== 'string' || resolver.isTrue(Condition) !== false;
    };
    const uses = () =>
      expressionsOf(template)
        .filter(isInForce)
        .flatMap((expression) =>
          referencesIn(expression.value, resolver.isTrue).map((reference) => ({ reference, expression })),
        );
    const index = indexes.get(stack.id) ?? groupBy(uses(), ({ reference }) => reference.logicalId);
    indexes.set(stack.id, index);
    return index.get(logicalId) ?? [];
  }

  return async (logicalId: string, changed: Changed): Promise<Consequences> => {
    const readers = new Map<string, AffectedReader>();
    const followed = new Set<Expression>();
    const parameters = new Map<string, { stack: Relative; name: string }>();
    const reached = new Map<string, Relative>();
    const staleStacks = new Set<string>();
    let reachesParent = false;
    // What a later deploy does is no part of the repair, and matters only if it loses data.
    let isLaterDeploy = false;

    function note(stackPath: string, name: string, resourceType: string, effect: Effect, property?: string): void {
      if (isLaterDeploy && !mayLoseData(resourceType, effect)) return;
      const key = `${stackPath}/${name}`;
      const before = readers.get(key);
      const properties = [...new Set([...(before?.properties ?? []), ...(property ? [property] : [])])].sort();
      const worst = EFFECTS.findLast((one) => one === effect || one === before?.effect) ?? effect;
      readers.set(key, { stackPath, logicalId: name, resourceType, effect: worst, properties });
    }

    const asUnknown = (stack: Relative, name: string) => (error: unknown) => {
      if (!(error instanceof UnwedgeError)) throw error;
      note(stack.path, name, NESTED_STACK_TYPE, 'unknown');
    };

    async function follow(stack: Relative, name: string, isChanged: Changed): Promise<void> {
      for (const { reference, expression } of readersIn(stack, name)) {
        if (!isChanged(reference) || followed.has(expression)) continue;
        followed.add(expression);
        await (expression.section === 'Outputs' ? throughOutput : intoResource)(stack, expression).catch(
          asUnknown(stack, expression.name),
        );
      }
    }

    async function throughOutput(stack: Relative, { name }: Expression): Promise<void> {
      const exportName = stack.deployed.stack.outputs.find(({ key }) => key === name)?.exportName;
      if (exportName) {
        for (const one of await importersOf(exportName)) note(one, one, NESTED_STACK_TYPE, 'imports', name);
      }
      const parent = await family.parentOf(stack);
      const isThisOutput: Changed = ({ attribute = `Outputs.${name}` }) => attribute === `Outputs.${name}`;
      const isRead: Changed = (reference) => reference.kind === 'GetAtt' && isThisOutput(reference);
      if (!parent || !readersIn(parent, parent.logicalId).some(({ reference }) => isRead(reference))) return;
      reachesParent ||= !isLaterDeploy && stack.path === start.path;
      await follow(parent, parent.logicalId, isRead);
    }

    async function intoResource(stack: Relative, expression: Expression): Promise<void> {
      const { name, path } = expression;
      const type = stack.deployed.template.Resources[name]?.Type ?? '';
      const property = propertyAt(expression);
      if (type === NESTED_STACK_TYPE) {
        note(stack.path, name, type, 'updated', property);
        const child = property === 'Parameters' ? await family.childOf(stack, name) : undefined;
        const keys = path[2] === undefined ? Object.keys(child?.deployed.template.Parameters ?? {}) : [`${path[2]}`];
        for (const key of child ? keys : []) await follow(child as Relative, key, EVERY_VALUE);
        return;
      }
      const replacement = await replacementAt(type, expression, schemaOf);
      const effect = replacement === 'always' ? 'replaced' : replacement && 'may-be-replaced';
      reached.set(stack.path, stack);
      const isProvider = isCustomResource(type) && property === 'ServiceToken';
      note(stack.path, name, type, isProvider ? 'loses-provider' : (effect ?? 'updated'), property);
      const stored = type === PARAMETER_TYPE && property === 'Value' && physicalIdOf(stack, name);
      if (stored) parameters.set(stored, { stack, name });
      const isMoved: Changed = ({ attribute }) => movesWithUpdates(attribute) || echoes(property, attribute);
      await follow(stack, name, replacement ? EVERY_VALUE : isMoved);
    }

    async function throughParameterStore(parameterName: string): Promise<void> {
      for (const { deployed, keys, properties } of await readersOfParameter(parameterName)) {
        const stack = deployed.stack.id === start.deployed.stack.id ? start : { deployed, path: deployed.stack.name };
        if (properties.length > 0 || keys.some((key) => readersIn(stack, key).length > 0)) staleStacks.add(stack.path);
        for (const key of keys) await follow(stack, key, EVERY_VALUE);
        for (const expression of properties) await intoResource(stack, expression);
      }
    }

    await follow(start, logicalId, changed);
    for (const reader of readers.values()) {
      const stack = reached.get(reader.stackPath);
      if (stack && keepsName(stack, reader)) reader.effect = 'keeps-name';
    }
    isLaterDeploy = true;
    for (const [parameterName, { stack, name }] of parameters) {
      await throughParameterStore(parameterName).catch(asUnknown(stack, name));
    }
    return {
      isRead: followed.size > 0,
      readers: [...readers].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, one]) => one),
      reachesParent,
      ...(staleStacks.size > 0 && { staleStacks: [...staleStacks].sort() }),
    };
  };
}
