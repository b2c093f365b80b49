import * as z from 'zod';
import { placeOfStack } from '../../model/place.ts';
import { isDrift } from '../../model/verdict.ts';
import type { ScanReport } from '../../scan/report.ts';
import { scan } from '../../scan/scan.ts';
import type { ScannerPorts } from '../ports.ts';
import { followUp } from './follow-up.ts';

export const probeRequestSchema = z.object({
  rootStackId: z.string(),
  deletions: z.array(
    z.object({ type: z.string(), physicalId: z.string(), deletedBy: z.string(), deletedAt: z.string() }),
  ),
  /** Set for a CloudTrail deletion. It has no `deletions` where the stack only depends on what was deleted. */
  mayLag: z.boolean().optional(),
});
export type ProbeRequest = z.infer<typeof probeRequestSchema>;

export interface ProbeQueue {
  /** The same request for the same event, sent again within minutes, is dropped. */
  send(request: ProbeRequest, eventId: string): Promise<void>;
}

/** A service can go on showing what it has deleted, as SQS does a queue, for about this long. */
export const SECOND_LOOK_SECONDS = 120;

function isBorneOut({ deletions }: ProbeRequest, { findings }: ScanReport): boolean {
  if (deletions.length === 0) return findings.some(({ verdict }) => verdict === 'dependency-missing');
  const drifted = new Set(findings.filter(({ verdict }) => isDrift(verdict)).map(({ physicalId }) => physicalId));
  return deletions.every(({ physicalId }) => drifted.has(physicalId));
}

/**
 * One scan answers all the requests for a root stack, whatever their number and order. A deletion that it does not bear
 * out goes to `secondLooks`, once.
 */
export async function probeRootStack(
  requests: ProbeRequest[],
  ports: ScannerPorts & { secondLooks: ProbeQueue },
): Promise<void> {
  const rootStackId = requests[0]?.rootStackId;
  if (!rootStackId) return;
  const cloud = await ports.members.open(placeOfStack(rootStackId));
  const deletions = requests.flatMap((request) => request.deletions);
  const report = await scan(
    { stacks: [rootStackId], ...ports.config.stacks, deletions, ignore: ports.config.ignore },
    { ...ports, cloud },
  );
  await followUp(report, { firstScan: false, hadNews: () => true }, ports);
  if (report.stacks.length === 0) return;
  for (const request of requests.filter((one) => one.mayLag && !isBorneOut(one, report))) {
    await ports.secondLooks.send({ ...request, mayLag: false }, report.startedAt);
  }
}
