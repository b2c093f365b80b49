import type { Converge, Operation, OperationItem, Route } from '../model/operation.ts';
import { consequencesOf, idsOf, staysDeleted } from '../model/operation.ts';
import type { Deferral, ItemFacts, Ticket, TicketItem } from '../model/ticket.ts';
import type { Verb } from '../model/verbs.ts';
import { findProblems } from './plan-problems.ts';
import { readersOf, withProtection } from './protection.ts';

export type Plan = Pick<Operation, 'items' | 'rollback' | 'leavesRootIn'>;
export type PlannedItem = Pick<TicketItem, 'logicalId' | 'resourceType' | 'physicalId' | 'facts' | 'differences'>;
export type PlannedTicket = Pick<Ticket, 'stackId' | 'stackPath' | 'facts'>;

/** Turns a verb for each item into work, or says why these verbs cannot run together. It asks AWS nothing. */
export function planRepair(
  ticket: PlannedTicket,
  verbs: ReadonlyMap<PlannedItem, Verb>,
  converge: Converge,
): { plan: Plan } | { problems: Deferral[] } {
  const left = (ticket.facts.beyondRepair ?? []).map((item) => [item, 'leave'] as const);
  const { items, needs } = routeItems([...verbs, ...left], converge);
  const problems = findProblems(ticket, { items, converge }, needs);
  if (problems.length > 0) return { problems };
  const rollback = ticket.facts.failedRollback && { skip: skipList(ticket, items.filter(staysDeleted)) };
  return { plan: { items, rollback, leavesRootIn: ticket.facts.leavesRootIn } };
}

/**
 * As much of what is wanted as can run: an item that is in the way is left, and then so is whatever needed it.
 * `dropped` says why, by logical id.
 */
export function runnablePart<Item extends PlannedItem>(
  ticket: PlannedTicket,
  wanted: ReadonlyMap<Item, Verb>,
  converge: Converge,
): { verbs: Map<Item, Verb>; plan: Plan; dropped: Map<string, Deferral> } {
  const dropped = new Map<string, Deferral>();
  for (;;) {
    const verbs = new Map([...wanted].map(([item, verb]) => [item, dropped.has(item.logicalId) ? 'leave' : verb]));
    const planned = planRepair(ticket, verbs, converge);
    if ('plan' in planned) return { verbs, plan: planned.plan, dropped };
    for (const problem of planned.problems) dropped.set(problem.logicalId ?? '', problem);
  }
}

/** Only what would fail again: resources that stay deleted, and those that read them. */
export function skipList(
  { facts }: PlannedTicket,
  deleted: readonly Pick<PlannedItem, 'logicalId' | 'facts'>[],
): string[] {
  const readers = deleted.flatMap(readersOf).filter(({ kind }) => kind === 'resource');
  const doomed = new Set([...idsOf(deleted), ...readers.map(({ name }) => name)]);
  return (facts.failedRollback ?? []).filter((logicalId) => doomed.has(logicalId));
}

/** Each item's route and protection, with an item after those it needs, and what each needs. */
function routeItems(verbs: (readonly [PlannedItem, Verb])[], converge: Converge) {
  const chosen = verbs.sort(([a], [b]) => (a.logicalId < b.logicalId ? -1 : 1));
  const unrouted = new Map(chosen.map((choice) => [choice[0].logicalId, choice]));
  const neededIds = new Map(chosen.map(([{ logicalId }]) => [logicalId, new Set<string>()]));
  for (const [item] of chosen) {
    const readers = readersOf(item).filter(({ kind }) => kind === 'resource');
    for (const user of [...readers.map(({ name }) => name), ...item.facts.attachments]) {
      neededIds.get(user)?.add(item.logicalId);
    }
  }

  const routed = new Map<string, OperationItem>();
  const needs = (logicalId: string) => [...(neededIds.get(logicalId) ?? [])].flatMap((id) => routed.get(id) ?? []);
  function visit(id: string): void {
    const choice = unrouted.get(id);
    if (!choice) return;
    unrouted.delete(id);
    neededIds.get(id)?.forEach(visit);
    const [{ logicalId, resourceType, physicalId, facts, differences: shown }, verb] = choice;
    const route = routeOf(verb, facts, needs(id));
    const differences = shown?.map(({ path, fingerprint, source }) => ({ path, fingerprint, source }));
    const progress = route === 'leave' ? 'done' : 'pending';
    const item: OperationItem = { logicalId, resourceType, physicalId, verb, route, progress, facts, differences };
    routed.set(id, route !== 'redeploy' && consequencesOf(item) ? { ...item, readers: 'stale' } : item);
  }
  for (const [{ logicalId }] of chosen) visit(logicalId);
  return { items: withProtection({ items: [...routed.values()], converge }), needs };
}

function routeOf(verb: Verb, facts: ItemFacts, needs: OperationItem[]): Route {
  if (verb === 'restore' && facts.backup) return 'by-name';
  if (verb !== 'abort' && verb !== 'recreate') return verb;
  if (verb !== 'recreate' || !facts.recreation) throw new Error(`No route carries out ${verb} here.`);
  // What is redeployed gets a new id, which only CloudFormation can pass on.
  return needs.some(({ route }) => route === 'redeploy') ? 'redeploy' : facts.recreation;
}
