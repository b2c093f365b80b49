import type { ApiClient } from '../../adapters/api/client.ts';
import { ApiProblem } from '../../core/hub/api/problem.ts';
import { operationInFlight } from '../../core/model/deferrals.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Operation } from '../../core/model/operation.ts';
import { progressOf } from '../../core/model/operation.ts';
import { isClosed, isWorking } from '../../core/model/phases.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import type { NamedVerb } from '../../core/plans/consent/request.ts';
import type { ConsentOutcome } from '../../core/plans/consent/submit.ts';
import { type RepairRequest, repairThrough } from '../../core/repair/repair-stacks.ts';
import type { PhaseListener, RepairReport, ResumeReport } from '../../core/repair/report.ts';
import { resumeReportOf } from '../../core/repair/resume.ts';
import { gather } from './backend.ts';
import { pollService, type ServicePlace, scanThroughService } from './service-scan.ts';

type Request = Omit<RepairRequest, 'approver'> & { templateBucket: string | undefined };

export function repairThroughService(api: ApiClient, place: ServicePlace, request: Request): Promise<RepairReport> {
  if (request.templateText !== undefined || request.deployedTemplates || request.templateBucket !== undefined) {
    throw new UnwedgeError('BadInput', '--template and --template-bucket work with your own credentials only.', {
      cure: 'Leave out --api.',
    });
  }
  return repairThrough(request, {
    scan: () => scanThroughService(api, place, request),
    async openOperation(stack) {
      const { items } = await gather((cursor) => api('listOperations', { query: { stack, cursor } }));
      return items.find(({ phase }) => !isClosed(phase));
    },
    readTicket: (key) => api('getTicket', { key }),
    consent: (ticket, remediate) => consent(api, ticket, remediate, request),
    drive: (operation) => follow(api, operation, request.onPhase),
  });
}

export async function resumeThroughService(api: ApiClient, key: string, onPhase: PhaseListener): Promise<ResumeReport> {
  const before = await api('getOperation', { key });
  return resumeReportOf(
    isClosed(before.phase) ? before : await follow(api, await api('resumeOperation', { key }), onPhase),
  );
}

async function consent(
  api: ApiClient,
  ticket: Ticket,
  remediate: NamedVerb[],
  { converge, reason, acceptDays }: Request,
): Promise<ConsentOutcome> {
  try {
    const reply = await api('consent', { key: ticket.digest, body: { remediate, converge, reason, acceptDays } });
    if ('dryRun' in reply) throw new Error('The service took a consent for a dry run.');
    return 'phase' in reply ? { kind: 'accepted', operation: reply, isNew: true } : { kind: 'declined', ticket: reply };
  } catch (error) {
    if (!(error instanceof ApiProblem)) throw error;
    const { code, operationId, verdicts = [], deferrals = [] } = error.problem;
    if (code === 'StaleTicket') return { kind: 'stale', state: 'superseded' };
    if (code === 'ConsentRejected') return { kind: 'rejected', verdicts, problems: deferrals };
    if (code !== 'StackBusy' || !operationId) throw error;
    const operation = await api('getOperation', { key: operationId });
    return { kind: 'busy', operation, deferral: operationInFlight(ticket, operation) };
  }
}

function follow(api: ApiClient, started: Operation, onPhase?: PhaseListener): Promise<Operation> {
  let shown = progressOf(started);
  onPhase?.(started);
  async function read(): Promise<Operation> {
    const operation = await api('getOperation', { key: started.id });
    if (progressOf(operation) !== shown) onPhase?.(operation);
    shown = progressOf(operation);
    return operation;
  }
  return pollService(read, (operation) => !isWorking(operation.phase));
}
