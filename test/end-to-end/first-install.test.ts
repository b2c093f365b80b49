import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { settingsOf } from '../../sandbox/account-settings.ts';
import { occupy } from '../../sandbox/runtime/concurrency.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_REGION } from '../../sandbox/world.ts';
import { breakStack, SMALL_STACK, ticketFor } from '../service/user-stacks.ts';
import { deployService, OTHER_REGION, USUAL_CONFIG } from '../support/service.ts';
import { cloudFormationOf, deploy } from '../support/stacks.ts';

const accounts = Array.from({ length: 12 }, (_, n) => `${300000000000 + n}`);
const changed = { Resources: { ...SMALL_STACK.Resources, More: { Type: 'AWS::SNS::Topic' } } };
let sandbox;
let service;

const settings = (account?, region?) => settingsOf(sandbox.world.region(account, region));
const resourcesIn = (account, type) => sandbox.world.region(account).resources.list(type);
const hooksIn = (account) => resourcesIn(account, 'AWS::CloudFormation::LambdaHook');

/** As the account's other functions would. */
function useUpConcurrency(account) {
  const fn = { account, region: DEFAULT_REGION, physicalId: 'theirs', properties: {} };
  for (let n = 0; n < settings(account).concurrentExecutions; n++) onTestFinished(occupy(sandbox.world, fn));
}

beforeAll(async () => {
  sandbox = await startSandbox();
  settings().concurrentExecutions = 10;
  service = await deployService(sandbox, { ...USUAL_CONFIG, accounts });
});
afterAll(() => sandbox.close());

it('answers requests during a scan of more accounts than it has executions', async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const isWorker = ({ input }) => input.Key?.partition.S.startsWith('scan-progress/');
  let workers = 0;
  const mend = sandbox.faults.before({ operation: 'GetItem', when: isWorker }, () => ++workers && held);
  const { body } = await service.request('POST', '/scans', {});
  await vi.waitFor(() => expect(workers).toBeGreaterThan(1), { timeout: 30_000 });
  const { status } = await service.request('GET', '/findings');
  mend();
  release();
  await sandbox.settle();
  expect(status).toBe(200);
  expect((await service.request('GET', `/scans/${body.id}`)).body).toMatchObject({ state: 'completed', places: 26 });
});

it("enrols a member whose region lacks the Hook's type, and says so if it asks for the Hook", async () => {
  settings(accounts[0]).absentTypes.add('AWS::CloudFormation::LambdaHook');
  await service.enrol(accounts[0]);
  await expect(service.enrol(accounts[0], DEFAULT_REGION, { Hook: 'true' })).rejects.toThrow(
    /Unrecognized.*LambdaHook/,
  );
  expect((await service.scan({ account: accounts[0], region: DEFAULT_REGION })).gaps).toEqual([]);
});

it("keeps the Hook blocking while the account's other functions use up its executions, and takes it away again", async () => {
  const member = { account: accounts[1] };
  await service.enrol(member.account, DEFAULT_REGION, { Hook: 'true' });
  await service.enrol(member.account, DEFAULT_REGION, { Hook: 'false' });
  expect(hooksIn(member.account)).toEqual([]);
  await service.enrol(member.account, DEFAULT_REGION, { Hook: 'true' });
  await deploy(sandbox, 'Healthy', SMALL_STACK, member);
  await breakStack(sandbox, 'Broken', member);
  useUpConcurrency(member.account);
  expect((await deploy(sandbox, 'Healthy', changed, member)).status).toBe('UPDATE_COMPLETE');
  expect((await deploy(sandbox, 'Broken', changed, member)).failures.join()).toContain('still tracks Jobs');
});

it('only warns where no executions can be set aside for the Hook', async () => {
  const member = { account: accounts[2] };
  settings(member.account).concurrentExecutions = 10;
  await service.enrol(member.account, DEFAULT_REGION, { Hook: 'true' });
  await deploy(sandbox, 'Healthy', SMALL_STACK, member);
  useUpConcurrency(member.account);
  expect((await deploy(sandbox, 'Healthy', changed, member)).status).toBe('UPDATE_COMPLETE');
  const { Stacks } = await cloudFormationOf(sandbox, member).describeStacks();
  expect(Stacks.find(({ StackName }) => StackName === 'UnwedgeMember').Outputs).toMatchObject([
    { OutputValue: 'WARN' },
  ]);
});

it("enrols, scans and repairs a member that has switched off STS in the hub's region", async () => {
  const member = { account: accounts[3], region: OTHER_REGION };
  settings(member.account, DEFAULT_REGION).isStsActive = false;
  await service.enrol(member.account, member.region, { Repair: 'true' });
  const { body } = await service.consent(await ticketFor(sandbox, service, 'Remote', member), 'forget');
  await sandbox.settle();
  expect((await service.request('GET', `/operations/${body.id}`)).body.phase).toBe('flip-applied');
});
