import { CloudFormationClient, ExecuteChangeSetCommand, GetTemplateCommand } from '@aws-sdk/client-cloudformation';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createLimiter } from '../../adapters/aws/limiter.ts';
import { createSession } from '../../adapters/aws/session.ts';
import { dividedShare, shareOf } from '../../adapters/aws/shares.ts';
import { quotaLeases } from '../../core/hub/quota-leases.ts';
import { quotaOf } from '../../core/model/quotas.ts';
import { cloudFormationControls } from '../../sandbox/cloudformation/controls.ts';
import { TokenBuckets } from '../../sandbox/quotas.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { cloudFormationOf, deploy } from '../support/stacks.ts';

const here = { partition: 'aws', account: '111111111111', region: 'us-east-1' };
const there = { ...here, region: 'eu-west-1' };
const GET_TEMPLATE = ['CloudFormation', 'GetTemplate'];

describe('on a fake clock', () => {
  const clock = { now: () => Date.now(), sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) };
  const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
  let aws;

  beforeEach(() => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'Date', 'performance'] });
    aws = { inProgress: [], looks: 0, answer: (reply) => clock.sleep(100).then(() => reply) };
  });
  afterEach(() => vi.useRealTimers());

  function send() {
    aws.looks++;
    return aws.answer({ StackSummaries: [...aws.inProgress] });
  }

  /** Calls as fast as the limiter lets it. `rate` counts its calls a second over the last ten. */
  function greedy(share, { call = GET_TEMPLATE, place = here, onCall = () => {} } = {}) {
    const limiter = createLimiter(clock, share);
    const session = { place, client: () => ({ send }) };
    const times = [];
    let isStopped = false;
    (async () => {
      while (!isStopped) {
        await limiter.admit(place, ...call, session);
        times.push(clock.now());
        onCall();
      }
    })();
    return {
      limiter,
      times,
      rate: (seconds = 10) => times.filter((time) => time > clock.now() - seconds * 1000).length / seconds,
      stop() {
        isStopped = true;
      },
    };
  }
  const adaptive = () => shareOf(undefined, clock);
  const about = (rate) => expect.toSatisfy((measured) => Math.abs(measured - rate) <= 0.11, `about ${rate}`);

  describe('the default share', () => {
    it('is 90% while no stack is in progress, half while one is, and 90% again afterwards', async () => {
      const scan = greedy(adaptive());
      const rates = [];
      for (const inProgress of [[], [{}], []]) {
        aws.inProgress = inProgress;
        await pass(20);
        rates.push(scan.rate());
      }
      expect(rates).toEqual([about(9), about(5), about(9)]);
    });

    /** How many calls AWS throttles around a deploy that draws half, for each of twenty moments at which it starts. */
    async function throttlesByStart(serviceId, operation, service) {
      const spacing = 2000 / quotaOf(serviceId, operation).perSecond;
      const counts = [];
      for (let startMs = 0; startMs < 2600; startMs += 130) {
        aws.inProgress = [];
        const buckets = new TokenBuckets(1);
        const outcomes = [];
        const onCall = () => outcomes.push(buckets.take({ ...here, service, operation }));
        const scan = greedy(adaptive(), { call: [serviceId, operation], onCall });
        await pass(startMs / 1000);
        aws.inProgress = [{}];
        for (let elapsed = 0; elapsed < 6000; elapsed += spacing) {
          await pass(spacing / 1000);
          onCall();
        }
        scan.stop();
        counts.push(outcomes.filter((isAdmitted) => !isAdmitted).length);
      }
      return counts;
    }

    it.each([
      ['CloudFormation', 'GetTemplate', 'cloudformation'],
      ['API Gateway', 'GetStages', 'api-gateway'],
      ['Lambda', 'GetFunction', 'lambda'],
    ])('of %s %s never gets a deploy throttled, whenever it starts', async (...call) => {
      expect(Math.max(...(await throttlesByStart(...call)))).toBe(0);
    });

    it('of a quota with a burst of two costs at most one throttle when a deploy starts', async () => {
      expect(Math.max(...(await throttlesByStart('CloudTrail', 'LookupEvents', 'cloudtrail')))).toBeLessThanOrEqual(1);
    });

    it('falls to half at once when any call is throttled, for a minute', async () => {
      const scan = greedy(adaptive());
      await pass(10);
      scan.limiter.noteThrottle(here);
      await pass(1);
      expect(scan.rate(1)).toBeLessThanOrEqual(5);
      await pass(58);
      expect(scan.rate()).toEqual(about(5));
      await pass(15);
      expect(scan.rate()).toEqual(about(9));
    });

    it.each([
      ['fails', () => Promise.reject(new Error('AccessDenied'))],
      ['is never answered', () => new Promise(() => {})],
      ['is answered too late to be true', (reply) => clock.sleep(2500).then(() => reply)],
    ])('is half when the question %s', async (_, answer) => {
      const scan = greedy(adaptive());
      await pass(5);
      aws.answer = answer;
      await pass(15);
      expect(scan.rate()).toEqual(about(5));
    });

    it.each([
      ['IAM', 'GetRole'],
      ['Route 53', 'ListHostedZones'],
      ['SSM', 'GetParameter'],
      ['SQS', 'GetQueueAttributes'],
      ['EC2', 'DescribeInstances'],
      ['CloudControl', 'GetResource'],
    ])('of %s %s stays half in an idle place', async (...call) => {
      const share = adaptive();
      const [free, kept] = [greedy(share), greedy(share, { call })];
      await pass(20);
      expect([free.rate(), kept.rate()]).toEqual([about(9), about(quotaOf(...call).perSecond / 2)]);
    });

    it('costs no call where nothing has to wait', async () => {
      const limiter = createLimiter(clock, adaptive());
      for (let call = 0; call < 5; call++)
        await limiter.admit(here, ...GET_TEMPLATE, { place: here, client: () => ({ send }) });
      expect(aws.looks).toBe(0);
    });
  });

  it.each([0.2, 0.5, 1])('a share of %s that the user chose stays fixed', async (chosen) => {
    const scan = greedy(shareOf(chosen, clock));
    await pass(10);
    scan.limiter.noteThrottle?.(here);
    await pass(10);
    expect([scan.rate(), aws.looks]).toEqual([about(chosen * 10), 0]);
  });

  describe("the hub's functions", () => {
    let items;
    let store;
    beforeEach(() => {
      items = new Map();
      const slowly =
        (act) =>
        (_, ...input) =>
          clock.sleep(10).then(() => act(...input));
      store = {
        put: slowly((id, body) => items.set(id, { id, body, revision: body }) && body),
        delete: slowly((id, revision) => items.get(id)?.revision === revision && items.delete(id)),
        list: slowly(({ prefix }) => ({ items: [...items.values()].filter(({ id }) => id.startsWith(prefix)) })),
      };
    });
    const start = (reader, { chosen, ...options } = {}) =>
      greedy(dividedShare(shareOf(chosen, clock), quotaLeases(reader, { store, clock })), options);

    it.each([
      ['the default share', undefined, 9],
      ['a chosen one', 0.4, 4],
    ])('keep to %s together, and a lone scan has all of it', async (_, chosen, whole) => {
      const scan = start('scan', { chosen });
      await pass(20);
      expect(scan.rate()).toEqual(about(whole));

      const others = ['scan', 'scan', 'scan', 'scan', 'preflight', 'preflight'].map((one) => start(one, { chosen }));
      await pass(50);
      const together = [scan, ...others].reduce((sum, one) => sum + one.rate(40), 0);
      expect(together).toBeLessThanOrEqual(whole + 0.1);
      expect(together).toBeGreaterThan(whole * 0.7);

      for (const other of others) other.stop();
      await pass(30);
      expect([scan.rate(), items.size]).toEqual([about(whole), 1]);
    });

    it.each([50, 51, 52, 53, 54])(
      'give a pre-flight four fifths, and never throttle the deploy beside it (%s)',
      async (arrival) => {
        aws.inProgress = [{}];
        const buckets = new TokenBuckets(1);
        const outcomes = [];
        const onCall = () =>
          outcomes.push(buckets.take({ ...here, service: 'cloudformation', operation: 'GetTemplate' }));
        const readers = [start('scan', { onCall })];
        for (let step = 0; step < 200; step++) {
          if (step === arrival) readers.push(start('preflight', { onCall }));
          await pass(0.2);
          onCall();
        }
        expect(readers.map(({ rate }) => rate())).toEqual([about(1), about(4)]);
        expect(outcomes).not.toContain(false);
      },
    );

    it('leave a pre-flight a quarter in any crowd', async () => {
      const [first] = Array.from({ length: 25 }, () => start('preflight', { chosen: 1 }));
      await pass(20);
      expect(first.rate()).toEqual(about(2.5));
    });

    it('divide a global quota across regions, and no quota across accounts', async () => {
      const places = [here, there, { ...here, account: '222222222222' }];
      const ratesOf = async (call) => {
        const scans = places.map((place) => start('scan', { place, call, chosen: 0.5 }));
        await pass(20);
        for (const scan of scans) scan.stop();
        return scans.map(({ rate }) => rate());
      };
      expect(await ratesOf(GET_TEMPLATE)).toEqual([about(5), about(5), about(5)]);
      expect(await ratesOf(['IAM', 'GetRole'])).toEqual([about(2.5), about(2.5), about(5)]);
    });

    it.each([
      ['fails', () => Promise.reject(new Error('AccessDenied'))],
      ['hangs', () => new Promise(() => {})],
    ])('neither wait for a store that %s nor fail with it', async (_, put) => {
      store.put = put;
      const began = clock.now();
      const readers = [start('scan', { chosen: 0.5 }), start('preflight', { chosen: 0.5 })];
      await pass(20);
      expect(readers.map(({ times, rate }) => [times[0] - began, rate()])).toEqual([
        [0, about(2.5)],
        [0, about(4)],
      ]);
    });
  });
});

