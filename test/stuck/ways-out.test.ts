import { expect, it } from 'vitest';
import { summaryOf } from '../../core/model/operation.ts';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { resumeReportOf } from '../../core/repair/resume.ts';
import { sessionPolicyFor } from '../../core/repair/session-policy.ts';
import { openFindings } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deleteOutOfBand, liveResource } from '../support/stacks.ts';
import { RETIRED, useStuckBench, withFunction } from './bench.ts';

const open = useStuckBench();

const skipsOf = ({ calls }) =>
  calls
    .filter(({ operation }) => operation === 'ContinueUpdateRollback')
    .map(({ input }) => input.ResourcesToSkip ?? []);

async function wedged(reason, added = {}, options = {}) {
  const lab = await open();
  await lab.deploy(withFunction());
  const mend = lab.fail('Function', reason, options.disableRollback ? ['update'] : undefined);
  await lab.deploy(withFunction({ Timeout: 9 }, added), options);
  return { ...lab, mend };
}

it('skips exactly the function whose runtime is retired, and closes the finding', async () => {
  const lab = await wedged(RETIRED, { Extra: t.role() });
  const { result, findings, tickets } = await lab.driver.scan('App');
  expect(result).toBe('drift-findings');
  expect(findings).toMatchObject([{ verdict: 'stuck', causes: ['invalid-state'] }]);
  expect(tickets[0].items[0].steps['continue-rollback'].join(' ')).toMatch(
    /skipping Function\. Its cleanup deletes Extra.*can differ from the template/,
  );
  const { failed, operations } = await lab.approve();
  expect(failed).toBe(false);
  expect(operations[0].items).toMatchObject([{ skipped: ['Function'], isVerified: true }]);
  expect(skipsOf(lab.sandbox)).toEqual([['Function']]);
  expect(await openFindings(lab.driver)).toEqual([]);
  lab.mend();
  expect((await lab.deploy(withFunction({ Timeout: 9 }))).status).toBe('UPDATE_COMPLETE');
});

it('skips nothing once a denied action has been allowed', async () => {
  const role = 'arn:aws:sts::111111111111:assumed-role/deployer';
  const lab = await wedged(`User: ${role}/x is not authorized to perform: lambda:UpdateFunctionConfiguration on it`);
  expect((await lab.stuck()).cure).toContain(`Allow lambda:UpdateFunctionConfiguration to ${role}.`);
  lab.mend();
  await lab.approve();
  expect([await lab.status(), skipsOf(lab.sandbox)]).toEqual(['UPDATE_ROLLBACK_COMPLETE', [[]]]);
});

it('finds one stuck root, and skips through two levels of nested stacks', async () => {
  const lab = await open();
  const app = (properties) =>
    t.templateOf({ Api: lab.nested(t.templateOf({ Inner: lab.nested(withFunction(properties)) })) });
  await lab.deploy(app({}));
  lab.fail('Function', RETIRED);
  await lab.deploy(app({ Timeout: 9 }));
  expect(await openFindings(lab.driver)).toEqual(['App stuck']);
  expect(await lab.driver.scan('App~Api')).toMatchObject({
    findings: [{ verdict: 'stuck', stackPath: 'App~Api', cure: expect.stringContaining('repair --stack App ') }],
    tickets: [],
  });
  expect((await lab.explain('App~Api')).firstFailure).toMatchObject({ stackPath: 'App~Api~Inner', reason: RETIRED });
  await lab.approve();
  expect(skipsOf(lab.sandbox)).toEqual([[expect.stringMatching(/^App-Api-.*Inner.*\.Function$/)]]);
  expect(await lab.status()).toBe('UPDATE_ROLLBACK_COMPLETE');
});

it.each([
  ['continue-update-rollback', {}],
  ['rollback-stack', { disableRollback: true }],
])('leaves %s to a person where its cleanup deletes a table', async (action, options) => {
  const lab = await wedged(RETIRED, { Table: t.table() }, options);
  const report = await lab.driver.repair('App');
  expect(report.tickets).toEqual([]);
  expect(report.deferrals[0].cure.join(' ')).toContain('The rollback deletes Table');
  expect(await lab.follow(await lab.explain(), action)).toBe('UPDATE_ROLLBACK_COMPLETE');
});

it('sees data in a nested stack that the failed update added, and in a replacement', async () => {
  const lab = await open();
  await lab.deploy(withFunction({}, { Table: t.table({ TableName: 'old' }) }));
  lab.fail('Function', RETIRED);
  const added = { Table: t.table({ TableName: 'new' }), Store: lab.nested(t.templateOf({ Files: t.bucket() })) };
  await lab.deploy(withFunction({ Timeout: 9 }, added));
  expect(await lab.stuck()).toMatchObject({ cure: expect.stringMatching(/deletes App-Store-\w+\.Files, Table,/) });
  expect((await lab.driver.scan('App')).tickets).toEqual([]);
});

it('rolls back past a new table that is retained', async () => {
  const lab = await wedged(
    'Internal Failure',
    { Table: t.table({ TableName: 'kept' }, t.RETAIN) },
    { disableRollback: true },
  );
  const [operation] = (await lab.approve()).operations;
  expect(operation.phase).toBe('completed');
  expect(await lab.status()).toBe('UPDATE_ROLLBACK_COMPLETE');
  expect(lab.sandbox.world.region().resources.get('AWS::DynamoDB::Table', 'kept')).toBeDefined();
  const [, ...writes] = JSON.parse(sessionPolicyFor({ ...operation, phase: 'rolling-back' })).Statement;
  expect(writes).toMatchObject([{ Action: ['cloudformation:RollbackStack'], Resource: [operation.stackId] }]);
});

