import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { ProbeQueue } from '../../core/hub/scans/probe-requests.ts';
import { digestOf } from '../../core/model/digest.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

/** A FIFO queue with a group per root stack, so that one detector at a time looks at a stack. */
export function sqsProbeQueue(QueueUrl: string): ProbeQueue {
  const client = new SQSClient(clientConfig());
  return {
    async send(request, eventId) {
      const command = new SendMessageCommand({
        QueueUrl,
        MessageBody: JSON.stringify(request),
        // A stack id can be longer than the 128 characters that these may have.
        MessageGroupId: digestOf(request.rootStackId),
        MessageDeduplicationId: digestOf([eventId, request]),
      });
      await callAws('sqs:SendMessage', () => client.send(command));
    },
  };
}
