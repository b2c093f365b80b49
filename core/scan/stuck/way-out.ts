import { type CureStep, cureStepsOf } from '../../model/cure.ts';
import { cloudFormationCommand, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { someOf } from '../../model/phrases.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import { NESTED_STACK_TYPE, type Stack } from '../../model/stack.ts';
import { AFTER_SKIPPING, type WayOut } from '../../model/way-out.ts';
import { namesToSkip } from '../../stacks/failed-rollback.ts';
import { ownerOf } from '../../stacks/owners.ts';
import { type Cleanup, cleanupOf, isHarmless, nameInRoot } from '../../stacks/rollback-cleanup.ts';
import { ROLLBACK_FAILED, statusDeferral } from '../../stacks/status.ts';
import type { Diagnosis } from './diagnose.ts';

export interface Exit {
  /** Present where Unwedge can take it on consent. */
  wayOut?: WayOut | undefined;
  steps: CureStep[];
  /** Whether a rollback could delete data, which no ticket may then ask for. */
  risksData?: boolean;
}

const byStatus = ({ id, status, isExpress }: Stack): CureStep[] =>
  cureStepsOf(statusDeferral(id, status, [], isExpress)) ?? [];

function warningOf({ data, isKnown }: Cleanup): string[] {
  const made = `The rollback deletes ${data.join(', ')}, which the update made and which can hold data, unless that update retains it. Save what you need first.`;
  return [
    ...(data.length > 0 ? [made] : []),
    ...(isKnown ? [] : ['The events lead back to no stable state, so a rollback may delete anything, even the stack.']),
  ];
}

/** Why the rollback is left to a person, data aside. */
function obstacleOf(stack: Stack, findings: Finding[]): string | undefined {
  const owner = ownerOf(stack);
  if (owner) return `The stack belongs to ${owner}, so Unwedge leaves its rollback to you.`;
  if (stack.rootId) return 'This nested stack failed apart from its root, so Unwedge leaves its rollback to you.';
  if (findings.some(({ verdict, missing }) => verdict === 'dependency-missing' && missing?.kind === 'service-role')) {
    return "Bring the stack's service role back first: no rollback runs without it.";
  }
  const isPending = findings.some(({ doubt }) => doubt === 'too-new' || doubt === 'absence-spike');
  return isPending ? 'A resource may have been deleted. Scan again before you skip anything.' : undefined;
}

function rollbackByHand(stackId: string, { verb, skip, retry }: WayOut): CureStep[] {
  if (verb === 'roll-back') return [cloudFormationCommand({ stackId }, 'rollback-stack')];
  const skipping = skip.length > 0 ? ['--resources-to-skip', ...skip] : [];
  return [
    cloudFormationCommand({ stackId }, 'continue-update-rollback', ...skipping),
    ...(retry.length > 0 ? [`If it fails again on ${someOf(retry)}, name that in --resources-to-skip.`] : []),
    ...(skip.length > 0 ? [AFTER_SKIPPING] : []),
  ];
}

async function byRollback(
  stack: Stack,
  blockers: Diagnosis[],
  findings: Finding[],
  stacks: StackReader,
): Promise<Exit> {
  const verb = stack.status === ROLLBACK_FAILED ? 'continue-rollback' : 'roll-back';
  const [cleanup, failed] = await Promise.all([
    cleanupOf(stack, stacks),
    verb === 'roll-back' ? [] : namesToSkip(stack.id, stacks, { isNested: false }),
  ]);
  const hopeless = blockers
    .filter((one) => one.cause.failsAgain?.(one))
    .map(({ event }) => nameInRoot(event.stackId, stack.id, event.logicalId));
  const skip = failed.filter((name) => hopeless.includes(name));
  const wayOut: WayOut = { verb, skip, retry: failed.filter((name) => !skip.includes(name)), deletes: cleanup.deletes };
  const obstacle = obstacleOf(stack, [...findings, ...blockers.flatMap((one) => one.findings)]);
  if (!obstacle && isHarmless(cleanup)) {
    const skipping = skip.length > 0 ? `, skipping ${someOf(skip)}` : '';
    const offer = verb === 'roll-back' ? 'roll the stack back' : `continue the rollback${skipping}`;
    return { wayOut, steps: [`Unwedge can ${offer}. To see the ticket:`, repairCommand({ stackId: stack.id })] };
  }
  const redeploy = 'Deploy a mended template with rollback still disabled, or roll back.';
  const cautions = [
    ...(verb === 'roll-back' ? [redeploy] : []),
    ...warningOf(cleanup),
    ...(obstacle ? [obstacle] : []),
  ];
  const isForStack = verb === 'roll-back' && !cleanup.isKnown;
  return {
    steps: [...cautions, ...(isForStack ? [] : ['To roll back:', ...rollbackByHand(stack.id, wayOut)])],
    risksData: !isHarmless(cleanup),
  };
}

function byDeletion({ id: stackId }: Stack, blockers: Diagnosis[]): CureStep[] {
  const retained = [...new Set(blockers.map(({ via }) => via))];
  const isNested = blockers.some(({ event }) => event.stackId !== stackId || event.type === NESTED_STACK_TYPE);
  const leaving = [
    `Or leave ${someOf(retained)} behind in the account${isNested ? ', with all that a nested stack still holds' : ''}:`,
    cloudFormationCommand({ stackId }, 'delete-stack', '--retain-resources', ...retained),
  ];
  return [
    'The stack can only be deleted. Once nothing is in the way, this deletes it with all that it still holds:',
    cloudFormationCommand({ stackId }, 'delete-stack'),
    ...(retained.length > 0 ? leaving : []),
  ];
}

/** How a stack that takes no deploy comes to take one again. `findings` are its own. */
export async function exitOf(
  stack: Stack,
  blockers: Diagnosis[],
  findings: Finding[],
  stacks: StackReader,
): Promise<Exit> {
  const run = (action: string) => cloudFormationCommand({ stackId: stack.id }, action);
  switch (stack.status) {
    case ROLLBACK_FAILED:
      return byRollback(stack, blockers, findings, stacks);
    case 'UPDATE_FAILED':
      return stack.isExpress ? { steps: byStatus(stack) } : byRollback(stack, blockers, findings, stacks);
    case 'DELETE_FAILED':
      return { steps: byDeletion(stack, blockers) };
    case 'UPDATE_IN_PROGRESS': {
      const warning = warningOf(await cleanupOf(stack, stacks));
      return { steps: [...warning, 'To cancel the update and roll it back:', run('cancel-update-stack')] };
    }
    case 'CREATE_IN_PROGRESS':
      return { steps: ['To give the creation up, and delete all that it has made:', run('delete-stack')] };
    default:
      return { steps: byStatus(stack) };
  }
}