describe('the default share, through the SDK', () => {
  const template = { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } } };
  let sandbox;
  let accounts = 0;
  beforeAll(async () => {
    sandbox = await startSandbox();
  });
  afterEach(() => sandbox.faults.clear());
  afterAll(() => sandbox.close());

  /** An account of its own, on a clock that stands still. `look` gives the share after one look. */
  function open() {
    const place = { ...here, account: String(300_000_000_000 + accounts++) };
    const clock = { now: () => 1_000_000, sleep: async () => {} };
    const share = shareOf(undefined, clock);
    const session = createSession(
      place,
      { ...sandbox.connection(place.account), maxAttempts: 1 },
      createLimiter(clock, share),
    );
    const call = { place, quota: quotaOf(...GET_TEMPLATE), session };
    const client = session.client(CloudFormationClient);
    const sent = vi.spyOn(client, 'send');
    const rate = () => share.of(call).rate;
    async function look() {
      share.noteWait(call);
      await Promise.allSettled([sent.mock.results[0].value]);
      await new Promise((resolve) => setImmediate(resolve));
      return rate();
    }
    return { account: place.account, client, look, rate };
  }

  it('rises beside stacks at rest, and one that only has a change set', async () => {
    const { account, look } = open();
    await deploy(sandbox, 'Resting', template, { account });
    const request = { StackName: 'Reviewed', ChangeSetName: 'first', TemplateBody: JSON.stringify(template) };
    await cloudFormationOf(sandbox, { account }).createChangeSet({ ...request, ChangeSetType: 'CREATE' });
    expect(await look()).toBe(0.9);
  });

  it('stays half beside a deploy', async () => {
    const { account, look } = open();
    const hold = cloudFormationControls(sandbox.world).hold({ logicalId: 'Jobs', status: 'CREATE_IN_PROGRESS' });
    onTestFinished(hold.release);
    await cloudFormationOf(sandbox, { account }).createStack({
      StackName: 'New',
      TemplateBody: JSON.stringify(template),
    });
    await hold.reached;
    expect(await look()).toBe(0.5);
  });

  it('stays half where stacks may not be listed', async () => {
    sandbox.faults.deny({ operation: 'ListStacks' });
    expect(await open().look()).toBe(0.5);
  });

  it('falls when another call is throttled, and not when it only fails', async () => {
    const { client, look, rate } = open();
    const ask = () => client.send(new GetTemplateCommand({ StackName: 'None' })).catch(rate);
    await look();
    expect(await ask()).toBe(0.9);
    sandbox.faults.throttle({ operation: 'GetTemplate' });
    expect(await ask()).toBe(0.5);
  });

  it('falls when Unwedge itself starts a deploy', async () => {
    const { client, look, rate } = open();
    expect(await look()).toBe(0.9);
    await client.send(new ExecuteChangeSetCommand({ ChangeSetName: 'repair' })).catch(() => {});
    expect(rate()).toBe(0.5);
  });
});
