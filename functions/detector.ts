import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { sqsProbeQueue } from '../adapters/events/probe-queue.ts';
import { probeRequestSchema, probeRootStack } from '../core/hub/scans/probe-requests.ts';
import { groupBy } from '../core/model/group-by.ts';
import { environment } from './wiring/hub.ts';
import { logSafely } from './wiring/logging.ts';
import { withOutputs } from './wiring/outputs.ts';
import { openScanner } from './wiring/scanner.ts';
import { taskHandler } from './wiring/task.ts';

const ports = { ...withOutputs(openScanner('scan')), secondLooks: sqsProbeQueue(environment('PROBE_QUEUE_URL')) };

/** A group succeeds or fails as one, which keeps the queue's order. Gives the messages to deliver again. */
async function probeGroup(records: SQSRecord[]): Promise<SQSRecord[]> {
  try {
    await probeRootStack(
      records.map(({ body }) => probeRequestSchema.parse(JSON.parse(body))),
      ports,
    );
    return [];
  } catch (error) {
    logSafely(error);
    return records;
  }
}

export const handler = taskHandler(async ({ Records }: SQSEvent): Promise<SQSBatchResponse> => {
  const groups = groupBy(Records, ({ attributes }) => attributes.MessageGroupId ?? '');
  const failed = await Promise.all([...groups.values()].map(probeGroup));
  return { batchItemFailures: failed.flat().map(({ messageId }) => ({ itemIdentifier: messageId })) };
});
