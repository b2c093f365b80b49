import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { progressOf } from '../../core/model/operation.ts';
import { restoresOf } from '../../sandbox/services/dynamodb.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { arrangeFully } from '../support/repair/crashes.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { BACK_UP, ROW, TableName, tableRestore } from '../support/repair/restores.ts';
import { consentFor, openFindings, STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

const bench = useRepairBench();
const HOUR = 3_600_000;
const dynamo = () => new DynamoDB(bench.sandbox.connection());

/** The product keeps the sandbox's time, and moves it by sleeping. */
function driverAt(pace = 1) {
  const { clock } = bench.sandbox.world;
  const sleep = async (milliseconds) => clock.advance(milliseconds * pace);
  clock.advance(180_000);
  return inProcessDriver(bench.sandbox, { clock: { now: () => clock.now().getTime(), sleep } });
}

async function deleted(kind, properties = {}, others = {}, pace = 1) {
  const { scenario } = await arrangeFully(bench.sandbox, tableRestore(bench.sandbox, kind, properties, others));
  return { scenario, driver: await driverAt(pace) };
}

const ticketOf = async (driver) => (await driver.scan(STACK)).tickets[0];
const approve = async (driver, more = {}) =>
  driver.repair(STACK, { approvals: [(await ticketOf(driver)).digest], ...more });

const EVERYTHING = {
  StreamSpecification: { StreamViewType: 'NEW_IMAGE' },
  TimeToLiveSpecification: { AttributeName: 'expires', Enabled: true },
  PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
  SSESpecification: { SSEEnabled: true, SSEType: 'KMS', KMSMasterKeyId: 'alias/orders' },
  ResourcePolicy: { PolicyDocument: { Statement: [{ Effect: 'Deny', Principal: '*', Action: 'dynamodb:Query' }] } },
  DeletionProtectionEnabled: true,
  TableClass: 'STANDARD_INFREQUENT_ACCESS',
  OnDemandThroughput: { MaxReadRequestUnits: 10 },
};

it.each(Object.keys(BACK_UP))(
  'one approval restores a table (%s) with all its settings and its reader',
  async (kind) => {
    const Reader = t.parameter({ Value: { 'Fn::GetAtt': ['Table', 'StreamArn'] } });
    const recovery = { PointInTimeRecoveryEnabled: kind === 'on deletion' };
    const settings = { ...EVERYTHING, PointInTimeRecoverySpecification: recovery };
    const { driver } = await deleted(kind, { ...settings, Tags: [{ Key: 'team', Value: 'a' }] }, { Reader });
    const report = await approve(driver);
    expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
    const { properties, attributes } = liveResource(bench.sandbox, STACK, 'Table');
    expect({ PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: false }, ...properties }).toMatchObject(
      settings,
    );
    expect(properties.Tags).toContainEqual({ Key: 'team', Value: 'a' });
    expect(liveResource(bench.sandbox, STACK, 'Reader').properties.Value).toBe(attributes.StreamArn);
    expect((await dynamo().scan({ TableName })).Items).toEqual([ROW]);
    expect(await openFindings(driver)).toEqual([]);
  },
);

it("recommends it, with the backup's time and deadline, and says what is lost", async () => {
  const { driver } = await deleted('on deletion', EVERYTHING);
  const [backup] = (await dynamo().listBackups({ BackupType: 'SYSTEM' })).BackupSummaries;
  const [item] = (await ticketOf(driver)).items;
  expect(item).toMatchObject({ recommended: 'restore', recoverableUntil: backup.BackupExpiryDateTime.toISOString() });
  expect(item.verbs).not.toContain('recreate');
  expect(item.whatIsLost).toContain(`written after its backup of ${backup.BackupCreationDateTime.toISOString()}`);
  expect(item.steps.restore[0]).toContain(backup.BackupArn);
});

it('gives another digest once another backup is the newest', async () => {
  const { driver } = await deleted('on demand', EVERYTHING);
  const first = await ticketOf(driver);
  bench.sandbox.world.clock.advance(1000);
  await dynamo().deleteBackup({ BackupArn: first.items[0].facts.backup.id });
  const second = await ticketOf(driver);
  expect(second.items[0].recommended).toBe('restore');
  expect(second.digest).not.toBe(first.digest);
});

