import pMap from 'p-map';
import { byUrgency } from '../model/finding.ts';
import { nameOfStack } from '../model/place.ts';
import { isoNow } from '../model/ports/clock.ts';
import { rootIdOf } from '../model/stack.ts';
import { snooze } from '../properties/ignore/apply.ts';
import { detectStackSet } from '../properties/native/detect-stack-set.ts';
import { openSources } from '../properties/sources.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';
import type { StackStep } from '../stacks/scan-step.ts';
import { needsListing, type Selection, selectStacks } from '../stacks/select.ts';
import { PATH_SEPARATOR, type StackNode } from '../stacks/tree.ts';
import { passOver } from './inspect-stack.ts';
import type { Inspection } from './inspect-tree.ts';
import { finishInspection, probeTree, type TreeListener } from './inspect-tree.ts';
import { formerId, reportMissing, reportVanished, unknownStack } from './missing-stack.ts';
import { type Notes, propertyStep } from './property-step.ts';
import { resultOf, type ScanReport } from './report.ts';
import { type ScanRun, startRun } from './run.ts';
import { settleOperations } from './settle.ts';
import type { StackResult } from './stack-result.ts';
import { openStoredState } from './stored-state.ts';

export type { ScanPorts, ScanRequest };

// Enough that CloudFormation's quotas stay busy while the first stacks wait for a long list, and no more in memory.
const TREES_AT_ONCE = 200;
// What is under way cannot be called back, so less is begun when there is a deadline to keep.
const TREES_AT_ONCE_BY_DEADLINE = 48;
const RECORDS_AT_ONCE = 16;

/** Probes the selected stacks of one place, stores what changed, and issues tickets. It changes nothing in AWS. */
export async function scan(asked: ScanRequest, given: ScanPorts): Promise<ScanReport> {
  const { request, ports, additions } = withFurtherChecks(asked, given);
  const { cloud, store, clock } = ports;
  const startedAt = isoNow(clock);
  const [selection, stored] = await Promise.all([
    selectStacks(request, cloud.stacks),
    openStoredState(store, cloud.place, needsListing(request)),
  ]);
  const run = startRun(request, ports, selection, stored);
  const isFirstPart = request.cursor === undefined;
  const missing = isFirstPart ? await reportAbsences(selection, run) : [];

  // Before any ticket, since an operation that has converged frees its stack for a new one.
  const roots = [
    ...selection.tops.map(({ stack }) => rootIdOf(stack)),
    ...missing.map(({ block }) => block.rootStackId),
  ];
  const settled = isFirstPart
    ? await settleOperations(ports, run.isWholePlace ? undefined : new Set(roots))
    : undefined;
  const { results, cursor } = await inspectTrees(run);

  const ordered = [...results, ...missing].sort(byPath);
  const further = await additions();
  const parts = {
    ...further,
    stacks: ordered.map(({ block }) => block),
    findings: ordered.flatMap(({ findings }) => findings).sort(byUrgency),
    notChecked: [...ordered.flatMap(({ gaps }) => gaps), ...(settled?.gaps ?? [])],
    tickets: ordered.flatMap(({ ticket }) => ticket ?? []),
    deferrals: ordered.flatMap(({ deferrals = [] }) => deferrals),
    failures: ordered.flatMap(({ failures = [] }) => failures),
    damagedRecords: [...stored.damaged.values(), ...(settled?.damaged ?? []), ...further.damagedRecords],
    strandedOperations: settled?.stranded ?? [],
    closedOperations: settled?.closed ?? [],
    supersededOperations: settled?.superseded,
    cursor,
  };
  return { result: resultOf(parts), account: cloud.place.account, region: cloud.place.region, startedAt, ...parts };
}

