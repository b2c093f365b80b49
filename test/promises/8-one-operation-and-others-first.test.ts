import { expect, it } from 'vitest';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deleteOutOfBand, deploy, liveResource, steer } from '../support/stacks.ts';

const bench = useRepairBench();
const forget = scenarioNamed('forget, converging by a deploy');

it('gives one operation for a hundred consents at once, and defers a different one', async () => {
  const { driver, ports, consent } = await bench.wedge(forget);
  const given = await consent();
  const submit = (change) =>
    submitConsent({ ...given, approver: 'ann', ...change }, { ...ports, isApprover: () => true });
  const outcomes = await Promise.all(Array.from({ length: 100 }, () => submit()));
  expect(new Set(outcomes.map(({ kind, operation }) => `${kind} ${operation.id}`)).size).toBe(1);
  expect(outcomes.filter(({ isNew }) => isNew)).toHaveLength(1);
  expect(await submit({ converge: 'now' })).toMatchObject({
    kind: 'busy',
    deferral: { reason: 'operation-in-flight' },
  });
  expect(await driver.operations()).toHaveLength(1);
  expect((await driver.scan(STACK)).strandedOperations).toEqual([outcomes[0].operation.id]);
  expect(await submit()).toMatchObject({ kind: 'accepted', isNew: false });
});

it('defers a second deletion to the operation in flight, until that is abandoned', async () => {
  const { sandbox, driver, repair } = await bench.wedge(forget);
  const [{ id }] = (await repair()).operations;
  await deleteOutOfBand(sandbox, STACK, 'Bystander');
  const again = await repair();
  expect(again).toMatchObject({ result: 'drift-repair-deferred', tickets: [], operations: [{ id }] });
  expect(reasonsOf(again)).toEqual(['operation-in-flight', 'operation-in-flight']);
  expect(again.deferrals[0].cure).toContain(`$ unwedge abandon ${id} --region us-east-1 --account 111111111111`);

  expect((await driver.abandon(id)).phase).toBe('abandoned');
  expect((await repair({ Table: 'forget', Bystander: 'recreate' }, { converge: 'now' })).result).toBe(
    'drift-repair-applied',
  );
});

it("defers to another machine's marker, and detects rightly from it when the journal is lost", async () => {
  const { sandbox, repair, ids } = await bench.wedge(forget);
  const [{ id }] = (await repair()).operations;
  const elsewhere = await inProcessDriver(sandbox);
  const report = await elsewhere.repair(STACK, { remediate: [{ name: ids.Table, verb: 'forget' }] });
  expect(report).toMatchObject({ result: 'drift-repair-deferred', findings: [{ verdict: 'confirmed' }] });
  expect(reasonsOf(report)).toEqual(['foreign-operation']);
  expect((await elsewhere.preflight(STACK, forget.template)).blockers).toMatchObject([{ operationId: id }]);
  expect((await elsewhere.preflight(STACK, t.released(forget.template, ['Table']))).result).toBe('deploy-allowed');
  expect(writesOf(sandbox)).toEqual({ ExecuteChangeSet: 1 });
});

it('does not adopt a marker that has lost its Retain policy', async () => {
  const template = t.templateOf({ Table: t.table({}, { Metadata: { UnwedgeOperation: '0123456789abcdef' } }) });
  const { repair } = await bench.wedge({ ...forget, template });
  expect(reasonsOf(await repair())).toEqual(['marker-not-adoptable']);
});

it("leaves a pipeline's waiting change set alone, whenever it appears", async () => {
  const { sandbox, driver, repair } = await bench.wedge(forget);
  const client = cloudFormationOf(sandbox);
  const waiting = { StackName: STACK, ChangeSetName: 'release' };
  sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () =>
    client.createChangeSet({ ...waiting, TemplateBody: JSON.stringify(t.released(forget.template)) }),
  );
  const report = await repair();
  expect(reasonsOf(report)).toEqual(['change-set-waiting']);
  const { Summaries } = await client.listChangeSets({ StackName: STACK });
  expect(Summaries).toMatchObject([{ ChangeSetName: 'release', ExecutionStatus: 'AVAILABLE' }]);

  await client.deleteChangeSet(waiting);
  expect((await driver.resume(report.operations[0].id)).phase).toBe('flip-applied');
});

it('lets a release that lands at any point of an operation stand', async () => {
  const scenario = { ...forget, converge: 'now' };
  for (const skip of [0, 1, 2]) {
    bench.sandbox.reset();
    const { sandbox, driver, repair } = await bench.wedge(scenario);
    sandbox.faults.before({ operation: /^(Create|Execute)ChangeSet$/, skip, times: 1 }, async () => {
      await deploy(sandbox, STACK, t.released(forget.template));
    });
    const [operation] = (await repair()).operations;
    expect(await driver.resume(operation.id)).toMatchObject({
      phase: 'superseded',
      deferral: { reason: 'stack-changed' },
    });
    expect(liveResource(sandbox, STACK, 'Bystander').properties.DisplayName).toBe('released');
    expect((await driver.scan(STACK)).tickets).toHaveLength(1);
  }
});

it('writes nothing while a deploy is in progress', async () => {
  const { sandbox, driver, ports, consent } = await bench.wedge(forget);
  const { operation } = await submitConsent(
    { ...(await consent()), approver: 'ann' },
    { ...ports, isApprover: () => true },
  );
  const hold = steer(sandbox).hold({ status: 'UPDATE_IN_PROGRESS' });
  const deploying = deploy(sandbox, STACK, t.released(forget.template));
  await hold.reached;
  expect(await driver.resume(operation.id)).toMatchObject({ phase: 'stopped', deferral: { reason: 'stack-busy' } });
  hold.release();
  await deploying;
  expect(writesOf(sandbox)).toEqual({ UpdateStack: 1 });
  expect((await driver.scan(STACK)).tickets).toHaveLength(1);
});

it('reopens the finding when a deploy strips Retain', async () => {
  const { sandbox, driver, repair } = await bench.wedge(forget);
  const [{ id }] = (await repair()).operations;
  await deploy(sandbox, STACK, t.released(forget.template));
  expect((await driver.scan(STACK)).tickets).toMatchObject([{ items: [{ logicalId: 'Table' }] }]);
  expect(await driver.operation(id)).toMatchObject({ phase: 'superseded', deferral: { reason: 'retain-stripped' } });
});
