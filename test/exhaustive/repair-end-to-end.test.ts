import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SQS } from '@aws-sdk/client-sqs';
import { describe, expect, it } from 'vitest';
import { AwsError } from '../../sandbox/aws-error.ts';
import { WITH_CANARIES } from '../support/repair/canaries.ts';
import { tableRestore } from '../support/repair/restores.ts';
import { consentFor, expectRepaired, STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deleteOutOfBand, deploy, liveResource, stackOf, steer } from '../support/stacks.ts';
import { DOORS, useDoor } from './crash/doors.ts';
import { HARD_TEMPLATES } from './crash/hard-templates.ts';

const forget = scenarioNamed('forget, converging by a deploy');
const ROW = { id: { S: 'precious' } };

describe.each(Object.keys(DOORS))('through the %s', { timeout: 600_000 }, (doorName) => {
  const bench = useDoor(doorName, { withEvents: true });

  /** `repair` gives the consent, and recovers if the worker dies. */
  async function wedge(make) {
    const wedged = await bench.wedge(make);
    const { door, scenario } = wedged;
    async function repair(prepare?) {
      const consent = await consentFor(door, scenario);
      prepare?.();
      return (await door.consent(STACK, consent))?.operation ?? door.recover(STACK, consent);
    }
    return { ...wedged, repair };
  }

  it.each(['on demand', 'AWS Backup'])('restores a table (%s), though its worker dies as it starts', async (kind) => {
    const { sandbox, door, scenario, repair } = await wedge((fresh) => tableRestore(fresh, kind));
    const start = { operation: Object.keys(scenario.writes)[0], times: 1 };
    const operation = await repair(() => sandbox.faults.after(start, door.kill));
    expect(door.kills).toBe(1);
    await scenario.expectEnd(sandbox, door.observer, scenario, operation);
  });

  it.each([
    ['before the flip is prepared', 0, 'superseded'],
    ['as the flip is executed', 1, 'superseded'],
    ['before the removal is prepared', 2, 'superseded'],
    ['as the removal is executed', 3, 'completed'],
    ['in the cleanup', 'cleanup', 'completed'],
  ])('a table that is restored from its backup %s keeps its rows', async (_when, skip, phase) => {
    const { sandbox, door, ids, repair } = await wedge({ ...scenarioNamed('forget now, with an Output'), deleted: [] });
    const dynamo = new DynamoDB(sandbox.connection());
    await dynamo.putItem({ TableName: ids.Table, Item: ROW });
    const { BackupDetails } = await dynamo.createBackup({ TableName: ids.Table, BackupName: 'nightly' });
    await deleteOutOfBand(sandbox, STACK, 'Table');
    const restore = () =>
      dynamo.restoreTableFromBackup({ BackupArn: BackupDetails.BackupArn, TargetTableName: ids.Table });
    const inCleanup = () => {
      const hold = steer(sandbox).hold({ status: 'UPDATE_COMPLETE_CLEANUP_IN_PROGRESS' });
      hold.reached.then(restore).then(hold.release);
    };
    const write = { service: 'cloudformation', write: true, times: 1, when: door.isToAccount };
    const operation = await repair(() =>
      skip === 'cleanup'
        ? sandbox.faults.before({ ...write, skip: 3 }, inCleanup)
        : sandbox.faults.before({ ...write, skip }, restore),
    );
    expect(operation.phase).toBe(phase);
    expect((await dynamo.scan({ TableName: ids.Table })).Items).toEqual([ROW]);
  });

  it('a secret in its recovery window can still be restored after it is forgotten', async () => {
    const template = t.templateOf({ Secret: t.secret() }, { Outputs: { Arn: { Value: t.ref('Secret') } } });
    const { sandbox, ids, repair } = await wedge({
      template,
      pending: ['Secret'],
      verbs: { Secret: 'forget' },
      converge: 'now',
    });
    expect((await repair()).phase).toBe('completed');
    expect(stackOf(sandbox, STACK).resources.has('Secret')).toBe(false);
    const secrets = new SecretsManager(sandbox.connection());
    await secrets.restoreSecret({ SecretId: ids.Secret });
    expect((await secrets.getSecretValue({ SecretId: ids.Secret })).SecretString).toBe('initial');
  });

  it("a colleague's queue of the same name is untouched by a retried recreate", async () => {
    const template = t.templateOf({ Queue: t.queue({ QueueName: 'jobs', VisibilityTimeout: 77 }) });
    const { sandbox, door, repair } = await wedge({ template, deleted: ['Queue'], verbs: { Queue: 'recreate' } });
    let theirs;
    sandbox.faults.before({ operation: 'CreateQueue', times: 1 }, async () => {
      await new SQS(sandbox.connection()).createQueue({ QueueName: 'jobs', tags: { owner: 'colleague' } });
      theirs = structuredClone(liveResource(sandbox, STACK, 'Queue'));
      await door.kill();
    });
    expect(await repair()).toMatchObject({ phase: 'superseded', deferral: { reason: 'name-taken' } });
    expect(door.kills).toBe(1);
    expect(liveResource(sandbox, STACK, 'Queue')).toEqual(theirs);
  });

  it.each([
    ['CreateChangeSet', 0],
    ['ExecuteChangeSet', 0],
    ['CreateChangeSet', 1],
    ['ExecuteChangeSet', 1],
  ])('a release that lands after %s %d survives the resume', async (operation, skip) => {
    const { sandbox, door, scenario, repair } = await wedge(scenarioNamed('recreate by a redeploy'));
    const release = { ...t.released(scenario.template), Outputs: undefined };
    sandbox.faults.after({ operation, skip, times: 1 }, async () => {
      await stackOf(sandbox, STACK).idle;
      await deploy(sandbox, STACK, release);
      await door.kill();
    });
    expect(await repair()).toMatchObject({ phase: 'superseded', deferral: { reason: 'stack-changed' } });
    expect(JSON.parse(stackOf(sandbox, STACK).deployment.originalText)).toEqual(release);
    expect(liveResource(sandbox, STACK, 'Bystander').properties.DisplayName).toBe('released');
  });

  it("a pipeline's waiting change set survives, and the repair goes on once it is gone", async () => {
    const { sandbox, door, repair } = await wedge(forget);
    const pipeline = cloudFormationOf(sandbox);
    const theirs = { StackName: STACK, ChangeSetName: 'pipeline' };
    sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () =>
      pipeline.createChangeSet({ ...theirs, TemplateBody: JSON.stringify(t.released(forget.template)) }),
    );
    const { id, deferral } = await repair();
    expect(deferral.reason).toBe('change-set-waiting');
    expect((await pipeline.describeChangeSet(theirs)).ExecutionStatus).toBe('AVAILABLE');
    await pipeline.deleteChangeSet(theirs);
    await expectRepaired(sandbox, door.observer, forget, await door.resume(id));
  });

  it('a deploy that strips Retain reopens the finding', async () => {
    const { sandbox, door, repair } = await wedge(forget);
    const { id } = await repair();
    expect((await door.scan(STACK)).tickets).toEqual([]);
    expect((await deploy(sandbox, STACK, t.released(forget.template))).status).toBe('UPDATE_COMPLETE');
    expect((await door.scan(STACK)).tickets).toMatchObject([{ items: [{ logicalId: 'Table' }] }]);
    expect((await door.observer.operation(id)).deferral.reason).toBe('retain-stripped');
  });

  it.each(HARD_TEMPLATES)(
    '$name ends in $ending with no stack update',
    async ({ make, afterwards, ending, writes = {} }) => {
      const { sandbox, door, scenario } = await wedge(make);
      await afterwards?.(sandbox);
      await sandbox.settle();
      sandbox.calls.length = 0;
      const [
        {
          digest,
          items: [item],
        },
      ] = (await door.scan(STACK)).tickets;
      const { verb, converge = 'deploy' } = scenario;
      const { operation, deferrals } = await door.consent(STACK, {
        digest,
        converge,
        remediate: [{ name: item.consentName, verb }],
      });
      const [deferral] = [...deferrals, ...item.withheld.filter((one) => one.verb === verb)];
      expect(deferral?.reason ?? operation.phase).toBe(ending);
      expect(writesOf(sandbox)).toEqual(writes);
    },
  );

  it.each([
    'forget the key and alias pair, flipless',
    'forget the key and alias pair now',
    'restore a key and recreate its alias',
    'recreate a function in a failed rollback',
    'forget a function in a failed rollback',
    'mixed verbs',
  ])('%s ends with a deploy that succeeds', async (name) => {
    const { sandbox, door, scenario, repair } = await wedge(scenarioNamed(name));
    await expectRepaired(sandbox, { ...door.observer, scan: door.scan }, scenario, await repair());
  });

  it('canaries appear nowhere outside forensics', async () => {
    const { sandbox, door, repair } = await wedge(WITH_CANARIES);
    const mendCall = sandbox.faults.fail(
      { operation: 'CreateFunction' },
      new AwsError('CodeVerificationFailedException', 'CANARY-error'),
    );
    const mendUpdate = steer(sandbox).fail({ logicalId: 'Key', action: 'create', reason: 'CANARY-reason' });
    const { id, deferral } = await repair();
    expect(deferral.reason).toBe('aws-error');
    mendCall();
    expect((await door.resume(id)).deferral.reason).toBe('update-rolled-back');
    await door.scan(STACK);
    mendUpdate();
    expect((await door.resume(id)).phase).toBe('completed');
    await door.scan(STACK);

    const { open, forensics } = door.texts();
    for (const [place, contents] of Object.entries(open)) {
      expect(contents, place).not.toEqual([]);
      expect(JSON.stringify(contents).match(/.{0,80}CANARY.{0,20}/g), place).toBeNull();
    }
    for (const canary of ['environment', 'parameter', 'template', 'reason'])
      expect(forensics.join()).toContain(`CANARY-${canary}`);
  });
});
