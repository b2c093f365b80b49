import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { describe, expect, it, vi } from 'vitest';
import { secretNamed } from '../../adapters/slack/secrets.ts';
import { SLACK_PATH } from '../../core/hub/chat/names.ts';
import { parseConfig } from '../../core/hub/config/parse.ts';
import { listOperations } from '../../core/records/operations.ts';
import { abandonOperation } from '../../core/repair/control.ts';
import { verdictsOf } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { useChat } from '../slack/in-process.ts';
import { ANA, BEN, choosing, GUEST, MANIFEST, wordsOf } from '../slack/workspace.ts';
import { driverOn } from '../support/repair/driver.ts';

const chat = useChat();
const { aws } = chat;
const operations = async () => (await listOperations({}, chat.ports)).items;

async function reported(Gone, options?) {
  await aws.deploy('Shop', { Gone, Alerts: r.topic() });
  await aws.remove('Shop', 'Gone', options);
  await chat.scanAndTell();
  return chat.slack.messages[0];
}

async function consent(id, message, filling) {
  const person = chat.person(id);
  return person.submit(await person.press(message), filling);
}

describe('the dialog', () => {
  it.each([
    ['no verb', choosing(undefined), 'verb-0'],
    ['a verb that is not on offer', choosing('restore'), 'verb-0'],
    ['no name', choosing('recreate', { name: '' }), 'name-0'],
    ['the logical id for the name', choosing('forget', { name: 'Gone' }), 'name-0'],
  ])('refuses %s', async (_, filling, field) => {
    const { errors } = await consent(ANA, await reported(r.queue()), filling);
    expect(Object.keys(errors)).toEqual([field]);
    expect(await operations()).toEqual([]);
  });

  it('asks no name for a restore', async () => {
    const message = await reported(r.key(), { soft: true });
    expect(wordsOf(message)).toContain('Recoverable until');
    await consent(ANA, message, choosing('restore', { name: '' }));
    expect(await operations()).toMatchObject([{ items: [{ verb: 'restore' }] }]);
  });

  it('restores a key and leaves the rest, with no name typed', async () => {
    await aws.deploy('Shop', { Key: r.key(), Jobs: r.queue() });
    await aws.remove('Shop', 'Key', { soft: true });
    await aws.remove('Shop', 'Jobs');
    await chat.scanAndTell();
    const verbs = ['restore', 'leave'];
    await consent(ANA, chat.slack.messages[0], (_, kind) => (kind === 'radio_buttons' ? verbs.shift() : undefined));
    const [{ id }] = await operations();
    expect((await driverOn(aws.ports).resume(id)).phase).toBe('completed');
    expect(verdictsOf(await aws.stored())).toEqual(['confirmed Shop/Jobs']);
  });

  it('starts nothing when it was left open through a repair and a second deletion', async () => {
    const message = await reported(r.topic());
    const ben = chat.person(BEN);
    const leftOpen = await ben.press(message);
    await consent(ANA, message, choosing('recreate'));
    const [{ id }] = await operations();
    expect((await driverOn(aws.ports).resume(id)).phase).toBe('completed');
    await aws.remove('Shop', 'Gone');
    await chat.scanAndTell();
    await ben.submit(leftOpen, choosing('recreate'));
    expect([await operations(), await aws.tickets()]).toMatchObject([[{ id }], [{ state: 'open' }]]);
  });

  it('asks a reason for accepting a changed property', async () => {
    const { ids } = await aws.deploy('Shop', { Jobs: r.queue({ DelaySeconds: 5 }) });
    aws.region.resources.get('AWS::SQS::Queue', ids.Jobs).properties.DelaySeconds = 9;
    await chat.scanAndTell({ properties: true });
    const accepting = (reason) => (label, kind) =>
      label.includes('reason') ? reason : choosing('accept', { name: '' })(label, kind);
    const [message] = chat.slack.messages;
    expect(Object.keys((await consent(ANA, message, accepting(' '))).errors)).toEqual(['reason-0']);
    await consent(ANA, message, accepting('Tuned in an incident'));
    expect(await operations()).toMatchObject([{ acceptance: { reason: 'Tuned in an incident' } }]);
  });

  it.each(['Ticket', 'Recommended'])(
    'fits hundreds of long values behind the button at %s, and cuts none in two',
    async (button) => {
      const tags = (count, letter) =>
        Array.from({ length: count }, (_, index) => ({ Key: `key${index}`, Value: letter.repeat(125) }));
      const counts = Array.from({ length: 32 }, (_, index) => [25, 15][index] ?? 2);
      const idOf = (index) => `Jobs${String(index).padStart(2, '0')}`;
      const queues = counts.map((count, index) => [idOf(index), r.queue({ Tags: tags(count, 'a ') })]);
      const { ids } = await aws.deploy('Shop', Object.fromEntries(queues));
      for (const [index, count] of counts.entries()) {
        aws.region.resources.get('AWS::SQS::Queue', ids[idOf(index)]).properties.Tags = tags(count, '値\u200b');
      }
      await chat.scanAndTell({ properties: true });

      const ana = chat.person(ANA);
      let seen = '';
      for (let view = await ana.press(chat.slack.messages[0], button); view.submit; ) {
        seen += wordsOf(view).replaceAll('\n', '');
        ({ view } = await ana.submit(view, choosing('revert')));
      }
      const shown = seen.match(/declared "(a ){125}", live "(値\\u200b){125}"/g).length;
      const [, left] = /also covers (\d+) more differences\. .*?unwedge repair --stack Shop --properties/.exec(seen);
      expect([shown + Number(left), (await operations())[0].items.length]).toEqual([100, 32]);
    },
  );

  it('asks for stack/logicalId where nobody could type the name', async () => {
    const Gone = { Type: 'AWS::CloudWatch::Alarm', Properties: { AlarmName: { Ref: 'Name' } } };
    const sections = { Parameters: { Name: { Type: 'String' } } };
    await aws.deploy('Shop', { Gone }, { sections, parameters: { Name: 'cpu\u202ehigh' } });
    await aws.remove('Shop', 'Gone');
    await chat.scanAndTell();
    await consent(ANA, chat.slack.messages[0], choosing('forget', { name: 'Shop/Gone' }));
    expect(await operations()).toMatchObject([{ items: [{ physicalId: 'cpu\u202ehigh' }] }]);
  });

  it('does not open for someone who is not listed', async () => {
    const view = await chat.person(GUEST).press(await reported(r.queue()));
    expect([wordsOf(view).includes('not an approver'), view.submit]).toEqual([true, undefined]);
  });

  it('takes 500 resources with long names page by page, each with its own verb', async () => {
    const idOf = (index) => `Group${String(index).padStart(3, '0')}${'x'.repeat(240)}`;
    const group = (index) => r.logGroup({ LogGroupName: `/${index}/${'y'.repeat(index)}` });
    aws.ports.cloud.options.templateBucket = 'staging';
    const indexes = [...Array(500).keys()];
    const { ids } = await aws.deploy('Big', Object.fromEntries(indexes.map((index) => [idOf(index), group(index)])));
    await aws.scan();
    for (const physicalId of Object.values(ids)) aws.hide('AWS::Logs::LogGroup', physicalId);
    await chat.scanAndTell();
    expect(chat.slack.messages).toMatchObject([{ text: 'Big: 500 deleted' }]);
    expect(wordsOf(chat.slack.messages)).toMatch(/And 4\d\d more\. .*unwedge detect --stack Big/);

    const ana = chat.person(ANA);
    const verbOf = (text) => (Number(/Group(\d+)/.exec(text)?.[1]) % 3 ? 'forget' : 'recreate');
    let view = await ana.press(chat.slack.messages[0]);
    let pages = 0;
    for (; view.submit; pages++) {
      expect(await operations()).toEqual([]);
      ({ view } = await ana.submit(view, (label, kind) => choosing(verbOf(label))(label, kind)));
    }
    const [{ items }] = await operations();
    expect([pages, items.length]).toEqual([25, 500]);
    expect(items.filter(({ logicalId, verb }) => verb !== verbOf(logicalId))).toEqual([]);
  });
});

