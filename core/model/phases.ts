/** The phases in which a worker acts, in order. An operation passes over those that its plan does not need. */
export const WORKING_PHASES = [
  'capturing',
  'restoring',
  'recreating',
  'adopting',
  'continuing-rollback',
  'rolling-back',
  'checking-root',
  'flipping',
  'removing',
  'redeploying',
  'updating-root',
  'accepting',
  'reverting',
  'verifying',
  'recovering',
] as const;
export type WorkingPhase = (typeof WORKING_PHASES)[number];

/** Open, with no worker: the stack stays locked until a deploy, a `resume` or an `abandon`. */
const RESTING_PHASES = ['flip-applied', 'stopped'] as const;
const CLOSED_PHASES = ['completed', 'refused', 'superseded', 'failed', 'abandoned'] as const;
export type ClosedPhase = (typeof CLOSED_PHASES)[number];

export const PHASE_NAMES = [...WORKING_PHASES, ...RESTING_PHASES, ...CLOSED_PHASES] as const;
export type Phase = (typeof PHASE_NAMES)[number];

/** A phase that has waited for AWS for `patienceMinutes` on end stops, and can be resumed. */
export const PHASES: Record<Phase, { summary: string; patienceMinutes?: number }> = {
  capturing: { summary: 'Checking the ticket against the stack, and saving its state' },
  restoring: { summary: 'Cancelling pending deletions', patienceMinutes: 10 },
  recreating: { summary: 'Creating resources again under their names', patienceMinutes: 20 },
  adopting: { summary: "Recording what was made again by hand as the stack's own" },
  'checking-root': { summary: 'Checking that the root stack can be updated', patienceMinutes: 30 },
  'continuing-rollback': { summary: 'Continuing the failed rollback', patienceMinutes: 90 },
  'rolling-back': { summary: 'Rolling the stuck stack back', patienceMinutes: 200 },
  flipping: { summary: 'Preparing the template, so that the removal destroys nothing', patienceMinutes: 30 },
  removing: { summary: 'Removing the deleted resources from the stack', patienceMinutes: 30 },
  redeploying: { summary: 'Deploying the original template again', patienceMinutes: 90 },
  'updating-root': { summary: 'Updating the root stack, so that new Outputs reach their readers', patienceMinutes: 90 },
  verifying: { summary: 'Checking that each resource is as promised', patienceMinutes: 90 },
  recovering: { summary: 'Bringing the stack back to a status that takes a deploy', patienceMinutes: 90 },
  accepting: { summary: 'Recording the accepted changes as exceptions' },
  reverting: { summary: 'Setting the changed properties back', patienceMinutes: 30 },
  'flip-applied': { summary: 'Waiting for the deploy that removes the forgotten resources' },
  stopped: { summary: 'Stopped until it is resumed or abandoned' },
  completed: { summary: 'Done' },
  refused: { summary: 'Ended before it changed anything' },
  superseded: { summary: 'Ended because the stack or a resource changed under it' },
  failed: { summary: 'Ended with part of its work done' },
  abandoned: { summary: 'Given up by a person' },
};

export const isWorking = (phase: Phase): phase is WorkingPhase => WORKING_PHASES.some((name) => name === phase);

export const isClosed = (phase: Phase): phase is ClosedPhase => CLOSED_PHASES.some((name) => name === phase);

/** What one `advance` tells its driver. It holds names and numbers only, so it may pass between states. */
export interface Progress {
  phase: Phase;
  next: 'continue' | 'wait' | 'stop';
  waitSeconds: number;
}
