import assert from 'node:assert/strict';
import type { DeployStart } from '../aws/meter.ts';
import type { SeededStack } from '../aws/planting.ts';
import type * as CdkDrift from '../contenders/cdk-drift.ts';
import { mixTemplates } from '../fleets/mix.ts';
import { NATIVE_DETECTION_MS, type Settings } from '../model.ts';
import { inProcess, type Remote } from '../process.ts';
import { newHome } from '../scratch.ts';
import { type Aws, sampleOf, scanChecked, scanTwice, timePeer, withAws } from '../stage.ts';
import { resourceCount, verifyPeer } from '../verify.ts';

const STACKS = 600;
const SAMPLES = { A: 200, C: 120, B5: 15, B0: 100 };

async function seedMix(
  aws: Aws,
  { seed, speed }: Settings,
  stacks = STACKS,
  deploy?: DeployStart,
): Promise<SeededStack[]> {
  const fleet = await aws.seedFleet({ templates: await mixTemplates(seed), stacks, seed });
  await aws.startModel(speed, deploy);
  return fleet;
}

function timeCdkDrift(aws: Aws, fleet: SeededStack[]) {
  return inProcess('contenders/cdk-drift.ts', async (peer: Remote<typeof CdkDrift>) => {
    async function time(detectionMs: number, sample: SeededStack[]) {
      await aws.setNativeDetection(detectionMs);
      const { result, seconds } = await peer.cdkDrift(await aws.peerConnection('B'), sample);
      verifyPeer(sample, result);
      return (seconds * fleet.length) / sample.length;
    }
    return {
      B5: await time(NATIVE_DETECTION_MS, sampleOf(fleet, SAMPLES.B5)),
      B0: await time(0, sampleOf(fleet, SAMPLES.B0)),
    };
  });
}

/** Unwedge and the baselines, side by side on one fleet. The idle account is a second sandbox with the same fleet. */
export function peers(settings: Settings) {
  const { speed, whole } = settings;
  if (speed !== 1) throw new Error('cdk drift sleeps in real time, so this row runs at --speed 1.');
  async function compare(aws: Aws, idleAws: Aws) {
    const [fleet, idleFleet] = await Promise.all([seedMix(aws, settings), seedMix(idleAws, settings, STACKS, 'never')]);
    assert.equal(resourceCount(idleFleet), resourceCount(fleet), 'The two fleets differ.');
    const [unwedge, idle, A, C, { B5, B0 }] = await Promise.all([
      scanTwice(aws, fleet, { speed }),
      scanTwice(idleAws, idleFleet, { speed }),
      timePeer('A', aws, fleet, whole ? STACKS : SAMPLES.A, speed),
      timePeer('C', aws, fleet, whole ? STACKS : SAMPLES.C, speed),
      timeCdkDrift(aws, fleet),
    ]);
    const { first, rescan } = unwedge;
    const ratios = {
      firstVsA: A / first.seconds,
      firstVsC: C / first.seconds,
      firstVsB5: B5 / first.seconds,
      firstVsB0: B0 / first.seconds,
      rescanVsA: A / rescan.seconds,
      vsFloor: Math.max(first.vsFloor, rescan.vsFloor),
      idleFirstVsA: A / idle.first.seconds,
      idleRescanVsA: A / idle.rescan.seconds,
    };
    return { ...unwedge, idle: { first: idle.first, rescan: idle.rescan }, seconds: { A, C, B5, B0 }, ratios };
  }
  return withAws((aws) => withAws((idleAws) => compare(aws, idleAws)));
}

/** Unwedge alone on that fleet. */
export const mix = (settings: Settings) =>
  withAws(async (aws) => scanTwice(aws, await seedMix(aws, settings), settings));

/** The same with no deploy. */
export const idle = (settings: Settings) =>
  withAws(async (aws) => scanTwice(aws, await seedMix(aws, settings, STACKS, 'never'), settings));

/** A deploy starts 5 to 10 seconds into the first scan of a third of that fleet, and lasts to the scan's end. */
export function midway(settings: Settings) {
  const afterSeconds = 5 + ((Math.abs(settings.seed) * Math.SQRT2) % 1) * 5;
  return withAws(async (aws) => {
    const fleet = await seedMix(aws, settings, STACKS / 3, { afterSeconds });
    const { seconds, throttled, deployThrottled, deploy } = await scanChecked(aws, fleet, newHome(), settings);
    assert(seconds > afterSeconds + 10, 'The scan ended too soon to show what it does to a deploy.');
    return { afterSeconds, seconds, throttled, deployThrottled, deploy };
  });
}

/** With `--properties`, on a fifth of that fleet. Baseline A reads properties anyway. */
export function properties(settings: Settings) {
  const { speed } = settings;
  return withAws(async (aws) => {
    const fleet = await seedMix(aws, settings, STACKS / 5);
    const [unwedge, A] = await Promise.all([
      scanTwice(aws, fleet, { speed, properties: true }),
      timePeer('A', aws, fleet, fleet.length, speed),
    ]);
    return { ...unwedge, seconds: { A }, firstVsA: A / unwedge.first.seconds };
  });
}
