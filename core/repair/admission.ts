import { someOf } from '../model/phrases.ts';
import type { ChangeRow, ChangeSet } from '../model/ports/stack-writer.ts';
import type { Stack } from '../model/stack.ts';
import type { AffectedReader } from '../model/ticket.ts';
import { halt } from '../plans/halt.ts';
import { movedValueHalt } from '../plans/tickets/template-obstacles.ts';
import { departures, type ExpectedChange } from './change-review.ts';
import { withoutFalseRows } from './false-rows.ts';
import { movedParameters, resourcesWithMovedReferences } from './moved-values.ts';
import { keepChangeSet } from './refusals.ts';
import type { Step } from './step.ts';

/** The new text, and exactly what it may change. */
export interface Draft {
  text: string;
  expected: Map<string, ExpectedChange>;
  readers: AffectedReader[];
}

/**
 * What would change in each nested stack, by a change set that failed only on a stand-in for a sibling's output.
 * The update then goes through a second set that leaves the nested stacks out, and is reviewed with these rows.
 */
export interface NestedRows {
  /** When the first set was made, by AWS's clock, and when it was reviewed, by this one's. */
  createdAt: string;
  reviewedAt: number;
  byLogicalId: Record<string, ChangeRow[]>;
}

/** The second set fetches the nested templates as it runs, so the look at them must be recent. */
const NESTED_ROWS_LAST_MS = 5 * 60_000;

export function isOutdated({ createdAt, reviewedAt }: NestedRows, second: ChangeSet, { clock }: Step): boolean {
  const ages = [Date.parse(second.createdAt) - Date.parse(createdAt), clock.now() - reviewedAt];
  return ages.some((age) => age > NESTED_ROWS_LAST_MS);
}

/** Halts unless the change set does exactly what the draft may. Gives the nested rows if it needs a second set. */
export async function reviewChangeSet(
  step: Step,
  stack: Stack,
  changeSet: ChangeSet,
  draft: Draft,
  known?: NestedRows,
): Promise<NestedRows | undefined> {
  const { operation, cloud } = step;
  const { status, executionStatus } = changeSet;
  const whereToRead = await keepChangeSet(step, changeSet);
  const rows = (await withoutFalseRows(stack, changeSet, cloud)).map((row) =>
    known ? { ...row, nested: known.byLogicalId[row.logicalId] } : row,
  );
  const hasFailed = ({ nestedSet }: ChangeRow) => nestedSet?.status === 'FAILED' && !nestedSet.isEmpty;
  const failed = rows.filter(hasFailed);
  const needsSecondSet = status === 'FAILED' && failed.length > 0 && failed.every(({ nested }) => nested);
  const isReady = status === 'CREATE_COMPLETE' && executionStatus === 'AVAILABLE';
  if (!isReady && !needsSecondSet && !(changeSet.isEmpty && draft.expected.size > 0)) {
    const unproved = failed.filter(({ nested }) => !nested).map(({ logicalId }) => logicalId);
    const explanation =
      unproved.length > 0
        ? `CloudFormation could not work out the changes to ${someOf(unproved)}, and nothing proves that there are none.`
        : `The change set is ${status}, ${executionStatus}.`;
    throw halt(operation, 'stop', 'change-set-failed', explanation, whereToRead, 'Clear the cause. Then:');
  }

  const moved = [
    ...(changeSet.isEmpty ? [] : movedParameters(stack, changeSet, draft.text)),
    ...(await resourcesWithMovedReferences(stack, draft.text, cloud)),
  ];
  if (moved.length > 0) throw movedValueHalt({ stackId: operation.stackId }, moved);

  const listed = new Map([...draft.expected].filter(([id]) => rows.some(({ logicalId }) => logicalId === id)));
  const stackPath = stack.id === operation.stackId ? operation.stackPath : stack.name;
  const found = departures(rows, listed, { stackPath, readers: draft.readers });
  if (found.length > 0) {
    const explanation = `The change set does more than was consented to: ${found.slice(0, 10).join('; ')}.`;
    const cure = 'Deploy the stack as it is, so that this change happens on purpose. Then:';
    throw halt(operation, 'end', 'unplanned-change', explanation, cure);
  }
  const overlooked = [...draft.expected.keys()].filter((id) => !listed.has(id));
  if (overlooked.length > 0) {
    const explanation = `CloudFormation sees no change to ${someOf(overlooked)} in the edited template, so it would not apply the edit.`;
    const cure = 'Make the edit in the source, along with a change that CloudFormation does see, and deploy. Then:';
    throw halt(operation, 'end', 'edit-not-seen', explanation, cure);
  }
  if (!needsSecondSet) return undefined;
  const entries = rows.flatMap(({ logicalId, nested }) => (nested ? [[logicalId, bare(nested)] as const] : []));
  return { createdAt: changeSet.createdAt, reviewedAt: step.clock.now(), byLogicalId: Object.fromEntries(entries) };
}

const bare = (rows: ChangeRow[]): ChangeRow[] =>
  rows.map(({ nestedSet: _, nested, ...row }) => ({ ...row, nested: nested && bare(nested) }));
