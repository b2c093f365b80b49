import { arnOf, descriptionOf } from '../../core/catalog/types.ts';
import type { Backup, Backups } from '../../core/model/ports/remedies.ts';
import type { AwsSession } from '../aws/session.ts';
import { LISTERS } from './registry.generated.ts';

/** One that has no time is still being made, as a final snapshot is. But a snapshot that someone deleted comes last. */
function timeOf({ kind, takenAt }: Backup): number {
  if (takenAt) return Date.parse(takenAt);
  return kind === 'recycled-snapshot' ? 0 : Number.MAX_SAFE_INTEGER;
}

export function awsBackups(session: AwsSession): Backups {
  return {
    async newestBackup({ type, physicalId }) {
      const { backups } = descriptionOf(type);
      if (!backups) return undefined;
      const { recoveryPoints, withDetails } = await import('./backups/aws-backup.ts');
      const lists = await Promise.all([
        ...backups.map(async (list) => (await LISTERS[list]())(session, physicalId)),
        recoveryPoints(session, physicalId.startsWith('arn:') ? physicalId : arnOf(type, physicalId, session.place)),
      ]);
      const [newest] = lists.flat().sort((a, b) => timeOf(b) - timeOf(a));
      if (newest?.kind === 'table-backup') return (await import('./backups/dynamodb.ts')).withKeys(session, newest);
      return newest && withDetails(session, newest);
    },
  };
}
