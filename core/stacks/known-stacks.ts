import pMap from 'p-map';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { Reach } from '../model/reach.ts';
import { isStable, lastChangedAt, type Stack, type StackResource } from '../model/stack.ts';
import { parseTemplate } from '../template/parse.ts';
import { type DeployedStack, loadDeployed } from './deployed.ts';
import { isOfThisCatalog, reachOf } from './reach.ts';

/** The stacks of one place, each read once for as long as it does not change, by a scan or by a ticket's search. */
export interface KnownStacks {
  list(): Promise<Stack[]>;
  resourcesOf(stack: Stack): Promise<StackResource[]>;
  /** `resources` is the stack's list, where the caller has it or has asked for it. */
  load(stack: Stack, resources?: StackResource[] | Promise<StackResource[]>): Promise<DeployedStack>;
  reachOf(stack: Stack): Promise<Reach>;
  /**
   * The stacks that the search for a ticket of this one must look into: all but those known to reach no other stack.
   * Every ticket shares one pass over the place, or the work would grow with tickets times stacks.
   */
  toSearch(stackId: string): Promise<Stack[]>;
  /** Resolves if a ticket of the stack begins to wait for that pass. */
  untilSearch(stackId: string): Promise<void>;
  /** Frees what was read of a stack, unless a search would read it again. */
  release(stack: Stack): void;
}

/** What is known without a read. */
export interface Foreknowledge {
  listing?: Stack[];
  storedReach?(stack: Stack): Promise<Reach | undefined>;
  /** By version of a stack. It is filled in as templates are read. */
  reaches?: Map<string, Promise<Reach>>;
}

const TEXT_BUDGET = 32_000_000;
const STACKS_AT_ONCE = 8;
const EVERY_EXPORT = 'exports';
const EVERY_STACK = 'stacks';

const versionOf = (stack: Stack): string => `${stack.id} ${stack.status} ${lastChangedAt(stack)}`;

const reachesOthers = ({ attaches, readsParameters }: Reach): boolean => attaches.length > 0 || readsParameters;

/** A failure is not kept, so whoever asks next tries again. */
function kept<T>(replies: Map<string, Promise<T>>, key: string, read: () => Promise<T>): Promise<T> {
  const earlier = replies.get(key);
  if (earlier) return earlier;
  const reply = read();
  replies.set(key, reply);
  reply.catch(() => replies.delete(key));
  return reply;
}

type Texts = Pick<DeployedStack, 'templateText' | 'originalText'>;

// Whatever CloudFormation might expand: a transform, a module, or either one spelt with escapes.
const MAY_BE_EXPANDED = /\bTransform\b|::MODULE|\\(x|u00)[2-7]/;

/**
 * A ticket needs both stages, and only the original shows that they are one: "If the template doesn't include
 * transforms, Original and Processed return the same template" (GetTemplate's reference). A CDK stack seldom has any.
 */
async function readTexts({ id, parameters }: Stack, stacks: StackReader): Promise<Texts> {
  const isOfCdk = parameters.some(({ key }) => key === 'BootstrapVersion');
  const originalText = isOfCdk ? await stacks.getTemplate(id, 'Original') : undefined;
  const isPlain = originalText !== undefined && !MAY_BE_EXPANDED.test(originalText);
  return { originalText, templateText: isPlain ? originalText : await stacks.getTemplate(id, 'Processed') };
}

export function knowStacks(stacks: StackReader, foreknown: Foreknowledge = {}): KnownStacks {
  const { listing, storedReach, reaches = new Map<string, Promise<Reach>>() } = foreknown;
  const listings = new Map<string, Promise<Stack[]>>();
  const passes = new Map<string, Promise<Stack[]>>();
  const searchListeners = new Map<string, () => void>();
  const exports = new Map<string, ReturnType<StackReader['listExports']>>();
  const resourceLists = new Map<string, Promise<StackResource[]>>();
  const texts = new Map<string, Promise<Texts>>();
  const lengths = new Map<string, number>();
  const searched = new Set<string>();
  let budget = TEXT_BUDGET;
  let hasPassed = false;

  function textsOf(stack: Stack): Promise<Texts> {
    const version = versionOf(stack);
    return kept(texts, version, async () => {
      const read = await readTexts(stack, stacks);
      const { length } = read.templateText;
      if (length > budget) texts.delete(version);
      else {
        lengths.set(version, length);
        budget -= length;
      }
      return read;
    });
  }

  function resourcesOf(stack: Stack): Promise<StackResource[]> {
    const read = () => stacks.listResources(stack.id);
    // In any other status the list can change, with no change of status or time to show for it.
    return isStable(stack.status) ? kept(resourceLists, versionOf(stack), read) : read();
  }

  function noted(stack: Stack, reach: Reach): Reach {
    if (reachesOthers(reach)) searched.add(versionOf(stack));
    return reach;
  }

  const reader = { ...stacks, listExports: () => kept(exports, EVERY_EXPORT, () => stacks.listExports()) };

  async function passOverPlace(askerId: string): Promise<Stack[]> {
    const live = (await known.list()).filter(({ status }) => status !== 'REVIEW_IN_PROGRESS');
    // A stack that cannot be read stays in, so that each search tries it again and judges the failure.
    const mayReach = (stack: Stack) => stack.id === askerId || known.reachOf(stack).then(reachesOthers, () => true);
    const answers = await pMap(live, mayReach, { concurrency: STACKS_AT_ONCE });
    hasPassed = true;
    return live.filter((_, index) => answers[index]);
  }

  const known: KnownStacks = {
    list: async () => listing ?? kept(listings, EVERY_STACK, () => stacks.listStacks()),
    resourcesOf,
    async load(stack, listed = resourcesOf(stack)) {
      const [resources, { templateText, originalText }] = await Promise.all([listed, textsOf(stack)]);
      const deployed = await loadDeployed(stack, { stacks: reader }, { resources, templateText });
      reaches.set(versionOf(stack), Promise.resolve(noted(stack, reachOf(deployed.template, templateText))));
      return { ...deployed, originalText };
    },
    reachOf: (stack) =>
      kept(reaches, versionOf(stack), async () => {
        const stored = await storedReach?.(stack);
        if (stored && isOfThisCatalog(stored)) return noted(stack, stored);
        const { templateText } = await textsOf(stack);
        return noted(stack, reachOf(parseTemplate(templateText), templateText));
      }),
    toSearch(stackId) {
      if (!hasPassed) searchListeners.get(stackId)?.();
      return kept(passes, EVERY_STACK, () => passOverPlace(stackId));
    },
    untilSearch: (stackId) => new Promise((resolve) => searchListeners.set(stackId, resolve)),
    release(stack) {
      const version = versionOf(stack);
      searchListeners.delete(stack.id);
      if (searched.has(version)) return;
      budget += lengths.get(version) ?? 0;
      for (const byVersion of [lengths, texts, resourceLists]) byVersion.delete(version);
    },
  };
  return known;
}

/** A scan's reader brings what the scan knows. */
export type KnowingReader = StackReader & { known?: KnownStacks };

/** The steps of a repair each search afresh, but need not read a template again to learn that it bears on nothing. */
const reachesSeen = new WeakMap<StackReader, Map<string, Promise<Reach>>>();

export function knownTo(stacks: KnowingReader): KnownStacks {
  if (stacks.known) return stacks.known;
  const reaches = reachesSeen.get(stacks) ?? new Map();
  reachesSeen.set(stacks, reaches);
  return knowStacks(stacks, { reaches });
}
