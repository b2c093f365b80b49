import { inTwoDeploys, repairCommand } from '../model/deferrals.ts';
import { idsOf } from '../model/operation.ts';
import { someOf } from '../model/phrases.ts';
import { halt } from '../plans/halt.ts';
import { absentInReachedStacks } from '../plans/tickets/reached-stacks.ts';
import { findingsRecords } from '../records/findings.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { itemsOnRoute } from './next-in-line.ts';
import type { Step } from './step.ts';

/** A new value updates other stacks under the root, which fails on what is deleted there. Halts if it would. */
export async function requireReachedStacks(step: Step, deployed: DeployedStack): Promise<void> {
  const { operation } = step;
  const own = { deployed, path: operation.stackPath };
  for await (const { path, stackId, absent } of absentInReachedStacks(operation.items, own, step.cloud)) {
    // Cloud Control's not-found counts only where a scan has vouched for the identifier.
    const record = await findingsRecords(step.store).read(stackId);
    const findings = record && record.kind !== 'damaged' ? record.value.findings : [];
    const confirmed = idsOf(findings.filter(({ verdict }) => verdict === 'confirmed'));
    const gone = idsOf(absent.filter(({ logicalId, isSure }) => isSure || confirmed.includes(logicalId)));
    if (gone.length === 0) continue;
    const renewed = idsOf(itemsOnRoute(operation.items, 'redeploy'));
    throw halt(
      operation,
      'end',
      'dependency-missing',
      `This repair updates ${path}, and that would fail on the deleted ${someOf(gone)}. Nothing was changed.`,
      'Repair that stack first:',
      repairCommand({ stackId }),
      `If it waits for this one in turn: ${inTwoDeploys(someOf([...renewed, ...gone.map((id) => `${path}/${id}`)]), 'the source')}`,
      'Otherwise, then this one:',
    );
  }
}
