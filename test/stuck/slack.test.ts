import { expect, it } from 'vitest';
import { listOperations } from '../../core/records/operations.ts';
import * as r from '../detect/resources.ts';
import { useChat } from '../slack/in-process.ts';
import { ANA, choosing, wordsOf } from '../slack/workspace.ts';
import { driverOn } from '../support/repair/driver.ts';

const chat = useChat();
const { aws } = chat;
const titles = () => chat.slack.messages.map(({ text }) => text);

async function wedge(stack) {
  await aws.deploy(stack, { Jobs: r.queue() });
  for (const action of ['update', 'rollback'])
    aws.controls.fail({ stack, logicalId: 'Jobs', action, reason: 'CANARY' });
  await aws.deploy(stack, { Jobs: r.queue({ DelaySeconds: 5 }) });
}

it('sums up the dead stacks of a first scan, and follows a newly stuck one from consent to its end', async () => {
  for (const name of ['One', 'Two', 'Three']) await wedge(name);
  await chat.scanAndTell({ firstScan: true });
  await wedge('Shop');
  await chat.scanAndTell();
  expect(titles()).toEqual([expect.stringMatching(/^First scan .* 3 stacks$/), 'Shop: 1 stuck']);
  expect(wordsOf(chat.slack.messages[1])).toContain('unwedge explain Shop');

  const person = chat.person(ANA);
  const dialog = await person.press(chat.slack.messages[1]);
  expect(JSON.stringify([chat.slack.messages, dialog])).not.toContain('CANARY');
  await person.submit(dialog, choosing('continue-rollback'));
  const [{ id }] = (await listOperations({}, chat.ports)).items;
  await driverOn(aws.ports).resume(id);
  await chat.scanAndTell();
  expect(titles()[1]).toBe('Shop: resolved');
});
