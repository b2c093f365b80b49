import { afterEach, beforeEach } from 'vitest';
import { slackClient } from '../../adapters/slack/client.ts';
import { serveSlack } from '../../adapters/slack/endpoint.ts';
import { notify } from '../../core/hub/chat/notify.ts';
import { hintSchema } from '../../core/hub/chat/tell-stack.ts';
import { configSchema } from '../../core/hub/config/schema.ts';
import { enrolmentRecords } from '../../core/hub/enrolment/enrolments.ts';
import { followUp } from '../../core/hub/scans/follow-up.ts';
import { placeKey } from '../../core/model/place.ts';
import { personIn } from '../../sandbox/slack/person.ts';
import { useAccount } from '../detect/account.ts';
import { openWorkspace, settingsFor } from './workspace.ts';

/** The scan, the notifier and the endpoint in this process, on a fast clock, with the queue as a plain list. */
export function useChat() {
  const aws = useAccount();
  const chat = {
    aws,
    slack: undefined,
    ports: undefined,
    queue: [],
    warnings: [],

    async scan({ firstScan = false, ...request } = {}) {
      await followUp(await aws.scan(request), { firstScan, hadNews: () => true }, chat.ports);
    },
    /** Gives the errors of the hints that failed. */
    deliver: async (hints = chat.queue.splice(0), ports = chat.ports) => [...(await notify(hints, ports)).values()],
    async scanAndTell(options?) {
      await chat.scan(options);
      const [error] = await chat.deliver();
      if (error) throw error;
    },
    person: (id) =>
      personIn(chat.slack, id, ({ headers, body }) => {
        const { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature } = headers;
        return serveSlack({ timestamp, signature, body: Buffer.from(body) }, chat.ports);
      }),
  };

  beforeEach(async () => {
    const slack = await openWorkspace();
    const config = configSchema.parse({ repair: { enabled: true }, slack: settingsFor(slack) });
    const { store, clock, cloud } = aws.ports;
    const client = slackClient(slack.apiUrl, async () => slack.botToken);
    const enqueue = (event) => chat.queue.push(hintSchema.parse(event));
    const enrolment = { stackId: '', repair: true, recreateIam: false, enrolledAt: new Date().toISOString() };
    await enrolmentRecords(store).put(placeKey(cloud.place), enrolment);
    const ports = {
      ...{ store, clock, config, place: cloud.place, slack: config.slack, chat: client },
      warn: ({ message }) => chat.warnings.push(message),
      publisher: { publish: async (changes) => changes.forEach(enqueue) },
      workflows: { startRepair: async () => {} },
      refresh: async (stackId) => enqueue({ stackId }),
      signingSecret: async () => slack.signingSecret,
      openClient: async () => client,
    };
    Object.assign(chat, { slack, ports, queue: [], warnings: [] });
  });
  afterEach(() => chat.slack.close());
  return chat;
}
