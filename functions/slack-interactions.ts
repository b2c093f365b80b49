import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { type EndpointPorts, serveSlack } from '../adapters/slack/endpoint.ts';
import { secretNamed } from '../adapters/slack/secrets.ts';
import { once } from '../core/model/once.ts';
import { openChatHub } from './wiring/chat-hub.ts';
import { environment } from './wiring/hub.ts';
import { lazyPublisher } from './wiring/lazy-publisher.ts';
import { logger } from './wiring/logging.ts';
import { taskHandler } from './wiring/task.ts';

const hub = openChatHub();
const botToken = secretNamed(hub.slack.botTokenSecret, hub.clock);

// Slack waits three seconds, a cold start included. So a client that not every request needs loads when one does.
const workflows = once(async () => (await import('../adapters/stepfunctions/workflows.ts')).awsWorkflows(hub.place));
const ports: EndpointPorts = {
  ...hub,
  signingSecret: secretNamed(hub.slack.signingSecret, hub.clock),
  openClient: async () => (await import('../adapters/slack/client.ts')).slackClient(hub.slack.apiUrl, botToken),
  refresh: async (stackId) =>
    (await import('../adapters/slack/refresh-queue.ts')).requestRefresh(environment('SLACK_QUEUE_URL'), stackId),
  publisher: lazyPublisher,
  workflows: { startRepair: async (id, occasion) => (await workflows()).startRepair(id, occasion) },
};

export const handler = taskHandler(
  async (event: APIGatewayProxyEventV2): Promise<APIGatewayProxyStructuredResultV2> => {
    const { 'x-slack-request-timestamp': timestamp = '', 'x-slack-signature': signature = '' } = event.headers;
    const body = Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8');
    const reply = await serveSlack({ timestamp, signature, body }, ports);
    if (reply.status !== 200) {
      logger.warn('A request was refused.', { refusal: reply.refusal });
      return { statusCode: reply.status };
    }
    return { statusCode: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(reply.body) };
  },
);
