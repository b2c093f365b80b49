import { expect, it } from 'vitest';
import { viewOf } from '../../adapters/slack/views.ts';
import { confirmationFor } from '../../core/hub/chat/approval.ts';
import { setKillSwitch } from '../../core/hub/kill-switch.ts';
import { listOperations } from '../../core/records/operations.ts';
import { viewSchema } from '../../sandbox/slack/block-kit.ts';
import * as r from '../detect/resources.ts';
import { driverOn } from '../support/repair/driver.ts';
import { useChat } from './in-process.ts';
import { ANA, BEN, choosing, GUEST, wordsOf } from './workspace.ts';

const chat = useChat();
const { aws } = chat;
const operations = async () => (await listOperations({}, chat.ports)).items;
const buttonsOf = ({ blocks }) => blocks.flatMap(({ accessory }) => accessory?.text.text ?? []);
const pressApprove = (id, message) => chat.person(id).press(message, 'Recommended');
const confirm = async (id, view) => (await chat.person(id).submit(view, () => undefined)).view;

async function reported(deleted = { Jobs: r.queue() }) {
  await aws.deploy('Shop', { ...deleted, Alerts: r.topic(), Logs: r.logGroup() });
  for (const logicalId of Object.keys(deleted)) await aws.remove('Shop', logicalId);
  await chat.scanAndTell();
  return structuredClone(chat.slack.messages[0]);
}

it('shows the plan and the loss, and repairs the stack once that is confirmed', async () => {
  const message = await reported();
  expect(buttonsOf(message)).toEqual(['Review', 'Approve']);
  const view = await pressApprove(ANA, message);
  const [{ items }] = await aws.tickets();
  const shown = ['Jobs (AWS::SQS::Queue): recreate', ...items[0].steps.recreate, `Lost: ${items[0].whatIsLost}`];
  expect(wordsOf(view).split('\n')).toEqual(expect.arrayContaining(shown));
  expect([view.submit.text, await operations()]).toEqual(['Approve', []]);

  expect(wordsOf(await confirm(ANA, view))).toContain('The repair has begun');
  await confirm(BEN, view);
  const started = await operations();
  expect(started).toMatchObject([{ approvers: [`slack:${chat.slack.id}/${ANA}`], items: [{ verb: 'recreate' }] }]);
  // SQS holds a deleted queue's name for a minute.
  aws.pass(61);
  const ended = await driverOn(aws.ports).resume(started[0].id);
  expect([ended.phase, ended.deferral]).toEqual(['completed', undefined]);
  expect((await aws.scan()).result).toBe('no-drift-detected');
});

it('has no button where nothing is recommended', async () => {
  const Client = { Type: 'AWS::Cognito::UserPoolClient', Properties: { UserPoolId: { Ref: 'Pool' } } };
  const { ids } = await aws.deploy('Login', { Pool: r.userPool(), Client });
  aws.hide('AWS::Cognito::UserPool', ids.Pool);
  await chat.scanAndTell();
  const ticket = (await aws.tickets()).find(({ stackName }) => stackName === 'Login');
  expect(ticket.items.map(({ recommended }) => recommended)).toEqual(['leave']);
  expect(buttonsOf(chat.slack.messages.find(({ text }) => text.startsWith('Login')))).toEqual(['Review']);
});

it('hears only approvers, at the button and at the confirmation', async () => {
  const message = await reported();
  expect(wordsOf(await pressApprove(GUEST, message))).toContain('not an approver');
  const view = await pressApprove(ANA, message);
  chat.ports.slack.approvers = [BEN];
  expect(wordsOf(await confirm(ANA, view))).toContain('not an approver');
  expect(await operations()).toEqual([]);
});

it('obeys a kill switch that is engaged before the button or before the confirmation', async () => {
  const message = await reported();
  const view = await pressApprove(ANA, message);
  await setKillSwitch(true, 'someone', chat.ports);
  for (const reply of [await pressApprove(ANA, message), await confirm(ANA, view)]) {
    expect([wordsOf(reply), reply.submit]).toEqual([expect.stringContaining('kill switch is engaged'), undefined]);
  }
  expect(await operations()).toEqual([]);
});

it('needs two people behind the same verbs, by either button', async () => {
  chat.ports.slack.twoApprovers = true;
  const message = await reported();
  const view = await pressApprove(ANA, message);
  await confirm(ANA, view);
  expect(wordsOf(await confirm(ANA, view))).toContain('One more approver');
  expect(wordsOf(await pressApprove(BEN, message))).toContain('Another approver chose: recreate');
  const ben = chat.person(BEN);
  await ben.submit(await ben.press(message), choosing('forget'));
  expect(await operations()).toEqual([]);
  await ben.submit(await ben.press(message), choosing('recreate'));
  expect((await operations()).map(({ approvers }) => approvers.length)).toEqual([2]);
});

it.each(['stale', 'spent'])('changes nothing for a %s digest', async (kind) => {
  const message = await reported({ Gone: r.topic() });
  const leftOpen = await pressApprove(BEN, message);
  if (kind === 'spent') {
    await confirm(ANA, await pressApprove(ANA, message));
    await driverOn(aws.ports).resume((await operations())[0].id);
  }
  await aws.remove('Shop', kind === 'spent' ? 'Gone' : 'Logs');
  await chat.scanAndTell();
  const before = await operations();
  for (const reply of [await pressApprove(BEN, message), await confirm(BEN, leftOpen)]) {
    expect(wordsOf(reply)).toContain('Nothing was changed');
  }
  expect([await operations(), await aws.tickets()]).toMatchObject([before, [{ state: 'open' }]]);
});

it('shows every resource of a long ticket before it starts anything', async () => {
  const names = Array.from({ length: 45 }, (_, index) => `Jobs${index}`);
  const { ids } = await aws.deploy('Shop', Object.fromEntries(names.map((name) => [name, r.logGroup()])));
  await aws.scan();
  for (const physicalId of Object.values(ids)) aws.hide('AWS::Logs::LogGroup', physicalId);
  await chat.scanAndTell();
  const first = await pressApprove(ANA, chat.slack.messages[0]);
  const last = await confirm(ANA, first);
  expect([first.submit.text, last.submit.text, await operations()]).toEqual(['Next', 'Approve', []]);
  expect(wordsOf([first, last]).match(/^Jobs\d+(?= \()/gm)).toEqual(names.toSorted());
  await confirm(ANA, last);
  expect((await operations())[0].items).toHaveLength(45);
});

it('cuts nothing from a step that names hundreds of readers', async () => {
  await reported();
  const [ticket] = await aws.tickets();
  const step = `That replaces ${Array.from({ length: 499 }, (_, index) => `${'R'.repeat(250)}${index}`).join(', ')}.`;
  const items = Array(40).fill({ ...ticket.items[0], steps: { recreate: [step] } });
  const { blocks, submit } = viewSchema.parse(viewOf({ confirmation: confirmationFor({ ...ticket, items }, 0, []) }));
  expect([blocks.map(({ text }) => text.text).join(''), submit.text]).toEqual([expect.stringContaining(step), 'Next']);
});
