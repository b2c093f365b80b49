import { factsOf } from '../catalog/facts.ts';
import type { Presence, Prober, ProbeTarget } from '../model/ports/prober.ts';
import type { LiveRead, ServiceReads } from '../model/ports/property-reader.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';
import { detectStack, type NativeResult } from './native/detect-stack.ts';
import { type OtherStacks, otherStacks } from './other-stacks.ts';
import { type ReturnedPaths, returnedPaths } from './returned-paths.ts';

/** Where one scan gets live properties from. Each is undefined unless the request asks for it. */
export interface Sources {
  /** Gives the read that proved the resource present, if there was one, and else makes a read. */
  read?: (target: ProbeTarget) => Promise<LiveRead>;
  /** Runs once for each stack, until `release`. */
  native?: (stackId: string) => Promise<NativeResult>;
  /** Whether to report access that no stack declares. */
  watchesAccess: boolean;
  services: ServiceReads;
  others: OtherStacks;
  returned: ReturnedPaths;
  /** Where fingerprints are kept from one scan to the next. */
  memory: Pick<ScanPorts, 'store' | 'clock'>;
  release(stackId: string): void;
  /** The cloud's prober, sharing its Cloud Control reads. */
  prober: Prober;
}

export function openSources(request: ScanRequest, ports: ScanPorts): Sources {
  const { cloud, clock } = ports;
  const readAfresh = request.properties ? cloud.properties.survey() : undefined;
  const probed = new Map<string, Map<string, LiveRead>>();
  const detections = new Map<string, Promise<NativeResult>>();

  function native(stackId: string): Promise<NativeResult> {
    const detection = detections.get(stackId) ?? detectStack(stackId, cloud.drift, clock, request.deadline);
    detections.set(stackId, detection);
    return detection;
  }

  /** A type's own probe stays: it sees soft deletion and replacement, and Cloud Control does not. */
  async function probeByReading(target: ProbeTarget): Promise<Presence | undefined> {
    if (!readAfresh || !target.owner || factsOf(target.type).probe !== 'generic') return undefined;
    const { stackId, logicalId } = target.owner;
    const read = await readAfresh(target);
    probed.set(stackId, (probed.get(stackId) ?? new Map()).set(logicalId, read));
    return read.presence;
  }

  return {
    read:
      readAfresh &&
      (async (target) =>
        probed.get(target.owner?.stackId ?? '')?.get(target.owner?.logicalId ?? '') ?? readAfresh(target)),
    native: request.native ? native : undefined,
    watchesAccess: request.properties === true,
    services: cloud.properties,
    others: otherStacks(ports, request.deadline),
    returned: returnedPaths(ports),
    memory: ports,
    release(stackId) {
      probed.delete(stackId);
      detections.delete(stackId);
    },
    prober: {
      survey(scope) {
        const survey = cloud.prober.survey(scope);
        return {
          async check(targets) {
            const read = await Promise.all(targets.map(probeByReading));
            const others = (await survey.check(targets.filter((_, index) => !read[index]))).values();
            return read.map((presence) => presence ?? (others.next().value as Presence));
          },
        };
      },
    },
  };
}
