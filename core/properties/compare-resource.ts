import type { TypeSchema } from '../catalog/schema.ts';
import { once } from '../model/once.ts';
import { placeOfStack } from '../model/place.ts';
import { childrenOf, type Fields } from '../model/values.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { compareStatements, undeclaredPolicies, watchingLists } from './access.ts';
import { isFilledList, mayBeManaged } from './attachments.ts';
import { compareProperties } from './compare/compare.ts';
import { type Comparison, isSame, merge, type Surroundings, type ValueDifference } from './compare/comparison.ts';
import { readFormsOf } from './compare/transforms.ts';
import type { OtherStacks } from './other-stacks.ts';
import { type Effects, effectsIn, effectsOn, keyAliasesIn } from './siblings.ts';

export type ComparedResource = { logicalId: string; type: string; physicalId: string };

export interface Pair {
  declared: Fields;
  live: Fields;
  schema: TypeSchema;
  /** Paths that reads of the type are known to return. */
  returned?: string[];
  /** Reports undeclared entries in the lists that grant access. */
  watchesLists?: boolean;
  /** Given, undeclared statements are reported: those of the live properties, and of these policies beside them. */
  policies?: unknown[];
}

export interface Outcome extends Comparison {
  /** Differences that a stack which could not be read may account for. They are not among the others. */
  doubted?: { problem: string; properties: string[] };
  /** Holds another live model against the same declarations. */
  differencesOf(live: Fields): ValueDifference[];
}

/** No resource type attaches one of these to a principal of another stack. */
const AWS_MANAGED_POLICY = /^arn:[\w-]+:iam::aws:policy\//;

function mayComeFromElsewhere(type: string, { property: [name = ''], path, kind, declared, live }: ValueDifference) {
  if (mayBeManaged(type, name)) return true;
  const hasGrown = kind === 'added' || (path === name && childrenOf(live).length > childrenOf(declared).length);
  return hasGrown && isFilledList(name) && !(typeof live === 'string' && AWS_MANAGED_POLICY.test(live));
}

/** Compares resources of one stack, with what its own template and, where that could matter, other stacks do to them. */
export function resourceComparer(deployed: DeployedStack, others?: OtherStacks) {
  const { id, tags: stackTags } = deployed.stack;
  const keyAliases = keyAliasesIn(deployed);
  const ownEffects = effectsIn(deployed);
  const withinStack = effectsOn(ownEffects);
  const withinPlace = once(async () => {
    const { effects = [], problem } = (await others?.(id)) ?? {};
    return { on: effectsOn([...ownEffects, ...effects]), problem };
  });

  async function compareUnder(effects: Effects, { type, physicalId }: ComparedResource, pair: Pair): Promise<Outcome> {
    const { live, schema, returned, policies } = pair;
    const known = { type, physicalId, schema, stackTags, keyAliases, returned, ...placeOfStack(id), ...effects };
    const [declared, given] = pair.watchesLists ? watchingLists(pair.declared, known) : [pair.declared, known];
    const { comparison, around } = await compareAsRead(declared, live, given);
    const statements =
      policies && compareStatements([...policies, ...undeclaredPolicies(declared, live, around)], around);
    return {
      ...merge(statements ? [comparison, statements] : [comparison]),
      differencesOf: (model) => compareProperties(declared, model, around).differences,
    };
  }

  return async (subject: ComparedResource, pair: Pair): Promise<Outcome> => {
    const isOpen = (difference: ValueDifference) => mayComeFromElsewhere(subject.type, difference);
    const first = await compareUnder(withinStack(subject), subject, pair);
    if (!others || !first.differences.some(isOpen)) return first;
    const { on, problem } = await withinPlace();
    const second = await compareUnder(on(subject), subject, pair);
    const open = second.differences.filter(isOpen);
    if (problem === undefined || open.length === 0) return second;
    const properties = [...new Set(open.map(({ property }) => property[0] ?? ''))];
    return {
      ...second,
      differences: second.differences.filter((one) => !isOpen(one)),
      doubted: { problem, properties },
    };
  };
}

/** The registry's transforms take a library and a table, so they are loaded only to explain a difference. */
export async function compareAsRead(declared: Fields, live: Fields, given: Surroundings) {
  const plain = compareProperties(declared, live, given);
  const readForms = isSame(plain) ? undefined : await readFormsOf(declared, given);
  if (!readForms?.size) return { comparison: plain, around: given };
  const around = { ...given, readForms };
  return { comparison: compareProperties(declared, live, around), around };
}
