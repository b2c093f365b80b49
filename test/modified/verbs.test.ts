import { expect, it } from 'vitest';
import { once } from '../../core/model/once.ts';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { findingsRecords } from '../../core/records/findings.ts';
import { readTicket } from '../../core/records/tickets.ts';
import { advance } from '../../core/repair/advance.ts';
import { sessionPolicyFor } from '../../core/repair/session-policy.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { APPROVER } from '../support/repair/driver.ts';
import { modifyOutOfBand, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const PROPERTIES = { properties: true };
const changedQueue = scenarioNamed('revert a changed queue');
const logGroup = (Properties) => ({ Type: 'AWS::Logs::LogGroup', Properties });
const start = async (consent, ports) =>
  (await submitConsent({ ...consent, approver: APPROVER }, { ...ports, isApprover: () => true })).operation;
const patchesOf = (sandbox) =>
  sandbox.calls
    .filter(({ operation }) => operation === 'UpdateResource')
    .map(({ input }) => JSON.parse(input.PatchDocument));

it('patches only the consented paths, in the types of the live model, and saves what was there', async () => {
  const tag = (Key, Value) => ({ Key, Value });
  const { sandbox, ports, repair } = await bench.wedge({
    template: t.templateOf({
      Queue: t.queue({ VisibilityTimeout: '30', DelaySeconds: 1, Tags: [tag('a', '1'), tag('b', '2')] }),
    }),
    modified: {
      Queue: { VisibilityTimeout: 90, DelaySeconds: 7, Tags: [tag('x', '0'), tag('b', '3'), tag('keep', '0')] },
    },
    verbs: { Queue: 'revert' },
  });
  const ignore = ['DelaySeconds', 'Tags.keep'].map((path) => ({ path, reason: 'Meant', expires: '2999-01-01' }));
  const [operation] = (await repair(undefined, { ignore })).operations;
  expect(operation.phase).toBe('completed');
  expect(patchesOf(sandbox)).toEqual([
    [
      { op: 'replace', path: '/Tags', value: [tag('b', '2'), tag('keep', '0'), tag('a', '1')] },
      { op: 'test', path: '/VisibilityTimeout', value: 90 },
      { op: 'replace', path: '/VisibilityTimeout', value: 30 },
    ],
  ]);
  expect(JSON.parse(await ports.forensics.load(operation.id, 'revert-0.json')).before.VisibilityTimeout).toBe(90);
  expect(await findingsRecords(ports.store).get(operation.stackId)).toBeUndefined();
});

it('writes no mask over a secret that the read hides', async () => {
  const { sandbox, repair } = await bench.wedge({
    template: t.templateOf({ Topic: t.topic({ DisplayName: 'Orders' }) }),
    modified: { Topic: { DisplayName: 'x', Subscription: [{ Protocol: 'https', Endpoint: '****' }] } },
  });
  expect([reasonsOf(await repair({ Topic: 'revert' })), patchesOf(sandbox)]).toEqual([['write-only-values'], []]);
});

it('closes its finding though a scan without properties writes the record first', async () => {
  const { driver, ports, ids } = await bench.wedge(changedQueue);
  const [{ digest, stackId, items }] = (await driver.scan(STACK, PROPERTIES)).tickets;
  const remediate = items.map(({ consentName: name }) => ({ name, verb: 'accept' }));
  const { id } = await start({ digest, remediate, converge: 'deploy', reason: 'Meant' }, ports);
  const records = findingsRecords(ports.store);
  const overtake = once(() => records.update(stackId, (record) => ({ ...record, trailSearched: [ids.Queue] })));
  async function overtakenDelete(partition, ...rest) {
    if (partition === 'findings') await overtake();
    return ports.store.delete(partition, ...rest);
  }
  const store = { ...ports.store, delete: overtakenDelete };
  while ((await advance(id, { ...ports, store })).next !== 'stop');
  expect(await records.get(stackId)).toBeUndefined();
});

it('withholds a revert that could lose data, replace, drop a write-only value or write a lost character', async () => {
  const expire = (ExpirationInDays) => ({ Rules: [{ Id: 'old', Status: 'Enabled', ExpirationInDays }] });
  const cases = {
    Shorter: [logGroup({ RetentionInDays: 7 }), { RetentionInDays: 30 }, 'could-lose-data'],
    Forever: [logGroup({ RetentionInDays: 7 }), { RetentionInDays: undefined }, 'could-lose-data'],
    Longer: [logGroup({ RetentionInDays: 30 }), { RetentionInDays: 7 }, undefined],
    Lifecycle: [
      t.bucket({ LifecycleConfiguration: expire(1) }),
      { LifecycleConfiguration: expire(99) },
      'could-lose-data',
    ],
    Protected: [t.table({ DeletionProtectionEnabled: false }), { DeletionProtectionEnabled: true }, 'could-lose-data'],
    Fixed: [t.role({ Path: '/a/' }), { Path: '/b/' }, 'needs-replacement'],
    Function: [t.lambdaFunction({ Architectures: ['arm64'] }), { Architectures: ['x86_64'] }, 'write-only-values'],
    Lost: [t.topic({ DisplayName: 'Caf? orders' }), { DisplayName: 'x' }, 'non-ascii-template'],
  };
  const each = (pick) => Object.fromEntries(Object.entries(cases).map(([id, entry]) => [id, pick(entry)]));
  const { sandbox, driver, repair } = await bench.wedge({
    template: t.templateOf({ Role: t.role(), ...each(([resource]) => resource) }),
    modified: each(([, live]) => live),
  });
  const [{ items }] = (await driver.scan(STACK, PROPERTIES)).tickets;
  expect(Object.fromEntries(items.map(({ logicalId, withheld }) => [logicalId, withheld[0]?.reason]))).toStrictEqual(
    each(([, , reason]) => reason),
  );
  expect((await repair(each(() => 'revert'))).result).toBe('destruction-consent-required');
  expect(writesOf(sandbox)).toEqual({});
});

it('refuses a shorter retention that the ticket could not see, before any write', async () => {
  const { sandbox, repair } = await bench.wedge({
    template: t.templateOf(
      { Alerts: t.topic({ DisplayName: 'a' }), Logs: logGroup({ RetentionInDays: t.ref('Days') }) },
      { Parameters: { Days: { Type: 'Number', Default: 7 } } },
    ),
    modified: { Alerts: { DisplayName: 'b' }, Logs: { RetentionInDays: 30 } },
  });
  const [operation] = (await repair({ Alerts: 'revert', Logs: 'revert' })).operations;
  expect(operation).toMatchObject({ phase: 'refused', deferral: { reason: 'could-lose-data' } });
  expect(writesOf(sandbox)).toEqual({});
});

const afterConsent = {
  'changed again': (sandbox) => modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 91 }),
  'is deleted': (sandbox) => deleteOutOfBand(sandbox, STACK, 'Queue'),
  'cannot be compared': (sandbox) => sandbox.faults.deny({ operation: 'GetResource' }),
};
it.each(['revert', 'accept'].flatMap((verb) => Object.keys(afterConsent).map((what) => [verb, what])))(
  'does not %s a resource that %s after the first check, and names it',
  async (verb, what) => {
    const scenario = { ...changedQueue, verbs: { Queue: verb }, reason: 'Meant' };
    const { sandbox, driver, ports, ids, consent } = await bench.wedge(scenario);
    const { id } = await start(await consent(), ports);
    expect(await advance(id, ports)).toMatchObject({ phase: `${verb}ing` });
    await afterConsent[what](sandbox);
    const { deferral } = await driver.resume(id);
    expect(deferral.explanation).toContain(`Queue [${ids.Queue}] ${what}`);
    expect(patchesOf(sandbox)).toEqual([]);
    expect((await ports.store.list('exceptions')).items).toEqual([]);
  },
);

