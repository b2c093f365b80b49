import { randomUUID } from 'node:crypto';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { SLACK_QUEUE_GROUP } from '../../core/hub/chat/names.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

/** Puts a stack in the notifier's queue, in the shape of an event. */
export async function requestRefresh(QueueUrl: string, stackId: string): Promise<void> {
  const command = new SendMessageCommand({
    QueueUrl,
    MessageBody: JSON.stringify({ id: randomUUID(), detail: { stackId } }),
    MessageGroupId: SLACK_QUEUE_GROUP,
  });
  await callAws('sqs:SendMessage', () => new SQSClient(clientConfig()).send(command));
}