it('does not roll back a stack that was never stable', async () => {
  const lab = await open();
  const mend = lab.fail('Role', 'Internal Failure', ['create']);
  await lab.deploy(withFunction(), { disableRollback: true });
  mend();
  lab.fail('Function', 'Internal Failure', ['create']);
  expect((await lab.deploy(withFunction({ Timeout: 9 }), { disableRollback: true })).status).toBe('UPDATE_FAILED');
  expect((await lab.driver.scan('App')).tickets).toEqual([]);
  expect((await lab.stuck()).cure).not.toContain('rollback-stack');
});

it('keeps the repair of a deletion from continuing a rollback that deletes a table', async () => {
  const lab = await open();
  await lab.deploy(withFunction());
  await deleteOutOfBand(lab.sandbox, 'App', 'Function');
  await lab.deploy(withFunction({ Timeout: 9 }, { Table: t.table() }));
  lab.sandbox.world.clock.advance(180_000);
  await lab.approve();
  expect(skipsOf(lab.sandbox)).toEqual([]);
  expect(liveResource(lab.sandbox, 'App', 'Table')).toBeDefined();
  expect((await lab.stuck()).cure).toContain('The rollback deletes Table');
});

it('skips nothing that the ticket has not named', async () => {
  const lab = await wedged('Internal Failure', {}, { disableRollback: true });
  lab.fail('Function', 'Internal Failure', ['rollback']);
  const { failed, deferrals } = await lab.approve();
  expect([failed, deferrals[0].reason, skipsOf(lab.sandbox)]).toEqual([true, 'rollback-failed-again', []]);
  expect((await lab.approve()).failed).toBe(false);
});

it('spends no approval on a stack that someone else has freed', async () => {
  const lab = await wedged(RETIRED);
  const [{ digest }] = (await lab.driver.scan('App')).tickets;
  await cloudFormationOf(lab.sandbox).continueUpdateRollback({ StackName: 'App', ResourcesToSkip: ['Function'] });
  await lab.status();
  expect(await lab.driver.repair('App', { approvals: [digest] })).toMatchObject({ operations: [], findings: [] });
});

it('says before and after that the repair of a deletion leaves a failed update stuck', async () => {
  const lab = await open();
  await lab.deploy(withFunction());
  await deleteOutOfBand(lab.sandbox, 'App', 'Function');
  expect((await lab.deploy(withFunction({ Timeout: 9 }), { disableRollback: true })).status).toBe('UPDATE_FAILED');
  lab.sandbox.world.clock.advance(180_000);
  const [{ items }] = (await lab.driver.scan('App')).tickets;
  expect(items[0].steps.recreate.at(-1)).toMatch(/stays in UPDATE_FAILED.*second approval/);
  const cure = expect.arrayContaining([expect.stringContaining('$ unwedge repair --stack App')]);
  const notDone = { result: 'drift-repair-partial', failed: true, deferrals: [{ reason: 'stack-status', cure }] };
  const report = await lab.approve();
  expect(report).toMatchObject({ ...notDone, operations: [{ phase: 'completed' }] });
  expect(summaryOf(report.operations[0])).toBe('Ended with the stack still in UPDATE_FAILED');
  expect(resumeReportOf(report.operations[0])).toMatchObject(notDone);
  expect(await lab.approve()).toMatchObject({ result: 'drift-repair-applied', failed: false, deferrals: [] });
  expect(await lab.status()).toBe('UPDATE_ROLLBACK_COMPLETE');
});

it.each([
  ['CREATE_FAILED', { disableRollback: true }, 'cloudformation deploy'],
  ['ROLLBACK_COMPLETE', {}, 'cloudformation delete-stack'],
])('gives one account of a stack in %s, whichever command is asked', async (status, options, command) => {
  const lab = await open();
  lab.fail('Function', RETIRED, ['create']);
  expect((await lab.deploy(withFunction(), options)).status).toBe(status);
  const [scanned, repaired, explained] = [
    await lab.driver.scan('App'),
    await lab.driver.repair('App'),
    await lab.explain(),
  ];
  expect(explained).toMatchObject({ result: 'stack-stuck', firstFailure: { cause: 'invalid-state' } });
  expect(scanned).toMatchObject({
    result: 'drift-findings',
    findings: [{ verdict: 'stuck', causes: ['invalid-state'] }],
  });
  expect(repaired.deferrals).toHaveLength(1);
  for (const { cure } of [scanned.findings[0], repaired.deferrals[0], explained]) expect(`${cure}`).toContain(command);
});

it.each([
  ['a failed rollback', {}, {}, /^[^$]*\$ unwedge repair --stack App /],
  ['a failed update', {}, { disableRollback: true }, /^[^$]*\$ unwedge repair --stack App /],
  ['a rollback that deletes data', { Table: t.table() }, {}, /deletes Table.*continue-update-rollback/],
])("gives the scan's way out of %s in a pre-flight", async (_, added, options, expected) => {
  const lab = await wedged(RETIRED, added, options);
  const { blockers, warnings } = await preflight({ stacks: ['App'] }, lab.driver.ports);
  expect([...blockers, ...warnings].find(({ reason }) => reason === 'stack-status').cure.join(' ')).toMatch(expected);
});
