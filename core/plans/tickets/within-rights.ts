import { takesUpdate } from '../../model/operation.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { TicketItem } from '../../model/ticket.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { PlannedTicket } from '../plan.ts';
import { candidatePlans } from './offer.ts';
import { judgeRights } from './rights.ts';

/**
 * The items, each with the ways of repairing it for which rights are lacking. Planning rules those out, so that a
 * consent can be checked without calling AWS. `withNeeds` adds to an offered item's steps the rights that they take.
 */
export async function withinRights(
  ticket: PlannedTicket,
  candidates: readonly TicketItem[],
  deployed: DeployedStack,
  cloud: Cloud,
) {
  const rights = (await cloud.repairRights?.()) ?? { allowIam: true };
  const cannotRedeploy = rights.scopedRole && !deployed.stack.roleArn;
  const hanging = candidates.flatMap(({ facts }) => (facts.recreation === 'by-name' ? facts.attachments : []));
  const items = candidates.map((item): TicketItem => {
    const isPutBack = cannotRedeploy && item.facts.recreation === 'redeploy' && hanging.includes(item.logicalId);
    return { ...item, facts: { ...item.facts, ...(isPutBack && { recreation: 'with-host' }) } };
  });
  const factsOf = new Map(items.map(({ logicalId, facts }) => [logicalId, facts]));
  const judged = new Set<string>();
  const needs = new Map<string, string>();

  // An obstacle changes the plans, and with them the routes of other items.
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const { plan, converge } of candidatePlans(ticket, items)) {
      const work = { ...plan, converge };
      for (const item of plan.items) {
        const way = { route: item.route, takesUpdate: takesUpdate(item, work) };
        const key = JSON.stringify([item.logicalId, way]);
        const facts = factsOf.get(item.logicalId);
        if (!facts || judged.has(key)) continue;
        judged.add(key);
        const judgement = await judgeRights(item, work, deployed, rights);
        if (judgement.needs) needs.set(`${item.logicalId} ${item.verb}`, judgement.needs);
        if (!judgement.obstacle) continue;
        facts.lacksRights = [...(facts.lacksRights ?? []), { ...way, obstacle: judgement.obstacle }];
        hasChanged = true;
      }
    }
  }

  function withNeeds(item: TicketItem): TicketItem {
    const steps = Object.entries(item.steps).map(([verb, lines]) => [
      verb,
      lines.concat(needs.get(`${item.logicalId} ${verb}`) ?? []),
    ]);
    return { ...item, steps: Object.fromEntries(steps) };
  }
  return { items, withNeeds };
}
