import { createHmac, timingSafeEqual } from 'node:crypto';
import {
  type InteractionPorts,
  openTarget,
  searchGroup,
  submitApproval,
  submitPage,
} from '../../core/hub/chat/interact.ts';
import { slackApprover } from '../../core/hub/chat/people.ts';
import { servedRequests } from '../../core/hub/chat/records.ts';
import { plain } from './blocks.ts';
import type { SlackClient } from './client.ts';
import { answersOf, type Payload, parsePayload } from './payload.ts';
import { fieldId, MAX_OPTION, viewOf } from './views.ts';

const MAX_OPTIONS = 100;

export interface EndpointPorts extends InteractionPorts {
  signingSecret(): Promise<string>;
  /** Only a button needs Slack's client, so only a button loads it. */
  openClient(): Promise<Pick<SlackClient, 'openView'>>;
}

export type SlackReply =
  | { status: 200; body?: object | undefined }
  | { status: 400 | 401 | 403 | 409; refusal: 'unknown-payload' | 'bad-signature' | 'wrong-workspace' | 'replayed' };

/** A consent that was declined or abandoned meanwhile must not come back because its request is sent again. */
async function isFirstDelivery({ signature, timestamp }: SignedRequest, { store }: EndpointPorts): Promise<boolean> {
  const expiresAt = new Date(Number(timestamp) * 1000 + 2 * SIGNATURE_WINDOW_MS).toISOString();
  return (await servedRequests(store).put(signature, { expiresAt }, null)) !== undefined;
}

async function answer(payload: Payload, approver: string, ports: EndpointPorts): Promise<object | undefined> {
  switch (payload.type) {
    case 'block_actions': {
      const [screen, client] = await Promise.all([openTarget(approver, payload.actions[0], ports), ports.openClient()]);
      await client.openView(payload.trigger_id, viewOf(screen));
      return undefined;
    }
    case 'block_suggestion': {
      const stacks = (await searchGroup(approver, payload.block_id, payload.value, ports)).slice(0, MAX_OPTIONS);
      return {
        options: stacks.map(({ stackPath, memberId }) => ({ text: plain(stackPath, MAX_OPTION), value: memberId })),
      };
    }
    case 'view_submission': {
      const { private_metadata: draft, state } = payload.view;
      const result =
        'shown' in draft
          ? await submitApproval(approver, draft, ports)
          : await submitPage(approver, draft, answersOf(state.values), ports);
      if (!('mistakes' in result)) return { response_action: 'update', view: viewOf(result) };
      const errors = Object.fromEntries(result.mistakes.map((mistake) => [fieldId(mistake), mistake.message]));
      return { response_action: 'errors', errors };
    }
  }
}

/** Serves one request to the app's interactivity URL, which anyone on the internet can reach. */
export async function serveSlack(request: SignedRequest, ports: EndpointPorts): Promise<SlackReply> {
  if (!(await isFromSlack(request, ports.signingSecret, ports.clock.now()))) {
    return { status: 401, refusal: 'bad-signature' };
  }
  const payload = parsePayload(request.body);
  if (!payload) return { status: 400, refusal: 'unknown-payload' };
  const { workspace } = ports.slack;
  if (payload.team?.id !== workspace || payload.user.team_id !== workspace) {
    return { status: 403, refusal: 'wrong-workspace' };
  }
  // A search changes nothing, and the same one twice in a second has the same signature.
  if (payload.type !== 'block_suggestion' && !(await isFirstDelivery(request, ports))) {
    return { status: 409, refusal: 'replayed' };
  }
  return { status: 200, body: await answer(payload, slackApprover(workspace, payload.user.id), ports) };
}

/** In both directions: Bolt's check lets a timestamp from the future pass. */
const SIGNATURE_WINDOW_MS = 5 * 60_000;

interface SignedRequest {
  timestamp: string;
  signature: string;
  /** The bytes as they were sent. */
  body: Buffer;
}

/** The secret is asked for last, so that a request which is plainly not Slack's costs nothing. */
async function isFromSlack(request: SignedRequest, secret: () => Promise<string>, now: number): Promise<boolean> {
  const { timestamp, signature, body } = request;
  if (!/^\d{1,12}$/.test(timestamp) || !/^v0=[0-9a-f]{64}$/.test(signature)) return false;
  if (Math.abs(now - Number(timestamp) * 1000) > SIGNATURE_WINDOW_MS) return false;
  const hmac = createHmac('sha256', await secret());
  return timingSafeEqual(hmac.update(`v0:${timestamp}:`).update(body).digest(), Buffer.from(signature.slice(3), 'hex'));
}
