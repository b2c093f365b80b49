import { expect, it } from 'vitest';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { advance } from '../../core/repair/advance.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { surviveEveryMishap } from '../support/repair/crashes.ts';
import { APPROVER } from '../support/repair/driver.ts';
import { expectRepaired, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import { released } from '../support/repair/templates.ts';
import { cloudFormationOf } from '../support/stacks.ts';

const bench = useRepairBench();
const forget = scenarioNamed('forget, converging by a deploy');

// The exhaustive suite does this for every scenario, and for the journal's writes too.
it('survives a kill or a lost reply at each write to AWS and to the lock', async () => {
  expect(await surviveEveryMishap(bench.sandbox, forget, (label) => /^aws | locks$/.test(label))).toBe(9);
});

it('reverts once, whatever happens at the write to Cloud Control or to the exception', async () => {
  const scenario = scenarioNamed('accept one change and revert another');
  expect(await surviveEveryMishap(bench.sandbox, scenario, (label) => /^aws | exceptions$/.test(label))).toBe(6);
});

it('lets a worker that wakes after a takeover write nothing', async () => {
  const { sandbox, driver, ports, consent } = await bench.wedge(forget);
  const { operation } = await submitConsent(
    { ...(await consent()), approver: APPROVER },
    { ...ports, isApprover: () => true },
  );
  while (!sandbox.calls.some((call) => call.operation === 'CreateChangeSet')) await advance(operation.id, ports);
  await sandbox.settle();

  // The worker falls asleep at its very last question before it executes the change set.
  let finished;
  let callsBeforeWaking;
  const repairsAreStopped = async () => {
    if (!finished && (await driver.operation(operation.id)).update?.sent) {
      finished = await driver.resume(operation.id);
      callsBeforeWaking = sandbox.calls.length;
    }
    return false;
  };
  expect(await advance(operation.id, { ...ports, repairsAreStopped })).toMatchObject({ next: 'stop' });
  expect(sandbox.calls.slice(callsBeforeWaking)).toEqual([]);
  expect(await driver.operation(operation.id)).toEqual(finished);
  await expectRepaired(sandbox, driver, forget, finished);
});

it('checks everything again after a long suspension, although nobody took over', async () => {
  const { sandbox, ports, repair } = await bench.wedge(forget);
  const pipeline = cloudFormationOf(sandbox);
  const theirs = { StackName: STACK, ChangeSetName: 'pipeline' };
  // The second listing is the last look for other people's change sets.
  sandbox.faults.after({ operation: 'ListChangeSets', skip: 1, times: 1 }, async () => {
    ports.clock.skip(3600_000);
    await pipeline.createChangeSet({ ...theirs, TemplateBody: JSON.stringify(released(forget.template)) });
  });
  expect((await repair()).operations[0].deferral?.reason).toBe('change-set-waiting');
  expect((await pipeline.describeChangeSet(theirs)).ExecutionStatus).toBe('AVAILABLE');
});

it('judges by its own token when reads are stale', async () => {
  const scenario = scenarioNamed('recreate by a redeploy');
  const { sandbox, driver, consent } = await bench.wedge(scenario);
  sandbox.world.switches.set('staleDescribeAfterExecute', true);
  const given = await consent();
  const catchUp = sandbox.faults.staleReads({ service: 'cloudformation' });
  const operation = await driver.consent(STACK, given);
  catchUp();
  await expectRepaired(sandbox, driver, scenario, operation);
});

it('stops at the kill switch, and goes on from there', async () => {
  const { sandbox, driver, ports, repair } = await bench.wedge(forget);
  ports.repairsAreStopped = async () => sandbox.calls.some((call) => call.operation === 'CreateChangeSet');
  const [stopped] = (await repair()).operations;
  expect(stopped).toMatchObject({ phase: 'stopped', deferral: { reason: 'repairs-stopped' } });
  expect(writesOf(sandbox)).toEqual({});
  ports.repairsAreStopped = undefined;
  await expectRepaired(sandbox, driver, forget, await driver.resume(stopped.id));
});
