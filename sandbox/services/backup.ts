import type { DescribeRecoveryPointOutput, RecoveryPointByResource } from '@aws-sdk/client-backup';
import { AwsError } from '../aws-error.ts';
import { defineState, type Region } from '../world.ts';
import { defineApi, pager } from './model/api.ts';

type RecoveryPoint = RecoveryPointByResource & DescribeRecoveryPointOutput;

/** What AWS Backup's vaults hold, by resource ARN. A test sets these. DynamoDB's own list does not show them. */
export const recoveryPointsOf = defineState((_: Region) => new Map<string, RecoveryPoint[]>());

export const backup = defineApi({ name: 'backup', sdk: () => import('@aws-sdk/client-backup') })({
  ListRecoveryPointsByResource({ ResourceArn = '', NextToken: token, MaxResults }, call) {
    const points = recoveryPointsOf(call.region).get(ResourceArn) ?? [];
    const [RecoveryPoints, NextToken] = pager(1000)(call, points, [token, MaxResults], (point) => point);
    return { RecoveryPoints, NextToken };
  },
  DescribeRecoveryPoint({ BackupVaultName, RecoveryPointArn }, { region }) {
    const point = [...recoveryPointsOf(region).values()]
      .flat()
      .find((one) => one.RecoveryPointArn === RecoveryPointArn && one.BackupVaultName === BackupVaultName);
    if (!point) throw new AwsError('ResourceNotFoundException', 'Cannot find recovery point');
    return point;
  },
});
