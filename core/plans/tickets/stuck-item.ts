import type { Finding } from '../../model/finding.ts';
import type { OperationItem } from '../../model/operation.ts';
import type { RepairRights } from '../../model/ports/access.ts';
import type { Deferral, TicketItem } from '../../model/ticket.ts';
import type { WayOut } from '../../model/way-out.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { PlannedTicket } from '../plan.ts';
import { itemFor, NO_FACTS } from './items.ts';
import { judgeRights } from './rights.ts';
import { stepsOf } from './steps.ts';

export const judgeRollbackRights = (
  item: OperationItem,
  deployed: DeployedStack,
  rights: RepairRights,
): ReturnType<typeof judgeRights> =>
  judgeRights(
    item,
    { items: [item], converge: 'deploy', rollback: { skip: item.facts.wayOut?.skip ?? [] } },
    deployed,
    rights,
  );

/** A stuck stack as the one item of its ticket, or why whoever repairs here cannot roll it back. */
export async function stuckItem(
  finding: Finding,
  wayOut: WayOut,
  { ticket, deployed, rights }: { ticket: PlannedTicket; deployed: DeployedStack; rights: RepairRights },
): Promise<{ item: TicketItem } | { obstacle: Deferral }> {
  const { verb, deletes } = wayOut;
  const item = itemFor(finding, [verb], { ...NO_FACTS, wayOut });
  const planned: OperationItem = { ...item, verb, route: verb, progress: 'pending' };
  const { obstacle, needs } = await judgeRollbackRights(planned, deployed, rights);
  if (obstacle) return { obstacle };
  const setting = { ticket, isLastResource: false };
  const steps = {
    abort: stepsOf('abort', undefined, setting),
    [verb]: stepsOf(verb, planned, setting).concat(needs ?? []),
    leave: stepsOf('leave', undefined, setting),
  };
  const whatIsLost = `The changes of the failed update${deletes.length > 0 ? ', and the resources that it made' : ''}. No stored data.`;
  return { item: { ...item, whatIsLost, steps, recommended: verb } };
}
