import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { memberRoleArn } from '../../core/hub/names.ts';
import { coverageRecords } from '../../core/hub/scans/coverage.ts';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { isAdmitted, isAllowed } from '../../sandbox/iam/authorize.ts';
import { statementsOf } from '../../sandbox/iam/policy.ts';
import { findRole, policiesOf, sessionOf } from '../../sandbox/iam/roles.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION } from '../../sandbox/world.ts';
import { ticketFor } from '../service/user-stacks.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';

const DATA_READS = [
  'dynamodb:GetItem',
  'dynamodb:Scan',
  'kinesis:GetRecords',
  'kms:Decrypt',
  'logs:GetLogEvents',
  'secretsmanager:GetSecretValue',
  'sqs:ReceiveMessage',
  'ssm:GetParameter',
  'ssm:GetParameters',
];

let sandbox;
let service;

const roleIn = (account, kind) => memberRoleArn(kind, { partition: 'aws', account, region: DEFAULT_REGION });
const may = (roleArn, action, resource = '*', context?) =>
  isAllowed(sandbox.world, sessionOf(roleArn, 'test'), { action, resource, context });

/** The names of the hub's functions whose role passes this check. */
function functionsThat(check) {
  return sandbox.world
    .region()
    .resources.list('AWS::Lambda::Function')
    .filter(({ properties }) => check(properties.Role))
    .map(({ stack }) => stack.logicalId.replace(/^Hub|(Function)?[0-9A-F]{8}$/g, ''))
    .sort();
}

const mayAssume = (target) => (roleArn) => may(roleArn, 'sts:AssumeRole', target);

const allowedActions = (roleArn) =>
  policiesOf(sandbox.world, findRole(sandbox.world, roleArn))
    .flatMap(statementsOf)
    .filter(({ Effect }) => Effect === 'Allow')
    .flatMap(({ Action }) => Action);

beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.close());

