import { CARRY_IDENTITY } from '../../catalog/type-lists.generated.ts';
import type { Converge } from '../../model/operation.ts';
import { consequencesOf, idsOf } from '../../model/operation.ts';
import type { AffectedReader, Deferral, TicketItem } from '../../model/ticket.ts';
import type { Verb } from '../../model/verbs.ts';
import { safestCure } from '../../model/verbs.ts';
import type { Plan, PlannedTicket } from '../plan.ts';
import { runnablePart } from '../plan.ts';
import { stepsOf } from './steps.ts';

/** A consent that can run as it stands. */
export interface OfferedPlan {
  verbs: Map<TicketItem, Verb>;
  converge: Converge;
  plan: Plan;
  /** Why each item that was wanted is left, by logical id. */
  dropped: Map<string, Deferral>;
}

export const hasVerbs = ({ verbs }: TicketItem): boolean => verbs.some((verb) => verb !== 'abort' && verb !== 'leave');

/** The plan that uses `preferred` wherever it is offered and the safest cure elsewhere, as far as that can run. */
export function planPreferring(
  ticket: PlannedTicket,
  items: readonly TicketItem[],
  preferred: Verb,
  converge: Converge,
): OfferedPlan {
  const wanted = new Map(
    items.map((item) => [item, item.verbs.includes(preferred) ? preferred : safestCure(item.verbs)]),
  );
  return { ...runnablePart(ticket, wanted, converge), converge };
}

/** The plans by which a verb counts as one that can run. The first brings back all that it can. */
export function candidatePlans(ticket: PlannedTicket, items: readonly TicketItem[]): OfferedPlan[] {
  const cureOrForget = (item: TicketItem): Verb => {
    const cure = safestCure(item.verbs);
    return cure === 'leave' && item.verbs.includes('forget') ? 'forget' : cure;
  };
  return [
    planPreferring(ticket, items, 'restore', 'deploy'),
    { ...runnablePart(ticket, new Map(items.map((item) => [item, cureOrForget(item)])), 'now'), converge: 'now' },
    planPreferring(ticket, items, 'forget', 'deploy'),
    planPreferring(ticket, items, 'forget', 'now'),
    planPreferring(ticket, items, 'accept', 'deploy'),
  ];
}

/** The items with only the verbs that some plan can run, each with its steps, and with the recommended one. */
export function offerWhatCanRun(
  ticket: PlannedTicket,
  items: readonly TicketItem[],
  resourceCount: number,
): TicketItem[] {
  const plans = candidatePlans(ticket, items).map((offered) => ({
    ...offered,
    planned: new Map(offered.plan.items.map((item) => [item.logicalId, item])),
  }));
  const onTicket = new Set(idsOf(items));
  const recommended = recommendedVerbs(ticket, items);
  return items.map((item) => {
    const { logicalId } = item;
    // Beside the verb itself, this says why it takes a rebuild.
    const notByName = item.withheld.find(({ verb }) => verb === 'recreate' && item.verbs.includes(verb));
    const offer: TicketItem = {
      ...item,
      verbs: [],
      steps: {},
      withheld: item.withheld.filter((one) => one !== notByName),
    };
    for (const verb of item.verbs) {
      const planned = plans.find(({ verbs }) => verbs.get(item) === verb)?.planned.get(logicalId);
      const problem = plans.map(({ dropped }) => dropped.get(logicalId)).find((one) => one?.verb === verb);
      if (problem && !planned) {
        offer.withheld.unshift(verb === 'recreate' && notByName ? rootCause(notByName, problem) : problem);
        continue;
      }
      offer.verbs.push(verb);
      offer.steps[verb] = stepsOf(verb, planned, { ticket, onTicket, isLastResource: resourceCount === items.length });
      if (verb === 'recreate' && notByName) offer.steps[verb].push(`It is rebuilt because ${notByName.explanation}`);
    }
    return { ...offer, recommended: recommended.get(item) ?? 'leave' };
  });
}

const OF_READERS = ['live-dependants', 'would-replace-data', 'imported-output', 'unprotected-removal'];

/** Under its old name the resource would trouble no reader, so the property that rules that out is the reason. */
function rootCause(notByName: Deferral, problem: Deferral): Deferral {
  if (!OF_READERS.includes(problem.reason)) return problem;
  return { ...notByName, explanation: `${notByName.explanation} Nor can it be rebuilt: ${problem.explanation}` };
}

/** What may be approved by the digest alone: it forgets nothing, and gives nothing live a new identity. */
function recommendedVerbs(ticket: PlannedTicket, items: readonly TicketItem[]): Map<TicketItem, Verb> {
  // What an unfinished repair left lacks settings, which adopting it would not give it.
  const needsName = ({ verdict, facts }: TicketItem) => verdict === 'unfinished' || facts.caution !== undefined;
  const wanted = new Map(items.map((item) => [item, needsName(item) ? 'leave' : safestCure(item.verbs)]));
  const { verbs, plan } = runnablePart(ticket, wanted, 'deploy');
  const deleted = new Set(idsOf(items).map((logicalId) => `${ticket.stackPath}/${logicalId}`));
  const losesIdentity = ({ stackPath, logicalId, resourceType, effect }: AffectedReader) =>
    effect !== 'updated' && CARRY_IDENTITY.test(resourceType) && !deleted.has(`${stackPath}/${logicalId}`);
  const unwise = new Set(idsOf(plan.items.filter((item) => consequencesOf(item)?.readers.some(losesIdentity))));
  const cautious = new Map([...verbs].map(([item, verb]) => [item, unwise.has(item.logicalId) ? 'leave' : verb]));
  return runnablePart(ticket, cautious, 'deploy').verbs;
}
