import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import { organizationOf } from '../../sandbox/services/organizations.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION, ORGANIZATION_ID } from '../../sandbox/world.ts';
import { SMALL_STACK } from '../service/user-stacks.ts';
import { deployService, OTHER_REGION } from '../support/service.ts';
import { deleteOutOfBand } from '../support/stacks.ts';

const REGIONS = [DEFAULT_REGION, OTHER_REGION];
const [WORKLOADS, TEAM, PLAYGROUND] = ['ou-sand-workloads', 'ou-sand-teamunit', 'ou-sand-playground'];
const ACCOUNTS = [DEFAULT_ACCOUNT, ...Array.from({ length: 49 }, (_, index) => String(index + 1).padStart(12, '0'))];
const [, SUSPENDED, LOCKED_OUT, NEVER_ENROLLED, SLOW] = ACCOUNTS;
const [EXCLUDED, IN_EXCLUDED_UNIT] = ['900000000001', '900000000002'];
const CONFIG = {
  organization: { id: ORGANIZATION_ID, units: [WORKLOADS], exclude: [EXCLUDED, PLAYGROUND] },
  regions: REGIONS,
  stacks: { exclude: ['Unwedge*'] },
  quotaShare: 1,
};

let sandbox;
let service;
const planted = [];

beforeAll(async () => {
  sandbox = await startSandbox();
  const { units, accounts } = organizationOf(sandbox.world);
  units.push({ id: WORKLOADS }, { id: TEAM, parent: WORKLOADS }, { id: PLAYGROUND, parent: WORKLOADS });
  accounts.push({ id: EXCLUDED, parent: TEAM }, { id: IN_EXCLUDED_UNIT, parent: PLAYGROUND });
  for (const [index, id] of ACCOUNTS.slice(1).entries()) {
    accounts.push({ id, parent: index % 2 ? TEAM : WORKLOADS, state: id === SUSPENDED ? 'SUSPENDED' : 'ACTIVE' });
  }
  service = await deployService(sandbox, CONFIG);
  const places = ACCOUNTS.flatMap((account) => REGIONS.map((region) => ({ account, region })));
  const install = async (place) => {
    const { account, region } = place;
    if (account !== NEVER_ENROLLED) await service.enrol(account, region);
    for (const name of ['First', 'Healthy', 'Last'])
      await seedStack(sandbox.world.region(account, region), name, SMALL_STACK);
  };
  await pMap(places, install, { concurrency: 2 });
  await sandbox.settle();
  for (const place of places) {
    for (const [name, logicalId] of Object.entries({ First: 'Jobs', Last: 'Alerts' })) {
      const physicalId = await deleteOutOfBand(sandbox, name, logicalId, { ...place, unrecorded: true });
      if (![SUSPENDED, LOCKED_OUT, NEVER_ENROLLED].includes(place.account)) planted.push(physicalId);
    }
  }
  for (const account of [SUSPENDED, LOCKED_OUT]) sandbox.faults.suspendAccount(account);
}, 600_000);
afterAll(() => sandbox.close());

it('scans 50 accounts in 2 regions, finds every deletion, and names the three that it cannot reach', async () => {
  sandbox.runtime.fireSchedules();
  await sandbox.settle();

  expect(planted).toHaveLength(188);
  const findings = await service.list('/findings');
  expect(findings.map(({ verdict, physicalId }) => `${verdict} ${physicalId}`).sort()).toEqual(
    planted.map((physicalId) => `confirmed ${physicalId}`).sort(),
  );
  const coverage = await service.list('/coverage');
  expect(coverage).toHaveLength(100);
  expect(coverage.filter(({ gap }) => gap).map(({ account, gap }) => [account, gap.cause])).toEqual(
    [
      [SUSPENDED, 'account-suspended'],
      [LOCKED_OUT, 'role-unavailable'],
      [NEVER_ENROLLED, 'not-enrolled'],
    ].flatMap((gap) => REGIONS.map(() => gap)),
  );
}, 600_000);

it('goes on from its cursor when a worker meets its deadline', async () => {
  const functions = sandbox.world.region().resources.list('AWS::Lambda::Function');
  const { properties } = functions.find(({ stack }) => stack.logicalId.includes('ScanWorker'));
  // The deadline is then 20 seconds in, and two slow calls use them up.
  properties.Timeout = 30;
  for (const operation of ['AssumeRole', 'DescribeStacks'])
    sandbox.faults.before({ operation, times: 1 }, () => sleep(10_100));
  const before = service.invocationsOf('ScanWorker').length;
  const { id, ...scan } = await service.scan({ account: SLOW, region: OTHER_REGION });
  properties.Timeout = 900;

  expect(
    service
      .invocationsOf('ScanWorker')
      .slice(before)
      .map(({ result }) => result.next),
  ).toEqual(['continue', 'done']);
  const reports = await service.list(`/scans/${id}/reports`);
  const parts = reports.map(({ stacks }) => stacks.map(({ stackName }) => stackName));
  expect(parts.map(({ length }) => length)).toEqual([1, 2]);
  expect(parts.flat().sort()).toEqual(['First', 'Healthy', 'Last']);
  expect(scan).toMatchObject({ findings: 2, gaps: [] });
});

it('makes two scans of one account take turns', async () => {
  sandbox.faults.before({ account: SLOW, operation: 'DescribeStacks', times: 1 }, () =>
    expect
      .poll(() => service.invocationsOf('ScanWorker').map(({ result }) => result?.next), { timeout: 14_000 })
      .toContain('wait'),
  );
  const asked = await Promise.all([1, 2].map(() => service.request('POST', '/scans', { account: SLOW })));
  await sandbox.settle();
  for (const { body } of asked) expect((await service.request('GET', `/scans/${body.id}`)).body.findings).toBe(4);
});

it('scans the accounts that it knows when Organizations cannot be read', async () => {
  sandbox.faults.deny({ service: 'organizations' });
  const scan = await service.scan({ region: OTHER_REGION });
  expect(scan).toMatchObject({ places: 50, findings: 94, listingError: expect.stringContaining('was denied') });
}, 600_000);
