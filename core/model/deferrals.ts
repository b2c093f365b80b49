import type { Operation } from '../model/operation.ts';
import { nameOfStack, placeOfStack } from '../model/place.ts';
import type { Deferral } from '../model/ticket.ts';
import type { Verb } from '../model/verbs.ts';
import { type Command, type CureStep, commandIn, cureStepsOf, listedCure, unwedgeIn } from './cure.ts';

export const DEFERRAL_REASONS = [
  'operation-in-flight',
  'foreign-operation',
  'marker-not-adoptable',
  'stack-busy',
  'stack-status',
  'nested-stack',
  'generated-resource',
  'owned-stack',
  'dependency-missing',
  'still-recoverable',
  'backup-exists',
  'backup-unknown',
  'unresolved-property',
  'unsupported-property',
  'conflicting-verbs',
  'nothing-recommended',
  'live-dependants',
  'would-replace-data',
  'protection-at-risk',
  'imported-output',
  'unprotected-removal',
  'awaiting-approver',
  'stale-ticket',
  'absence-unproved',
  'resource-is-back',
  'name-taken',
  'no-longer-recoverable',
  'iam-not-enabled',
  'no-service-role',
  'non-ascii-template',
  'template-mismatch',
  'template-not-editable',
  'template-too-large',
  'change-set-waiting',
  'change-set-failed',
  'unplanned-change',
  'edit-not-seen',
  'ssm-value-moved',
  'stack-changed',
  'retain-stripped',
  'forensics-missing',
  'repairs-stopped',
  'deletions-first',
  'not-compared',
  'needs-replacement',
  'could-lose-data',
  'write-only-values',
  'revert-not-permitted',
  'damaged-record',
  'aws-error',
  'timed-out',
  'update-rolled-back',
  'not-applied',
  'rollback-failed-again',
  'not-verified',
] as const;
export type DeferralReason = (typeof DEFERRAL_REASONS)[number];

export interface Subject {
  stackId: string;
  logicalId?: string;
  physicalId?: string;
  verb?: Verb;
}

export function defer(subject: Subject, reason: DeferralReason, explanation: string, cure: CureStep[]): Deferral {
  const { stackId, logicalId, physicalId, verb } = subject;
  return { stackName: nameOfStack(stackId), logicalId, physicalId, verb, reason, explanation, ...listedCure(cure) };
}

/** A step of a cure that is a command, in the stack's region. */
export const command = ({ stackId }: Subject, ...words: string[]) => commandIn(placeOfStack(stackId).region, ...words);

/** By the stack's id, so that under another account's credentials it reaches no namesake. `deploy` takes only a name. */
export function cloudFormationCommand(subject: Subject, action: string, ...words: string[]): Command {
  const stack = action === 'deploy' ? nameOfStack(subject.stackId) : subject.stackId;
  return command(subject, 'aws', 'cloudformation', action, '--stack-name', stack, ...words);
}

const unwedgeFor = ({ stackId }: Subject, ...words: string[]) => unwedgeIn(placeOfStack(stackId), ...words);

export const repairCommand = (subject: Subject, ...words: string[]): Command =>
  unwedgeFor(subject, 'repair', '--stack', nameOfStack(subject.stackId), ...words);

export const explainCommand = (subject: Subject): Command =>
  unwedgeFor(subject, 'explain', nameOfStack(subject.stackId));

export const preflightCommand = (subject: Subject): Command =>
  unwedgeFor(subject, 'preflight', '--stack', nameOfStack(subject.stackId), '--template', 'FILE');

export const resumeCommand = (operation: Subject & { id: string }): Command =>
  unwedgeFor(operation, 'resume', operation.id);

export const abandonCommand = (operation: Operation): Command => unwedgeFor(operation, 'abandon', operation.id);

export function removeInSource(subject: Subject, logicalIds: readonly string[]): CureStep[] {
  return [
    `Remove ${logicalIds.join(', ')} and every reference, Outputs included, from the template in one update. Check it first:`,
    preflightCommand(subject),
  ];
}

/**
 * A new logical id would take one deploy, but its cleanup deletes the new resource wherever a name or the properties
 * are the identity, as with a DNS record. And CloudFormation lets no custom resource change its `ServiceToken`.
 */
export const inTwoDeploys = (logicalId: string, where: string): string =>
  `In ${where}, remove ${logicalId}, write its last value in place of each reference, and deploy. Then put both back, and deploy again. If it provides a custom resource, declare the name that it had.`;

/** The two ways to close an open operation. */
export function stepsToClose(operation: Operation): CureStep[] {
  const forgotten = operation.items.filter(({ route }) => route === 'forget').map(({ logicalId }) => logicalId);
  const finish =
    operation.phase === 'flip-applied'
      ? removeInSource(operation, forgotten)
      : (cureStepsOf(operation.deferral) ?? ['If nothing is running it, finish it:', resumeCommand(operation)]);
  return [...finish, 'Or give it up, which changes nothing in AWS:', abandonCommand(operation)];
}

export function operationInFlight(subject: Subject, holder: Operation): Deferral {
  return defer(
    subject,
    'operation-in-flight',
    `Operation ${holder.id} on ${holder.stackPath} is open, and a root stack takes one at a time.`,
    [...stepsToClose(holder), 'Then:', repairCommand(subject)],
  );
}
