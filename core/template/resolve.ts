import { type Place, placeOfStack } from '../model/place.ts';
import type { StackResource } from '../model/stack.ts';
import { type Fields, intrinsicOf, isFields, own } from '../model/values.ts';
import { type DynamicReference, dynamicReferencesIn } from './dynamic-references.ts';
import { evaluate, evaluateCondition, GAP, type Scope } from './evaluate.ts';
import { parameterValues, type StackValues, usesParameter } from './parameters.ts';
import type { Template } from './parse.ts';
import { UNRESOLVED } from './unresolved.ts';

export interface DeployedResource {
  type: string;
  physicalId: string;
  place: Place;
  /** A declared property, resolved; undefined when it is left out. */
  property(name: string): unknown;
}

export type DeriveAttribute = (resource: DeployedResource, attribute: string) => string | undefined;

export interface ResolverInput {
  stack: StackValues;
  resources: readonly Pick<StackResource, 'logicalId' | 'physicalId'>[];
  /** Values by export name. */
  exports?: ReadonlyMap<string, string>;
  /** By logical id, then by attribute name, such as `Outputs.Url`. These outrank derived ones. */
  attributes?: ReadonlyMap<string, Fields>;
}

const DELETION_POLICIES = ['Delete', 'Retain', 'RetainExceptOnCreate', 'Snapshot'] as const;
export type DeletionPolicy = (typeof DELETION_POLICIES)[number];

export interface Resolver {
  resolve(value: unknown): unknown;
  /** If the whole of Properties is a function that cannot be resolved, its name is the one, unresolved, key. */
  propertiesOf(logicalId: string): Fields;
  isTrue(condition: string): boolean | undefined;
  /** Whether the resource's condition holds. Where that cannot be decided, whether the stack lists it. */
  isActive(logicalId: string): boolean;
  /** With the type's default; undefined when it cannot be resolved. */
  deletionPolicyOf(logicalId: string): DeletionPolicy | undefined;
  /** Whether an update that removes the resource is certain to leave it alone. */
  isRetained(logicalId: string): boolean;
  /** Those in force whose text is fully known. */
  dynamicReferencesOf(logicalId: string): DynamicReference[];
  /** Takes a value as it is written in the template. */
  usesParameter(value: unknown): boolean;
  /** Those wanted so far and not supplied. Fetch them and make a new resolver to know more. */
  missingAttributes(): { logicalId: string; attribute: string }[];
}

/** Conditions and attributes can name each other in a chain. A longer one stays unresolved. */
const LONGEST_CHAIN = 10;

/** Gives the values a template had when it was deployed, and a symbol for each one that is not certain. */
export function createResolver(template: Template, input: ResolverInput, derive: DeriveAttribute): Resolver {
  const place = placeOfStack(input.stack.id);
  const parameters = parameterValues(template, input.stack);
  const physicalIds = new Map(input.resources.map(({ logicalId, physicalId }) => [logicalId, physicalId]));
  const missingAttributes: { logicalId: string; attribute: string }[] = [];
  const known = new Map<string, unknown>();
  let chain = 0;

  function once(key: string, compute: () => unknown): unknown {
    if (known.has(key)) return known.get(key);
    if (chain >= LONGEST_CHAIN) return undefined;
    known.set(key, undefined);
    chain++;
    known.set(key, compute());
    chain--;
    return known.get(key);
  }

  function findAttribute(logicalId: string, attribute: string): unknown {
    const type = template.Resources[logicalId]?.Type;
    const physicalId = physicalIds.get(logicalId);
    const supplied = own(input.attributes?.get(logicalId), attribute);
    if (supplied !== undefined || !type || !physicalId) return supplied;
    const property = (name: string) => propertyOf(logicalId, name);
    const derived = derive({ type, physicalId, place, property }, attribute);
    if (derived === undefined) missingAttributes.push({ logicalId, attribute });
    return derived;
  }

  const scope: Scope = {
    ref: (name) => (parameters.has(name) ? parameters.get(name) : physicalIds.get(name) || UNRESOLVED),
    attribute: (logicalId, name) => once(`${logicalId}.${name}`, () => findAttribute(logicalId, name)) ?? UNRESOLVED,
    importValue: (name) => input.exports?.get(name) ?? UNRESOLVED,
    isTrue(name) {
      const truth = once(`?${name}`, () => evaluateCondition(template.Conditions[name], template, scope));
      return typeof truth === 'boolean' ? truth : undefined;
    },
  };
  const resolve = (value: unknown) => evaluate(value, template, scope);

  function propertyOf(logicalId: string, name: string): unknown {
    const declared = template.Resources[logicalId]?.Properties;
    if (!intrinsicOf(declared) && !own(declared, 'Fn::Transform')) return resolve(own(declared, name));
    const properties = resolve(declared);
    return typeof properties === 'symbol' ? properties : own(properties, name);
  }

  function deletionPolicyOf(logicalId: string): DeletionPolicy | undefined {
    const resource = template.Resources[logicalId];
    if (!resource) return undefined;
    const declared = resolve(resource.DeletionPolicy);
    if (declared !== undefined && declared !== null) return DELETION_POLICIES.find((policy) => policy === declared);
    if (resource.Type === 'AWS::RDS::DBCluster') return 'Snapshot';
    if (resource.Type !== 'AWS::RDS::DBInstance') return 'Delete';
    const cluster = propertyOf(logicalId, 'DBClusterIdentifier');
    if (typeof cluster === 'symbol') return undefined;
    return cluster === undefined ? 'Snapshot' : 'Delete';
  }

  return {
    resolve,
    deletionPolicyOf,
    isTrue: scope.isTrue,
    propertiesOf(logicalId) {
      const declared = template.Resources[logicalId]?.Properties;
      const properties = resolve(declared) ?? {};
      return isFields(properties) ? properties : { [intrinsicOf(declared)?.name ?? 'Fn::Transform']: UNRESOLVED };
    },
    isActive(logicalId) {
      const resource = template.Resources[logicalId];
      if (resource?.Condition === undefined) return resource !== undefined;
      return scope.isTrue(resource.Condition) ?? physicalIds.has(logicalId);
    },
    isRetained: (logicalId) => deletionPolicyOf(logicalId)?.startsWith('Retain') ?? false,
    dynamicReferencesOf(logicalId) {
      const found = new Map<string, DynamicReference>();
      const onDynamicText = (text: string) => {
        for (const reference of dynamicReferencesIn(text)) {
          const isWhole = !Object.values(reference).join().includes(GAP);
          if (isWhole) found.set(JSON.stringify(reference), reference);
        }
      };
      evaluate(template.Resources[logicalId]?.Properties, template, { ...scope, onDynamicText });
      return [...found.values()];
    },
    usesParameter: (value) => usesParameter(template, value),
    missingAttributes: () => [...missingAttributes],
  };
}
