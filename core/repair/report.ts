import type { Operation } from '../model/operation.ts';
import type { Deferral, Ticket } from '../model/ticket.ts';
import type { NameVerdict } from '../plans/consent/review.ts';
import type { ScanReport } from '../scan/report.ts';

export type RepairResult =
  | 'no-confirmed-deletions'
  | 'destruction-consent-required'
  | 'drift-repair-applied'
  | 'drift-repair-partial'
  | 'drift-repair-deferred';

export interface RepairReport extends Pick<ScanReport, 'findings' | 'notChecked' | 'failures'> {
  result: RepairResult;
  /** As they stood before the repair. `consentName` is distinct across all of them. */
  tickets: Ticket[];
  /** A verdict per name. Empty when no consent was given. */
  consents: NameVerdict[];
  /** Digests that were given and match no ticket, and tickets' digests that were not given. */
  staleDigests: string[];
  /** Digests of the tickets that an `abort` declined. */
  declined: string[];
  /** Those that this run started, and open ones that the same consent started earlier. */
  operations: Operation[];
  deferrals: Deferral[];
  /** Something was consented to, and did not reach its planned end or left its stack stuck. */
  failed: boolean;
}

export interface ResumeReport {
  result: 'drift-resume-applied' | 'drift-repair-partial' | 'drift-repair-deferred';
  operation: Operation;
  deferrals: Deferral[];
  failed: boolean;
}

/** Told of each phase that an operation enters, the first one included, so that its id is known before any write. */
export type PhaseListener = (operation: Operation) => void;
