import { randomUUID } from 'node:crypto';
import { KMS } from '@aws-sdk/client-kms';
import { beforeEach, describe, expect, it } from 'vitest';
import { parseConfig } from '../../core/hub/config/parse.ts';
import { dropDeparted } from '../../core/hub/enrolment/departures.ts';
import { enrolmentRecords } from '../../core/hub/enrolment/enrolments.ts';
import { measureHealth } from '../../core/hub/health.ts';
import { coverageRecords } from '../../core/hub/scans/coverage.ts';
import { finishScan } from '../../core/hub/scans/finish-scan.ts';
import { planScan } from '../../core/hub/scans/plan-scan.ts';
import { scanAccount } from '../../core/hub/scans/scan-account.ts';
import { reportRecords, scanRecords } from '../../core/hub/scans/scans.ts';
import { HOUR_MS } from '../../core/model/durations.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { placeKey } from '../../core/model/place.ts';
import { isoNow } from '../../core/model/ports/clock.ts';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { queue, resource, useChangingAccount, verdictsOf } from '../properties/account.ts';

const aws = useChangingAccount();
// The state machine tries a worker that crashed three more times.
const TRIES = 4;
let hub;
/** Called with each stack whose resources a worker is about to list. True times the worker out. */
let timesOutOn;

const configure = (text) => Object.assign(hub, { config: parseConfig(text, 'unwedge.yaml') });

beforeEach(async () => {
  const { cloud, store, clock } = aws.ports;
  hub = { place: cloud.place, store, clock, publisher: { publish: async () => {} } };
  configure('');
  timesOutOn = () => false;
  const enrolment = { stackId: 'member', repair: false, recreateIam: false, enrolledAt: isoNow(clock) };
  await enrolmentRecords(store).put(placeKey(cloud.place), enrolment);
});

function runWorker(task) {
  const { cloud } = aws.ports;
  return new Promise((resolve, reject) => {
    function listResources(stackId) {
      if (!timesOutOn(stackId)) return cloud.stacks.listResources(stackId);
      resolve('timed-out');
      return new Promise(() => {});
    }
    const members = { open: async () => ({ ...cloud, stacks: { ...cloud.stacks, listResources } }) };
    scanAccount(task, hub.clock.now() + HOUR_MS, { ...hub, members }).then(resolve, reject);
  });
}

/** What the scan machine and its coordinator do. */
async function runSchedule({ tries = TRIES, scanId = randomUUID() } = {}) {
  for (const account of await planScan(scanId, hub)) {
    for (let lost = 0, outcome = ''; outcome !== 'done' && lost < tries; ) {
      outcome = await runWorker({ scanId, account }).catch((error) => {
        if (error.name !== 'Throttled') throw error;
        return 'throttled';
      });
      if (outcome !== 'throttled') lost = outcome === 'timed-out' ? lost + 1 : 0;
    }
  }
  const scan = await finishScan(scanId, hub);
  await dropDeparted(hub);
  return scan;
}

const coverage = async () => (await coverageRecords(hub.store).get(placeKey(hub.place))).value;

describe('the metrics', () => {
  it('count a modified finding after a scan that compared no properties', async () => {
    await aws.deploy('App', { Jobs: queue() });
    aws.edit('App', 'Jobs', { VisibilityTimeout: 60 });
    await aws.scan({ properties: true });
    await runSchedule();
    expect(await measureHealth(hub)).toMatchObject({ OpenFindings: 1 });
  });

  it('keep a finding and its deadline through a scan that was throttled', async () => {
    const { ids } = await aws.deploy('Vault', { Key: resource('KMS::Key') });
    await aws.client(KMS).scheduleKeyDeletion({ KeyId: ids.Key });
    await runSchedule();
    aws.faults.throttle({ service: 'kms' });
    await runSchedule();
    expect(await measureHealth(hub)).toMatchObject({ OpenFindings: 1, SoonestRecoveryDeadline: expect.any(Number) });
  });
});

describe('hourly scans', () => {
  async function hoursThatCompare({ failingAt = -1 } = {}) {
    await aws.deploy('App', { Jobs: queue() });
    const hours = [];
    for (let hour = 0; hour < 7; hour++) {
      const calls = await aws.callsOf(() => runSchedule({ tries: hour === failingAt ? 0 : TRIES }));
      if (calls.some(({ operation }) => operation === 'GetResource')) hours.push(hour);
      hub.clock.skip(HOUR_MS - 1000);
    }
    return hours;
  }

  it.each([
    ['properties: { everyHours: 3 }', [0, 3, 6]],
    ['', []],
  ])('with the configuration "%s" compare properties at hours %j', async (text, hours) => {
    configure(text);
    expect(await hoursThatCompare()).toEqual(hours);
  });

  it('make up for a comparison that failed', async () => {
    configure('properties: { everyHours: 3 }');
    expect(await hoursThatCompare({ failingAt: 3 })).toEqual([0, 4]);
  });
});

