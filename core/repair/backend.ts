import type { Converge, Operation } from '../model/operation.ts';
import type { Ticket } from '../model/ticket.ts';
import type { NamedVerb, Terms } from '../plans/consent/request.ts';
import { type ConsentOutcome, submitConsent } from '../plans/consent/submit.ts';
import { lockHolder } from '../records/locks.ts';
import { readTicket } from '../records/tickets.ts';
import type { ScanReport } from '../scan/report.ts';
import { scan } from '../scan/scan.ts';
import type { ScanRequest } from '../stacks/scan-request.ts';
import type { RepairPorts } from './ports.ts';
import { prepareRenewal, type Renewal } from './renewal.ts';
import type { PhaseListener } from './report.ts';
import { drive } from './resume.ts';
import { GIVEN_TEMPLATE } from './templates.ts';

export interface RepairRequest
  extends Terms,
    Pick<ScanRequest, 'targets' | 'stacks' | 'include' | 'properties' | 'ignore' | 'onProgress' | 'deployedTemplates'> {
  remediate: readonly NamedVerb[];
  /** If any is given, they must be exactly the digests of the tickets. */
  digests: readonly string[];
  /** Digests, or their first characters, of the tickets whose recommended plan is consented to. */
  approvals?: readonly string[];
  converge: Converge;
  /** The deployed template's true text, for one stack. */
  templateText?: string;
  approver: string;
  onPhase?: PhaseListener;
}

/** Where one request's repairs are carried out: in this process, or by the deployed service. */
export interface RepairBackend {
  scan(): Promise<ScanReport>;
  openOperation(rootStackId: string): Promise<Operation | undefined>;
  readTicket(digest: string): Promise<Ticket | undefined>;
  /** Takes the user's own reads of the stack, so the service has none. */
  prepareRenewal?(ticket: Ticket): Promise<Renewal>;
  consent(ticket: Ticket, remediate: NamedVerb[]): Promise<ConsentOutcome>;
  /** Gives the operation once it has no more work to do. */
  drive(operation: Operation): Promise<Operation>;
}

export function localRepairBackend(request: RepairRequest, ports: RepairPorts): RepairBackend {
  const { targets, stacks, include, properties, ignore, onProgress } = request;
  const { converge, approver, reason, acceptDays, templateText, deployedTemplates } = request;
  const { templateBucket } = ports.cloud.options;
  const templateSaver = (stackPath: string) => async (operationId: string) => {
    const text = templateText ?? deployedTemplates?.get(stackPath);
    if (text === undefined) return undefined;
    await ports.forensics.save(operationId, GIVEN_TEMPLATE, text);
    return GIVEN_TEMPLATE;
  };
  // Whoever holds the credentials to repair is the approver.
  const consentPorts = { ...ports, isApprover: () => true };
  return {
    scan: () =>
      scan({ targets, stacks, include, properties, ignore, onProgress, templateText, deployedTemplates }, ports),
    openOperation: (rootStackId) => lockHolder(rootStackId, ports.store),
    readTicket: (digest) => readTicket(digest, ports),
    prepareRenewal: (ticket) =>
      prepareRenewal(ticket, ports.cloud.stacks, () =>
        scan({ stacks: [ticket.stackId], properties, ignore, deployedTemplates }, ports),
      ),
    consent: ({ digest, stackPath }, remediate) =>
      submitConsent(
        {
          digest,
          remediate,
          converge,
          approver,
          reason,
          acceptDays,
          templateBucket,
          saveTemplate: templateSaver(stackPath),
        },
        consentPorts,
      ),
    drive: (operation) => drive(operation, ports, request.onPhase),
  };
}
