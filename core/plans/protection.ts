import type { Operation, OperationItem } from '../model/operation.ts';
import { isLeaving, itemsToRemove, staysDeleted } from '../model/operation.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';

type Work = Pick<Operation, 'items' | 'converge'>;

/** The references that CloudFormation resolves in an update. Whether `Ref` needs a live read is unsettled, so it counts. */
export const readersOf = ({ facts }: Pick<OperationItem, 'facts'>) =>
  facts.usedBy.filter(({ by, inForce }) => inForce && by !== 'DependsOn');

export function outputsUsing(items: readonly OperationItem[]): string[] {
  const uses = items.flatMap(({ facts }) => facts.usedBy).filter(({ kind }) => kind === 'output');
  return [...new Set(uses.map(({ name }) => name))];
}

/**
 * The references that an update has to pin, each with the resource that it names. `gone` are the resources that the
 * update takes out, and `back` those that exist again.
 */
export function referencesToPin(work: Work, { gone = [], back }: { gone?: string[]; back?: ReadonlySet<string> } = {}) {
  // The first update already drops the Outputs of what Unwedge is about to remove.
  const dropped = { output: new Set(outputsUsing(itemsToRemove(work))), resource: new Set(gone) };
  return work.items
    .filter((item) => (staysDeleted(item) || item.readers) && !back?.has(item.logicalId))
    .flatMap((item) => readersOf(item).map((use) => ({ ...use, item })))
    .filter(({ kind, name }) => !dropped[kind].has(name))
    .filter(({ item, by, unpinnable }) => {
      // A Ref is read only where one of its ends changes, and a resource that stays in the stack does not.
      if (isLeaving(item) || !unpinnable) return true;
      return by === 'GetAtt' && (!item.readers || unpinnable === 'unknown-value');
    });
}

/** Any update visits every nested stack, and one in DELETE_COMPLETE cannot be updated. */
export const deletedNestedStacks = (items: readonly OperationItem[]): OperationItem[] =>
  items.filter((item) => staysDeleted(item) && item.resourceType === NESTED_STACK_TYPE);

/** Whether its removal could destroy data, because it has no Retain policy. */
export const isUnprotected = (item: OperationItem): boolean =>
  isLeaving(item) && ['flipless', 'blocked'].includes(item.protection ?? '') && item.facts.removalRisks !== 'nothing';

/** Decides how each resource that leaves the stack is kept from deletion. `back` names those that exist again. */
export function withProtection(work: Work, back: ReadonlySet<string> = new Set()): OperationItem[] {
  const references = referencesToPin(work, { back });
  const isKept = ({ facts, protection }: OperationItem) => facts.retained || protection === 'flipped';
  const isAtStake = (item: OperationItem) => item.facts.removalRisks !== 'nothing' || back.has(item.logicalId);
  const canFlip = references.every(({ unpinnable }) => !unpinnable) && deletedNestedStacks(work.items).length === 0;
  // Pinning has not been seen on AWS, so it is not risked for a policy that would protect nothing.
  const isWorthIt =
    references.length === 0 || work.items.some((one) => isLeaving(one) && !isKept(one) && isAtStake(one));

  function protectionOf(item: OperationItem): OperationItem['protection'] {
    if (item.protection === 'flipped') return 'flipped';
    if (item.facts.retained) return 'journal-only';
    return canFlip && isWorthIt ? 'flip' : 'flipless';
  }
  return work.items.map((item) => (isLeaving(item) ? { ...item, protection: protectionOf(item) } : item));
}