describe('workers that time out', () => {
  beforeEach(async () => {
    await aws.seed(25, { Jobs: queue() });
    await aws.remove('Fleet024', 'Jobs');
  });

  it.each(['Fleet000', 'Fleet022'])('on %s each time name it, and check every other stack', async (name) => {
    timesOutOn = (stackId) => stackId.includes(name);
    const { gaps } = await runSchedule();
    expect(gaps).toMatchObject([{ cause: 'partly-checked', detail: expect.stringContaining(name) }]);
    expect((await coverage()).counts).toMatchObject({ stacks: 25, checked: 24, findings: 1 });
    expect(verdictsOf(await aws.stored())).toEqual(['confirmed Fleet024/Jobs']);
  });

  it('twice by chance leave no gap', async () => {
    let left = 2;
    timesOutOn = (stackId) => stackId.includes('Fleet000') && left-- > 0;
    expect(await runSchedule()).toMatchObject({ gaps: [], findings: 1 });
  });

  it('leave no part of their reports behind, so that each stack is reported once', async () => {
    const scan = { id: 'asked', scope: {}, requestedBy: 'ana', state: 'running', createdAt: isoNow(hub.clock) };
    await scanRecords(hub.store).put(scan.id, scan);
    const reports = reportRecords(hub.store, scan);
    await reports.put(`${placeKey(hub.place)}/00000/00001`, await aws.scan());
    await runSchedule({ scanId: scan.id });
    expect((await reports.page()).items.flatMap(({ value }) => value.stacks)).toHaveLength(25);
  });

  it('are not mistaken for those that failed with an error', async () => {
    let left = TRIES;
    hub.publisher.publish = async () => {
      if (left-- > 0) throw new UnwedgeError('Throttled', 'The bus is busy.');
    };
    await aws.remove('Fleet000', 'Jobs');
    expect(await runSchedule()).toMatchObject({ gaps: [], findings: 2 });
  });
});

describe("a place's inventories", () => {
  const inventories = async () => (await inventoryRecords(hub.store, hub.place).page()).items.length;
  const leave = () => configure('regions: [eu-west-1]');

  beforeEach(async () => {
    await aws.seed(3, { Jobs: queue() });
    await runSchedule();
  });

  it('go when it has left the fleet', async () => {
    expect(await inventories()).toBe(3);
    leave();
    await runSchedule();
    expect(await inventories()).toBe(0);
  });

  it('stay if it is back before they were removed', async () => {
    leave();
    await planScan('failed', hub);
    configure('');
    hub.clock.skip(HOUR_MS);
    await runSchedule();
    expect(await inventories()).toBe(3);
  });
});

describe('announcing', () => {
  const typesOf = (changes) =>
    changes.filter(({ stackName }) => stackName).map(({ stackName, type }) => `${stackName} ${type}`);

  it('tells of a stack while another is still being read, and only once', async () => {
    for (const name of ['App', 'Slow']) await aws.deploy(name, { Logs: { Type: 'AWS::Logs::LogGroup' } });
    await aws.remove('App', 'Logs');
    const published = [];
    const told = new Promise((resolve) => {
      hub.publisher.publish = async (changes) => resolve(published.push(...changes));
    });
    const isSlow = ({ input }) => input.StackName.includes('Slow');
    aws.faults.before({ operation: 'ListStackResources', when: isSlow }, () => told);
    await runSchedule();
    expect(typesOf(published)).toEqual(['App Findings Changed', 'App Ticket Changed']);
    expect(published[0]).toMatchObject({ stackName: 'App', firstScan: true });
  });

  it('tries again at the end what could not be told at once', async () => {
    await aws.deploy('App', { Jobs: queue() });
    await aws.remove('App', 'Jobs');
    const published = [];
    let tries = 0;
    hub.publisher.publish = async (changes) => {
      if (tries++ === 0) throw new UnwedgeError('Unreachable', 'No answer.');
      published.push(...changes);
    };
    await runSchedule();
    expect(typesOf(published)).toEqual(['App Findings Changed', 'App Ticket Changed']);
  });
});
