import { KMS } from '@aws-sdk/client-kms';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blocksOf, fallbackOf } from '../../adapters/slack/blocks.ts';
import { announcedRecords } from '../../core/hub/announce.ts';
import { untoldStacks } from '../../core/hub/chat/catch-up.ts';
import { dropDeparted } from '../../core/hub/enrolment/departures.ts';
import { MAX_MESSAGE_CHARACTERS, messageBlocksSchema } from '../../sandbox/slack/block-kit.ts';
import * as r from '../detect/resources.ts';
import { useChat } from '../slack/in-process.ts';
import { ANA, choosing, DRIFT, hasButton, PAYMENTS, textsIn, UNLISTED, wordsOf } from '../slack/workspace.ts';
import { liveResource } from '../support/stacks.ts';

const chat = useChat();
const { aws } = chat;
const titles = () => chat.slack.messages.map(({ text }) => text);
const SHOP = { Jobs: r.queue(), Mail: r.queue(), Alerts: r.topic() };

async function breakShop(options?) {
  await aws.deploy('Shop', SHOP, options);
  await aws.remove('Shop', 'Jobs');
}

describe('routing', () => {
  it.each([
    ['payments', PAYMENTS],
    [UNLISTED, DRIFT],
    [ANA, DRIFT],
    ['constructor', DRIFT],
    ['__proto__', DRIFT],
  ])('sends a stack tagged team=%s to %s', async (team, channel) => {
    await breakShop({ tags: { team } });
    await chat.scanAndTell();
    expect(chat.slack.messages).toMatchObject([{ channel }]);
  });

  it('falls back to the default channel when the bot is not in the tagged one', async () => {
    chat.slack.channels.delete(PAYMENTS);
    await breakShop({ tags: { team: 'payments' } });
    await chat.scanAndTell();
    expect(chat.slack.messages).toMatchObject([{ channel: DRIFT }]);
    expect(chat.warnings).toEqual([expect.stringContaining(PAYMENTS)]);
  });
});

describe('a snoozed deletion', () => {
  const until = (expires) => ({ ignore: [{ snoozeDeletions: true, reason: 'Being retired', expires }] });

  it('is posted when its snooze ends', async () => {
    await breakShop();
    await chat.scanAndTell(until('2999-01-01'));
    expect([titles(), (await aws.tickets()).length]).toEqual([[], 1]);
    await chat.scanAndTell(until('2001-01-01'));
    expect(titles()).toEqual(['Shop: 1 deleted']);
  });

  it('is posted at once while it can be restored', async () => {
    await aws.deploy('Vault', { Key: { Type: 'AWS::KMS::Key' } });
    await aws.client(KMS).scheduleKeyDeletion({ KeyId: liveResource(aws.sandbox, 'Vault', 'Key').physicalId });
    await chat.scanAndTell(until('2999-01-01'));
    expect(titles()).toEqual(['Vault: 1 pending deletion']);
  });
});

describe('after a scan of the fleet', () => {
  async function sweepWith(settings) {
    await dropDeparted({ ...chat.ports, config: { ...chat.ports.config, ...settings } });
    expect(await chat.deliver()).toEqual([]);
    return [(await aws.stored()).length, (await aws.tickets()).length, titles()];
  }

  it.each([
    ['the filter', { stacks: { include: [], exclude: ['Sh*'] } }],
    ['the fleet', { regions: ['ap-south-2'] }],
  ])('a stack that has left %s has no findings or ticket, and is not called resolved', async (_, settings) => {
    await breakShop();
    await chat.scanAndTell();
    expect(await sweepWith({})).toEqual([1, 1, ['Shop: 1 deleted']]);
    expect(await sweepWith(settings)).toEqual([0, 0, ['Shop: no longer watched']]);
  });

  it('nothing is kept of a deleted stack whose findings have expired', async () => {
    await breakShop();
    await chat.scanAndTell();
    await aws.deleteStack('Shop');
    await chat.scanAndTell();
    aws.ports.clock.skip(8 * 24 * 3600_000);
    await chat.scanAndTell();
    expect(await sweepWith({})).toEqual([0, 0, ['Shop: superseded', 'Shop: resolved']]);
    expect((await announcedRecords(aws.ports.store).page()).items).toEqual([]);
  });
});

