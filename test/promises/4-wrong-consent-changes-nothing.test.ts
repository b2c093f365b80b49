import { expect, it } from 'vitest';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { APPROVER } from '../support/repair/driver.ts';
import { modifyOutOfBand, STACK, scenarioNamed } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy } from '../support/stacks.ts';

const bench = useRepairBench();
const two = {
  template: t.templateOf({ Queue: t.queue(), Table: t.table() }),
  deleted: ['Queue', 'Table'],
  verbs: { Queue: 'forget', Table: 'forget' },
};

async function expectNothingChanged(sandbox, driver) {
  expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);
  expect(await driver.operations()).toEqual([]);
}

const submit = (consent, ports, isApprover = () => true) =>
  submitConsent({ ...consent, approver: APPROVER }, { ...ports, isApprover });

it('refuses a missing, misspelt, surplus, illegal or repeated name, with a verdict for each', async () => {
  const { sandbox, driver, ids } = await bench.wedge(two);
  const queue = { name: ids.Queue, verb: 'forget' };
  const table = { name: ids.Table, verb: 'forget' };
  const cases = [
    [[], []],
    [[queue], ['accepted', 'missing']],
    [
      [queue, { ...table, name: ids.Table.toLowerCase() }],
      ['accepted', 'misspelt', 'missing'],
    ],
    [
      [queue, { ...table, name: 'Table' }],
      ['accepted', 'misspelt', 'missing'],
    ],
    [
      [queue, table, { name: ids.Bystander, verb: 'forget' }],
      ['accepted', 'accepted', 'surplus'],
    ],
    [
      [queue, { ...table, verb: 'restore' }],
      ['accepted', 'illegal'],
    ],
    [
      [queue, { ...table, verb: 'Forget' }],
      ['accepted', 'illegal'],
    ],
    [
      [queue, table, table],
      ['accepted', 'accepted', 'duplicate'],
    ],
  ];
  for (const [remediate, verdicts] of cases) {
    const report = await driver.repair(STACK, { remediate });
    expect(report.result).toBe('destruction-consent-required');
    expect(report.consents.map(({ verdict }) => verdict)).toEqual(verdicts);
  }
  await expectNothingChanged(sandbox, driver);
});

it('declines the whole ticket on one abort', async () => {
  const { sandbox, driver, repair } = await bench.wedge(two);
  const report = await repair({ Queue: 'forget', Table: 'abort' });
  expect(report).toMatchObject({ result: 'destruction-consent-required', declined: [report.tickets[0].digest] });
  await expectNothingChanged(sandbox, driver);
});

it('refuses verbs that contradict each other', async () => {
  const { sandbox, driver, repair } = await bench.wedge(scenarioNamed('restore a key and recreate its alias'));
  const report = await repair({ Key: 'forget', Alias: 'recreate' });
  expect([report.result, reasonsOf(report)]).toEqual(['destruction-consent-required', ['conflicting-verbs']]);
  await expectNothingChanged(sandbox, driver);
});

it('refuses a caller who is no approver, and an unknown, expired or superseded digest', async () => {
  const { sandbox, driver, ports, consent, repair } = await bench.wedge(two);
  const given = await consent();
  expect(await submit(given, ports, () => false)).toEqual({ kind: 'forbidden' });
  expect(await submit({ ...given, digest: 'f'.repeat(64) }, ports)).toEqual({ kind: 'unknown-ticket' });
  expect(await submit({ ...given, digest: '../locks' }, ports)).toEqual({ kind: 'unknown-ticket' });
  ports.clock.skip(73 * 3600_000);
  expect(await submit(given, ports)).toEqual({ kind: 'stale', state: 'expired' });

  await deploy(sandbox, STACK, t.released(two.template));
  sandbox.calls.length = 0;
  const report = await repair(two.verbs, { digests: [given.digest] });
  expect(report.result).toBe('destruction-consent-required');
  expect(report.staleDigests).toEqual([given.digest, report.tickets[0].digest]);
  expect(await submit(given, ports)).toEqual({ kind: 'stale', state: 'superseded' });
  await expectNothingChanged(sandbox, driver);
});

it('refuses a ticket that went stale with no scan to notice it', async () => {
  const { sandbox, driver, ports, consent } = await bench.wedge(two);
  const given = await consent();
  await deploy(sandbox, STACK, t.released(two.template));
  sandbox.calls.length = 0;
  const { operation } = await submit(given, ports);
  expect(await driver.resume(operation.id)).toMatchObject({ phase: 'refused', deferral: { reason: 'stale-ticket' } });
  expect(sandbox.calls.filter(({ write }) => write)).toEqual([]);
  expect(await submit(given, ports)).toEqual({ kind: 'stale', state: 'superseded' });
});

it('takes two different people where two approvers are needed', async () => {
  const { sandbox, driver, ports, consent } = await bench.wedge(two);
  const given = await consent();
  const as = (approver, change = {}) =>
    submitConsent({ ...given, ...change, approver }, { ...ports, isApprover: () => true, approversNeeded: 2 });
  expect(await as('ann')).toEqual({ kind: 'awaiting-approver', approvers: ['ann'] });
  expect(await as('ann')).toEqual({ kind: 'awaiting-approver', approvers: ['ann'] });
  expect(await as('bo', { converge: 'now' })).toEqual({ kind: 'awaiting-approver', approvers: ['bo'] });
  await expectNothingChanged(sandbox, driver);
  const { operation } = await as('bo');
  expect(operation.approvers).toEqual(['ann', 'bo']);
  await driver.abandon(operation.id);
  expect(await as('bo')).toEqual({ kind: 'awaiting-approver', approvers: ['bo'] });
});

it('holds revert and accept to the same rules, and wants a reason for accept', async () => {
  const { sandbox, driver, ports, ids, repair, consent } = await bench.wedge(
    scenarioNamed('accept one change and revert another'),
  );
  const verdictsOf = async (verbs, request?) => (await repair(verbs, request)).consents.map(({ verdict }) => verdict);
  expect(await verdictsOf({ Topic: 'revert' })).toEqual(['accepted', 'missing']);
  expect(await verdictsOf({ Topic: 'forget', Queue: 'revert' })).toEqual(['illegal', 'accepted']);
  expect(await verdictsOf({ Topic: 'revert', Queue: 'revert', Bystander: 'revert' })).toContain('surplus');
  expect(await verdictsOf({ Topic: 'revert', Queue: 'accept' }, { reason: ' ' })).toEqual(['accepted', 'illegal']);
  expect((await repair({ Topic: 'abort', Queue: 'accept' }, { reason: undefined })).declined).toHaveLength(1);
  await expect(repair(undefined, { acceptDays: 366 })).rejects.toMatchObject({ name: 'BadInput' });

  const given = await consent();
  const misspelt = [
    { name: ids.Queue, verb: 'revert' },
    { name: 'Topic', verb: 'revert' },
  ];
  expect(await submit({ ...given, remediate: misspelt }, ports)).toMatchObject({ kind: 'rejected' });
  expect(await submit({ ...given, reason: undefined }, ports)).toMatchObject({ kind: 'rejected' });
  expect(await submit(given, ports, () => false)).toEqual({ kind: 'forbidden' });
  modifyOutOfBand(sandbox, 'Topic', { DisplayName: 'again' });
  expect((await repair(undefined, { digests: [given.digest] })).staleDigests).toContain(given.digest);
  expect(await submit(given, ports)).toEqual({ kind: 'stale', state: 'superseded' });
  await expectNothingChanged(sandbox, driver);
});
