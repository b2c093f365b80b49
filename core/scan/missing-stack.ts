import { DAY_MS } from '../model/durations.ts';
import { UnwedgeError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { nameOfStack, stackIdPrefix } from '../model/place.ts';
import { isoNow } from '../model/ports/clock.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { findingsRecords } from '../records/findings.ts';
import { inventoryRecords } from '../records/inventory.ts';
import { withdrawCurrentTicket } from '../records/tickets.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import { liveStack, PATH_SEPARATOR } from '../stacks/tree.ts';
import type { ScanRun } from './run.ts';
import type { StackResult } from './stack-result.ts';

// How long the stored findings go on showing that a stack with open findings has vanished.
const KEPT_MS = 7 * DAY_MS;

export function unknownStack(asked: string, { cloud }: ScanPorts): UnwedgeError {
  const { account, region } = cloud.place;
  return new UnwedgeError('UnknownStack', `No stack matches ${JSON.stringify(asked)} in ${account}/${region}.`, {
    cure: 'Check the name and its letter case, the region and the account.',
  });
}

/** The id that a stack asked for by name had. Fails, having written nothing, where there is no sign that it existed. */
export async function formerId(asked: string, ports: ScanPorts): Promise<string> {
  const { cloud, store } = ports;
  const isId = asked.startsWith('arn:');
  const prefix = isId ? asked : `${stackIdPrefix(cloud.place)}${asked}/`;
  if (asked.includes(PATH_SEPARATOR) || !prefix.startsWith(stackIdPrefix(cloud.place)))
    throw unknownStack(asked, ports);
  const [findings, inventory] = await Promise.all([
    findingsRecords(store).page({ prefix, limit: 1 }),
    inventoryRecords(store, cloud.place).page({ prefix, limit: 1 }),
  ]);
  const stored = [...findings.items, ...inventory.items].find(({ id }) => !isId || id === asked);
  if (stored) return stored.id;
  const id = isId ? (await cloud.stacks.describeStack(asked))?.id : await cloud.stacks.findDeletedStack(asked);
  if (id === undefined) throw unknownStack(asked, ports);
  return id;
}

/** For a stack that has a findings record and is not in the listing. It is reported by one scan of the place only. */
export async function reportVanished(stackId: string, run: ScanRun): Promise<StackResult | undefined> {
  const slot = await run.stored.findings.open(stackId);
  const { findings = [], expiresAt } = slot.value ?? {};
  if (!run.covers(nameOfStack(findings[0]?.rootStackId ?? stackId))) return undefined;
  if (expiresAt !== undefined) {
    if (expiresAt <= isoNow(run.clock)) await slot.replace(undefined);
    return undefined;
  }
  // It may have been created, and found wanting by another scan, since the listing was read.
  return (await liveStack(stackId, run.cloud.stacks)) ? undefined : reportMissing(stackId, run);
}

/** The stack's open findings give way to this one. A stack that had none leaves nothing in the store. */
export async function reportMissing(stackId: string, run: ScanRun): Promise<StackResult> {
  const slot = await run.stored.findings.open(stackId);
  const stackName = nameOfStack(stackId);
  const [earlier] = slot.value?.findings ?? [];
  const { stackPath = stackName, rootStackId = stackId } = earlier ?? {};
  const isKnown = earlier?.verdict === 'stack-missing';
  const labels = { stackId, stackName, stackPath, rootStackId };
  const finding: Finding = {
    verdict: 'stack-missing',
    account: run.place.account,
    region: run.place.region,
    ...labels,
    logicalId: stackName,
    resourceType: NESTED_STACK_TYPE,
    physicalId: stackId,
    evidence: 'cloudformation:DescribeStacks shows no live stack with this id.',
    cure: 'There is nothing to repair. If the deletion was not meant, deploy the stack again.',
    dependants: [],
    firstSeenAt: isKnown ? earlier.firstSeenAt : isoNow(run.clock),
  };
  let changed = false;
  if (slot.exists && !isKnown) {
    await withdrawCurrentTicket(run.store, stackId);
    changed = await slot.replace({ findings: [finding], expiresAt: new Date(run.clock.now() + KEPT_MS).toISOString() });
  }
  const counts = { resources: 0, checked: 0, nestedStacks: 0 };
  return {
    block: { ...labels, status: 'DELETE_COMPLETE', tags: {}, ...counts, changed },
    findings: [finding],
    gaps: [],
  };
}
