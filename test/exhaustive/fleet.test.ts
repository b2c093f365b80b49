import { S3 } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { changeSchema } from '../../core/hub/changes.ts';
import { operationRecords } from '../../core/records/operations.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION } from '../../sandbox/world.ts';
import { breakStack, SMALL_STACK, ticketFor } from '../service/user-stacks.ts';
import { deployService, MEMBER_ACCOUNT, OTHER_REGION } from '../support/service.ts';
import { cloudFormationOf, deleteOutOfBand, deploy, stackState, uploadTemplate } from '../support/stacks.ts';

const REPAIRABLE = { account: MEMBER_ACCOUNT, region: OTHER_REGION };
const WATCHED = { account: MEMBER_ACCOUNT, region: DEFAULT_REGION };
const SECRET = 'hunter2-in-a-reason';

let sandbox;
let service;

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION);
  await service.enrol(MEMBER_ACCOUNT, OTHER_REGION, { Repair: 'true' });
  await sandbox.settle();
});
afterAll(() => sandbox.close());

const changesOf = (stack, kind) =>
  service.changes().filter(({ stackName, type }) => stackName === stack && type === kind);
const gapsOf = async () =>
  Object.fromEntries((await service.list('/coverage')).map((it) => [`${it.account}/${it.region}`, it.gap?.cause]));

async function runSchedule() {
  sandbox.runtime.fireSchedules();
  await sandbox.settle();
}

describe('the scheduled scan', () => {
  it('finds a deletion that sent no event, says that it is a first scan, and names the place that never enrolled', async () => {
    const { physicalId } = await breakStack(sandbox, 'Silent', { ...WATCHED, tags: { team: 'payments' } });
    await breakStack(sandbox, 'ScratchPad', WATCHED);
    await deploy(sandbox, 'Keys', { Resources: { Key: { Type: 'AWS::KMS::Key' } } });
    await sandbox.settle();
    await deleteOutOfBand(sandbox, 'Keys', 'Key', { soft: true, unrecorded: true });
    await runSchedule();

    const [finding] = await service.list('/findings?stack=Silent');
    expect(finding).toMatchObject({ verdict: 'confirmed', physicalId, ...WATCHED });
    expect(await service.list('/findings?stack=ScratchPad')).toEqual([]);
    expect(changesOf('Silent', 'Ticket Changed')).toMatchObject([{ firstScan: true, tags: { team: 'payments' } }]);
    expect(await service.list('/coverage?gaps=true')).toMatchObject([
      { account: DEFAULT_ACCOUNT, region: OTHER_REGION, gap: { cause: 'not-enrolled' } },
    ]);
    expect(await service.list(`/coverage?account=${MEMBER_ACCOUNT}&region=${DEFAULT_REGION}`)).toMatchObject([
      { counts: { stacks: 1, resources: 2, checked: 2, findings: 1 }, ageSeconds: expect.any(Number) },
    ]);
    const metrics = JSON.parse(service.invocationsOf('Coordinator').at(-1).logs);
    expect(metrics).toMatchObject({ ScanCompleted: 1, Coverage: 75, OpenFindings: 2, OldestOpenRepair: 0 });
    const [{ recoverableUntil }] = await service.list('/findings?stack=Keys');
    const measuredAt = Date.parse(recoverableUntil) - metrics.SoonestRecoveryDeadline * 1000;
    expect(Math.abs(measuredAt - metrics._aws.Timestamp)).toBeLessThan(60_000);
  });

  it('publishes nothing when nothing changed, and skips a scan that overlaps', async () => {
    const [told, workers] = [service.changes().length, service.invocationsOf('ScanWorker').length];
    let second;
    sandbox.faults.before({ operation: 'AssumeRole', times: 1 }, async () => {
      const { body } = await service.request('POST', '/scans');
      const read = async () => (await service.request('GET', `/scans/${body.id}`)).body;
      await expect.poll(read, { timeout: 14_000 }).not.toMatchObject({ state: 'running' });
      second = await read();
    });
    await runSchedule();
    expect(second).toMatchObject({ state: 'skipped', skippedFor: expect.any(String) });
    expect(service.invocationsOf('ScanWorker')).toHaveLength(workers + 2);
    expect(service.changes()).toHaveLength(told);
  });

  it('names a denied region and a throttled service, keeps the old counts, and outlives a killed worker', async () => {
    sandbox.faults.denyRegion(OTHER_REGION, MEMBER_ACCOUNT);
    sandbox.faults.throttle({ service: 'sqs', ...WATCHED });
    sandbox.faults.before({ operation: 'DescribeStacks', account: DEFAULT_ACCOUNT, times: 1 }, () =>
      service.kill('Worker'),
    );
    await runSchedule().finally(() => sandbox.faults.clear());

    expect(service.invocationsOf('ScanWorker').map(({ outcome }) => outcome)).toContain('killed');
    expect(await gapsOf()).toEqual({
      [`${DEFAULT_ACCOUNT}/${DEFAULT_REGION}`]: undefined,
      [`${DEFAULT_ACCOUNT}/${OTHER_REGION}`]: 'not-enrolled',
      [`${MEMBER_ACCOUNT}/${DEFAULT_REGION}`]: 'partly-checked',
      [`${MEMBER_ACCOUNT}/${OTHER_REGION}`]: 'access-denied',
    });
    const [denied] = await service.list(`/coverage?account=${MEMBER_ACCOUNT}&region=${OTHER_REGION}`);
    expect(denied.scannedAt < denied.attemptedAt).toBe(true);
    expect(await service.list('/findings?stack=Silent')).toHaveLength(1);
  });
});

