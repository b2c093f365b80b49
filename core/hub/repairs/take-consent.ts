import { isWorking } from '../../model/phases.ts';
import type { Ticket } from '../../model/ticket.ts';
import {
  type Consent,
  type ConsentIntent,
  type ConsentOutcome,
  type ConsentPorts,
  type ConsentRefusal,
  checkConsent,
  submitConsent,
} from '../../plans/consent/submit.ts';
import { announceStack } from '../lazy-announce.ts';
import type { Hub, Publisher, Workflows } from '../ports.ts';
import { type RepairBarrier, repairBarrier } from './repair-barrier.ts';

type Barred = { kind: 'barred'; barrier: RepairBarrier };
export type TakenConsent = ConsentOutcome | Barred;

export interface ConsentHub extends Hub {
  workflows: Pick<Workflows, 'startRepair'>;
  publisher: Publisher;
}

/** A consent that holds an abort, or that leaves everything, can only decline. */
export const onlyDeclines = (remediate: readonly { verb: string }[]): boolean =>
  remediate.some(({ verb }) => verb === 'abort') ||
  (remediate.length > 0 && remediate.every(({ verb }) => verb === 'leave'));

const barrierTo = (ticket: Ticket, { remediate }: Pick<Consent, 'remediate'>, hub: Hub) =>
  onlyDeclines(remediate) ? undefined : repairBarrier(ticket, hub);

/** What `takeConsent` would do, by the same checks and with no write. */
export async function tryConsent(
  ticket: Ticket,
  consent: Omit<Consent, 'digest'>,
  ports: Hub & ConsentPorts,
): Promise<ConsentIntent | ConsentRefusal | Barred> {
  const barrier = await barrierTo(ticket, consent, ports);
  return barrier ? { kind: 'barred', barrier } : checkConsent({ ...consent, digest: ticket.digest }, ports);
}

/** The one way from any of the service's front doors to a repair. */
export async function takeConsent(
  ticket: Ticket,
  consent: Omit<Consent, 'digest'>,
  ports: ConsentHub & ConsentPorts,
): Promise<TakenConsent> {
  const barrier = await barrierTo(ticket, consent, ports);
  if (barrier) return { kind: 'barred', barrier };
  const outcome = await submitConsent({ ...consent, digest: ticket.digest }, ports);
  if (outcome.kind === 'declined') await announceStack(ticket.stackId, {}, ports);
  if (outcome.kind === 'accepted' && isWorking(outcome.operation.phase)) {
    await ports.workflows.startRepair(outcome.operation.id, 'consent');
  }
  return outcome;
}
