import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { App } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { memberRoleArn } from '../../core/hub/names.ts';
import { addStacks } from '../../infra/stacks.ts';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import { isAllowed } from '../../sandbox/iam/authorize.ts';
import { sessionOf } from '../../sandbox/iam/roles.ts';
import { personIn, signed } from '../../sandbox/slack/person.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION } from '../../sandbox/world.ts';
import * as r from '../detect/resources.ts';
import { breakStack, SMALL_STACK } from '../service/user-stacks.ts';
import {
  ANA,
  BEN,
  choosing,
  DRIFT,
  GUEST,
  hasButton,
  openWorkspace,
  PAYMENTS,
  settingsFor,
  textsIn,
  wordsOf,
} from '../slack/workspace.ts';
import { builtFunctions } from '../support/bundles.ts';
import { deployService, MEMBER_ACCOUNT, OTHER_REGION, templateOf, USUAL_CONFIG } from '../support/service.ts';
import { deleteOutOfBand, deploy, stackState } from '../support/stacks.ts';

const MEMBER = { account: MEMBER_ACCOUNT, region: DEFAULT_REGION };
const CANARY = 'canary-5f1c9e-never-shown';
const folder = mkdtempSync(join(tmpdir(), 'unwedge-'));

let sandbox;
let slack;
let service;
let app;
let ana;
let ben;

// The stand-in's port is in the configuration, so no cached assembly serves.
async function synthesize(config) {
  const outdir = mkdtempSync(join(folder, 'assembly-'));
  app = new App({ outdir, analyticsReporting: false, stackTraces: false, builtinCloudFormationValidation: false });
  addStacks(app, { config, bundles: await builtFunctions() });
  return app.synth().directory;
}

async function deployHub(settings) {
  service = await deployService(sandbox, { ...USUAL_CONFIG, slack: settingsFor(slack, settings) }, synthesize);
}

async function deliver(request) {
  const path = new URL(service.outputs.SlackRequestUrl).pathname;
  const response = await fetch(service.url + path, { method: 'POST', ...request });
  const text = await response.text();
  await sandbox.settle();
  return { status: response.status, body: text ? JSON.parse(text) : undefined };
}

const messagesOn = (words) => slack.messages.filter(({ text }) => text.includes(words));
const operationsOf = async (name) => (await service.list('/operations')).filter(({ stackName }) => stackName === name);

async function reported(name, options = {}) {
  const stack = await breakStack(sandbox, name, { ...MEMBER, unrecorded: false, ...options });
  expect(messagesOn(name)).toHaveLength(1);
  return { ...stack, message: messagesOn(name)[0] };
}

function emitStackEvent(stackId, status) {
  const detail = { 'stack-id': stackId, 'status-details': { status, 'status-reason': CANARY } };
  const detailType = 'CloudFormation Stack Status Change';
  sandbox.world.events.emit({ ...MEMBER, source: 'aws.cloudformation', detailType, detail });
}

beforeAll(async () => {
  [sandbox, slack] = await Promise.all([startSandbox(), openWorkspace()]);
  const secrets = new SecretsManager(sandbox.connection());
  await secrets.createSecret({ Name: 'unwedge/slack/bot-token', SecretString: `${slack.botToken}\n` });
  await secrets.createSecret({ Name: 'unwedge/slack/signing-secret', SecretString: slack.signingSecret });
  await deployHub();
  await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION, { Repair: 'true' });
  await sandbox.settle();
  [ana, ben] = [ANA, BEN].map((id) => personIn(slack, id, deliver));
});
afterEach(() => expect(slack.calls.filter(({ outcome }) => /^invalid|too_long/.test(outcome))).toEqual([]));
afterAll(async () => {
  await Promise.all([sandbox.close(), slack.close()]);
  rmSync(folder, { recursive: true, force: true });
});