describe('two approvers', () => {
  it('must both consent again after a decline, and after their operation has ended', async () => {
    chat.ports.slack.twoApprovers = true;
    const message = await reported(r.queue());
    await consent(ANA, message, choosing('forget'));
    await consent(BEN, message, choosing('abort'));
    await consent(BEN, message, choosing('forget'));
    expect(await operations()).toEqual([]);

    await consent(ANA, message, choosing('forget'));
    const [{ id }] = await operations();
    await abandonOperation(id, 'someone', chat.ports);
    expect(wordsOf(await consent(ANA, message, choosing('forget')))).toContain('One more approver');
    expect(await operations()).toHaveLength(1);
  });
});

describe('the setup', () => {
  const base = 'slack:\n  workspace: T0123456789\n  channel: C0123456789\n';

  it.each([
    ['  channels: { payments: U0123456789 }', "line 4: slack.channels.payments must be a channel's id"],
    ['  twoApprovers: true\n  approvers: [U0123456789, U0123456789]', 'needs two or more people'],
    ['  apiUrl: http://example.com/api/', 'must be an https URL'],
    ['  botTokenSecret: xoxb-1-2-abc', "must be a secret's name, not its value"],
  ])('refuses %j', (line, message) => {
    expect(() => parseConfig(base + line, 'unwedge.yaml')).toThrow(message);
  });

  it('refuses a signing secret that anyone could guess', async () => {
    await aws.client(SecretsManager).createSecret({ Name: 'signing', SecretString: '{"":""}' });
    for (const [name, value] of Object.entries(aws.sandbox.env())) vi.stubEnv(name, value);
    const reading = secretNamed('signing', chat.ports.clock)().finally(() => vi.unstubAllEnvs());
    await expect(reading).rejects.toThrow("must hold Slack's value alone");
  });

  it('has a manifest that points at the route', () => {
    const { request_url, message_menu_options_url } = MANIFEST.settings.interactivity;
    expect([request_url, message_menu_options_url].map((url) => new URL(url).pathname)).toEqual([
      SLACK_PATH,
      SLACK_PATH,
    ]);
  });
});
