import { randomUUID } from 'node:crypto';
import { HOUR_MS } from '../../model/durations.ts';
import type { Operation } from '../../model/operation.ts';
import { isInPlace, nameOfStack, type Place, placeOfStack } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { narrowedToStack } from '../../records/by-stack.ts';
import { listFindings } from '../../records/findings.ts';
import { listOperations, readOperation } from '../../records/operations.ts';
import { listTickets, readTicket, type StackLabels, type TicketView } from '../../records/tickets.ts';
import { readKillSwitch } from '../kill-switch.ts';
import type { Hub, Workflows } from '../ports.ts';
import { coverageRecords } from '../scans/coverage.ts';
import { reportRecords, SCAN_TIMEOUT_HOURS, type Scan, scanRecords } from '../scans/scans.ts';
import { markStale } from '../scans/staleness.ts';
import { found } from './found.ts';
import type { Handlers } from './handler.ts';
import { openApiDocument } from './openapi.ts';
import { pageThrough, recordsOf, type Source } from './paging.ts';
import { checkedScope } from './scope.ts';

type Filter = { account?: string; region?: string; stack?: string };

function isOfStack(filter: Filter, { stackId, stackPath, rootStackId }: StackLabels): boolean {
  const names = [stackId, nameOfStack(stackId), stackPath, rootStackId, nameOfStack(rootStackId)];
  return isInPlace(filter, placeOfStack(stackId)) && names.includes(filter.stack ?? stackId);
}

/** What the ids of all the stacks that pass the filter start with, so that no other's record is read. */
function prefixOf({ account, region, stack }: Filter, { partition }: Place): string | undefined {
  // A nested stack is in its root's place.
  const place = stack?.startsWith('arn:') ? placeOfStack(stack) : { account, region };
  if (!place.region) return undefined;
  return `arn:${partition}:cloudformation:${place.region}:${place.account ?? ''}`;
}

async function readScan(id: string, { store, clock }: Hub): Promise<Scan> {
  const scan = found('Scan', /^[\w-]{1,80}$/.test(id) ? (await scanRecords(store).get(id))?.value : undefined);
  // An execution that timed out or was stopped never reached its last step.
  const isOverdue = clock.now() > Date.parse(scan.createdAt) + SCAN_TIMEOUT_HOURS * HOUR_MS;
  return scan.state === 'running' && isOverdue ? { ...scan, state: 'failed' } : scan;
}

const ok = <Body>(body: Body) => ({ status: 200 as const, body });

/** Routes that any caller may use. They read the store, and ask for scans. */
export function queryHandlers(hub: Hub & { workflows: Workflows }): Handlers<'api'> {
  const { store, clock } = hub;
  const operations: Source<Operation> = { read: (options) => listOperations(options, hub), idOf: ({ id }) => id };

  return {
    async listFindings({ query }) {
      const prefix = prefixOf(query, hub.place);
      const page = await listFindings(store, { ...query, prefix, after: query.cursor }, isoNow(clock));
      const damaged = page.damagedRecords.map(({ partition, id }) => `${partition}/${id}`);
      return ok({ items: await markStale(page.findings, store), damaged, next: page.next });
    },
    async listTickets({ query }) {
      const keeps = (stack: StackLabels) => isOfStack(query, stack);
      const narrowed = { clock, store: narrowedToStack(store, query.stack) };
      const tickets: Source<TicketView> = {
        read: (options) => listTickets({ ...options, prefix: prefixOf(query, hub.place) }, narrowed, keeps),
        idOf: ({ stackId }) => stackId,
      };
      const page = await pageThrough(tickets, query, keeps);
      return ok({ ...page, items: await markStale(page.items, store) });
    },
    async getTicket({ key }) {
      const ticket = found('Ticket', await readTicket(key, hub));
      const [marked = ticket] = await markStale([ticket], store);
      return ok(marked);
    },
    async listOperations({ query }) {
      const keeps = (item: Operation) => isOfStack(query, item) && (query.phase ?? item.phase) === item.phase;
      return ok(await pageThrough(operations, query, keeps));
    },
    getOperation: async ({ key }) => ok(found('Operation', await readOperation(key, hub))),
    async startScan({ body, caller }) {
      const scope = await checkedScope(body, hub);
      const scan: Scan = { id: randomUUID(), scope, requestedBy: caller, state: 'running', createdAt: isoNow(clock) };
      await scanRecords(store).put(scan.id, scan);
      await hub.workflows.startScan(scan.id);
      return { status: 202, body: scan };
    },
    getScan: async ({ key }) => ok(await readScan(key, hub)),
    async listScanReports({ key, query }) {
      const page = await pageThrough(recordsOf(reportRecords(store, await readScan(key, hub))), query);
      return ok({ ...page, items: page.items.map(({ value }) => value) });
    },
    async listCoverage({ query }) {
      const page = await pageThrough(recordsOf(coverageRecords(store)), query, ({ value }) => {
        const hasGap = String(value.gap !== undefined);
        return isInPlace(query, value) && (query.gaps ?? hasGap) === hasGap;
      });
      const ageOf = (time?: string) => (time ? Math.round((clock.now() - Date.parse(time)) / 1000) : undefined);
      return ok({ ...page, items: page.items.map(({ value }) => ({ ...value, ageSeconds: ageOf(value.scannedAt) })) });
    },
    getKillSwitch: async () => ok(await readKillSwitch(store)),
    getOpenApi: async () => ok(openApiDocument()),
  };
}
