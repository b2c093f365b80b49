import { randomUUID } from 'node:crypto';
import { digestOf } from '../../model/digest.ts';
import { readWhole } from '../../records/collection.ts';
import { type Card, hasTrouble, type NotifierPorts } from './ports.ts';
import { keptUntil, type Posting, postings } from './records.ts';

const MAX_ATTEMPTS = 4;
// A longer wait is left to the queue.
const MAX_WAIT_SECONDS = 60;
const CLOCK_SKEW_MS = 60_000;

/** Makes the one message under this key show the card. Calls for a key must not overlap, and may be repeated. */
export async function show(key: string, channel: string, card: Card, ports: NotifierPorts): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await showOnce(key, channel, card, ports);
    } catch (error) {
      if (!hasTrouble(error, 'passing') || attempt === MAX_ATTEMPTS || error.waitSeconds > MAX_WAIT_SECONDS)
        throw error;
      await ports.clock.sleep(error.waitSeconds * 1000);
    }
  }
}

/** Ends the key's message with this card, unless it has ended already. */
export async function retire(key: string, card: Card, ports: NotifierPorts): Promise<void> {
  const posting = await readWhole(postings(ports.store), key);
  if (posting && !posting.isFinal) await show(key, posting.channel, { ...card, isFinal: true }, ports);
}

async function showOnce(key: string, channel: string, card: Card, ports: NotifierPorts): Promise<void> {
  const records = postings(ports.store);
  const last = await readWhole(records, key);
  const shown = digestOf(card);
  if (last?.shown === shown) return;

  const goesOn = last && (card.isFinal || !last.isFinal);
  const edited = goesOn ? await edit(key, last, card, ports) : undefined;
  const posting = edited ?? (card.isFinal ? last : await post(key, channel, card, ports));
  const expiresAt = card.isFinal ? keptUntil(ports.clock) : undefined;
  if (posting) await records.put(key, { ...posting, shown, isFinal: card.isFinal, expiresAt });
}

/** Gives nothing if the message never arrived, was deleted, or is in a channel that has been closed. */
async function edit(key: string, posting: Posting, card: Card, ports: NotifierPorts): Promise<Posting | undefined> {
  const { chat, store, warn } = ports;
  const { channel, mark, attemptedAt } = posting;
  try {
    const messageId = posting.messageId ?? (await chat.find(channel, mark, attemptedAt - CLOCK_SKEW_MS));
    if (!messageId) return undefined;
    // The edit takes the mark away. And should its reply be lost, what the message shows is not known.
    await postings(store).put(key, { ...posting, messageId, shown: undefined });
    await chat.update(channel, messageId, card);
    return { ...posting, messageId };
  } catch (error) {
    if (!hasTrouble(error, 'closed')) throw error;
    warn(error);
    return undefined;
  }
}

/** Slack has no idempotency key. The attempt is recorded first, so that the next one can look for its message. */
async function post(key: string, channel: string, card: Card, ports: NotifierPorts): Promise<Posting> {
  const attempt = { channel, mark: randomUUID(), attemptedAt: ports.clock.now() };
  await postings(ports.store).put(key, attempt);
  try {
    return { ...attempt, messageId: await ports.chat.post(channel, card, attempt.mark) };
  } catch (error) {
    if (!hasTrouble(error, 'closed') || channel === ports.slack.channel) throw error;
    ports.warn(error);
    return post(key, ports.slack.channel, card, ports);
  }
}
