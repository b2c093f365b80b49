import { expect, it, vi } from 'vitest';
import { preflightHandlers } from '../../core/hub/api/preflight.ts';
import { configSchema } from '../../core/hub/config/schema.ts';
import { enrolmentRecords } from '../../core/hub/enrolment/enrolments.ts';
import { placeKey } from '../../core/model/place.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { check } from './bench.ts';

const aws = useAccount();
const COUNT = 40;
const READ = { operation: 'GetTopicAttributes' };
const many = (make) => Object.fromEntries(Array.from({ length: COUNT }, (_, index) => [`Item${index}`, make()]));
const App = { Resources: { Keep: r.queue(), ...many(r.topic) } };
const Emptied = { Resources: { Keep: r.queue() } };

/** Forty topics are gone, and a read of one takes a fifth of a second. */
async function wedge() {
  await aws.deploy('App', App.Resources);
  for (const logicalId of Object.keys(many(r.topic))) await aws.remove('App', logicalId);
  aws.faults.before(READ, () => aws.ports.clock.skip(200));
}

it('stops at its first reasons, says so, and leaves the ticket as it was', async () => {
  await wedge();
  const { tickets } = await aws.scan();
  aws.writes.length = 0;
  const report = await check(aws, { App });
  expect(report).toMatchObject({ result: 'deploy-blocked', warns: [], unread: [{ isPartlyRead: true }] });
  expect(report.unread[0].explanation).toContain('there may be more');
  expect(report.blocks.length).toBeLessThan(COUNT / 2);
  expect(report.blocks.length + report.notChecked.length).toBe(COUNT);
  expect(aws.writes).toEqual([]);
  expect((await aws.tickets()).map(({ digest }) => digest)).toEqual([tickets[0].digest]);
});

it('reads everything before it allows a deploy', async () => {
  await wedge();
  const ignore = [{ snoozeDeletions: true, reason: 'Being retired', expires: '2999-01-01' }];
  const snoozed = await check(aws, { App }, { ignore });
  expect([snoozed.result, snoozed.warns.length, snoozed.unread]).toEqual(['deploy-allowed', COUNT, []]);
  const removing = await check(aws, { App: Emptied });
  expect([removing.result, removing.converging.length, removing.unread]).toEqual(['deploy-allowed', COUNT, []]);
});

it('neither allows nor blocks for what a deadline left unread', async () => {
  await aws.deploy('App', { Keep: r.queue(), ...many(r.table) });
  aws.faults.before({ operation: 'DescribeTable' }, () => aws.ports.clock.skip(10_000));
  const report = await check(aws, { App: Emptied }, { deadline: aws.ports.clock.now() + 100_000 });
  expect(report).toMatchObject({ result: 'deploy-unchecked', blocks: [], stacks: [] });
  expect(new Set(report.notChecked.map(({ cause }) => cause))).toEqual(new Set(['stack-unfinished']));
});

it('answers over HTTP before API Gateway gives up, though AWS never does', async () => {
  const { cloud, store, clock } = aws.ports;
  const enrolment = { stackId: '', repair: false, recreateIam: false, enrolledAt: new Date().toISOString() };
  await enrolmentRecords(store).put(placeKey(cloud.place), enrolment);
  const open = vi.fn(() => new Promise(() => {}));
  const hub = { place: cloud.place, config: configSchema.parse({}), store, clock, members: { open } };
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const reply = preflightHandlers(hub).preflight({ body: { stacks: ['App'] } });
    await vi.waitFor(() => expect(open).toHaveBeenCalled());
    await vi.advanceTimersByTimeAsync(26_000);
    expect(await reply).toMatchObject({ status: 200, body: { result: 'deploy-unchecked' } });
  } finally {
    vi.useRealTimers();
  }
});

it.each([[{ App }], [{}]])("reads the stack's resources and template once", async (templates) => {
  await wedge();
  const calls = await aws.callsOf(() => check(aws, templates, { stacks: ['App'] }));
  const reads = calls.map(({ operation, input }) => [operation, input.NextToken, input.TemplateStage].join());
  const ofStack = reads.filter((read) => /^(ListStackResources|GetTemplate)/.test(read));
  expect(ofStack.length).toBeGreaterThan(1);
  expect(ofStack).toEqual([...new Set(ofStack)]);
});