describe("a stack's message", () => {
  it('is superseded by a new one when more is found, and whatever old events follow change nothing', async () => {
    await breakShop();
    await chat.scan();
    const events = [...chat.queue];
    await chat.deliver();
    await aws.remove('Shop', 'Mail');
    await chat.scan();
    events.push(...chat.queue);
    await chat.deliver(chat.queue.splice(0).reverse());
    expect(titles()).toEqual(['Shop: superseded', 'Shop: 2 deleted']);
    expect(chat.slack.messages.map(hasButton)).toEqual([false, true]);

    const calls = chat.slack.calls.length;
    await chat.deliver(Array.from({ length: 30 }, (_, index) => ({ ...events[(index * 7) % events.length] })));
    expect(chat.slack.calls).toHaveLength(calls);
  });

  it('shows a decline, resolves, and is not reused when the resource goes again', async () => {
    const { ids } = await aws.deploy('Shop', SHOP);
    const bringBack = aws.hide('AWS::SQS::Queue', ids.Jobs);
    await chat.scanAndTell();
    const ana = chat.person(ANA);
    await ana.submit(await ana.press(chat.slack.messages[0]), choosing('abort', { name: '' }));
    await chat.deliver();
    expect(wordsOf(chat.slack.messages)).toContain(`<@${ANA}>\ndeclined it`);

    bringBack();
    await chat.scanAndTell();
    expect([await aws.stored(), titles()]).toEqual([[], ['Shop: resolved']]);
    await aws.remove('Shop', 'Jobs');
    await chat.scanAndTell();
    expect(titles()).toEqual(['Shop: resolved', 'Shop: 1 deleted']);
  });

  it('does not resolve because a probe was denied', async () => {
    await breakShop();
    await chat.scanAndTell();
    aws.faults.deny({ service: 'sqs' });
    await chat.scanAndTell();
    expect(titles()).toEqual([expect.not.stringContaining('resolved')]);
  });

  it('offers a rebuild in a nested stack', async () => {
    const { ids } = await aws.deploy('Parent', { Child: aws.nested({ Pool: r.userPool(), Keep: r.topic() }) });
    await aws.remove(ids.Child, 'Pool');
    await chat.scanAndTell();
    const message = chat.slack.messages.find(({ text }) => text.includes('Parent~'));
    expect([hasButton(message), wordsOf(message)]).toEqual([true, expect.stringContaining('recreate')]);
  });

  it('gives the reason and the cure of a finding that has no ticket', async () => {
    await aws.deploy('StackSet-base', { Pool: r.userPool(), Keep: r.topic() });
    await aws.remove('StackSet-base', 'Pool');
    await chat.scanAndTell();
    const [message] = chat.slack.messages;
    const { deferrals } = await aws.scan();
    expect(hasButton(message)).toBe(false);
    expect(wordsOf(message)).toContain(['Deferred:', deferrals[0].explanation, ...deferrals[0].cure].join('\n'));
  });

  it('is posted again when someone has deleted it', async () => {
    await breakShop();
    await chat.scanAndTell();
    chat.slack.messages.length = 0;
    await aws.deploy('Shop', { ...SHOP, More: r.topic() });
    await chat.scanAndTell();
    expect(titles()).toEqual(['Shop: 1 deleted']);
  });

  it('leaves the first-scan summary when something new happens to the stack', async () => {
    await breakShop();
    await chat.scanAndTell({ firstScan: true });
    await aws.deploy('Shop', { ...SHOP, More: r.topic() });
    await chat.scanAndTell();
    expect(titles()).toEqual([expect.stringMatching(/^First scan .* 1 stack$/)]);
    expect(wordsOf(await chat.person(ANA).press(chat.slack.messages[0], 'Shop'))).toContain('Verb for Jobs');
    await aws.remove('Shop', 'Mail');
    await chat.scanAndTell();
    expect(titles()).toEqual([expect.stringMatching(/^First scan of [^:]+$/), 'Shop: 2 deleted']);
  });
});

it('resolves an incident when the dependency is back, and opens another when it goes again', async () => {
  const { ids } = await aws.deploy('Providers', { Calls: r.topic() });
  for (const name of ['One', 'Two']) await aws.deploy(name, { Callout: r.custom({ ServiceToken: ids.Calls }) });
  const bringBack = aws.hide('AWS::SNS::Topic', ids.Calls);
  await chat.scanAndTell();
  bringBack();
  await chat.scanAndTell();
  aws.hide('AWS::SNS::Topic', ids.Calls);
  await chat.scanAndTell();
  expect(titles().filter((title) => !title.startsWith('Providers'))).toEqual([
    'Missing custom resource provider: resolved',
    'Missing custom resource provider: 2 stacks affected',
  ]);
});

