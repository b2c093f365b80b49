import type { RepairCloud, RepairOptions } from '../../core/repair/ports.ts';
import { awsStackWriter } from '../cloudformation/stack-writer.ts';
import { awsRemedies } from '../remedies/remedies.ts';
import { awsResourceUpdater } from '../remedies/updater.ts';
import { openCloud } from './cloud.ts';
import type { AwsSession } from './session.ts';

export function openRepairCloud(session: AwsSession, options: RepairOptions = {}): RepairCloud {
  return {
    ...openCloud(session),
    writer: awsStackWriter(session),
    remedies: awsRemedies(session),
    updater: awsResourceUpdater(session),
    options,
    repairRights: async () => options,
  };
}