/** Stacks that were named, or have open findings, and no longer exist. A name that never did fails before any write. */
async function reportAbsences({ absent, unmatched, listing }: Selection, run: ScanRun): Promise<StackResult[]> {
  const named = new Set(await Promise.all(absent.map((asked) => formerId(asked, run))));
  const isGone = (id: string) => listing !== undefined && !run.listing?.has(id) && !named.has(id);
  const vanished = run.stored.findings.ids.filter(isGone);
  const [idleGlob] = unmatched;
  if (idleGlob !== undefined && !vanished.some((id) => run.covers(nameOfStack(id)))) throw unknownStack(idleGlob, run);

  const options = { concurrency: RECORDS_AT_ONCE };
  const dropInventory = async (id: string) => (await run.stored.inventory.open(id)).replace(undefined);
  const [results, others] = await Promise.all([
    pMap(named, (id) => reportMissing(id, run), options),
    pMap(vanished, (id) => reportVanished(id, run), options),
    pMap(run.stored.inventory.ids.filter(isGone), dropInventory, options),
  ]);
  return [...results, ...others.flatMap((result) => result ?? [])];
}

async function inspectTrees(run: ScanRun): Promise<{ results: StackResult[]; cursor?: string }> {
  const { deadline, mostStacks, onProgress, onChanged } = run.request;
  const { tops, cursorAfter } = run.order;
  const results: StackResult[] = [];
  const awaitingTally = new Set<Inspection>();
  const isDecided = ({ probed }: Inspection) => !probed.contents || !probed.absentTypes.some(run.spikes.isUndecided);
  let stacksTotal = tops.length;
  async function report(result: StackResult): Promise<void> {
    results.push(result);
    onProgress?.({ stacksDone: results.length, stacksTotal, stackPath: result.block.stackPath });
    if (result.block.changed) await onChanged?.(result.block);
  }
  const finish = async (inspection: Inspection) => report(await finishInspection(inspection, run));
  const finishing: Promise<void>[] = [];
  /** A ticket that waits for every other stack's template makes room for them, unless there is a deadline to keep. */
  function finishOrMakeRoom(inspection: Inspection): Promise<void> {
    const searches = deadline === undefined ? [run.known.untilSearch(inspection.probed.node.stack.id)] : [];
    const finished = finish(inspection);
    finishing.push(finished);
    return Promise.race([finished, ...searches]);
  }
  const listener: TreeListener = {
    onChildren(count) {
      stacksTotal += count;
    },
    async onProbed(inspection) {
      const decided = [...awaitingTally.add(inspection)].filter(isDecided);
      for (const one of decided) awaitingTally.delete(one);
      await pMap(decided, finishOrMakeRoom, { concurrency: RECORDS_AT_ONCE });
    },
  };

  let begun = 0;
  let lastDuration = 0;
  function* whileThereIsTime() {
    for (const top of tops.slice(0, mostStacks)) {
      if (deadline !== undefined && begun > 0 && run.clock.now() + lastDuration >= deadline) return;
      begun++;
      yield top;
    }
  }
  async function inspectTimed(top: StackNode) {
    const start = run.clock.now();
    if (run.request.passOver) await report(await passOver(top, run));
    else await probeTree(top, run, listener);
    lastDuration = run.clock.now() - start;
  }
  const concurrency = deadline === undefined ? TREES_AT_ONCE : TREES_AT_ONCE_BY_DEADLINE;
  await pMap(whileThereIsTime(), inspectTimed, { concurrency });
  await pMap(awaitingTally, finish, { concurrency });
  await Promise.all(finishing);
  return { results, cursor: cursorAfter(begun) };
}

function byPath(a: StackResult, b: StackResult): number {
  // The separator is made the lowest character, so that nothing comes between a parent and its nested stacks.
  const keyOf = ({ block }: StackResult) => block.stackPath.replaceAll(PATH_SEPARATOR, ' ');
  return keyOf(a) < keyOf(b) ? -1 : 1;
}

const STACK_SETS_AT_ONCE = 4;

type Additions = Pick<ScanReport, 'ignored' | 'nativeDetections' | 'stackSets' | 'damagedRecords'>;

/** The request and ports of a scan that also does what `properties`, `native`, `stackSets` and `ignore` ask for. */
function withFurtherChecks(request: ScanRequest, ports: ScanPorts) {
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