it('builds an index that is younger than the backup', async () => {
  const { sandbox } = bench;
  const KeySchema = [{ AttributeName: 'id', KeyType: 'HASH' }];
  const GlobalSecondaryIndexes = [{ IndexName: 'again', KeySchema, Projection: { ProjectionType: 'ALL' } }];
  await deploy(sandbox, STACK, t.templateOf({ Table: t.table({ TableName }) }));
  sandbox.world.clock.advance(1000);
  await BACK_UP['on demand'](sandbox);
  await deploy(sandbox, STACK, t.templateOf({ Table: t.table({ TableName, GlobalSecondaryIndexes }) }));
  await deleteOutOfBand(sandbox, STACK, 'Table');
  expect((await approve(await driverAt())).result).toBe('drift-repair-applied');
  expect((await dynamo().describeTable({ TableName })).Table).toMatchObject({ GlobalSecondaryIndexes });
});

it.each(['on demand', 'AWS Backup'])('waits six hours for a restore (%s), and shows how it goes', async (kind) => {
  const { driver } = await deleted(kind, { DeletionProtectionEnabled: true }, {}, 120);
  bench.sandbox.world.switches.set('restoreSummaryStays', false);
  restoresOf(bench.sandbox.world.region()).takeMs = 6 * HOUR;
  const lines = [];
  const report = await approve(driver, { onPhase: (operation) => lines.push(progressOf(operation)) });
  expect([report.result, report.deferrals]).toEqual(['drift-repair-applied', []]);
  expect(lines.join('\n')).toMatch(
    /Table: (DynamoDB is restoring it|AWS Backup has restored \d+%)\. 3\d\d minutes so far/,
  );
});

describe("a stranger's table", () => {
  const makeOne = () => dynamo().createTable(t.table({ TableName }).Properties);

  it.each([
    ['on demand', 'RestoreTableFromBackup', 'name-taken'],
    ['AWS Backup', 'StartRestoreJob', 'aws-error'],
  ])('that takes the name just before the restore (%s) is not touched', async (kind, operation, reason) => {
    const { driver } = await deleted(kind, { DeletionProtectionEnabled: true });
    bench.sandbox.faults.before({ operation, times: 1 }, makeOne);
    const report = await approve(driver);
    expect([reasonsOf(report), report.failed]).toEqual([[reason], true]);
    expect(Object.keys(writesOf(bench.sandbox)).filter((write) => write !== operation)).toEqual(['CreateTable']);
    expect(await openFindings(driver)).toEqual(['Table replaced']);
  });

  it('that takes the place of the restored one is not touched', async () => {
    const { driver } = await deleted('on demand', { DeletionProtectionEnabled: true });
    bench.sandbox.faults.after({ operation: 'RestoreTableFromBackup', times: 1 }, async () => {
      await dynamo().deleteTable({ TableName });
      await makeOne();
    });
    expect(reasonsOf(await approve(driver))).toEqual(['name-taken']);
    expect((await dynamo().describeTable({ TableName })).Table.DeletionProtectionEnabled).toBe(false);
  });
});

describe('a backup of an earlier table of that name', () => {
  async function afterEarlierTable(properties) {
    const { sandbox } = bench;
    await deploy(sandbox, STACK, t.templateOf({ Queue: t.queue(), Earlier: t.table({ TableName, ...properties }) }));
    await BACK_UP['on demand'](sandbox);
    await deploy(sandbox, STACK, t.templateOf({ Queue: t.queue() }));
    await deploy(sandbox, STACK, t.templateOf({ Queue: t.queue(), Table: t.table({ TableName }) }));
    await deleteOutOfBand(sandbox, STACK, 'Table');
    return driverAt();
  }

  it('is restored only by name, and the ticket says why', async () => {
    const driver = await afterEarlierTable({});
    const [item] = (await ticketOf(driver)).items;
    expect([item.recommended, item.steps.restore.join()]).toEqual(['leave', expect.stringContaining('an earlier one')]);
    const consent = await consentFor(driver, { verbs: { Table: 'restore' } });
    expect((await driver.consent(STACK, consent)).phase).toBe('completed');
  });

  it('is not offered if its keys are others', async () => {
    const KeySchema = [{ AttributeName: 'sku', KeyType: 'HASH' }];
    const driver = await afterEarlierTable({
      KeySchema,
      AttributeDefinitions: [{ AttributeName: 'sku', AttributeType: 'S' }],
    });
    const [item] = (await ticketOf(driver)).items;
    expect(item.verbs).not.toContain('restore');
    expect(item.withheld).toContainEqual(expect.objectContaining({ verb: 'restore', reason: 'needs-replacement' }));
  });

  it('is not recommended a second time, when the restored table is deleted too', async () => {
    const { driver } = await deleted('on demand');
    expect((await approve(driver)).result).toBe('drift-repair-applied');
    await dynamo().deleteTable({ TableName });
    expect((await ticketOf(driver)).items[0]).toMatchObject({
      recommended: 'leave',
      facts: { caution: 'older-backup' },
    });
  });
});
