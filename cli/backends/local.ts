import { systemClock } from '../../adapters/system-clock.ts';
import { recordsOf } from '../../core/hub/api/paging.ts';
import { type Coverage, coverageOf, coverageRecords, gapOfError, gapOfTally } from '../../core/hub/scans/coverage.ts';
import { markStale } from '../../core/hub/scans/staleness.ts';
import { addToTally, EMPTY_TALLY } from '../../core/hub/scans/tally.ts';
import { hasCode } from '../../core/model/errors.ts';
import { isInPlace, type Place, placeKey } from '../../core/model/place.ts';
import { isoNow } from '../../core/model/ports/clock.ts';
import type { Store } from '../../core/model/ports/store.ts';
import { diff } from '../../core/preview/diff/diff.ts';
import type { NativeAccess } from '../../core/preview/diff/native.ts';
import type { DiffReport } from '../../core/preview/diff/report.ts';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { allFindings } from '../../core/records/findings.ts';
import { listOperations, requireOperation } from '../../core/records/operations.ts';
import { repairStacks } from '../../core/repair/repair-stacks.ts';
import { abandon, resume } from '../../core/repair/resume.ts';
import type { ScanReport } from '../../core/scan/report.ts';
import { scan } from '../../core/scan/scan.ts';
import { type Backend, type BackendOptions, gather, type Listing } from './backend.ts';
import { type LocalPorts, localStore, openLocalPorts } from './local-ports.ts';

const PAGE = 10_000;

export function localBackend(options: BackendOptions): Backend {
  const store = localStore();
  let opened: Promise<LocalPorts> | undefined;
  const ports = (region = options.region) => {
    opened ??= openLocalPorts({ ...options, region });
    return opened;
  };
  const operation = async (id: string) => (await requireOperation(id, store)).value;
  /** The journal knows an operation's region, so the user need not. */
  const portsFor = async (id: string) => ports(options.region ?? (await operation(id)).region);
  const inPlace = <Item extends { account: string; region: string }>({ items, damaged }: Listing<Item>) => ({
    items: items.filter((item) => isInPlace(options, item)),
    damaged,
  });

  return {
    account: async () => (await ports()).cloud.place.account,
    async detect(request) {
      const own = await ports();
      const run = () => scan(request, own);
      return request.targets || request.stacks || request.include
        ? run()
        : recordingCoverage(run, own.cloud.place, store);
    },
    preflight: async (request) => preflight(request, await ports()),
    diff: async (request) => diffLocally(request, await ports()),
    async repair(request) {
      const own = await ports();
      return repairStacks({ ...request, approver: own.callerArn }, own);
    },
    async resume(operationId, onPhase) {
      const own = await portsFor(operationId);
      return resume({ operationId, by: own.callerArn, onPhase }, own);
    },
    async abandon(operationId) {
      const own = await portsFor(operationId);
      return abandon({ operationId, by: own.callerArn }, own);
    },
    async findings(filter) {
      const inScope = { account: options.account, region: options.region, ...filter };
      const { findings, damagedRecords } = await allFindings(store, inScope, isoNow(systemClock));
      return {
        items: await markStale(findings, store),
        damaged: damagedRecords.map(({ partition, id }) => `${partition}/${id}`),
      };
    },
    async coverage() {
      const { items, damaged } = await gather((after) =>
        recordsOf(coverageRecords(store)).read({ after, limit: PAGE }),
      );
      return inPlace({ items: items.map(({ value }) => value), damaged });
    },
    operations: async () => inPlace(await gather((after) => listOperations({ after }, { store }))),
    operation,
  };
}

/** Runs a scan of a whole region, and keeps what it counted, or why it failed, for `unwedge report`. */
async function recordingCoverage(scan: () => Promise<ScanReport>, place: Place, store: Store): Promise<ScanReport> {
  const { account, region } = place;
  const attemptedAt = new Date().toISOString();
  async function record(outcome: Partial<Coverage>): Promise<void> {
    try {
      const before = await coverageOf(place, store);
      await coverageRecords(store).put(placeKey(place), {
        ...before,
        account,
        region,
        scanId: 'cli',
        attemptedAt,
        ...outcome,
      });
    } catch (error) {
      // The findings matter more, and the older record that stays shows its age.
      if (!hasCode(error, 'StoreFailure')) throw error;
    }
  }
  const report = await scan().catch(async (error: unknown) => {
    if (hasCode(error, 'AccessDenied', 'NoCredentials', 'Throttled', 'Unreachable', 'AwsFailure')) {
      await record({ gap: { ...gapOfError(error), cure: error.cure ?? 'Scan again.' } });
    }
    throw error;
  });
  const counts = addToTally(EMPTY_TALLY, report);
  await record({ scannedAt: report.startedAt, counts, gap: gapOfTally(counts) });
  return report;
}

const INTERRUPTS = ['SIGINT', 'SIGTERM'] as const;

async function diffLocally(request: Parameters<Backend['diff']>[0], ports: LocalPorts): Promise<DiffReport> {
  if (!request.native) return diff({ ...request, native: undefined }, ports);
  const { writer, options } = ports.cloud;
  const interrupt = new AbortController();
  const abort = () => interrupt.abort();
  const native: NativeAccess = {
    templateBucket: options.templateBucket,
    signal: interrupt.signal,
    writer: {
      ...writer,
      // From here on a first interrupt waits for the change set to be deleted. A second one does not.
      createChangeSet(changeSet) {
        for (const signal of INTERRUPTS) process.once(signal, abort);
        return writer.createChangeSet(changeSet);
      },
    },
  };
  try {
    return await diff({ ...request, native }, ports);
  } finally {
    for (const signal of INTERRUPTS) process.off(signal, abort);
  }
}