it('refuses by name what is deleted or was not compared at the scan', async () => {
  const { sandbox, driver, repair } = await bench.wedge(changedQueue);
  await driver.scan(STACK, PROPERTIES);
  const allow = sandbox.faults.deny({ operation: 'GetResource' });
  expect((await repair()).deferrals).toMatchObject([{ logicalId: 'Queue', reason: 'not-compared' }]);
  allow();
  await deleteOutOfBand(sandbox, STACK, 'Queue');
  const { consents } = await repair();
  expect(consents[0].detail).toContain('Queue is deleted, so there is nothing to revert.');
  expect(await driver.operations()).toEqual([]);
});

it('records who accepted what, why and until when, and reopens on a further change or at the expiry', async () => {
  const { sandbox, driver, ports, repair } = await bench.wedge({ ...changedQueue, reason: 'Slow consumer' });
  const [{ createdAt }] = (await repair({ Queue: 'accept' }, { acceptDays: 2 })).operations;
  const expiresAt = new Date(Date.parse(createdAt) + 48 * 3600_000).toISOString();
  expect(await driver.scan(STACK, PROPERTIES)).toMatchObject({
    findings: [],
    ignored: [{ path: 'VisibilityTimeout', approver: APPROVER, reason: 'Slow consumer', expiresAt }],
  });
  modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 91 });
  expect((await driver.scan(STACK, PROPERTIES)).tickets).toHaveLength(1);
  modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 90 });
  expect((await driver.scan(STACK, PROPERTIES)).tickets).toHaveLength(0);
  ports.clock.skip(49 * 3600_000);
  expect((await driver.scan(STACK, PROPERTIES)).tickets).toHaveLength(1);
  expect(writesOf(sandbox)).toEqual({});
});

