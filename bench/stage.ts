import type { SeededStack } from './aws/planting.ts';
import type * as Server from './aws/server.ts';
import type * as Peer from './contenders/cloud-control-peer.ts';
import type * as Unwedge from './contenders/unwedge.ts';
import { inBundledProcess, inProcess, type Remote } from './process.ts';
import { newHome } from './scratch.ts';
import { resourceCount, verifyPeer, verifyScan } from './verify.ts';

export type Aws = Remote<typeof Server>;

export const withAws = <Result>(use: (aws: Aws) => Promise<Result>) => inProcess('aws/server.ts', use);

export const withUnwedge = <Result>(use: (unwedge: Remote<typeof Unwedge>) => Promise<Result>) =>
  inBundledProcess('contenders/unwedge.ts', use);

/** A scan in a new process, checked against what was planted. */
export function scanChecked(aws: Aws, fleet: SeededStack[], home: string, options: Unwedge.ScanOptions) {
  return withUnwedge(async (unwedge) => {
    const { findings, notChecked, ...cost } = await unwedge.scanOnce(await aws.connection(), home, options);
    const usage = await aws.takeUsage();
    return {
      ...cost,
      ...usage,
      ...verifyScan(fleet, { findings, notChecked }),
      callsPerResource: usage.calls / resourceCount(fleet),
      vsFloor: cost.seconds / usage.floorSeconds,
    };
  });
}

export async function scanTwice(aws: Aws, fleet: SeededStack[], options: Unwedge.ScanOptions) {
  const home = newHome();
  const [first, rescan] = [await scanChecked(aws, fleet, home, options), await scanChecked(aws, fleet, home, options)];
  return { stacks: fleet.length, resources: resourceCount(fleet), first, rescan };
}

/** Every nth stack in order of size, so that the sample has the fleet's spread of sizes. */
export function sampleOf(fleet: SeededStack[], size: number): SeededStack[] {
  const readsOf = ({ resources }: SeededStack) => resources.filter(({ identifier }) => identifier).length;
  const step = Math.max(1, Math.round(fleet.length / size));
  const chosen = new Set(
    fleet.toSorted((a, b) => readsOf(a) - readsOf(b)).filter((_, index) => index % step === Math.floor((step - 1) / 2)),
  );
  return fleet.filter((stack) => chosen.has(stack));
}

/** The seconds that the baseline needs for the whole fleet, from a sample of it. */
export function timePeer(design: 'A' | 'C', aws: Aws, fleet: SeededStack[], sampleSize: number, speed: number) {
  const sample = sampleOf(fleet, sampleSize);
  return inProcess('contenders/cloud-control-peer.ts', async (peer: Remote<typeof Peer>) => {
    const { result, seconds } = await peer.readFleet(design, await aws.peerConnection(design), sample, speed);
    verifyPeer(sample, result);
    return (seconds * fleet.length) / sample.length;
  });
}
