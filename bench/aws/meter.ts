import type { Stack } from '../../sandbox/cloudformation/model.ts';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import type { CallRecord } from '../../sandbox/gateway.ts';
import { quotaOf, TokenBuckets } from '../../sandbox/quotas.ts';
import type { Sandbox } from '../../sandbox/start.ts';
import type { Region } from '../../sandbox/world.ts';
import { CALL_MS, CLOUD_CONTROL_READ_MS, DEPLOY_STACK, OUR_IDLE_SHARE, OUR_SHARE } from '../model.ts';

export const PEER_ROLE_PREFIX = 'peer-';
const DEPLOY_TICK_MS = 5;
const GRACE_SECONDS = 5;
const DEPLOY_TEMPLATE = { Resources: { Handle: { Type: 'AWS::CloudFormation::WaitConditionHandle' } } };

/** `afterSeconds` counts from Unwedge's first call. */
export type DeployStart = 'before' | 'never' | { afterSeconds: number };

export interface Usage {
  calls: number;
  byOperation: Record<string, number>;
  throttled: number;
  deployThrottled: number;
  /** Quotas of thousands a second dilute `throttledShare`, so the worst single quota's is given too. */
  deploy: { calls: number; throttledShare: number; worstQuotaShare: number; throttledAfterFiveSeconds: number };
  /** The quota whose calls take longest at our share of its rate, after our share of its burst. */
  busiest: string;
  floorSeconds: number;
}

interface Draw {
  call: CallRecord;
  calls: number;
  firstCallAt: number;
  deployDue: number;
  deployCalls: number;
  deployThrottled: number;
}

const peerOf = ({ caller }: CallRecord) => caller.roleArn?.split(`/${PEER_ROLE_PREFIX}`)[1];

/**
 * Applies the model's latencies and the sandbox's quotas. Each peer has whole quotas to itself. Unwedge shares each of
 * its own with a deploy. While that lasts, it shows as a stack in progress in every place that is called, and draws
 * half of the rate of every quota that Unwedge has touched.
 */
export function startMeter({ faults, calls, world }: Sandbox, speed: number, start: DeployStart = 'before') {
  const buckets = new TokenBuckets(speed);
  const draws = new Map<string, Draw>();
  const tally = { throttled: 0, throttledLate: 0 };
  const secondsSince = (time: number) => ((performance.now() - time) / 1000) * speed;
  const deployStacks = new Map<Region, Promise<Stack>>();
  let firstCallAt: number | undefined;
  let deployStart = start === 'before' ? performance.now() : undefined;

  async function showDeploy({ account, region }: CallRecord): Promise<void> {
    const place = world.region(account, region);
    const stack = deployStacks.get(place) ?? seedStack(place, DEPLOY_STACK, DEPLOY_TEMPLATE);
    deployStacks.set(place, stack);
    (await stack).status = deployStart === undefined ? 'CREATE_COMPLETE' : 'UPDATE_IN_PROGRESS';
  }

  function isThrottled(call: CallRecord): boolean {
    if (call.dataPlane) return false;
    const peer = peerOf(call);
    if (peer) return !buckets.take({ ...call, account: peer });
    const { key } = quotaOf(call);
    const now = performance.now();
    firstCallAt ??= now;
    const draw = draws.get(key) ?? {
      call,
      calls: 0,
      firstCallAt: now,
      deployDue: 0,
      deployCalls: 0,
      deployThrottled: 0,
    };
    draws.set(key, draw);
    const isAdmitted = buckets.take(call);
    if (isAdmitted) draw.calls++;
    else tally.throttled++;
    return !isAdmitted;
  }

  function drawForDeploy(): void {
    if (deployStart === undefined) {
      const isDue = typeof start === 'object' && firstCallAt && secondsSince(firstCallAt) >= start.afterSeconds;
      if (isDue) deployStart = performance.now();
      return;
    }
    for (const draw of draws.values()) {
      const seconds = secondsSince(Math.max(deployStart, draw.firstCallAt));
      const { perSecond, burst } = quotaOf(draw.call);
      const due = Math.floor(seconds * perSecond * (1 - OUR_SHARE));
      // When this process has stalled, the deploy catches up by no more than its own half of the burst.
      draw.deployDue = Math.max(draw.deployDue, due - Math.ceil(burst * (1 - OUR_SHARE)));
      for (; draw.deployDue < due; draw.deployDue++) {
        draw.deployCalls++;
        if (buckets.take(draw.call)) continue;
        draw.deployThrottled++;
        if (secondsSince(deployStart) > GRACE_SECONDS) tally.throttledLate++;
      }
    }
  }

  calls.length = 0;
  faults.latency(CALL_MS / speed);
  faults.latency(CLOUD_CONTROL_READ_MS / speed, { service: 'cloudcontrol', operation: 'GetResource' });
  faults.throttle({ when: isThrottled });
  if (start !== 'never') faults.before({ service: 'cloudformation' }, showDeploy);
  setInterval(drawForDeploy, DEPLOY_TICK_MS).unref();

  /** What Unwedge has used since this was last asked. */
  return function takeUsage(): Usage {
    const own = calls.splice(0).filter((call) => !peerOf(call));
    const byOperation: Usage['byOperation'] = {};
    for (const { service, operation, input } of own) {
      const name = `${service}:${service === 'cloudcontrol' ? input.TypeName : operation}`;
      byOperation[name] = (byOperation[name] ?? 0) + 1;
    }
    const [[busiest = '', floorSeconds = 0] = []] = [...draws]
      .map(([key, draw]) => [key.split('/')[2], secondsImposed(draw, start === 'before')] as const)
      .sort(([, a], [, b]) => b - a);
    const drawn = [...draws.values()].filter(({ deployCalls }) => deployCalls > 0);
    const deployCalls = drawn.reduce((sum, draw) => sum + draw.deployCalls, 0);
    const deployThrottled = drawn.reduce((sum, draw) => sum + draw.deployThrottled, 0);
    const deploy = {
      calls: deployCalls,
      throttledShare: deployThrottled / (deployCalls || 1),
      worstQuotaShare: Math.max(0, ...drawn.map((draw) => draw.deployThrottled / draw.deployCalls)),
      throttledAfterFiveSeconds: tally.throttledLate,
    };
    const { throttled } = tally;
    const usage = { calls: own.length, byOperation, throttled, deployThrottled, deploy, busiest, floorSeconds };
    draws.clear();
    Object.assign(tally, { throttled: 0, throttledLate: 0 });
    return usage;
  };
}

/** With no deploy, every regional quota counts at the idle share, even one of which Unwedge takes only half. */
function secondsImposed({ call, calls }: Draw, isBesideDeploy: boolean): number {
  const { key, perSecond, burst } = quotaOf(call);
  const share = isBesideDeploy || key.includes('/global/') ? OUR_SHARE : OUR_IDLE_SHARE;
  return Math.max(0, calls - burst * share) / (perSecond * share);
}