describe('events', () => {
  it('turn a CloudTrail deletion into a ticket that says who deleted', async () => {
    const ticket = await ticketFor(sandbox, service, 'Noticed', WATCHED);
    expect(await service.list('/findings?stack=Noticed')).toMatchObject([
      { deletedBy: `arn:aws:iam::${MEMBER_ACCOUNT}:user/admin` },
    ]);
    expect(await service.consent(ticket, 'forget')).toMatchObject({ status: 409, body: { code: 'RepairNotEnabled' } });
  });

  it("follow IAM's event from its one region to a stack in another", async () => {
    const Statement = [{ Effect: 'Allow', Principal: { Service: 'lambda.amazonaws.com' }, Action: 'sts:AssumeRole' }];
    const role = { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: { Statement } } };
    await breakStack(sandbox, 'Global', { ...REPAIRABLE, unrecorded: false, template: { Resources: { Jobs: role } } });
    expect(await service.list('/findings?stack=Global')).toMatchObject([{ verdict: 'confirmed', ...REPAIRABLE }]);
  });

  it('give one ticket and one announcement for thirty duplicated and reordered ones', async () => {
    const child = {
      Type: 'AWS::CloudFormation::Stack',
      Properties: { TemplateURL: uploadTemplate(sandbox, SMALL_STACK, WATCHED) },
    };
    const root = await deploy(sandbox, 'Tree', { Resources: { Child: child } }, WATCHED);
    await sandbox.settle();
    await deleteOutOfBand(sandbox, root.physicalIds.Child, 'Jobs', { unrecorded: true });
    const statuses = [
      'UPDATE_ROLLBACK_COMPLETE',
      'UPDATE_FAILED',
      'CREATE_COMPLETE',
      'UPDATE_ROLLBACK_FAILED',
      'DELETE_COMPLETE',
    ];
    for (let index = 0; index < 30; index++) {
      const details = { status: statuses[index % statuses.length], 'status-reason': SECRET };
      const detail = { 'stack-id': index % 2 ? root.stackId : root.physicalIds.Child, 'status-details': details };
      const detailType = 'CloudFormation Stack Status Change';
      sandbox.world.events.emit({ ...WATCHED, source: 'aws.cloudformation', detailType, detail });
    }
    await sandbox.settle();

    const [ticket, ...others] = await service.list('/tickets?stack=Tree');
    expect(others).toEqual([]);
    expect(changesOf(ticket.stackName, 'Ticket Changed')).toMatchObject([{ digest: ticket.digest, firstScan: false }]);
    expect(changesOf(ticket.stackName, 'Findings Changed')).toHaveLength(1);
    expect(JSON.stringify(sandbox.runtime.invocations)).not.toContain(SECRET);
  });

  it('end in a dead-letter queue when they cannot be handled', async () => {
    expect([...sandbox.runtime.messages('FailedProbes'), ...sandbox.runtime.messages('FailedEvents')]).toEqual([]);
    const undo = sandbox.faults.deny({
      operation: 'AssumeRole',
      when: ({ caller }) => caller.arn.includes('Detector'),
    });
    const { stackId } = await deploy(sandbox, 'Unlucky', SMALL_STACK, WATCHED);
    await sandbox.settle().finally(undo);
    expect(JSON.stringify(sandbox.runtime.messages('FailedProbes'))).toContain(stackId);
  });
});

