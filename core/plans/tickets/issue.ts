import pMap from 'p-map';
import { isNewAttribute } from '../../catalog/types.ts';
import { cureStepsOf, listedCure } from '../../model/cure.ts';
import { operationInFlight } from '../../model/deferrals.ts';
import { HOUR_MS } from '../../model/durations.ts';
import { UnwedgeError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { idsOf } from '../../model/operation.ts';
import type { Clock } from '../../model/ports/clock.ts';
import { isoNow } from '../../model/ports/clock.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Store } from '../../model/ports/store.ts';
import type { Stack } from '../../model/stack.ts';
import { isInProgress, isStable, lastChangedAt } from '../../model/stack.ts';
import { stackLabelsOf } from '../../model/stack-labels.ts';
import type { Deferral, Ticket, TicketItem } from '../../model/ticket.ts';
import type { WayOut } from '../../model/way-out.ts';
import { lastIncidentOf } from '../../records/incidents.ts';
import { lockHolder } from '../../records/locks.ts';
import { schemaCache } from '../../records/schemas.ts';
import { withdrawCurrentTicket } from '../../records/tickets.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { familyOf } from '../../stacks/family.ts';
import { statusDeferral } from '../../stacks/status.ts';
import type { Reference } from '../../template/references.ts';
import { withDistinctNames } from '../consent/review.ts';
import type { PlannedTicket } from '../plan.ts';
import { stackFingerprint, ticketDigest } from './digest.ts';
import { updateObstacle } from './edit-obstacle.ts';
import { deletedItems, namesakeItems } from './items.ts';
import { markerDeferrals } from './markers.ts';
import { modifiedItems } from './modified-items.ts';
import { newIdTracer } from './new-id.ts';
import { candidatePlans, hasVerbs, offerWhatCanRun, planPreferring } from './offer.ts';
import { tryOnPaper } from './on-paper.ts';
import { pinReferences } from './pins.ts';
import { withOtherStacks } from './protections.ts';
import { absentInReachedStacks } from './reached-stacks.ts';
import type { Situation } from './situation.ts';
import { isNamesake, readSituation } from './situation.ts';
import { storeTicket } from './store-ticket.ts';
import { stuckItem } from './stuck-item.ts';
import { withinRights } from './within-rights.ts';

/** Long enough for a weekend. A scan renews an expired ticket whose facts still hold. */
const TICKET_LIFETIME_MS = 72 * HOUR_MS;

type Ports = { cloud: Cloud; store: Store; clock: Clock };

interface Issued {
  ticket?: Ticket;
  deferrals: Deferral[];
}

/**
 * Stores the ticket for a stack's findings in place of its last one. With nothing to offer, it withdraws that one.
 * `givenText` is the file that a person says is the deployed template.
 */
export async function issueTicket(
  deployed: DeployedStack,
  findings: readonly Finding[],
  ports: Ports,
  givenText?: string,
): Promise<Issued> {
  const { ticket, deferrals } = await draftTicket(deployed, findings, ports, givenText);
  if (ticket) return { ticket: await storeTicket(ticket, ports), deferrals };
  await withdrawCurrentTicket(ports.store, deployed.stack.id);
  return { deferrals };
}

export const isRepairable = (finding: Finding): boolean => ticketable([finding]).length > 0;

/** What a ticket would list. Deletions come first and alone, so that their digest and consent rest on nothing else. */
export function ticketable(findings: readonly Finding[]): Finding[] {
  const namesakes = findings.filter(isNamesake);
  const modified = findings.filter(({ verdict }) => verdict === 'modified');
  // A namesake's differences can be reverted once it is the stack's own.
  const isOfNamesakes = modified.every(({ logicalId }) => idsOf(namesakes).includes(logicalId));
  const confirmed = findings.filter(({ verdict }) => verdict === 'confirmed');
  const stuck = findings.filter(({ verdict, wayOut }) => verdict === 'stuck' && wayOut);
  // A repair of deletions would continue the rollback too, and fail on this cause. Only a restore cannot wait.
  const isAhead = stuck[0]?.wayOut?.verb === 'continue-rollback' && !confirmed.some(({ reversal }) => reversal);
  if (confirmed.length > 0 && !isAhead) return confirmed;
  if (stuck.length > 0) return stuck;
  return isOfNamesakes ? namesakes : modified;
}

async function draftTicket(
  deployed: DeployedStack,
  findings: readonly Finding[],
  ports: Ports,
  givenText?: string,
): Promise<Issued> {
  const { cloud, store, clock } = ports;
  const [first] = ticketable(findings);
  if (!first) return { deferrals: [] };
  if (first.wayOut) return draftWayOut(deployed, first, first.wayOut, ports);
  const situation = await readSituation(deployed, findings, cloud, givenText);
  const obstacles = await stackObstacles(situation, store);
  if (obstacles) return { deferrals: obstacles };

  const { stack, template } = deployed;
  const { stackId, stackPath } = first;
  const { candidates, pins } = await candidatesFor(first, findings, situation, ports);
  const failedRollback = first.verdict === 'confirmed' ? situation.failedRollback : undefined;
  const known: Ticket['facts'] = {
    ...(await versionFacts(deployed, store)),
    failedRollback,
    leavesRootIn: failedRollback || isStable(situation.root.status) ? undefined : situation.root.status,
  };
  const noUpdate = updateObstacle(situation, { stackId, logicalId: first.logicalId });
  const updates = noUpdate
    ? { noUpdate }
    : await tryOnPaper(situation, candidatePlans({ stackId, stackPath, facts: known }, candidates), pins, cloud);
  const planned = { stackId, stackPath, facts: { ...known, ...updates } };
  const { items: judged, withNeeds } = await withinRights(planned, candidates, deployed, cloud);
  const facts = { ...planned.facts, waitsFor: await stackToWaitFor(planned, judged, deployed, cloud) };
  const offered = offerWhatCanRun({ ...planned, facts }, judged, Object.keys(template.Resources).length).map(withNeeds);
  const hopeless = offered.filter((item) => !hasVerbs(item));
  const deferrals = hopeless.flatMap(({ withheld }) => withheld);
  const items = await pMap(offered.filter(hasVerbs), (item) => withOtherStacks(item, deployed, cloud));
  if (items.length === 0) return { deferrals };

  const beyondRepair = hopeless.map(({ logicalId, resourceType, physicalId, facts }) => ({
    logicalId,
    resourceType,
    physicalId,
    facts,
  }));
  return { ticket: ticketOf(first, stack, items, { ...facts, beyondRepair }, clock), deferrals };
}

/** Only a warning: the repair looks again before it writes, so a read that fails here withholds no ticket. */
async function stackToWaitFor(ticket: PlannedTicket, items: TicketItem[], deployed: DeployedStack, cloud: Cloud) {
  const { plan } = planPreferring(ticket, items, 'restore', 'deploy');
  try {
    for await (const { path, absent } of absentInReachedStacks(plan.items, { deployed, path: ticket.stackPath }, cloud))
      return { stackPath: path, logicalIds: idsOf(absent) };
  } catch (error) {
    if (!(error instanceof UnwedgeError)) throw error;
  }
  return undefined;
}

const versionFacts = async ({ stack, templateText }: DeployedStack, store: Store): Promise<Ticket['facts']> => ({
  fingerprint: await stackFingerprint(stack, templateText),
  changedAt: lastChangedAt(stack),
  lastIncident: await lastIncidentOf(stack, store),
});

async function draftWayOut(deployed: DeployedStack, finding: Finding, wayOut: WayOut, ports: Ports): Promise<Issued> {
  const { cloud, store, clock } = ports;
  const holder = await lockHolder(finding.rootStackId, store);
  if (holder) return { deferrals: [operationInFlight(finding, holder)] };
  const facts = await versionFacts(deployed, store);
  const rights = (await cloud.repairRights?.()) ?? { allowIam: true };
  const offer = await stuckItem(finding, wayOut, { ticket: { ...finding, facts }, deployed, rights });
  if ('obstacle' in offer) return { deferrals: [offer.obstacle] };
  return { ticket: ticketOf(finding, deployed.stack, [offer.item], facts, clock), deferrals: [] };
}

function ticketOf(first: Finding, stack: Stack, items: TicketItem[], facts: Ticket['facts'], clock: Clock) {
  const [ticket] = withDistinctNames([
    {
      digest: ticketDigest({ stackId: stack.id, facts, items }),
      ...stackLabelsOf(first),
      stackStatus: stack.status,
      items: items.sort((a, b) => Number(b.facts.recoverable) - Number(a.facts.recoverable)),
      facts,
      createdAt: isoNow(clock),
      expiresAt: new Date(clock.now() + TICKET_LIFETIME_MS).toISOString(),
    },
  ]);
  return ticket;
}

/** The items of the kind that `first` is of, before they are held against each other. */
async function candidatesFor(first: Finding, findings: readonly Finding[], situation: Situation, ports: Ports) {
  const { deployed, confirmed, namesakes } = situation;
  const { stacks } = ports.cloud;
  const schemaOf = schemaCache(ports);
  if (first.verdict === 'modified') return { candidates: await modifiedItems(deployed, findings, schemaOf), pins: [] };

  const isOnDeletions = first.verdict === 'confirmed';
  const types = new Map((isOnDeletions ? confirmed : namesakes).map((one) => [one.logicalId, one.resourceType]));
  const isDead = (reference: Reference) => {
    const type = types.get(reference.logicalId);
    return type !== undefined && (isOnDeletions || isNewAttribute(type, reference));
  };
  const pinning = await pinReferences(deployed, isDead, { stacks, schemaOf });
  const trace = newIdTracer(
    { deployed, path: first.stackPath },
    { family: familyOf(deployed, stacks), stacks, schemaOf },
  );
  const sources = { ...ports, pinning, trace };
  return { candidates: await (isOnDeletions ? deletedItems : namesakeItems)(situation, sources), pins: pinning.pins };
}

/** A deferral for each confirmed deletion when something else is at work on the stack. */
async function stackObstacles({ deployed, root, confirmed }: Situation, store: Store): Promise<Deferral[] | undefined> {
  const stackId = deployed.stack.id;
  const holder = await lockHolder(root.id, store);
  const marked = holder ? [] : await markerDeferrals(deployed, confirmed, store);
  const busy = [root, deployed.stack].find(({ status }) => isInProgress(status));
  const shared = holder
    ? operationInFlight({ stackId }, holder)
    : (marked[0] ?? (busy && statusDeferral(root.id, busy.status)));
  if (!shared) return undefined;
  return confirmed.map(({ stackName, logicalId, physicalId, reversal, recoverableUntil }) => {
    const deferral = marked.find((one) => one.logicalId === logicalId) ?? shared;
    const deadline = recoverableUntil ? ` before ${recoverableUntil}` : '';
    const urgent = reversal ? [`To keep ${logicalId}, do not wait for this: call ${reversal}${deadline}.`] : [];
    const cure = listedCure([...(cureStepsOf(deferral) ?? []), ...urgent]);
    return { ...deferral, stackName, logicalId, physicalId, ...cure };
  });
}