it("keeps a deletion's ticket and consent apart from property noise, in its own stack and in others", async () => {
  const { sandbox, driver, ports, ids, repair } = await bench.wedge({
    template: t.templateOf({ Queue: t.queue({ DelaySeconds: 1 }), Table: t.table() }),
    deleted: ['Table'],
    modified: { Queue: { DelaySeconds: 2 } },
  });
  await deploy(sandbox, 'Other', changedQueue.template);
  modifyOutOfBand(sandbox, 'Queue', { VisibilityTimeout: 1 }, 'Other');
  const [{ digest }] = (await driver.scan(STACK)).tickets;
  for (const scope of [PROPERTIES, {}, PROPERTIES]) {
    expect((await driver.scan(STACK, scope)).tickets.map((ticket) => ticket.digest)).toEqual([digest]);
  }
  await driver.preflight(STACK);
  expect((await readTicket(digest, ports)).state).toBe('open');
  expect(reasonsOf(await repair({ Queue: 'revert' }))).toEqual(['deletions-first']);

  const remediate = [{ name: ids.Table, verb: 'recreate' }];
  const report = await driver.repair(undefined, { ...PROPERTIES, remediate, digests: [digest] });
  expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
  expect((await repair({ Queue: 'revert' })).result).toBe('drift-repair-applied');
});

it('leaves a property ticket open through a plain scan, which neither shows it nor asks about it', async () => {
  const { driver, ports, consent } = await bench.wedge(changedQueue);
  const { digest } = await consent();
  expect(await driver.repair(STACK)).toMatchObject({ result: 'no-confirmed-deletions', tickets: [] });
  expect((await readTicket(digest, ports)).state).toBe('open');
});

it.each([
  ['is not enabled', { scopedRole: true }, 'Queue'],
  ['may not update', { scopedRole: true, allowRevert: true }, 'Role'],
])('defers to the CLI where the repair role %s', async (words, options, logicalId) => {
  const live = { Queue: { DelaySeconds: 2 }, Role: { Description: 'b' } };
  const template = t.templateOf({ Queue: t.queue({ DelaySeconds: 1 }), Role: t.role({ Description: 'a' }) });
  const { sandbox, repair } = await bench.wedge(
    { template, modified: { [logicalId]: live[logicalId] } },
    { repair: options },
  );
  const [{ explanation, cure }] = (await repair({ [logicalId]: 'revert' })).deferrals;
  expect(explanation).toContain(words);
  expect(cure.at(-1)).toBe('$ unwedge repair --stack App --properties --region us-east-1 --account 111111111111');
  expect(writesOf(sandbox)).toEqual({});
});

it('ends when the update is denied, with the command that can do it', async () => {
  const { sandbox, repair } = await bench.wedge(changedQueue);
  sandbox.faults.deny({ operation: 'UpdateResource' });
  expect(reasonsOf(await repair())).toEqual(['revert-not-permitted']);
  expect(liveResource(sandbox, STACK, 'Queue').properties.VisibilityTimeout).toBe(90);
});

it('names the one resource in a session policy of at most 2,048 characters', async () => {
  const { driver, ports, consent } = await bench.wedge({
    template: t.templateOf({ Logs: logGroup({ LogGroupName: 'n'.repeat(512), RetentionInDays: 30 }) }),
    modified: { Logs: { RetentionInDays: 7 } },
    verbs: { Logs: 'revert' },
  });
  const { id } = await start(await consent(), ports);
  await advance(id, ports);
  const policy = sessionPolicyFor(await driver.operation(id));
  expect(policy).toContain(`log-group:${'n'.repeat(200)}`);
  expect(policy.length).toBeLessThanOrEqual(2048);
});

it("waits out someone else's Cloud Control request on the resource", async () => {
  const { sandbox, repair } = await bench.wedge(changedQueue);
  sandbox.faults.fail({ operation: 'UpdateResource', times: 5 }, new AwsError('ConcurrentOperationException', 'Busy.'));
  expect((await repair()).operations).toMatchObject([{ phase: 'completed' }]);
});
