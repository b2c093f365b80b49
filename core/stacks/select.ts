import { UnwedgeError } from '../model/errors.ts';
import { globMatcher, matcherOfAny } from '../model/glob.ts';
import { nameOfStack } from '../model/place.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import { rootIdOf, type Stack } from '../model/stack.ts';
import { followPath, PATH_SEPARATOR, type StackNode } from './tree.ts';

/** With neither `targets` nor `stacks`, every stack of the place is selected. Nested stacks always are. */
export interface Selector {
  /** Stack names, globs or `Parent~Child` paths. */
  targets?: readonly string[];
  /** Exact names or ids. */
  stacks?: readonly string[];
  /** Globs on the names of root stacks. A stack must match some `include`, if any is given, and no `exclude`. */
  include?: readonly string[];
  exclude?: readonly string[];
  /** The hub's own filter. A named stack outside it is an error, since passing over it would look like a clean result. */
  watched?: Filter;
}

type Filter = Record<'include' | 'exclude', readonly string[]>;

export interface Selection {
  /** The top of each selected tree, in order of stack id. No top lies below another. */
  tops: StackNode[];
  /** Names or ids that were asked for and lead to no live stack. */
  absent: string[];
  /** Globs that match no live stack. */
  unmatched: string[];
  /** Every live stack of the place, where the selector called for a listing. */
  listing?: Stack[];
  /** Whether the listing would have selected a tree whose root has this name. */
  covers(rootName: string): boolean;
}

const STACK_NAME_OR_ID = /^([A-Za-z][\w-]{0,127}|arn:[\w-]+:cloudformation:[\w-]+:\d+:stack\/[\w-]+\/[\w-]+)$/;

const isGlob = (target: string): boolean => /[*?[{]/.test(target);

// Describing this many stacks one by one takes about as long as listing the 2,000 that a region can hold.
const NAMES_WORTH_A_LISTING = 20;

export function needsListing({ targets = [], stacks = [] }: Selector): boolean {
  const count = targets.length + stacks.length;
  return targets.some(isGlob) || count === 0 || count > NAMES_WORTH_A_LISTING;
}

export async function selectStacks(selector: Selector, reader: StackReader): Promise<Selection> {
  const { targets = [], stacks = [], include = [], exclude = [], watched } = selector;
  const globs = targets.filter(isGlob);
  const paths = [...new Set([...stacks, ...targets.filter((target) => !isGlob(target))])];
  for (const path of paths) checkPath(path);
  for (const glob of [...globs, ...include, ...exclude]) checkGlob(glob);

  const listing = needsListing(selector) ? await reader.listStacks() : undefined;
  const describer = answeringFrom(listing, reader);
  const found = await Promise.all(paths.map((path) => followPath(path, describer)));
  const isWanted = matcherOfAny(globs.length + paths.length > 0 ? globs : ['*']);
  const isWatched = passesFilter(watched ?? { include: [], exclude: [] });
  const isAsked = passesFilter({ include, exclude });
  const passes = (rootName: string) => isAsked(rootName) && isWatched(rootName);
  const roots = rootsOf(listing ?? []);
  const rootNames = roots.map(({ name }) => name);
  const named = found.flatMap((one) => ('absent' in one ? [] : [nameOfStack(rootIdOf(one.stack))]));
  for (const name of named) checkWatched([name], isWatched);
  for (const glob of globs) checkWatched(rootNames.filter(globMatcher(glob)), isWatched);
  if (include.some((glob) => glob !== '*')) checkWatched(rootNames.filter(isAsked), isWatched);
  const nodes = [
    ...roots.filter(({ name }) => isWanted(name)).map((stack) => ({ stack, path: stack.name })),
    ...found.flatMap((one) => ('absent' in one ? [] : [one])),
  ];
  return {
    tops: withoutOverlap(nodes.filter(({ stack }) => passes(nameOfStack(rootIdOf(stack))))),
    absent: [...new Set(found.flatMap((one) => ('absent' in one ? [one.absent] : [])))],
    unmatched: globs.filter((glob) => !rootNames.some(globMatcher(glob))),
    listing,
    covers: (rootName) => listing !== undefined && isWanted(rootName) && passes(rootName),
  };
}

/** A reader that describes the listed stacks without a call. */
export function answeringFrom(listing: readonly Stack[] | undefined, reader: StackReader): StackReader {
  const known = new Map(listing?.flatMap((stack) => [[stack.id, stack] as const, [stack.name, stack] as const]));
  return { ...reader, describeStack: async (nameOrId) => known.get(nameOrId) ?? reader.describeStack(nameOrId) };
}

/** A nested stack that outlived its parent is a root too. */
function rootsOf(listing: Stack[]): Stack[] {
  const ids = new Set(listing.map(({ id }) => id));
  return listing.filter(({ parentId }) => parentId === undefined || !ids.has(parentId));
}

function withoutOverlap(nodes: StackNode[]): StackNode[] {
  const byPath = new Map(nodes.map((node) => [node.path, node]));
  const hasSelectedAncestor = (path: string) =>
    path.split(PATH_SEPARATOR).some((_, depth, labels) => byPath.has(labels.slice(0, depth).join(PATH_SEPARATOR)));
  return [...byPath.values()]
    .filter(({ path }) => !hasSelectedAncestor(path))
    .sort((a, b) => (a.stack.id < b.stack.id ? -1 : 1));
}

function checkWatched(rootNames: string[], isWatched: (rootName: string) => boolean): void {
  if (rootNames.length === 0 || rootNames.some(isWatched)) return;
  throw new UnwedgeError('UnknownStack', `The hub's stacks.include or stacks.exclude leaves out ${rootNames[0]}.`);
}

function checkPath(path: string): void {
  if (!STACK_NAME_OR_ID.test(path.split(PATH_SEPARATOR)[0] ?? '')) {
    throw new UnwedgeError('BadInput', `${JSON.stringify(path)} is not a stack name or id.`, {
      cure: 'A stack name starts with a letter, and holds letters, digits and hyphens.',
    });
  }
}

function checkGlob(glob: string): void {
  if (glob === '' || glob.includes(PATH_SEPARATOR)) {
    throw new UnwedgeError('BadInput', `${JSON.stringify(glob)} is not a glob on the names of root stacks.`, {
      cure: 'Match the root, which brings its nested stacks along, or spell Parent~Child out in full.',
    });
  }
  globMatcher(glob);
}

export function passesFilter({ include, exclude }: Filter) {
  const isIncluded = matcherOfAny(include.length > 0 ? include : ['*']);
  const isExcluded = matcherOfAny(exclude);
  return (rootName: string): boolean => isIncluded(rootName) && !isExcluded(rootName);
}
