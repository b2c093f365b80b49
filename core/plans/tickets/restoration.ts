import { mayDeny } from '../../catalog/policy-effects.ts';
import { descriptionOf } from '../../catalog/types.ts';
import { defer } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import type { Backup } from '../../model/ports/remedies.ts';
import type { Deferral, ItemFacts } from '../../model/ticket.ts';
import { listOf, own } from '../../model/values.ts';
import { inventoryRecords } from '../../records/inventory.ts';
import { recreationsIn } from '../../records/recreations.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { historyOf, wasMadeSince } from '../../stacks/history.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';

interface Restoration {
  facts?: Pick<ItemFacts, 'backup' | 'caution'>;
  withheld?: Deferral;
  /** What the restore does not bring back. */
  whatIsLost?: string;
}

/**
 * Whether Unwedge can restore the backup that a resource left. That makes it by name, and needs all that making it
 * empty would. `withoutBackup` says how that would go.
 */
export async function restorationOf(
  finding: Finding,
  deployed: DeployedStack,
  ports: ScanPorts,
  withoutBackup: () => Promise<string | Deferral>,
): Promise<Restoration> {
  const { logicalId, resourceType: type, physicalId } = finding;
  if (!descriptionOf(type).recreate?.backupGrants) return {};
  const backup = await ports.cloud.backups.newestBackup({ type, physicalId });
  if (!backup) return {};
  const withhold = (reason: 'backup-unknown' | 'needs-replacement' | 'unsupported-property', why: string) => ({
    withheld: defer({ ...finding, verb: 'restore' }, reason, why, ['Restore a backup by hand, and then adopt it.']),
  });
  if (backup.kind === 'recovery-point' && !backup.roleArn) {
    return withhold('backup-unknown', 'The role that made its recovery point could not be read.');
  }
  const route = await withoutBackup();
  if (typeof route === 'object') return { withheld: { ...route, verb: 'restore' } };
  if (route !== 'by-name') {
    return withhold('unsupported-property', `Only CloudFormation can give ${logicalId} all that it declares.`);
  }
  const properties = deployed.resolver.propertiesOf(logicalId);
  const keys = listOf(properties.KeySchema).map((key) => own(key, 'AttributeName'));
  if (backup.keys && backup.keys.join() !== keys.join()) {
    return withhold('needs-replacement', `Its newest backup is of a table with other keys than ${logicalId} declares.`);
  }
  const caution = (await predatesResource(backup, finding, deployed, ports)) ? 'older-backup' : undefined;
  const policy = own(properties.ResourcePolicy, 'PolicyDocument');
  const lost = [
    `Whatever was written after its backup of ${backup.takenAt}.`,
    'Auto scaling, alarms and tags that no template declares do not come back.',
    ...(policy && mayDeny(policy) ? ['It is without its policy from the end of the restore to the next step.'] : []),
  ];
  return { facts: { backup, caution }, whatIsLost: lost.join(' ') };
}

/** Backups are listed by name. One from before the deleted resource was made is of an earlier holder of that name. */
async function predatesResource(
  { takenAt }: Backup,
  { logicalId, physicalId }: Finding,
  { stack, resources }: DeployedStack,
  { cloud, store }: ScanPorts,
): Promise<boolean> {
  const resource = resources.find((one) => one.logicalId === logicalId);
  if (!takenAt || !resource || takenAt < stack.createdAt) return true;
  const inventory = await inventoryRecords(store, cloud.place).read(stack.id);
  const remembered = inventory?.kind === 'whole' ? inventory.value.resources : [];
  const repaired = (await recreationsIn(stack.id, store)).flatMap(({ items }) => items);
  const isIt = (one: { logicalId: string; physicalId?: string }) =>
    one.logicalId === logicalId && one.physicalId === physicalId;
  const creations = [remembered.find(isIt)?.seen?.createdAt, ...repaired.filter(isIt).map(({ madeAt }) => madeAt)];
  if (creations.some((at) => at !== undefined && at > takenAt)) return true;
  return wasMadeSince(historyOf(stack.id, cloud.stacks), resource, new Date(Date.parse(takenAt) + 1).toISOString());
}
