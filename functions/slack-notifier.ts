import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { slackClient } from '../adapters/slack/client.ts';
import { secretNamed } from '../adapters/slack/secrets.ts';
import type { Change } from '../core/hub/changes.ts';
import { toldStacksIn, untoldStacks } from '../core/hub/chat/catch-up.ts';
import { notify } from '../core/hub/chat/notify.ts';
import { hintSchema } from '../core/hub/chat/tell-stack.ts';
import { openChatHub } from './wiring/chat-hub.ts';
import { logSafely } from './wiring/logging.ts';
import { taskHandler } from './wiring/task.ts';

const hub = openChatHub();
const chat = slackClient(hub.slack.apiUrl, secretNamed(hub.slack.botTokenSecret, hub.clock));

async function hintsIn({ messageId, body }: SQSRecord) {
  const { source, detail } = JSON.parse(body);
  if (source === 'aws.events') return { messageId, hints: await untoldStacks(hub.store) };
  const isAboutPlace = detail.type === ('Coverage Changed' satisfies Change['type']);
  return {
    messageId,
    hints: isAboutPlace ? await toldStacksIn({ ...hub.place, ...detail }, hub.store) : [hintSchema.parse(detail)],
  };
}

export const handler = taskHandler(async ({ Records }: SQSEvent): Promise<SQSBatchResponse> => {
  const batch = await Promise.all(Records.map(hintsIn));
  const allHints = batch.flatMap(({ hints }) => hints);
  const failures = await notify(allHints, { ...hub, chat, warn: logSafely });
  for (const error of new Set(failures.values())) logSafely(error);
  // Order does not matter here, so what follows a failed message need not fail with it.
  const failed = batch.filter(({ hints }) => hints.some((hint) => failures.has(hint)));
  return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
});
