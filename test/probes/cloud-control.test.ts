import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { awsPropertyReader } from '../../adapters/cloudcontrol/property-reader.ts';
import { AwsError } from '../../sandbox/aws-error.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { deleteOutOfBand } from '../support/stacks.ts';
import { callsDuring, checkOne, proberAt, resourcesFor, seed, sessionAt } from './stage.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
beforeEach(() => sandbox.reset());
afterAll(() => sandbox.close());

const read = (target) => checkOne(proberAt(sandbox.connection()), target);
const targetOf = (type, physicalId = 'name') => ({ type, physicalId, properties: {} });

it.each([
  ['AWS::SecretsManager::SecretTargetAttachment', 'secret-read'],
  ['AWS::MSK::BatchScramSecret', 'secret-read'],
  ['AWS::RUM::AppMonitor', 'secret-read'],
  ['AWS::DataZone::ProjectProfile', 'secret-read'],
  ['AWS::Inspector::ResourceGroup', 'unsupported-type'],
  ['AWS::EMR::Step', 'unsupported-type'],
  ['AWS::Cloud9::EnvironmentEC2', 'unsupported-type'],
])('never calls the read handler of %s', async (type, cause) => {
  const survey = awsPropertyReader(sessionAt(sandbox.connection())).survey();
  const { result, operations } = await callsDuring(sandbox, () => survey(targetOf(type)));
  expect([result.presence, operations]).toEqual([{ state: 'not-read', cause }, []]);
});

it('finds the attachment of a secret that can be restored, without asking for its value', async () => {
  const { name, targets } = await seed(sandbox, resourcesFor('SecretsManager::SecretTargetAttachment'));
  await deleteOutOfBand(sandbox, name, 'SecretsManagerSecret', { soft: true });
  expect(await callsDuring(sandbox, () => read(targets.SecretsManagerSecretTargetAttachment))).toEqual({
    result: { state: 'present' },
    operations: ['DescribeSecret'],
  });
});

it('goes on with the other types of a service when one is denied', async () => {
  const { targets } = await seed(sandbox, { Group: { Type: 'AWS::Athena::WorkGroup', Properties: { Name: 'group' } } });
  sandbox.faults.deny({ operation: 'GetResource', when: ({ input }) => input.TypeName === 'AWS::Athena::DataCatalog' });
  const survey = proberAt(sandbox.connection()).survey();
  const catalogs = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => targetOf('AWS::Athena::DataCatalog', id));
  expect(await survey.check(catalogs)).toContainEqual({ state: 'not-read', cause: 'read-aborted' });
  expect(await survey.check([targets.Group])).toMatchObject([{ state: 'present' }]);
});

it.each([
  ['kms:Decrypt', { state: 'not-read', cause: 'withheld-right' }],
  ['pipes:DescribePipe', { state: 'unknown', cause: 'denied' }],
])('takes a handler that was denied %s as %j', async (action, presence) => {
  const denial = new AwsError(
    'AccessDeniedException',
    `User: x is not authorized to perform: ${action} on resource: y`,
  );
  sandbox.faults.fail({ operation: 'GetResource' }, denial);
  expect(await read(targetOf('AWS::Pipes::Pipe'))).toMatchObject(presence);
});
