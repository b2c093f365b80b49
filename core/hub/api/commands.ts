import { hasLeftovers } from '../../model/operation.ts';
import { isClosed, isWorking } from '../../model/phases.ts';
import type { Place } from '../../model/place.ts';
import { readOperation } from '../../records/operations.ts';
import { readTicket } from '../../records/tickets.ts';
import { abandonOperation, reopenOperation } from '../../repair/control.ts';
import { isApprover } from '../approvers.ts';
import { setKillSwitch } from '../kill-switch.ts';
import { announceStack } from '../lazy-announce.ts';
import type { Hub, Publisher, Workflows } from '../ports.ts';
import { type RepairBarrier, repairBarrier } from '../repairs/repair-barrier.ts';
import { onlyDeclines, type TakenConsent, takeConsent, tryConsent } from '../repairs/take-consent.ts';
import { found } from './found.ts';
import type { Handlers } from './handler.ts';
import { ApiProblem } from './problem.ts';

const notAnApprover = () =>
  new ApiProblem(403, 'NotAnApprover', 'The caller is not an approver.', {
    cure: "Add the caller's role to approvers in the hub's configuration.",
  });

// One person can hold several IAM identities and a Slack one, and names their own role sessions. So none counts here.
const twoApproversNeeded = () =>
  new ApiProblem(403, 'TwoApproversNeeded', 'A repair needs two people, whom the API cannot tell apart.', {
    cure: 'Have two approvers consent in Slack.',
  });

const barred = ({ code, detail, cure }: RepairBarrier) => new ApiProblem(409, code, detail, { cure });

function refusal(outcome: Exclude<TakenConsent, { kind: 'accepted' | 'declined' }>): ApiProblem {
  switch (outcome.kind) {
    case 'forbidden':
      return notAnApprover();
    case 'barred':
      return barred(outcome.barrier);
    case 'unknown-ticket':
      return new ApiProblem(404, 'UnknownTicket', 'There is no such ticket.');
    case 'stale':
      return new ApiProblem(409, 'StaleTicket', `The ticket is ${outcome.state}.`, {
        cure: "Read the stack's current ticket, and consent to that.",
      });
    case 'busy':
      return new ApiProblem(409, 'StackBusy', outcome.deferral.explanation, { operationId: outcome.operation.id });
    case 'awaiting-approver':
      return new ApiProblem(409, 'AwaitingApprover', 'The consent is noted. Another approver must give the same one.');
    case 'rejected':
      return new ApiProblem(422, 'ConsentRejected', 'The consent does not fit the ticket. Nothing was changed.', {
        verdicts: outcome.verdicts,
        deferrals: outcome.problems,
      });
  }
}

/** Routes for approvers. They write to the journal and start executions, and reach no member account. */
export function commandHandlers(hub: Hub & { workflows: Workflows; publisher: Publisher }): Handlers<'consent'> {
  const approves = (caller: string) => isApprover(hub.config.approvers, caller);

  async function requireRepairs(place: Omit<Place, 'partition'>): Promise<void> {
    const barrier = await repairBarrier(place, hub);
    if (barrier) throw barred(barrier);
  }

  async function openOperationFor(caller: string, id: string) {
    if (!approves(caller)) throw notAnApprover();
    const operation = found('Operation', await readOperation(id, hub));
    if (isClosed(operation.phase)) throw new ApiProblem(409, 'OperationClosed', `The operation is ${operation.phase}.`);
    return operation;
  }

  return {
    async consent({ caller, key: digest, body }) {
      if (!approves(caller)) throw notAnApprover();
      const ticket = found('Ticket', await readTicket(digest, hub));
      if (hub.config.slack?.twoApprovers && !onlyDeclines(body.remediate)) throw twoApproversNeeded();
      const consent = { ...body, approver: caller };
      const ports = { ...hub, isApprover: approves };
      if (body.dryRun) {
        const tried = await tryConsent(ticket, consent, ports);
        if (!('ticket' in tried)) throw refusal(tried);
        // The words of a plan need the catalog of types, which a real consent need not wait for.
        const { previewOf } = await import('../../plans/consent/preview.ts');
        return { status: 200, body: previewOf(tried) };
      }
      const outcome = await takeConsent(ticket, consent, ports);
      if (outcome.kind === 'declined') return { status: 200, body: { ...outcome.ticket, state: ticket.state } };
      if (outcome.kind !== 'accepted') throw refusal(outcome);
      return { status: 202, body: outcome.operation };
    },

    async resumeOperation({ caller, key }) {
      await requireRepairs(await openOperationFor(caller, key));
      const operation = await reopenOperation(key, caller, hub);
      if (isWorking(operation.phase))
        await hub.workflows.startRepair(key, `resume ${operation.history.length} ${operation.updatedAt}`);
      return { status: 202, body: operation };
    },

    async abandonOperation({ caller, key }) {
      const { stackId } = await openOperationFor(caller, key);
      const operation = await abandonOperation(key, caller, hub);
      if (hasLeftovers(operation) && !(await repairBarrier(operation, hub))) {
        await hub.workflows.startRepair(key, 'abandon');
      }
      await announceStack(stackId, { operationId: key }, hub);
      return { status: 200, body: operation };
    },

    async setKillSwitch({ caller, body: { engaged } }) {
      if (!engaged && !approves(caller)) throw notAnApprover();
      return { status: 200, body: await setKillSwitch(engaged, caller, hub) };
    },
  };
}