describe('the app with Slack', () => {
  it('passes cdk-nag, and has no trace of Slack by default', async () => {
    expect(new AwsSolutionsChecks().validateScope(app).violations.map(({ ruleName }) => ruleName)).toEqual([]);
    // The scan role may read AWS Chatbot's own Slack settings.
    expect(JSON.stringify(await templateOf('Unwedge')).replace(/"chatbot:\w+"/g, '')).not.toMatch(/slack/i);
  });

  it('lets neither function into a member account, and each read only the secrets that it needs', () => {
    const { resources } = sandbox.world.region();
    const may = (name, action, resource) => {
      const { properties } = resources.list('AWS::Lambda::Function').find((fn) => fn.stack.logicalId.includes(name));
      return isAllowed(sandbox.world, sessionOf(properties.Role, 'test'), { action, resource });
    };
    const roles = [DEFAULT_ACCOUNT, MEMBER_ACCOUNT].flatMap((account) =>
      ['repair', 'scan'].map((kind) => memberRoleArn(kind, { partition: 'aws', account, region: DEFAULT_REGION })),
    );
    const secrets = resources.list('AWS::SecretsManager::Secret').map(({ physicalId }) => physicalId);
    const readable = (name) => secrets.filter((arn) => may(name, 'secretsmanager:GetSecretValue', arn));
    for (const name of ['SlackNotifier', 'SlackInteractions']) {
      expect(roles.filter((role) => may(name, 'sts:AssumeRole', role))).toEqual([]);
    }
    expect(readable('SlackNotifier')).toEqual([expect.stringContaining('bot-token')]);
    expect(readable('SlackInteractions')).toHaveLength(2);
    expect(readable('Apiconsent')).toEqual([]);
  });

  it("loads no probe, YAML reader or Slack client before it looks at Slack's request", async () => {
    const read = async (name) => readFileSync(join(await builtFunctions(), name, 'index.mjs'), 'utf8');
    expect(await read('slack-notifier')).toContain('slack_webapi_platform_error');
    expect(await read('slack-interactions')).not.toMatch(
      /slack_webapi_platform_error|YAMLParseError|GetQueueAttributes/,
    );
  });
});

describe('a deletion in a member account', () => {
  it("reaches its team's channel, and consent there repairs the stack", async () => {
    const template = {
      Parameters: { Password: { Type: 'String', NoEcho: true } },
      Metadata: { note: CANARY },
      ...SMALL_STACK,
    };
    const options = { template, tags: { team: 'payments', note: CANARY }, parameters: { Password: CANARY } };
    const { message, physicalId } = await reported('Orders', options);
    expect(message.channel).toBe(PAYMENTS);
    expect(wordsOf(message)).toContain(physicalId);

    const dialog = await ana.press(message);
    expect(JSON.stringify(dialog)).not.toContain('initial_');
    expect(await ana.submit(dialog, choosing('forget', { name: 'Jobs' }))).toMatchObject({ response_action: 'errors' });
    expect(await operationsOf('Orders')).toEqual([]);

    expect(wordsOf(await ana.submit(dialog, choosing('forget', { removeNow: true })))).toContain('has begun');
    expect(await operationsOf('Orders')).toMatchObject([
      { phase: 'completed', approvers: [`slack:${slack.id}/${ANA}`] },
    ]);
    expect(Object.keys((await stackState(sandbox, 'Orders', MEMBER)).physicalIds)).toEqual(['Alerts']);
    expect(messagesOn('Orders')).toEqual([message]);
    expect(wordsOf(message)).toMatch(new RegExp(`Orders: resolved.*: Done\\..*<@${ANA}>`, 's'));
    expect(hasButton(message)).toBe(false);
  });

  it('gives one ticket and one message for thirty duplicated and reordered events', async () => {
    const { stackId } = await breakStack(sandbox, 'Noisy', MEMBER);
    const statuses = ['UPDATE_ROLLBACK_COMPLETE', 'UPDATE_FAILED', 'CREATE_COMPLETE', 'UPDATE_ROLLBACK_FAILED'];
    for (let index = 0; index < 30; index++) emitStackEvent(stackId, statuses[index % statuses.length]);
    await sandbox.settle();
    expect(await service.list('/tickets?stack=Noisy')).toHaveLength(1);
    expect(messagesOn('Noisy')).toMatchObject([{ channel: DRIFT }]);
  });

  it('reads as stale while its account is suspended', async () => {
    await reported('Lapsed');
    const reopen = sandbox.faults.suspendAccount(MEMBER_ACCOUNT);
    await service.scan(MEMBER);
    const [message] = messagesOn('Lapsed');
    const [title, words] = [message.text, wordsOf(message)];
    reopen();
    await service.scan(MEMBER);
    expect(title).toContain('(stale)');
    expect(words).toContain('role-unavailable');
    expect(messagesOn('Lapsed').map(({ text }) => text.includes('stale'))).toEqual([false]);
  });

  it('is posted once when the function dies between posting and recording', async () => {
    const meanwhile = () => service.kill('SlackNotifier');
    slack.faults.push({ method: 'chat.postMessage', kind: 'lose-reply', times: 1, meanwhile });
    await reported('Crashed');
    expect(service.invocationsOf('SlackNotifier').map(({ outcome }) => outcome)).toContain('killed');
  });

  it('ends in the dead-letter queue when no channel takes it, and the log says why', async () => {
    expect(sandbox.runtime.messages('Unsent')).toEqual([]);
    slack.channels.delete(DRIFT);
    const { stackId } = await breakStack(sandbox, 'Unheard', { ...MEMBER, unrecorded: false });
    slack.channels.add(DRIFT);
    expect(JSON.stringify(sandbox.runtime.messages('Unsent'))).toContain(stackId);
    expect(service.invocationsOf('SlackNotifier').at(-1).logs).toContain(`in ${DRIFT} failed (channel_not_found)`);
  });
});