describe('a repair in a member account', () => {
  it('recreates under a session policy, outlives a killed worker, and publishes its phases', async () => {
    const template = { Resources: { Jobs: { Type: 'AWS::SNS::Topic' } } };
    const ticket = await ticketFor(sandbox, service, 'Mended', { ...REPAIRABLE, template });
    sandbox.faults.after({ operation: 'CreateTopic', times: 1 }, () => service.kill('RepairStep'));
    const before = sandbox.calls.length;
    await service.consent(ticket, 'recreate');
    await sandbox.settle();

    const topics = sandbox.world.region(MEMBER_ACCOUNT, OTHER_REGION).resources;
    expect(topics.get('AWS::SNS::Topic', ticket.items[0].physicalId)).toBeDefined();
    const writes = sandbox.calls.slice(before).filter(({ write, account }) => write && account === MEMBER_ACCOUNT);
    expect(writes.map(({ operation, caller }) => [operation, caller.sessionPolicies.length])).toEqual([
      ['CreateTopic', 1],
    ]);
    expect(changesOf('Mended', 'Operation Changed').map(({ phase }) => phase)).toEqual([
      'recreating',
      'verifying',
      'completed',
    ]);
    expect(changesOf('Mended', 'Findings Changed').at(-1).total).toBe(0);
  });

  it('is taken up by the next scan when its execution never started, with a large template staged', async () => {
    const template = { Description: 'x'.repeat(1000), Metadata: { padding: 'y'.repeat(60_000) }, ...SMALL_STACK };
    const ticket = await ticketFor(sandbox, service, 'Stranded', { ...REPAIRABLE, template });
    const undo = sandbox.faults.deny({ operation: 'StartExecution' });
    expect((await service.consent(ticket, 'forget').finally(undo)).status).toBe(502);
    const [{ id }] = await service.list('/operations?phase=capturing');
    const anHourAgo = new Date(Date.now() - 3600_000).toISOString();
    await operationRecords(service.store).update(id, (operation) => ({ ...operation, updatedAt: anHourAgo }));

    await runSchedule();
    expect((await service.request('GET', `/operations/${id}`)).body).toMatchObject({ phase: 'flip-applied' });
  });

  it('is one operation and one execution for a hundred consents at once', async () => {
    const ticket = await ticketFor(sandbox, service, 'Crowd', REPAIRABLE);
    const replies = await Promise.all(Array.from({ length: 100 }, () => service.consent(ticket, 'forget')));
    await sandbox.settle();
    const [{ id, phase }, ...others] = await service.list('/operations?stack=Crowd');
    expect([phase, others]).toEqual(['flip-applied', []]);
    expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`))).toEqual(new Set([`202 ${id}`]));
    expect(sandbox.runtime.executions.filter(({ name }) => name.startsWith(id))).toHaveLength(1);
  });

  it('hands over to a new execution before its history grows long', async () => {
    const ticket = await ticketFor(sandbox, service, 'Long', REPAIRABLE);
    const machines = sandbox.world.region().resources.list('AWS::StepFunctions::StateMachine');
    const { properties } = machines.find(({ physicalId }) => physicalId.endsWith('unwedge-repair'));
    properties.DefinitionString = properties.DefinitionString.replace(
      /(NumericGreaterThanEquals":)\d+/,
      (_, key) => `${key}1`,
    );
    const { body } = await service.consent(ticket, 'forget');
    await sandbox.settle();

    const executions = sandbox.runtime.executions.filter(({ name }) => name.startsWith(body.id));
    expect(executions.length).toBeGreaterThan(1);
    expect(new Set(executions.map(({ status }) => status))).toEqual(new Set(['SUCCEEDED']));
    expect((await service.request('GET', `/operations/${body.id}`)).body.phase).toBe('flip-applied');
  });

  it('passed only ids between states, and published only what the schema describes', () => {
    const states = JSON.stringify(sandbox.runtime.executions.map(({ history }) => history));
    expect(states).not.toMatch(/:stack\/|Jobs|amazonaws\.com\/\d/);
    for (const change of service.changes()) expect(changeSchema.parse(change)).toEqual(change);
  });
});

describe('uninstalling', () => {
  it("keeps the audit trail, leaves users' stacks alone, and lets members go after the hub", async () => {
    const operations = await service.list('/operations');
    const userStack = await stackState(sandbox, 'Mended', REPAIRABLE);
    const member = await stackState(sandbox, 'UnwedgeMember', REPAIRABLE);
    for (const [stackId, where] of [
      [service.stackId, {}],
      [member.stackId, REPAIRABLE],
    ]) {
      await cloudFormationOf(sandbox, where).deleteStack({ StackName: stackId });
      expect(await stackState(sandbox, stackId)).toMatchObject({ status: 'DELETE_COMPLETE', failures: [] });
    }

    expect((await service.store.list('operations')).items.map(({ id }) => id)).toEqual(operations.map(({ id }) => id));
    const { Contents } = await new S3(sandbox.connection()).listObjectsV2({ Bucket: service.outputs.ForensicsBucket });
    expect(Contents.length).toBeGreaterThan(0);
    expect(await stackState(sandbox, 'Mended', REPAIRABLE)).toEqual(userStack);
  });
});
