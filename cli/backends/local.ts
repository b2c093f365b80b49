import { systemClock } from '../../adapters/system-clock.ts';
import { recordsOf } from '../../core/hub/api/paging.ts';
import { coverageRecords } from '../../core/hub/scans/coverage.ts';
import { markStale } from '../../core/hub/scans/staleness.ts';
import { isInPlace } from '../../core/model/place.ts';
import { isoNow } from '../../core/model/ports/clock.ts';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { allFindings } from '../../core/records/findings.ts';
import { listOperations, requireOperation } from '../../core/records/operations.ts';
import { repairStacks } from '../../core/repair/repair-stacks.ts';
import { abandon, resume } from '../../core/repair/resume.ts';
import { scan } from '../../core/scan/scan.ts';
import { type Backend, type BackendOptions, gather, type Listing } from './backend.ts';
import { recordingCoverage } from './local-coverage.ts';
import { diffLocally } from './local-diff.ts';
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