describe('requests that change nothing', () => {
  let message;
  let consent;
  beforeAll(async () => {
    ({ message } = await reported('Guarded'));
    consent = ana.submission(await ana.press(message), choosing('forget'));
  });

  const sign = (payload, atMs?) => signed(payload, slack.signingSecret, atMs);
  it.each([
    ['a bad signature', 401, () => signed(consent, 'another-secret')],
    ['no signature', 401, () => ({ body: sign(consent).body })],
    ['a body changed after signing', 401, () => ({ ...sign(consent), body: `${sign(consent).body}&` })],
    ['an old timestamp', 401, () => sign(consent, Date.now() - 6 * 60_000)],
    ['a future timestamp', 401, () => sign(consent, Date.now() + 6 * 60_000)],
    ['a wrong workspace', 403, () => sign({ ...consent, team: { id: 'T0ELSEWHERE' } })],
    ["another workspace's user", 403, () => sign({ ...consent, user: { id: ANA, team_id: 'T0ELSEWHERE' } })],
    ['a user who is not listed', 200, () => sign({ ...consent, user: { id: GUEST, team_id: slack.id } })],
    ['a payload of another kind', 400, () => sign({ ...consent, type: 'shortcut' })],
  ])('%s is answered %i', async (_, status, request) => {
    const before = sandbox.calls.length;
    expect((await deliver(request())).status).toBe(status);
    const written = sandbox.calls.slice(before).filter(({ write }) => write);
    expect(written.filter(({ input }) => input.Item?.partition.S !== 'chat-requests')).toEqual([]);
    expect(await operationsOf('Guarded')).toEqual([]);
  });

  it('an old button, or a dialog left open, after a deploy has superseded the ticket', async () => {
    const old = structuredClone(message);
    await deploy(sandbox, 'Guarded', { Resources: { ...SMALL_STACK.Resources, More: r.topic() } }, MEMBER);
    await sandbox.settle();
    expect(messagesOn('Guarded')).toEqual([message]);
    expect(wordsOf(await ana.press(old))).toContain('The ticket is superseded');
    expect(wordsOf((await deliver(sign(consent))).body)).toContain('The ticket is superseded');
    expect(await operationsOf('Guarded')).toEqual([]);
  });

  it('a consent while the kill switch is engaged', async () => {
    await service.request('PUT', '/kill-switch', { engaged: true });
    const reply = await ana.submit(await ana.press(message), choosing('forget'));
    await service.request('PUT', '/kill-switch', { engaged: false });
    expect(wordsOf(reply)).toContain('The kill switch is engaged');
    expect(await operationsOf('Guarded')).toEqual([]);
  });

  it('a replayed click', async () => {
    const request = sign(ana.submission(await ana.press(message), choosing('forget')));
    expect([(await deliver(request)).status, (await deliver(request)).status]).toEqual([200, 409]);
    expect(await operationsOf('Guarded')).toMatchObject([{ phase: 'flip-applied' }]);
    expect(wordsOf(message)).toContain('Waiting for the deploy');
  });
});

