import type { ModalView } from '@slack/types';
import { LogLevel, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from '@slack/web-api';
import { type Chat, ChatError } from '../../core/hub/chat/ports.ts';
import { blocksOf, fallbackOf } from './blocks.ts';

const TIMEOUT_MS = 10_000;
const HISTORY_PAGE = 200;
const MAX_HISTORY_PAGES = 10;

const CLOSED =
  /^(channel_not_found|not_in_channel|is_archived|is_inactive|restricted_action\w*|message_not_found|cant_update_message|edit_window_closed|missing_scope)$/;
const PASSING = /^(ratelimited|rate_limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

/** The library's errors hold the reply's text, so only a well-formed code goes on. */
function chatError(what: string, error: unknown): ChatError {
  if (error instanceof WebAPIRateLimitedError) {
    return new ChatError('passing', `Slack's ${what} was rate-limited.`, error.retryAfter);
  }
  const code = error instanceof WebAPIPlatformError ? /^[a-z_]{1,64}$/.exec(error.data.error)?.[0] : undefined;
  if (!code) return new ChatError('passing', `Slack's ${what} got no usable answer.`);
  const trouble = CLOSED.test(code) ? 'closed' : PASSING.test(code) ? 'passing' : 'refused';
  return new ChatError(trouble, `Slack's ${what} failed (${code}).`);
}

export interface SlackClient extends Chat {
  openView(triggerId: string, view: ModalView): Promise<void>;
}

export function slackClient(slackApiUrl: string, token: () => Promise<string>, timeout = TIMEOUT_MS): SlackClient {
  async function call<T>(what: string, request: (client: WebClient) => Promise<T>): Promise<T> {
    // The library's own retries would post again when only the reply was lost.
    const client = new WebClient(await token(), {
      slackApiUrl,
      timeout,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logLevel: LogLevel.ERROR,
    });
    return request(client).catch((error: unknown) => {
      throw chatError(what, error);
    });
  }

  return {
    async post(channel, card, mark) {
      const message = { channel, text: fallbackOf(card), blocks: blocksOf(card, mark), parse: 'none' } as const;
      const { ts } = await call(`chat.postMessage in ${channel}`, ({ chat }) =>
        chat.postMessage({ ...message, mrkdwn: false, unfurl_links: false, unfurl_media: false }),
      );
      if (!ts) throw new ChatError('passing', `Slack's chat.postMessage in ${channel} named no message.`);
      return ts;
    },

    async update(channel, ts, card) {
      const message = { channel, ts, text: fallbackOf(card), blocks: blocksOf(card), parse: 'none' } as const;
      await call(`chat.update in ${channel}`, ({ chat }) => chat.update(message));
    },

    async find(channel, mark, sinceMs) {
      const query = { channel, oldest: String(Math.floor(sinceMs / 1000)), limit: HISTORY_PAGE };
      let cursor: string | undefined;
      for (let page = 0; page < MAX_HISTORY_PAGES; page++) {
        const { messages, response_metadata } = await call(`conversations.history in ${channel}`, ({ conversations }) =>
          conversations.history({ ...query, cursor }),
        );
        const found = messages?.find(({ blocks }) => blocks?.[0]?.block_id === mark);
        cursor = response_metadata?.next_cursor;
        if (found || !cursor) return found?.ts;
      }
      return undefined;
    },

    async openView(trigger_id, view) {
      await call('views.open', ({ views }) => views.open({ trigger_id, view }));
    },
  };
}
