import { digestOf } from '../model/digest.ts';
import { HOUR_MS } from '../model/durations.ts';
import { type Finding, identityOf } from '../model/finding.ts';
import { rootIdOf, type Stack } from '../model/stack.ts';
import type { Deferral, Ticket } from '../model/ticket.ts';
import { issueTicket } from '../plans/tickets/issue.ts';
import type { FindingsRecord } from '../records/findings.ts';
import { lastIncidentOf } from '../records/incidents.ts';
import { lockHolder } from '../records/locks.ts';
import { readTicket } from '../records/tickets.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { versionOf } from './read-stack.ts';
import type { ScanRun } from './run.ts';

export interface Offer {
  ticket?: Ticket;
  deferrals: Deferral[];
  /** What to store, so that the next scan can make the same offer without reading the template. */
  memo?: FindingsRecord['offer'];
}

// An offer also rests on what no stack's version shows, such as backups and other people's change sets.
const MEMO_LIFETIME_MS = 6 * HOUR_MS;

/** The stack's ticket and deferrals. A scan of a whole place reuses the last ones while nothing they rest on has moved. */
export async function makeOffer(
  stack: Stack,
  findings: Finding[],
  last: FindingsRecord['offer'],
  deployed: () => Promise<DeployedStack>,
  run: ScanRun,
): Promise<Offer> {
  const operation = await lockHolder(rootIdOf(stack), run.store).catch(() => ({ id: 'unreadable', phase: '' }));
  const rootStatus = stack.rootId && run.listing?.get(stack.rootId)?.status;
  const facts = findings.map((one) => [
    identityOf(one),
    one.reversal,
    one.recoverableUntil,
    one.dependants,
    one.wayOut,
  ]);
  const [incident, rights] = await Promise.all([lastIncidentOf(stack, run.store), run.cloud.repairRights?.()]);
  const basis = digestOf([
    versionOf(stack),
    rootStatus,
    incident,
    rights?.templateBucket,
    operation?.id,
    operation?.phase,
    facts,
  ]).slice(0, 16);
  const memo = last?.basis === basis && run.clock.now() < last.madeAt + MEMO_LIFETIME_MS ? last : undefined;
  const templateText = run.request.templateText ?? run.request.deployedTemplates?.get(findings[0]?.stackPath ?? '');
  if (memo && run.listing && templateText === undefined) {
    const ticket = memo.digest === undefined ? undefined : await openTicket(memo.digest, run);
    if (ticket?.digest === memo.digest) return { ticket, deferrals: memo.deferrals, memo };
  }
  const { ticket, deferrals } = await issueTicket(await deployed(), findings, run, templateText);
  const madeAt = memo?.madeAt ?? run.clock.now();
  return { ticket, deferrals, memo: { basis, madeAt, digest: ticket?.digest, deferrals } };
}

async function openTicket(digest: string, run: ScanRun): Promise<Ticket | undefined> {
  const view = await readTicket(digest, run).catch(() => undefined);
  if (view?.state !== 'open') return undefined;
  const { state: _, ...ticket } = view;
  return ticket;
}
