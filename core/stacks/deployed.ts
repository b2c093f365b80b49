import { factsOf } from '../catalog/facts.ts';
import { identifyingProperties } from '../catalog/identifying-properties.ts';
import { deriveAttribute } from '../catalog/types.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import { NESTED_STACK_TYPE, type Stack, type StackResource } from '../model/stack.ts';
import type { Fields } from '../model/values.ts';
import { parseTemplate, type Template } from '../template/parse.ts';
import { type ReferenceGraph, referenceGraph } from '../template/references.ts';
import { createResolver, type Resolver } from '../template/resolve.ts';

/** A stack as CloudFormation holds it. The template and what it resolves to can hold secrets: never store them. */ import { writtenOf } from './written.ts';

export interface DeployedStack {
  stack: Stack;
  resources: StackResource[];
  /** The `Processed` stage, which has the resources that transforms generate. */
  templateText: string;
  /** The `Original` stage, where it has been read already. */
  originalText?: string;
  template: Template;
  resolver: Resolver;
  /** Only the references in force under the stack's conditions. */
  graph: ReferenceGraph;
}

/** What the caller has read, or begun to read, already. */
export interface KnownParts {
  resources?: StackResource[] | Promise<StackResource[]>;
  templateText?: string;
  /** Attributes that were read from live resources, by logical id. */
  attributes?: ReadonlyMap<string, Fields>;
}

export type TemplateReader = Pick<StackReader, 'describeStack' | 'listResources' | 'getTemplate' | 'listExports'>;

export async function loadDeployed(
  stack: Stack,
  { stacks }: { stacks: TemplateReader },
  known: KnownParts = {},
): Promise<DeployedStack> {
  const [resources, templateText] = await Promise.all([
    known.resources ?? stacks.listResources(stack.id),
    known.templateText ?? stacks.getTemplate(stack.id, 'Processed'),
  ]);
  const template = parseTemplate(templateText);
  const [exports, outputs = []] = await Promise.all([
    templateText.includes('ImportValue') ? stacks.listExports() : undefined,
    nestedOutputs(template, resources, stacks),
  ]);
  const attributes = new Map<string, Fields>([...outputs, ...(known.attributes ?? [])]);
  const resolver = createResolver(template, { stack, resources, exports, attributes }, deriveAttribute);
  return { stack, resources, templateText, template, resolver, graph: referenceGraph(template, resolver.isTrue) };
}

/** The Outputs of those nested stacks that an ordinary resource of this one reads. */
async function nestedOutputs(template: Template, resources: StackResource[], stacks: TemplateReader) {
  const nested = resources.filter(({ type }) => type === NESTED_STACK_TYPE);
  if (nested.length === 0) return undefined;
  const graph = referenceGraph(template);
  const isRead = ({ logicalId }: StackResource) =>
    graph
      .dependantsOf(logicalId)
      .filter(({ section, kind }) => section === 'Resources' && kind === 'GetAtt')
      .some((dependant) => template.Resources[dependant.logicalId]?.Type !== NESTED_STACK_TYPE);
  const entries = nested.filter(isRead).map(async ({ logicalId, physicalId }) => {
    const child = physicalId === undefined ? undefined : await stacks.describeStack(physicalId);
    const outputs = (child?.outputs ?? []).map(({ key, value }) => [`Outputs.${key}`, value] as const);
    return [logicalId, Object.fromEntries(outputs)] as const;
  });
  return new Map(await Promise.all(entries));
}

const NOT_LIVE = new Set(['CREATE_FAILED', 'DELETE_COMPLETE', 'DELETE_SKIPPED']);

/** Whether CloudFormation believes that this resource exists and is the stack's. */
export function isTracked<T extends StackResource>(resource: T): resource is T & { physicalId: string } {
  return resource.physicalId !== undefined && !NOT_LIVE.has(resource.status);
}

/** The properties that the type's probe needs beside the physical id. */
export function identifiersOf({ resolver, template }: DeployedStack, { logicalId, type }: StackResource) {
  const { needs } = factsOf(type);
  // A failed update can leave a resource in the stack that the template lacks. No default can be assumed for it.
  if (!Object.hasOwn(template.Resources, logicalId)) return Object.fromEntries(needs.map((name) => [name, null]));
  return needs.length > 0 ? identifyingProperties(type, resolver.propertiesOf(logicalId)) : {};
}

/** Undefined when the stack holds no live resource of that logical id. */
export function probeTargetOf(deployed: DeployedStack, logicalId: string): ProbeTarget | undefined {
  const resource = deployed.resources.find((candidate) => candidate.logicalId === logicalId);
  if (!resource || !isTracked(resource)) return undefined;
  const { type, physicalId } = resource;
  const owner = { stackId: deployed.stack.id, logicalId };
  return {
    type,
    physicalId,
    owner,
    written: writtenOf(resource, deployed.stack),
    properties: identifiersOf(deployed, resource),
  };
}