describe('with repair enabled', () => {
  const [scanRole, repairRole] = [roleIn(MEMBER_ACCOUNT, 'scan'), roleIn(MEMBER_ACCOUNT, 'repair')];

  beforeAll(async () => {
    service = await deployService(sandbox);
    await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION, { Repair: 'true' });
    await sandbox.settle();
  });

  it.each([scanRole, roleIn(DEFAULT_ACCOUNT, 'scan')])('%s can neither write nor read data', (role) => {
    const actions = allowedActions(role);
    expect(actions).toContain('cloudformation:DescribeStacks');
    expect(
      actions.filter(
        (action) => !/:(Admin|Batch|Gateway)?(Describe|Get|List|Lookup|Query|Search|Validate)/i.test(action),
      ),
      // CloudFormation's own read of one resource, which is the second witness of a deletion.
    ).toEqual(['cloudformation:DetectStackResourceDrift']);
    expect([...DATA_READS, 's3:GetObject'].filter((action) => may(role, action))).toEqual([]);
  });

  it('lets the repair step alone assume a repair role, by its own policy and by the trust of the role', () => {
    expect(functionsThat(mayAssume(repairRole))).toEqual(['RepairStep']);
    const trust = [findRole(sandbox.world, repairRole).properties.AssumeRolePolicyDocument];
    const asAdmin = (roleArn) => ({ ...sessionOf(roleArn, 'test'), kind: 'admin' });
    const request = { action: 'sts:AssumeRole', resource: repairRole };
    expect(functionsThat((role) => isAdmitted(sandbox.world, asAdmin(role), trust, request))).toEqual(['RepairStep']);
  });

  it('gives the scan role to the functions that look, and to no others', () => {
    expect(functionsThat(mayAssume(scanRole))).toEqual([
      'Apipreflight',
      'DetectionDetector',
      'DetectionRouter',
      'Enrol',
      'Hook',
      'ScanWorker',
    ]);
  });

  it('keeps the journal from all that scan, and the kill switch, enrolments and forensics to one function each', () => {
    const table = sandbox.world.region().arn('dynamodb', `table/${service.outputs.TableName}`);
    const mayWrite = (partition) => (role) =>
      ['PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'].some((action) =>
        may(role, `dynamodb:${action}`, table, { 'dynamodb:LeadingKeys': [partition] }),
      );
    for (const partition of ['operations', 'locks']) {
      expect(functionsThat(mayWrite(partition))).toEqual(['Apiconsent', 'FoundationClerk', 'RepairStep']);
    }
    expect(functionsThat(mayWrite('quota-leases'))).toEqual([
      'Apipreflight',
      'DetectionDetector',
      'Hook',
      'RepairStep',
      'ScanWorker',
    ]);
    expect(functionsThat(mayWrite('kill-switch'))).toEqual(['Apiconsent']);
    expect(functionsThat(mayWrite('enrolments'))).toEqual(['Enrol']);
    const template = `arn:aws:s3:::${service.outputs.ForensicsBucket}/id/template`;
    expect(functionsThat((role) => may(role, 's3:GetObject', template))).toEqual(['RepairStep']);
  });

  it('lets the repair role delete no resource, read no value, and create roles only once that is enabled too', async () => {
    const deletes = allowedActions(repairRole).filter((action) => /:(Delete|Schedule|Terminate|\*)/.test(action));
    expect(deletes.sort()).toEqual(['cloudformation:DeleteChangeSet', 'dynamodb:DeleteItem', 's3:DeleteObject']);
    // DynamoDB alone may use these, as it restores a table.
    const table = `arn:aws:dynamodb:${DEFAULT_REGION}:${MEMBER_ACCOUNT}:table/theirs`;
    for (const action of ['DeleteItem', 'PutItem', 'GetItem', 'Scan']) {
      const through = (isVia) => may(repairRole, `dynamodb:${action}`, table, { 'aws:ViaAWSService': isVia });
      expect([through('true'), through('false')]).toEqual([true, false]);
    }
    expect(may(repairRole, 's3:DeleteObject', 'arn:aws:s3:::their-bucket/key')).toBe(false);
    expect(DATA_READS.filter((action) => may(repairRole, action))).toEqual([]);

    const mayCreateRole = () => may(repairRole, 'iam:CreateRole', `arn:aws:iam::${MEMBER_ACCOUNT}:role/Any`);
    expect(mayCreateRole()).toBe(false);
    await service.enrol(MEMBER_ACCOUNT, DEFAULT_REGION, { Repair: 'true', RecreateIam: 'true' });
    expect(mayCreateRole()).toBe(true);
  });

  it("stays within IAM's quotas for managed policies", () => {
    for (const arn of [scanRole, repairRole]) {
      const policies = policiesOf(sandbox.world, findRole(sandbox.world, arn));
      expect(policies.length).toBeLessThanOrEqual(10);
      for (const policy of policies) expect(JSON.stringify(policy).length).toBeLessThanOrEqual(6144);
    }
  });
});

describe('a default install', () => {
  it('finds a deletion and can repair nothing', async () => {
    await sandbox.settle();
    sandbox.reset();
    service = await deployService(sandbox, {});
    expect(findRole(sandbox.world, roleIn(DEFAULT_ACCOUNT, 'repair'))).toBeUndefined();
    expect(functionsThat(mayAssume(roleIn(DEFAULT_ACCOUNT, 'repair')))).toEqual([]);
    expect(functionsThat(mayAssume(roleIn(MEMBER_ACCOUNT, 'scan')))).toEqual([]);
    const roles = sandbox.world.region().resources.list('AWS::IAM::Role');
    expect(roles.length).toBeGreaterThan(10);
    expect(roles.filter(({ attributes }) => may(attributes.Arn, 'cloudformation:ExecuteChangeSet'))).toEqual([]);

    const ticket = await ticketFor(sandbox, service, 'Orders');
    expect(await service.consent(ticket, 'forget')).toMatchObject({ status: 403, body: { code: 'NotAnApprover' } });
  });
});

it('lets a scheduled scan clear away a place that has left the fleet', async () => {
  const place = { account: '999999999999', region: DEFAULT_REGION };
  const coverage = { ...place, scanId: 'earlier', attemptedAt: new Date().toISOString() };
  await coverageRecords(service.store).put(`${place.account}/${place.region}`, coverage);
  const inventories = inventoryRecords(service.store, place);
  await inventories.put('stack', { resources: [], dependencies: [], failures: [] });
  sandbox.runtime.fireSchedules();
  await sandbox.settle();
  expect((await inventories.page()).items).toEqual([]);
});
