import type { CureStep } from '../model/cure.ts';
import { cloudFormationCommand, defer, repairCommand } from '../model/deferrals.ts';
import { isInProgress, isStable } from '../model/stack.ts';
import type { Deferral } from '../model/ticket.ts';

export const ROLLBACK_FAILED = 'UPDATE_ROLLBACK_FAILED';

/** In these the stack is on its way out, so there is no point in creating anything for it. */
export const isDoomed = (status: string): boolean =>
  ['ROLLBACK_COMPLETE', 'ROLLBACK_FAILED', 'DELETE_FAILED'].includes(status);

/** Why a root stack in this status takes no update, and the commands that lead out. Undefined for a stable one. */
export function statusDeferral(
  stackId: string,
  status: string,
  deleted: readonly string[] = [],
  isExpress = false,
): Deferral | undefined {
  if (isStable(status)) return undefined;
  const subject = { stackId };
  const run = (action: string, ...words: string[]) => cloudFormationCommand(subject, action, ...words);
  const again = ['Then:', repairCommand(subject)];
  const because = (explanation: string, cure: CureStep[]) =>
    defer(subject, 'stack-status', `The stack is in ${status}: ${explanation}`, cure);

  switch (status) {
    case 'REVIEW_IN_PROGRESS':
      return because('it has no resources yet.', ['Execute or delete its change set:', run('list-change-sets')]);
    case ROLLBACK_FAILED:
      return because('it takes no update until its rollback is continued.', [
        'Find what failed to roll back, and mend that:',
        run('describe-stack-events'),
        'Continue. Add --resources-to-skip only for what cannot be mended:',
        run('continue-update-rollback'),
      ]);
    case 'UPDATE_FAILED':
      if (isExpress) {
        return because('an update failed in express mode, which CloudFormation does not roll back.', [
          'Deploy the last template that worked, with the parameters and capabilities that it had:',
          run(
            'update-stack',
            '--template-body',
            'file://FILE',
            '--parameters',
            'file://PARAMETERS',
            '--capabilities',
            'CAPABILITIES',
            '--deployment-config',
            'Mode=EXPRESS',
          ),
          ...again,
        ]);
      }
      return because('an update failed with rollback disabled.', [
        'Go back to the last stable state:',
        run('rollback-stack'),
        ...again,
      ]);
    case 'CREATE_FAILED':
      return because('it was never stable, so rolling it back would delete it.', [
        'Deploy a mended template with rollback still disabled:',
        run('deploy', '--template-file', 'FILE', '--disable-rollback'),
      ]);
    case 'ROLLBACK_COMPLETE':
    case 'ROLLBACK_FAILED':
      return because('its creation failed, and it can only be deleted.', [
        'Delete the stack, with whatever it still holds, and deploy again:',
        run('delete-stack'),
      ]);
    case 'DELETE_FAILED':
      return because('it can only be deleted.', [
        'Finish deleting it, with whatever it still holds:',
        run('delete-stack', ...(deleted.length > 0 ? ['--retain-resources', ...deleted] : [])),
      ]);
  }
  if (!isInProgress(status)) {
    return because('CloudFormation offers no way on from there.', [
      'Read why, and take that to AWS Support:',
      run('describe-stack-events'),
    ]);
  }
  return defer(subject, 'stack-busy', `The stack is in ${status}.`, [
    'Wait until that has ended. To see how far it is:',
    run('describe-stack-events', '--max-items', '10'),
    ...(status === 'UPDATE_IN_PROGRESS' ? ['If it is stuck:', run('cancel-update-stack')] : []),
    ...again,
  ]);
}
