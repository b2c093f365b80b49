import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AwsError } from '../../sandbox/aws-error.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { child } from '../support/siblings.ts';
import { deleteOutOfBand, deploy, stackOf, steer } from '../support/stacks.ts';

const bench = useRepairBench();
const template = t.templateOf({ Queue: t.queue(), Other: t.topic() });
const forgetQueue = { template, deleted: ['Queue'], verbs: { Queue: 'forget' } };

/** The text must be in the forensics file that the cure names, and neither in the report nor in the store. */
function expectOnlyInForensics(text, report, { home }) {
  const [, named] = /Read AWS's reason in (\S+) under/.exec(report.deferrals[0].cure.join()) ?? [];
  const holders = readdirSync(home, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text),
  );
  expect(holders.map(({ name }) => name)).toContain(named);
  expect(holders.filter(({ parentPath }) => !parentPath.startsWith(join(home, 'forensics')))).toEqual([]);
  expect(JSON.stringify(report)).not.toContain(text);
}

it.each([
  ['CreateChangeSet', forgetQueue],
  ['ExecuteChangeSet', forgetQueue],
  ['CreateQueue', { ...forgetQueue, verbs: { Queue: 'recreate' } }],
])("keeps AWS's reason for refusing %s in forensics alone", async (operation, scenario) => {
  const { sandbox, repair, ports } = await bench.wedge(scenario);
  sandbox.faults.fail({ operation }, new AwsError('ValidationError', 'the only clue', { status: 400 }));
  expectOnlyInForensics('the only clue', await repair(), ports);
});

it("keeps Cloud Control's reason for refusing a revert in forensics alone", async () => {
  const { sandbox, repair, ports } = await bench.wedge({
    template: t.templateOf({ Queue: t.queue({ VisibilityTimeout: 30 }) }),
    modified: { Queue: { VisibilityTimeout: 90 } },
    verbs: { Queue: 'revert' },
  });
  sandbox.faults.fail({ operation: 'UpdateResource' }, new AwsError('InvalidRequestException', 'the only clue'));
  expectOnlyInForensics('the only clue', await repair(), ports);
});

it.each([true, false])('keeps what early validation found in forensics alone (may read it: %s)', async (mayRead) => {
  const StreamEncryption = { EncryptionType: 'KMS', KeyId: 'alias/aws/kinesis' };
  const Stream = { Type: 'AWS::Kinesis::Stream', Properties: { Name: 'clicks', StreamEncryption } };
  const { sandbox, repair, ports } = await bench.wedge({
    template: t.templateOf({ Stream, Other: t.topic() }),
    deleted: ['Stream'],
    verbs: { Stream: 'recreate' },
  });
  const isRedeploy = ({ input }) => input.ChangeSetName.includes('redeploying');
  sandbox.faults.before({ operation: 'CreateChangeSet', when: isRedeploy, times: 1 }, () => {
    sandbox.world.region().resources.add({ type: Stream.Type, physicalId: 'clicks', properties: Stream.Properties });
  });
  if (!mayRead) sandbox.faults.deny({ operation: 'DescribeEvents' });
  const report = await repair();
  expect(reasonsOf(report)).toEqual(['change-set-failed']);
  expectOnlyInForensics(mayRead ? 'NAME_CONFLICT_VALIDATION' : 'ResourceExistenceCheck', report, ports);
});

it.each([
  ['fails as empty', template],
  ['has no rows', { ...template, Outputs: { Url: { Value: t.ref('Queue') } } }],
])('says that CloudFormation overlooks an edit whose change set %s', async (_, deployed) => {
  const { sandbox, repair } = await bench.wedge({ ...forgetQueue, template: deployed });
  sandbox.world.switches.set('policyOnlyEditIsAChange', false);
  const { deferrals } = await repair();
  expect(deferrals).toMatchObject([
    { reason: 'edit-not-seen', explanation: expect.stringContaining('no change to Queue') },
  ]);
  expect(writesOf(sandbox)).toEqual({});
});

it('skips what failed inside a live nested stack, and never the nested stack itself', async () => {
  const { sandbox } = bench;
  const withLabel = (label) =>
    t.templateOf({
      Queue: t.queue(),
      Child: child(
        sandbox,
        label,
        {
          Parameters: { Url: { Type: 'String' } },
          Resources: { User: t.parameter({ Value: t.ref('Url'), Description: label }) },
        },
        { Url: t.ref('Queue') },
      ),
      Last: { ...t.topic({ DisplayName: label }), DependsOn: 'Child' },
    });
  const { repair } = await bench.wedge({ template: withLabel('first'), deleted: [], verbs: { Queue: 'forget' } });
  const mend = [
    steer(sandbox).fail({ logicalId: 'Last', action: 'update', reason: 'No' }),
    steer(sandbox).fail({ logicalId: 'User', action: 'rollback', reason: 'No' }),
  ];
  expect((await deploy(sandbox, STACK, withLabel('second'))).status).toBe('UPDATE_ROLLBACK_FAILED');
  for (const one of mend) one();
  await deleteOutOfBand(sandbox, STACK, 'Queue');
  const report = await repair();
  const { name } = stackOf(sandbox, stackOf(sandbox, STACK).resources.get('Child').instance.physicalId);
  const skips = sandbox.calls.filter(({ operation }) => operation === 'ContinueUpdateRollback');
  expect([reasonsOf(report), skips.map(({ input }) => input.ResourcesToSkip)]).toEqual([[], [[`${name}.User`]]]);
});

it.each([
  ['EXPRESS', [], 'update-stack'],
  ['EXPRESS', ['Queue'], 'update-stack'],
  ['STANDARD', [], 'rollback-stack'],
])('tells a stack that failed in %s mode, with %j deleted, to run %s', async (Mode, deleted, action) => {
  const { sandbox, driver } = await bench.wedge({ template, deleted });
  steer(sandbox).fail({ logicalId: 'Other', action: 'update', reason: 'No' });
  const input = { DeploymentConfig: { Mode, DisableRollback: true } };
  await deploy(sandbox, STACK, t.templateOf({ Queue: t.queue(), Other: t.topic({ DisplayName: 'new' }) }), { input });
  const told = JSON.stringify([await driver.repair(STACK), await driver.preflight(STACK)]);
  expect(new Set(told.match(/(?<=aws cloudformation )(update|rollback)-stack/g))).toEqual(new Set([action]));
});