describe('one message, whatever goes wrong', () => {
  it.each(['rate-limit', 'outage', 'lose-reply'])('%s on each method', async (kind) => {
    const methods = ['chat.postMessage', 'conversations.history', 'chat.update'];
    chat.slack.faults.push(...methods.map((method) => ({ method, kind, times: 1 })));
    await breakShop();
    await chat.scanAndTell();
    expect(titles()).toEqual(['Shop: 1 deleted']);
    expect(chat.slack.calls[0].outcome).toBe(kind);
  });

  it('hands the event back to the queue while the rate limit lasts, having waited as told', async () => {
    chat.slack.faults.push({ method: 'chat.postMessage', kind: 'rate-limit', times: 4 });
    await breakShop();
    await chat.scan();
    const waits = [];
    const clock = { ...chat.ports.clock, sleep: async (ms) => waits.push(ms) };
    expect(await chat.deliver([chat.queue[0]], { ...chat.ports, clock })).toMatchObject([{ trouble: 'passing' }]);
    expect(waits).toEqual([1000, 1000, 1000]);
    await chat.deliver();
    expect(titles()).toEqual(['Shop: 1 deleted']);
  });

  it('a catch-up that fails is made again, and one that succeeds is not', async () => {
    await breakShop();
    await chat.scan();
    const untold = () => untoldStacks(chat.ports.store);
    chat.slack.channels.delete(DRIFT);
    expect(await chat.deliver(await untold())).toHaveLength(1);
    chat.slack.channels.add(DRIFT);
    await chat.deliver(await untold());
    expect([titles(), await untold()]).toEqual([[expect.stringMatching(/^First scan/)], []]);
  });

  it.each([
    [false, 'Shop: 1 deleted'],
    [true, expect.stringMatching(/^First scan.*1 stack/)],
  ])('a catch-up that is ahead of an event in the queue silences no news (first scan: %s)', async (firstScan, last) => {
    await breakShop();
    await chat.scan({ firstScan });
    await chat.deliver(await untoldStacks(chat.ports.store));
    await chat.deliver();
    expect(titles().at(-1)).toEqual(last);
  });

  it('a crash before or after any write to the store, as one message supersedes another', async () => {
    const queues = Array.from({ length: 18 }, (_, index) => `Queue${index}`);
    await aws.deploy('Shop', Object.fromEntries(queues.map((id) => [id, r.queue()])));
    const { store } = chat.ports;
    let crashes = 0;
    for (const [point, queue] of queues.entries()) {
      await aws.remove('Shop', queue);
      await chat.scan();
      let step = 0;
      const pass = () => {
        if (++step === point) throw new Error('Crashed');
      };
      async function put(...write) {
        pass();
        const revision = await store.put(...write);
        pass();
        return revision;
      }
      crashes += (await chat.deliver([chat.queue[0]], { ...chat.ports, store: { ...store, put } })).length;
      await chat.deliver();
      expect(titles()).toEqual([...Array(point).fill('Shop: superseded'), `Shop: ${point + 1} deleted`]);
    }
    // Five writes, and the rounds after them met no crash.
    expect(crashes).toBe(10);
  });
});

describe("users' text", () => {
  it('stays text', async () => {
    const name = '<!channel> <@U0ANA000001> <https://example.com|click> *bold* `x` :tada: &amp;';
    await aws.deploy('Shop', {
      constructor: { Type: 'AWS::CloudWatch::Alarm', Properties: { AlarmName: name } },
      ...SHOP,
    });
    await aws.remove('Shop', 'constructor');
    await chat.scanAndTell();
    const dialog = await chat.person(ANA).press(chat.slack.messages[0]);
    for (const shown of [chat.slack.messages[0], dialog]) {
      expect(wordsOf(shown)).toContain(name);
      expect(textsIn(shown).filter(({ type, emoji }) => type !== 'plain_text' || emoji !== false)).toEqual([]);
    }
    expect(chat.slack.calls[0].input).toMatchObject({ mrkdwn: 'false', unfurl_links: 'false', unfurl_media: 'false' });
  });

  it("fits Block Kit's limits at any length, with nothing invisible and no character cut in half", () => {
    const unit = fc.constantFrom('a', '<', '&', '"', '\n', '\u202e', '😀', '$ ');
    const text = fc
      .tuple(fc.string({ unit, minLength: 1 }), fc.nat(400))
      .map(([part, times]) => part.repeat(times + 1));
    const part = fc.record({ lines: fc.array(text, { minLength: 1, maxLength: 6 }) });
    const card = fc.record({ title: text, lead: fc.tuple(part), details: fc.array(part, { maxLength: 30 }) });
    const holds = (one) => {
      const blocks = messageBlocksSchema.parse(blocksOf(one, 'mark'));
      expect(JSON.stringify(blocks).length).toBeLessThan(MAX_MESSAGE_CHARACTERS);
      expect(wordsOf(blocks)).not.toMatch(/[\u202e\p{Surrogate}]/u);
      expect(fallbackOf(one)).not.toMatch(/[<>]/);
    };
    fc.assert(fc.property(card, holds), { seed: 6, numRuns: 60 });
  });
});
