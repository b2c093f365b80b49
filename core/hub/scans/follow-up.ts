import pMap from 'p-map';
import { HOUR_MS } from '../../model/durations.ts';
import { readOperation } from '../../records/operations.ts';
import type { ScanReport } from '../../scan/report.ts';
import { announceStack } from '../announce.ts';
import type { ScannerPorts } from '../ports.ts';

const STACKS_AT_ONCE = 10;

interface Context {
  firstScan: boolean;
  /** Says whether a stack that this report shows nothing for may have had something open. */
  hadNews(stackId: string): boolean;
}

/** What follows any scan: subscribers hear what changed, and operations without a worker get one. */
export async function followUp(report: ScanReport, context: Context, ports: ScannerPorts): Promise<void> {
  const withFindings = new Set(report.findings.map(({ stackId }) => stackId));
  const tagsById = new Map(report.stacks.map(({ stackId, tags }) => [stackId, tags]));
  const stackIds = [...new Set([...tagsById.keys(), ...withFindings])];
  await pMap(
    stackIds.filter((stackId) => withFindings.has(stackId) || context.hadNews(stackId)),
    (stackId) => announceStack(stackId, { tags: tagsById.get(stackId), firstScan: context.firstScan }, ports),
    { concurrency: STACKS_AT_ONCE },
  );
  for (const id of report.strandedOperations) {
    const operation = await readOperation(id, ports);
    // One new worker an hour for an operation that does not move, however many scans and events meet it.
    const hour = Math.floor(ports.clock.now() / HOUR_MS);
    await ports.workflows.startRepair(id, `stranded ${operation?.updatedAt} ${hour}`);
  }
}
