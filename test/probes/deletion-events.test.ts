import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { awsTrail } from '../../adapters/cloudtrail/trail.ts';
import { deletionsIn, isNamedBy, mayName } from '../../core/catalog/deletion-events.ts';
import { OWN_TYPES } from '../../core/catalog/own-types.generated.ts';
import { adminOf } from '../../sandbox/iam/caller.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { recordApiCall, trailOf } from '../../sandbox/trail.ts';
import { deleteOutOfBand } from '../support/stacks.ts';
import { CASES, GOES_WITH } from './cases.ts';
import { checkOne, logicalIdOf, PLACE, proberAt, resourcesFor, seed, sessionAt } from './stage.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const changeOf = (action, name) => ({ changeBatch: { changes: [{ action, resourceRecordSet: { name } }] } });

describe('deletion events', () => {
  it.each([
    ['kms', 'ScheduleKeyDeletion', { keyId: 'arn:aws:kms:r:1:key/abc' }, 'AWS::KMS::Key', 'abc'],
    ['lambda', 'DeleteFunction20150331', { functionName: 'fn' }, 'AWS::Lambda::Function', 'fn'],
    ['lambda', 'RemovePermission20150331v2', { statementId: 'sid' }, 'AWS::Lambda::Permission', 'sid'],
    [
      'secretsmanager',
      'DeleteSecret',
      { secretId: 'app/db' },
      'AWS::SecretsManager::Secret',
      'arn:aws:secretsmanager:r:1:secret:app/db-AbCdEf',
    ],
    ['ec2', 'TerminateInstances', { instancesSet: { items: [{ instanceId: 'i-1' }] } }, 'AWS::EC2::Instance', 'i-1'],
    [
      'ec2',
      'DeleteNatGateway',
      { DeleteNatGatewayRequest: { NatGatewayId: 'nat-1' } },
      'AWS::EC2::NatGateway',
      'nat-1',
    ],
    [
      'ec2',
      'DeleteFlowLogs',
      { DeleteFlowLogsRequest: { FlowLogId: { tag: 1, content: 'fl-1' } } },
      'AWS::EC2::FlowLog',
      'fl-1',
    ],
    ['ec2', 'DeleteSecurityGroup', { groupName: 'web' }, 'AWS::EC2::SecurityGroup', 'web'],
    ['kinesis', 'DeleteStream', { streamARN: 'arn:aws:kinesis:r:1:stream/clicks' }, 'AWS::Kinesis::Stream', 'clicks'],
    [
      'route53',
      'ChangeResourceRecordSets',
      changeOf('DELETE', '\\052.example.com.'),
      'AWS::Route53::RecordSet',
      '*.Example.com',
    ],
    ['events', 'DeleteRule', { name: 'nightly' }, 'AWS::Events::Rule', 'bus|nightly'],
  ])('name the resource in %s %s', (service, eventName, requestParameters, type, physicalId) => {
    const record = { eventSource: `${service}.amazonaws.com`, eventName, requestParameters };
    const { name } = deletionsIn(record).find((deletion) => deletion.type === type);
    expect([mayName(name, physicalId), mayName(name, `other${name.length}`)]).toEqual([true, false]);
    expect(deletionsIn({ ...record, errorCode: 'AccessDenied' })).toEqual([]);
  });

  it.each(['CREATE', 'UPSERT'])('are not made of a %s of a DNS record', (action) => {
    const requestParameters = changeOf(action, 'www.example.com.');
    expect(
      deletionsIn({ eventSource: 'route53.amazonaws.com', eventName: 'ChangeResourceRecordSets', requestParameters }),
    ).toEqual([]);
  });

  it('give only text, whatever the parameters hold', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (bucketName) => {
        const record = {
          eventSource: 's3.amazonaws.com',
          eventName: 'DeleteBucket',
          requestParameters: { bucketName },
        };
        return deletionsIn(record).every(({ name }) => typeof name === 'string');
      }),
      { seed: 1 },
    );
  });
});

const withEvents = Object.keys(CASES).filter((name) => Object.keys(OWN_TYPES.get(`AWS::${name}`).deletedBy).length > 0);

it.each(withEvents)('knows a %s in the record of its deletion by what an inventory holds', async (name) => {
  const stack = await seed(sandbox, resourcesFor(name));
  const target = stack.targets[logicalIdOf(name)];
  const seen = await checkOne(proberAt(sandbox.connection()), target);
  await deleteOutOfBand(sandbox, stack.name, logicalIdOf(GOES_WITH[name] ?? name));
  const deletions = trailOf(sandbox.world.region()).flatMap(deletionsIn);
  expect(deletions.some((deletion) => isNamedBy(deletion, { ...target, seen }))).toBe(true);
});

it("finds who deleted a key behind a page of the key's later events", async () => {
  const stack = await seed(sandbox, resourcesFor('KMS::Key'));
  const key = stack.targets.KMSKey;
  await deleteOutOfBand(sandbox, stack.name, 'KMSKey', { soft: true });
  const caller = adminOf(PLACE.account);
  const failedUse = { service: 'kms', operation: 'Decrypt', caller, input: { KeyId: key.physicalId } };
  for (let count = 0; count < 50; count++) {
    recordApiCall(sandbox.world.region(), { ...failedUse, errorCode: 'KMSInvalidStateException' });
  }
  const trail = awsTrail(sessionAt(sandbox.connection()));
  expect(await trail.findDeletion(key)).toMatchObject({ deletedBy: caller.arn });
  expect(sandbox.calls.map(({ input }) => input.LookupAttributes[0].AttributeKey)).toEqual([
    'ResourceName',
    'EventName',
  ]);
});
