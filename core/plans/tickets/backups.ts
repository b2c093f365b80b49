import { newIdentifierOf, restoreSteps, UNKNOWN_VALUE } from '../../catalog/restore-commands.ts';
import { descriptionOf } from '../../catalog/types.ts';
import type { CureStep } from '../../model/cure.ts';
import type { Subject } from '../../model/deferrals.ts';
import { command, defer, inTwoDeploys, repairCommand } from '../../model/deferrals.ts';
import { UnwedgeError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Backup, Blueprint } from '../../model/ports/remedies.ts';
import type { Deferral } from '../../model/ticket.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';

type Deleted = Subject & Pick<Finding, 'logicalId' | 'resourceType' | 'physicalId'>;

/** An empty copy would stand in the way of restoring the data, so it is made only once there is known to be none. */
export async function backupDeferral(
  subject: Deleted,
  { resolver }: DeployedStack,
  cloud: Cloud,
): Promise<Deferral | undefined> {
  const { logicalId, resourceType: type, physicalId } = subject;
  const resource = { type, physicalId, properties: resolver.propertiesOf(logicalId) };
  const { cannotHaveBackups, backupsCommand: listing } = descriptionOf(type);
  if (cannotHaveBackups?.(resource.properties)) return undefined;
  const unknown = (why: string, cure: CureStep[]) =>
    defer(subject, 'backup-unknown', `It is not known whether ${physicalId} has a backup: ${why}`, cure);
  if (listing) {
    return unknown(`Unwedge cannot list those of ${type}.`, [
      'Look for one, and restore it under the old name:',
      command(subject, 'aws', ...listing.split(' ')),
      `If there is none: ${inTwoDeploys(logicalId, 'the source')}`,
    ]);
  }
  try {
    const backup = await cloud.backups.newestBackup(resource);
    return backup && backupExists(subject, resource, backup, cloud);
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
    return unknown(error.message, [error.cure ?? 'Clear that error.', repairCommand(subject)]);
  }
}

function backupExists(subject: Deleted, resource: Blueprint, backup: Backup, { place }: Cloud): Deferral {
  const { takenAt, expiresAt } = backup;
  const undated = backup.kind === 'recycled-snapshot' ? 'in the Recycle Bin' : 'that is still being made';
  const when = takenAt ? `from ${takenAt}` : undated;
  const deadline = expiresAt ? ` It is kept until ${expiresAt}.` : '';
  const explanation = `${resource.physicalId} has a backup ${when}, and recreating it would give an empty one.${deadline}`;
  const steps = restoreSteps(resource, backup, place);
  const hasBlanks = steps.some((step) => Array.isArray(step) && step.some((word) => word.includes(UNKNOWN_VALUE)));
  return defer(subject, 'backup-exists', explanation, [
    hasBlanks ? `Restore it. ${UNKNOWN_VALUE} stands for what Unwedge cannot know: fill that in.` : 'Restore it.',
    ...steps.map((step) => (Array.isArray(step) ? command(subject, 'aws', ...step) : step)),
    ...backIntoStack(subject, backup),
  ]);
}

/** A restore under the old name gives a namesake. One under a new id can only be imported. */
function backIntoStack(subject: Deleted, backup: Backup): CureStep[] {
  const { stackId, logicalId, resourceType } = subject;
  const name = newIdentifierOf(resourceType, backup);
  if (!name) return ['Then adopt it:', repairCommand(subject)];
  const target = { ResourceType: resourceType, LogicalResourceId: logicalId, ResourceIdentifier: { [name]: 'NEW_ID' } };
  const changeSet = ['--stack-name', stackId, '--change-set-name', 'import-restored'];
  const cloudFormation = (...words: string[]) => command(subject, 'aws', 'cloudformation', ...words, ...changeSet);
  return [
    `That gets a new id, NEW_ID. Deploy your template without ${logicalId}, and with the new values written in place of every reference to it.`,
    `Add ${logicalId} again, with DeletionPolicy: Retain and no other change, save that as import.template, and import it:`,
    cloudFormation(
      ...['create-change-set', '--change-set-type', 'IMPORT', '--template-body', 'file://import.template'],
      ...['--resources-to-import', JSON.stringify([target])],
      ...['--capabilities', 'CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
    ),
    'If the stack has parameters, add --parameters with UsePreviousValue=true for each.',
    cloudFormation('wait', 'change-set-create-complete'),
    cloudFormation('execute-change-set'),
    'Then deploy your source, unchanged.',
  ];
}
