import type { CureStep } from '../model/cure.ts';
import { type DeferralReason, defer, repairCommand, resumeCommand } from '../model/deferrals.ts';
import { isOnProperties, type Operation } from '../model/operation.ts';
import type { Deferral } from '../model/ticket.ts';

/**
 * Ends a step early, from however deep. `retry` becomes `stop` after a few tries; `stop` keeps the consent for a
 * resume; `end` and `supersede` close the operation, so that going on takes a new ticket and a new consent.
 * `recover` stops once the operation's own failed rollback has been continued.
 */
export class Halt extends Error {
  readonly kind: 'retry' | 'stop' | 'recover' | 'end' | 'supersede';
  readonly deferral: Deferral;
  /** Journalled in the same write as the halt, so that no crash can part the two. */
  change: Partial<Operation> = {};

  constructor(kind: Halt['kind'], deferral: Deferral) {
    super(deferral.explanation);
    this.kind = kind;
    this.deferral = deferral;
  }

  after(change: Partial<Operation>): Halt {
    this.change = change;
    return this;
  }
}

/** A halt whose cure ends with the command that goes on from it. */
export function halt(
  operation: Operation,
  kind: Halt['kind'],
  reason: DeferralReason,
  explanation: string,
  ...cure: CureStep[]
): Halt {
  const anew = repairCommand(operation, ...(isOnProperties(operation) ? ['--properties'] : []));
  const onward = kind === 'retry' || kind === 'stop' ? resumeCommand(operation) : anew;
  return new Halt(kind, defer({ stackId: operation.stackId }, reason, explanation, [...cure, onward]));
}
