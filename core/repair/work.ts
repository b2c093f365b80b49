import type { Operation, Route } from '../model/operation.ts';
import { isLeaving, isOnProperties, isOnStuckStack } from '../model/operation.ts';
import type { Phase, WorkingPhase } from '../model/phases.ts';
import { WORKING_PHASES } from '../model/phases.ts';
import { isUnprotected } from '../plans/protection.ts';
import { needsRemoval } from '../plans/texts.ts';
import { adopt } from './adopt.ts';
import { recreate, restore } from './bring-back.ts';
import { capture } from './capture.ts';
import { continueRollback, recover } from './continue-rollback.ts';
import { itemsOnRoute } from './next-in-line.ts';
import { accept } from './properties/accept.ts';
import { revert } from './properties/revert.ts';
import type { Step, StepResult } from './step.ts';
import { awaitsOriginal, flip, needsRootUpdate, redeploy, remove, updateRoot } from './updates.ts';
import { verify } from './verify.ts';
import { rollBack, verifyRollback } from './way-out.ts';

interface Work {
  isNeeded(operation: Operation): boolean;
  run(step: Step): Promise<StepResult>;
}

const hasRoute =
  (route: Route) =>
  ({ items }: Operation): boolean =>
    itemsOnRoute(items, route).length > 0;

/** What each phase does, and whether an operation needs it. */
export const WORK: Record<WorkingPhase, Work> = {
  capturing: { isNeeded: () => true, run: capture },
  restoring: { isNeeded: hasRoute('restore'), run: restore },
  recreating: { isNeeded: hasRoute('by-name'), run: recreate },
  adopting: { isNeeded: hasRoute('adopt'), run: adopt },
  'continuing-rollback': {
    isNeeded: ({ rollback }) => rollback !== undefined && !rollback.isContinued,
    run: continueRollback,
  },
  'rolling-back': { isNeeded: isOnStuckStack, run: rollBack },
  'checking-root': {
    isNeeded: (operation) => needsRootUpdate(operation) && needsRemoval(operation),
    run: (step) => updateRoot(step, { isTrial: true }),
  },
  flipping: { isNeeded: ({ items }) => items.some((item) => isLeaving(item) && !item.facts.retained), run: flip },
  removing: { isNeeded: needsRemoval, run: remove },
  redeploying: { isNeeded: ({ items }) => items.some(awaitsOriginal), run: redeploy },
  'updating-root': { isNeeded: needsRootUpdate, run: (step) => updateRoot(step, { isTrial: false }) },
  accepting: { isNeeded: hasRoute('accept'), run: accept },
  reverting: { isNeeded: hasRoute('revert'), run: revert },
  // A revert reads its own result. With no `expected`, a deploy has settled the operation while it rested.
  verifying: {
    isNeeded: (operation) => !isOnProperties(operation) && !!operation.expected,
    run: (step) => (isOnStuckStack(step.operation) ? verifyRollback(step) : verify(step)),
  },
  recovering: { isNeeded: () => false, run: recover },
};

export function phaseAfter(phase: WorkingPhase, operation: Operation): Phase {
  const later = WORKING_PHASES.slice(WORKING_PHASES.indexOf(phase) + 1);
  const next = later.find((name) => WORK[name].isNeeded(operation));
  // Version 0.1 could pass the flip and leave an item without Retain.
  if (next === 'verifying' && operation.items.some(isUnprotected)) return 'flipping';
  return next ?? (operation.items.some(isLeaving) ? 'flip-applied' : 'completed');
}
