import { createLimiter } from '../adapters/aws/limiter.ts';
import { sqsProbeQueue } from '../adapters/events/probe-queue.ts';
import { openMemberRepair } from '../adapters/fleet/member-repair.ts';
import { s3Forensics } from '../adapters/store/s3-forensics.ts';
import { driveRepair, type RepairTask } from '../core/hub/repairs/drive-repair.ts';
import { environment, openHub } from './wiring/hub.ts';
import { withOutputs } from './wiring/outputs.ts';
import { taskHandler } from './wiring/task.ts';

const hub = withOutputs(openHub());
// A repair is a deploy, so it takes no lease, and by default uses the half that scans leave to one.
const limiter = createLimiter(hub.clock, hub.config.quotaShare);
const queue = sqsProbeQueue(environment('PROBE_QUEUE_URL'));
const forensics = s3Forensics(environment('FORENSICS_BUCKET'));

export const handler = taskHandler(async (task: RepairTask & { handOver?: true }) => {
  if (task.handOver) return hub.workflows.startRepair(task.operationId, `after ${task.worker}`);
  return driveRepair(task, {
    ...hub,
    forensics,
    queue,
    openRepair: (operation, options) => openMemberRepair(operation, options, limiter),
  });
});