describe('many stacks', () => {
  it('are one incident when twenty share a missing role', async () => {
    const Deployer = r.role({ AssumeRolePolicyDocument: r.trusting('cloudformation.amazonaws.com') });
    const Resources = { Deployer, Other: r.topic() };
    const roles = await deploy(
      sandbox,
      'Roles',
      { Resources, Outputs: { Arn: { Value: r.arnOf('Deployer') } } },
      MEMBER,
    );
    const region = sandbox.world.region(MEMBER_ACCOUNT);
    const names = Array.from({ length: 20 }, (_, index) => `Fleet${index}`);
    for (const name of names) (await seedStack(region, name, SMALL_STACK)).roleArn = roles.outputs.Arn;
    await service.scan(MEMBER);
    await deleteOutOfBand(sandbox, 'Roles', 'Deployer', { ...MEMBER, unrecorded: true });
    const before = slack.messages.length;
    await service.scan(MEMBER);

    const posted = slack.messages.slice(before);
    expect(posted.map(({ text }) => text).sort()).toEqual([
      'Missing service role: 20 stacks affected',
      'Roles: 1 deleted',
    ]);
    expect(wordsOf(messagesOn('Missing service role'))).toContain(roles.outputs.Arn);
  });

  it("are one summary in a place's first scan, from which a ticket can be opened", async () => {
    const place = { account: MEMBER_ACCOUNT, region: OTHER_REGION };
    for (const name of ['OldOne', 'OldTwo', 'OldThree']) await breakStack(sandbox, name, place);
    const before = slack.messages.length;
    await service.enrol(MEMBER_ACCOUNT, OTHER_REGION, { Repair: 'true' });
    await service.scan(place);
    const [summary, ...others] = slack.messages.slice(before);
    expect([summary.text, others]).toEqual([`First scan of ${MEMBER_ACCOUNT}/${OTHER_REGION}: drift in 3 stacks`, []]);

    const [option, ...more] = await ana.search(summary, 'two');
    expect(more).toEqual([]);
    await ana.submit(await ana.pick(summary, option), choosing('forget'));
    expect(await operationsOf('OldTwo')).toMatchObject([{ phase: 'flip-applied' }]);
    expect(summary.text).toContain('drift in 2 stacks');
    expect(messagesOn('OldTwo')).toMatchObject([{ text: 'OldTwo: under repair' }]);
  });
});

it('catches up on drift from before Slack was turned on, and on the dead letter', async () => {
  const place = { account: DEFAULT_ACCOUNT, region: DEFAULT_REGION };
  const { resources } = sandbox.world.region();
  const rule = resources.list('AWS::Events::Rule').find(({ stack }) => stack.logicalId.includes('SlackChanges'));
  rule.properties.State = 'DISABLED';
  await breakStack(sandbox, 'Earlier', { ...place, unrecorded: false });
  rule.properties.State = 'ENABLED';
  const before = slack.messages.length;
  for (const _ of [1, 2]) {
    sandbox.runtime.fireSchedules('CatchUp');
    await sandbox.settle();
  }
  expect(slack.messages.slice(before).map(wordsOf).sort()).toEqual([
    expect.stringMatching(/^First scan.*Earlier: 1 deleted/s),
    expect.stringMatching(/^Unheard: 1 deleted/),
  ]);
});

