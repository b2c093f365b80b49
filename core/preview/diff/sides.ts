import { safeTextOf } from '../../model/errors.ts';
import { once } from '../../model/once.ts';
import { NESTED_STACK_TYPE, type Stack } from '../../model/stack.ts';
import { type Fields, own } from '../../model/values.ts';
import { observeByReading } from '../../properties/observe.ts';
import { type DeployedStack, isTracked, loadDeployed, type TemplateReader } from '../../stacks/deployed.ts';
import { parseTemplate } from '../../template/parse.ts';
import type { Sides } from './edits.ts';
import { type GivenParameters, nextParameters } from './parameters.ts';
import type { Read } from './reads.ts';
import type { Caveat } from './report.ts';
import { isTransformed, readTransforms, type Transforms } from './transforms.ts';

/** The stack under each of its templates. `before` is `deployed` unless the new template has transforms. */
export interface Stage extends Sides {
  deployed: DeployedStack;
  transforms?: Transforms;
  /** Parameters that may or may not have another value after the deploy. */
  unsettled: ReadonlySet<string>;
}

interface StageOptions extends GivenParameters {
  /** Without it, an attribute that the template cannot work out stays unknown. */
  read?: Read;
}

export async function loadStage(
  stack: Stack,
  text: string,
  cloud: { stacks: TemplateReader },
  { read, ...given }: StageOptions,
  caveats: Caveat[],
): Promise<Stage> {
  const listExports = once(() =>
    cloud.stacks.listExports().catch((error: unknown) => {
      caveats.push({ explanation: `Imported values are not known: ${safeTextOf(error)}` });
      return new Map<string, string>();
    }),
  );
  const reader = { stacks: { ...cloud.stacks, listExports } };
  const next = parseTemplate(text);
  const [first, originalText] = await Promise.all([
    loadDeployed(stack, reader),
    isTransformed(next, text) ? cloud.stacks.getTemplate(stack.id, 'Original') : undefined,
  ]);
  const { resources } = first;
  const { parameters, unsettled, hasChanged } = nextParameters(first, next, given, caveats);
  const nextStack = { ...stack, parameters };
  const load = (under: Stack, templateText: string, attributes?: Map<string, Fields>) =>
    loadDeployed(under, reader, { resources, templateText, attributes });

  const firstNext = await load(nextStack, text);
  const attributes = read ? await readAttributes(first, firstNext, read, caveats) : new Map<string, Fields>();
  const knowing = (side: DeployedStack) =>
    attributes.size > 0 ? load(side.stack, side.templateText, attributes) : side;
  const [deployed, after] = await Promise.all([knowing(first), knowing(firstNext)]);
  const stage = { deployed, before: deployed, after, unsettled, isCautious: given.isCautious };
  if (originalText === undefined) return stage;
  const before = await load(stack, originalText, attributes);
  return { ...stage, before, transforms: readTransforms(deployed, originalText, after, hasChanged) };
}

/** The attributes that neither template can work out, from one read of each resource that has them. */
async function readAttributes(
  deployed: DeployedStack,
  next: DeployedStack,
  read: Read,
  caveats: Caveat[],
): Promise<Map<string, Fields>> {
  const wanted = new Map<string, Set<string>>();
  for (const { template, resolver } of [deployed, next]) {
    for (const logicalId of Object.keys(template.Resources)) resolver.propertiesOf(logicalId);
    for (const { Value } of Object.values(template.Outputs)) resolver.resolve(Value);
    for (const { logicalId, attribute } of resolver.missingAttributes()) {
      wanted.set(logicalId, (wanted.get(logicalId) ?? new Set<string>()).add(attribute));
    }
  }
  const { stack, resources, resolver } = deployed;
  const readable = resources.filter(isTracked).filter(({ type }) => type !== NESTED_STACK_TYPE);
  const entries = readable.map(async ({ logicalId, type, physicalId }): Promise<[string, Fields][]> => {
    const names = [...(wanted.get(logicalId) ?? [])];
    if (names.length === 0) return [];
    const owner = { stackId: stack.id, logicalId };
    const seen = await observeByReading(
      { type, physicalId, owner, properties: resolver.propertiesOf(logicalId) },
      read,
    );
    if ('live' in seen) {
      return [[logicalId, Object.fromEntries(names.map((name) => [name, name.split('.').reduce(own, seen.live)]))]];
    }
    if (seen.detail) caveats.push({ logicalId, explanation: `${names.join(', ')} could not be read: ${seen.detail}` });
    return [];
  });
  return new Map((await Promise.all(entries)).flat());
}
