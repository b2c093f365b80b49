import { childrenOf, type Fields, intrinsicOf, isFields, listOf, own, textOf } from '../../model/values.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { type Reference, referencesIn } from '../../template/references.ts';
import { isResolved } from '../../template/unresolved.ts';
import { asReturned, likeness, withItsInputs } from './sameness.ts';

export interface Sides {
  before: DeployedStack;
  after: DeployedStack;
  /** A value from Parameter Store counts as one that may have moved. */
  isCautious?: boolean;
}

/** Whether the deploy gives a reference another value. */
export type Moves = (reference: Reference) => 'yes' | 'maybe' | 'no';

interface Place {
  path: string[];
  /** With `*` for a list's entries. */
  shape: string[];
  /** Words beside the path that can show the value to be a secret, such as the `Name` of its entry. */
  context: string[];
}

/** One place where the two templates differ. The values can be secrets. */
export interface Edit extends Place {
  deployed: unknown;
  next: unknown;
  isCertain: boolean;
  causedBy: string[];
}

/** Takes the branch of each `Fn::If` that can be decided. */
function chosen(value: unknown, side: DeployedStack): unknown {
  const { name, argument } = intrinsicOf(value) ?? {};
  if (value === null || (name === 'Ref' && argument === 'AWS::NoValue')) return undefined;
  const [condition, whenTrue, whenFalse] = name === 'Fn::If' ? listOf(argument) : [];
  const truth = typeof condition === 'string' ? side.resolver.isTrue(condition) : undefined;
  return truth === undefined ? value : chosen(truth ? whenTrue : whenFalse, side);
}

const isBlock = (value: unknown): value is Fields => isFields(value) && !intrinsicOf(value);

/** Holds two values, as their templates write them, against each other. */
export function editsBetween(deployed: unknown, next: unknown, { before, after, isCautious }: Sides, moves: Moves) {
  const edits: Edit[] = [];
  /** Paths whose deployed text has `?` where the new one has non-ASCII characters. */
  const lostText: string[] = [];

  function walk(oldValue: unknown, newValue: unknown, at: Place): void {
    const [ours, theirs] = [chosen(oldValue, before), chosen(newValue, after)];
    if (isBlock(ours) && isBlock(theirs)) walkBlocks(ours, theirs, at);
    else if (Array.isArray(ours) && Array.isArray(theirs)) walkLists(ours, theirs, at);
    else compareWhole(ours, theirs, at);
  }

  function walkBlocks(ours: Fields, theirs: Fields, { path, shape, context }: Place): void {
    const unmatched = new Set(Object.keys(ours));
    const at = (key: string) => ({ path: [...path, key], shape: [...shape, key], context });
    for (const key of Object.keys(theirs)) {
      const isLost = !Object.hasOwn(ours, key) && /\P{ASCII}/u.test(key);
      const oldKey = (isLost ? [...unmatched].find((one) => asReturned(one) === asReturned(key)) : key) ?? key;
      unmatched.delete(oldKey);
      walk(own(ours, oldKey), theirs[key], at(key));
    }
    for (const key of unmatched) walk(ours[key], undefined, at(key));
  }

  function walkLists(oldList: unknown[], newList: unknown[], at: Place): void {
    const entriesOf = (list: unknown[], side: DeployedStack) =>
      list.map((entry) => chosen(entry, side)).filter((entry) => entry !== undefined);
    const [ours, theirs] = [entriesOf(oldList, before), entriesOf(newList, after)];
    if (ours.length !== theirs.length) {
      compareWhole(ours, theirs, at);
      return;
    }
    for (const [index, entry] of theirs.entries()) {
      const words = [ours[index], entry].flatMap(childrenOf).flatMap((part) => textOf(part) ?? []);
      const context = [...at.context, ...words];
      walk(ours[index], entry, { path: [...at.path, String(index)], shape: [...at.shape, '*'], context });
    }
  }

  function compareWhole(ours: unknown, theirs: unknown, at: Place): void {
    const values = { deployed: before.resolver.resolve(ours), next: after.resolver.resolve(theirs) };
    const references = referencesIn(theirs, after.resolver.isTrue);
    // A parameter can also move a value from inside a condition that chooses it.
    const choosers = referencesIn(withItsInputs(theirs, after.template)).filter(
      ({ logicalId }) => logicalId in after.template.Parameters,
    );
    const moving = [...references, ...choosers].filter((reference) => moves(reference) !== 'no');
    const isKnown = isResolved(values.deployed) && isResolved(values.next);
    const alike = isKnown
      ? likeness(values.deployed, values.next)
      : likeness(withItsInputs(ours, before.template), withItsInputs(theirs, after.template));
    if (alike === 'lost-text') lostText.push(at.path.join('.'));
    const mayHaveMoved = isCautious && JSON.stringify(theirs)?.includes('{{resolve:ssm:');
    if (alike !== 'different' && moving.length === 0 && !mayHaveMoved) return;

    const hasOpenChoice = JSON.stringify([ours, theirs]).includes('"Fn::If"');
    const isReshaped = ours === undefined || theirs === undefined || (Array.isArray(ours) && Array.isArray(theirs));
    const isEdited = alike === 'different' && (isKnown || (isReshaped && !hasOpenChoice));
    const attributes = [...referencesIn(ours), ...references].flatMap(({ attribute }) => attribute ?? []);
    edits.push({
      ...at,
      ...values,
      context: [...at.context, ...attributes],
      isCertain: isEdited || moving.some((reference) => moves(reference) === 'yes'),
      causedBy: [...new Set(moving.map(({ logicalId }) => logicalId))],
    });
  }

  walk(deployed, next, { path: [], shape: [], context: [] });
  return { edits, lostText };
}
