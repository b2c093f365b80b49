import { factsOf } from '../../catalog/facts.ts';
import { idsOf } from '../../model/operation.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import type { ItemFacts, PinObstacle } from '../../model/ticket.ts';
import { textOf } from '../../model/values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { historyOf } from '../../stacks/history.ts';
import { maySpillSecret, recordedValues } from '../../stacks/recorded.ts';
import type { Expression } from '../../template/expressions.ts';
import { expressionsOf, substituted } from '../../template/expressions.ts';
import type { Reference } from '../../template/references.ts';
import { referenceGraph, referencesIn } from '../../template/references.ts';
import type { SchemaOf } from './replacement.ts';
import { replacementAt } from './replacement.ts';

// CloudFormation reads references live, so a deleted resource fails the updates around it. To pin a reference is to
// write its last value in its place: the reader resolves as before, and no longer needs the deleted resource.

/** An expression, and what takes its place. It can hold part of a property: keep it out of tickets and logs. */
export interface Pin extends Expression {
  /** The deleted resources that the expression read. */
  reads: string[];
  /** Their attributes that it read, each as a logical id and a name. */
  attributes?: string[][];
}

export interface Pinning {
  pins: Pin[];
  /** Readers that have to keep a reference to `logicalId`. */
  unpinnable: { logicalId: string; section: Expression['section']; name: string; because: PinObstacle }[];
}

/** Pins every reference in the template's text to what is dead, or says why one cannot be pinned. */
export async function pinReferences(
  deployed: DeployedStack,
  isDead: (reference: Reference) => boolean,
  { stacks, schemaOf }: { stacks: StackReader; schemaOf: SchemaOf },
): Promise<Pinning> {
  const { stack, template, resolver } = deployed;
  const recordedValueOf = recordedValues(deployed, historyOf(stack.id, stacks));

  /** What follows from the physical id that CloudFormation recorded. */
  function derived(reference: Reference): string | undefined {
    const { logicalId, kind, attribute } = reference;
    if (maySpillSecret(reference, template)) return undefined;
    return textOf(resolver.resolve(kind === 'Ref' ? { Ref: logicalId } : { 'Fn::GetAtt': [logicalId, attribute] }));
  }

  async function valueFor(expression: Expression): Promise<{ value: unknown } | { because: PinObstacle }> {
    const { section, name, value } = expression;
    const { Condition } = template[section][name] ?? {};
    const isOff = typeof Condition === 'string' && resolver.isTrue(Condition) === false;
    const inForce = isOff ? [] : referencesIn(value, resolver.isTrue).filter(isDead);
    const type = section === 'Resources' ? template.Resources[name]?.Type : undefined;
    // A change set can show a pin as a replacement. Nobody has proved that it never comes true.
    if (inForce.length > 0 && type && factsOf(type).holdsData && (await replacementAt(type, expression, schemaOf))) {
      return { because: 'fixed-at-creation' };
    }
    if (inForce.every((reference) => derived(reference) !== undefined)) {
      // What a condition switches off is never evaluated, so any text will do there.
      const textFor = (one: Reference) => (isDead(one) ? (derived(one) ?? one.logicalId) : undefined);
      return { value: substituted(value, textFor) };
    }
    const recorded = await recordedValueOf(expression);
    return recorded === undefined ? { because: 'unknown-value' } : { value: recorded };
  }

  const pinning: Pinning = { pins: [], unpinnable: [] };
  for (const expression of expressionsOf(template)) {
    const reads = [...new Set(idsOf(referencesIn(expression.value).filter(isDead)))];
    if (reads.length === 0) continue;
    const { section, name } = expression;
    const found = await valueFor(expression);
    const attributes = referencesIn(expression.value, resolver.isTrue)
      .filter(isDead)
      .flatMap(({ logicalId, attribute }) => (attribute ? [[logicalId, attribute]] : []));
    if ('value' in found) pinning.pins.push({ ...expression, ...found, reads, attributes });
    else pinning.unpinnable.push(...reads.map((logicalId) => ({ logicalId, section, name, ...found })));
  }
  return pinning;
}

/** For each resource: what uses it in the template's text, and which of those references cannot be pinned. */
export function usesIn(deployed: DeployedStack, { unpinnable }: Pinning): (logicalId: string) => ItemFacts['usedBy'] {
  const inText = referenceGraph(deployed.template);
  const obstacles = new Map(unpinnable.map((one) => [`${one.logicalId} ${one.section} ${one.name}`, one.because]));
  return (logicalId) => {
    const uses = new Map<string, ItemFacts['usedBy'][number]>();
    for (const graph of [inText, deployed.graph]) {
      for (const { section, logicalId: name, kind: by } of graph.dependantsOf(logicalId)) {
        const kind = section === 'Outputs' ? 'output' : 'resource';
        const unpinnable = by === 'DependsOn' ? undefined : obstacles.get(`${logicalId} ${section} ${name}`);
        uses.set(`${kind} ${name} ${by}`, { kind, name, by, inForce: graph !== inText, unpinnable });
      }
    }
    return [...uses.values()];
  };
}
