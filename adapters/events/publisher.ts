import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { CHANGE_SOURCE } from '../../core/hub/changes.ts';
import type { Publisher } from '../../core/hub/ports.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { callAws } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

export function eventBridgePublisher(EventBusName: string): Publisher {
  const client = new EventBridgeClient(clientConfig());
  return {
    async publish(changes) {
      // One at a time: the size limit is on the whole request.
      for (const change of changes) {
        const entry = { EventBusName, Source: CHANGE_SOURCE, DetailType: change.type, Detail: JSON.stringify(change) };
        const reply = await callAws('events:PutEvents', () => client.send(new PutEventsCommand({ Entries: [entry] })));
        // A refused entry comes back in a reply that succeeds.
        if (reply.FailedEntryCount) {
          throw new UnwedgeError('AwsFailure', `events:PutEvents failed (${reply.Entries?.[0]?.ErrorCode}).`);
        }
      }
    },
  };
}