describe('with two approvers required', () => {
  beforeAll(() => deployHub({ twoApprovers: true }));

  it('counts one person once, no IAM caller at all, and two people who agree', async () => {
    const { message } = await reported('Vault');
    for (const _ of [1, 2]) {
      expect(wordsOf(await ana.submit(await ana.press(message), choosing('forget')))).toContain('One more approver');
    }
    expect(wordsOf(message)).toContain('A second approver must choose the same');
    const [ticket] = await service.list('/tickets?stack=Vault');
    expect(await service.consent(ticket, 'forget')).toMatchObject({
      status: 403,
      body: { code: 'TwoApproversNeeded' },
    });
    const claim = await service.consent(ticket, 'forget', { onBehalfOf: `slack:${slack.id}/${BEN}` });
    expect(claim.body.code).toBe('TwoApproversNeeded');
    const dialog = await ben.press(message);
    expect(wordsOf(dialog)).toContain('Another approver chose: forget');
    await ben.submit(dialog, choosing('recreate'));
    expect(await operationsOf('Vault')).toEqual([]);

    await ben.submit(dialog, choosing('forget'));
    const approvers = [ANA, BEN].map((id) => `slack:${slack.id}/${id}`);
    expect(await operationsOf('Vault')).toMatchObject([{ phase: 'flip-applied', approvers }]);
  });

  it("shows both the values that the CLI shows, and the second the first one's reason", async () => {
    const hook = (token) => [{ Key: 'hook', Value: `https://hooks.example/${token}` }];
    const Resources = {
      Role: r.role(),
      Worker: r.lambda({ Description: 'Sends mail', Tags: hook('old') }),
    };
    await deploy(sandbox, 'Tuned', { Resources }, MEMBER);
    const functions = sandbox.world.region(MEMBER_ACCOUNT).resources.list('AWS::Lambda::Function');
    const { properties } = functions.find(({ stack }) => stack?.stackName === 'Tuned');
    Object.assign(properties, { Description: '<!channel> *now*', Tags: hook(CANARY) });
    await service.scan({ ...MEMBER, stacks: ['Tuned'], properties: true });
    const [message] = messagesOn('Tuned');
    const values = [
      '~ Description: declared "Sends mail", live "<!channel> *now*"',
      '~ Tags.hook.Value: changed (values not shown)',
    ];
    const accepting = (reason) => (label, kind) =>
      label.includes('reason') ? reason : choosing('accept')(label, kind);

    const first = await ana.press(message);
    await ana.submit(first, accepting('Asked for by <@U0BOSS>'));
    const second = await ben.press(message);
    for (const dialog of [first, second]) expect(wordsOf(dialog).split('\n')).toEqual(expect.arrayContaining(values));
    expect(wordsOf(second)).toContain("Another approver's reason: Asked for by <@U0BOSS>");
    expect(wordsOf(message)).toContain('Reason given: Asked for by <@U0BOSS>');
    expect(textsIn([second, message]).filter(({ type }) => type === 'mrkdwn')).toMatchObject([{ text: `<@${ANA}>` }]);

    await ben.submit(second, accepting('Agreed'));
    expect(await operationsOf('Tuned')).toMatchObject([
      { phase: 'completed', reason: 'Asked for by <@U0BOSS> / Agreed' },
    ]);
    expect(wordsOf(message)).toContain('Reason given: Asked for by <@U0BOSS> / Agreed');
  });
});

it("shows no secret in any message or dialog, and keeps Slack's own out of logs and templates", () => {
  const logs = JSON.stringify(sandbox.runtime.invocations.map(({ logs }) => logs));
  const functions = JSON.stringify(sandbox.world.region().resources.list('AWS::Lambda::Function'));
  const seen = JSON.stringify(slack.calls) + logs + functions;
  expect(slack.calls.length).toBeGreaterThan(20);
  for (const secret of [CANARY, slack.botToken, slack.signingSecret]) expect(seen.includes(secret)).toBe(false);
});
