import pMap from 'p-map';
import { isoNow } from '../model/ports/clock.ts';
import { snooze } from '../properties/ignore/apply.ts';
import { detectStackSet } from '../properties/native/detect-stack-set.ts';
import { openSources } from '../properties/sources.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';
import type { StackStep } from '../stacks/scan-step.ts';
import { type Notes, propertyStep } from './property-step.ts';
import type { ScanReport } from './report.ts';

const STACK_SETS_AT_ONCE = 4;

type Additions = Pick<ScanReport, 'ignored' | 'nativeDetections' | 'stackSets' | 'damagedRecords'>;

/** The request and ports of a scan that also does what `properties`, `native`, `stackSets` and `ignore` ask for. */
export function withFurtherChecks(request: ScanRequest, ports: ScanPorts) {
  const { cloud, clock } = ports;
  const { ignore, deadline } = request;
  const notes: Notes = new Map();
  const sources = request.properties || request.native ? openSources(request, ports) : undefined;
  const steps: StackStep[] = [...(request.steps ?? [])];
  if (sources) steps.push(propertyStep(request, ports, sources, notes));
  // A scan that was given no rules leaves earlier snoozes as they are.
  if (ignore) steps.push(async (assessment) => snooze(assessment, ignore, isoNow(clock)));

  /** Call it last: CloudFormation runs one detection at a time on a stack, and a set's instance may be among ours. */
  async function additions(): Promise<Additions> {
    const names = request.cursor === undefined ? request.stackSets : undefined;
    const detect = (name: string) => detectStackSet(name, cloud.drift, clock, deadline);
    const all = [...notes].sort(([a], [b]) => a.localeCompare(b)).map(([, noted]) => noted);
    return {
      damagedRecords: all.flatMap(({ damagedRecords }) => damagedRecords),
      ...(sources && { ignored: all.flatMap(({ ignored }) => ignored) }),
      ...(request.native && { nativeDetections: all.flatMap(({ nativeDetections }) => nativeDetections) }),
      ...(names && { stackSets: await pMap(new Set(names), detect, { concurrency: STACK_SETS_AT_ONCE }) }),
    };
  }

  return {
    request: { ...request, steps },
    ports: sources ? { ...ports, cloud: { ...cloud, prober: sources.prober } } : ports,
    additions,
  };
}
