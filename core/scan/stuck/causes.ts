import { type CureStep, cureStepsOf } from '../../model/cure.ts';
import type { FailureEvent } from '../../model/failure.ts';
import type { Finding } from '../../model/finding.ts';
import { someOf } from '../../model/phrases.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { isCustomResource, isInProgress } from '../../model/stack.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { cureForEvent } from '../reasons.ts';
import { CANCELLED } from '../suspects.ts';
import { ECS_SERVICE } from './containers.ts';
import { holders, importers, logGroup, nameOwner, stoppedTasks } from './details.ts';
import type { Setback } from './setbacks.ts';

/** All that a cause is recognised by. */
export interface Symptoms extends Setback {
  /** AWS's own words. They may be matched here, and must not be passed on. */
  reason: string;
  /** What fixed patterns have taken from them. */
  described: FailureEvent;
  deployed: DeployedStack | undefined;
  /** The scan's findings on the resource, and on what it reads or needs. */
  findings: Finding[];
  /** The secrets and images of its containers that are gone. */
  lacking: string[];
}

export interface Cause {
  name: string;
  meaning: string;
  matches(symptoms: Symptoms): boolean;
  /** Follows the resource's name. It is stored and sent to chat, as the advice is, so it quotes nothing. */
  summary(symptoms: Symptoms): string;
  advice(symptoms: Symptoms): CureStep[];
  /** Whether a rollback that is continued as things stand is bound to fail on it again. */
  failsAgain?(symptoms: Symptoms): boolean;
  /** Further reads, for `explain` alone. What they give can quote a secret. */
  details?(symptoms: Symptoms, cloud: Cloud): Promise<string[]>;
}

const OLD_STATE =
  /no longer (supported|available|valid)|(is|has been) (deprecated|retired)|end[- ]of[- ](life|support)|cannot (find upgrade|upgrade .* from|be (downgraded|decreased|reduced))|can't be (downgraded|decreased|reduced)|cannot downgrade|Unsupported Kubernetes minor version update|Invalid storage size|Cannot find version/i;
const NEVER_STABLE =
  /did not stabilize|Circuit Breaker|Exceeded attempts to wait|Failed to receive \d+ resource signal|Received (\d+ SUCCESS|FAILURE) signal|timed out waiting/i;
const HELD =
  /not empty|dependent object|has dependencies|still contains|in use|DependencyViolation|must (detach|delete|remove)/i;

const always = () => true;
const hasCode =
  (...wanted: string[]) =>
  ({ described }: Symptoms) =>
    wanted.some((code) => described.codes.includes(code));
const usualAdvice = ({ described }: Symptoms) => [cureForEvent(described) ?? []].flat();
const withVerdict = ({ findings }: Symptoms, wanted: Finding['verdict']) =>
  findings.filter(({ verdict }) => verdict === wanted);
/** Old archives are often pruned, and only a call that fetches the code fails of that. */
const dependenciesGone = (symptoms: Symptoms) =>
  withVerdict(symptoms, 'dependency-missing').filter(
    ({ missing }) => missing?.kind !== 'rollback-code' || /NoSuch|GetObject|S3 Error/.test(symptoms.reason),
  );
const missingOf = (symptoms: Symptoms) => [
  ...new Set([...dependenciesGone(symptoms).map(({ missing }) => missing?.id ?? ''), ...symptoms.lacking]),
];
const isSilent = (symptoms: Symptoms) => hasCode('ProviderSilent')(symptoms) || isInProgress(symptoms.event.status);

const UNKNOWN: Cause = {
  name: 'unknown',
  meaning: 'None of the other causes fits.',
  matches: always,
  summary: ({ event }) =>
    isInProgress(event.status) ? 'is still being worked on' : 'failed for a reason that Unwedge does not know',
  advice: () => [],
};

/** The first that matches is the cause. What a probe has proved comes before what a reason suggests. */
export const CAUSES: Cause[] = [
  {
    name: 'cancelled',
    meaning: 'Its update was cancelled.',
    matches: ({ reason }) => CANCELLED.test(reason),
    summary: () => 'was cancelled',
    advice: () => [],
  },
  {
    name: 'deleted',
    meaning: 'The resource, or one that it reads, was deleted outside CloudFormation.',
    matches(symptoms) {
      const isOwnFault = OLD_STATE.test(symptoms.reason) || hasCode('NameTaken', 'AlreadyExists')(symptoms);
      return withVerdict(symptoms, 'confirmed').some(
        (one) => !isOwnFault || one.logicalId === symptoms.event.logicalId,
      );
    },
    summary(symptoms) {
      const deleted = withVerdict(symptoms, 'confirmed').map(({ logicalId }) => logicalId);
      const subject = deleted.includes(symptoms.event.logicalId) ? '' : `needs ${someOf(deleted)}, which `;
      return `${subject}was deleted outside CloudFormation`;
    },
    advice: () => [],
    failsAgain: always,
  },
  {
    name: 'missing-dependency',
    meaning: "Something outside the stack is gone, such as a container's secret or image.",
    matches: (symptoms) => missingOf(symptoms).length > 0,
    summary: (symptoms) => `needs ${someOf(missingOf(symptoms))}, which is gone`,
    advice(symptoms) {
      const known = dependenciesGone(symptoms);
      const others = symptoms.lacking.filter((id) => !known.some(({ missing }) => missing?.id === id));
      return [
        ...known.flatMap((finding) => cureStepsOf(finding) ?? []),
        ...others.map((id) => `Bring ${id} back under that name, or deploy with another in its place.`),
      ];
    },
    failsAgain: always,
    details: stoppedTasks,
  },
  {
    name: 'denied',
    meaning: 'The deploy was denied an action. The finding names it and the role.',
    // A provider's own denial is quoted in its answer, and is not the deploy's.
    matches: (symptoms) => hasCode('AccessDenied')(symptoms) && !/from custom resource/.test(symptoms.reason),
    summary: ({ described: { deniedAction = 'a call', deniedRole } }) =>
      `was denied ${deniedAction}${deniedRole ? ` as ${deniedRole}` : ''}`,
    advice: ({ described: { deniedAction = 'that call', deniedRole = 'the role that deploys' } }) => [
      `Allow ${deniedAction} to ${deniedRole}.`,
    ],
  },
  {
    name: 'custom-resource',
    meaning: "A custom resource's provider failed, or did not answer.",
    matches: ({ event }) => isCustomResource(event.type),
    summary: (symptoms) => `is a custom resource whose provider ${isSilent(symptoms) ? 'has not answered' : 'failed'}`,
    advice: (symptoms) => [
      isSilent(symptoms)
        ? "Read the provider's log. It must answer even when it fails, and needs a route to S3 for that. ServiceTimeout shortens the hour that CloudFormation waits."
        : "Read the provider's log, and mend the provider.",
    ],
    failsAgain: isSilent,
    details: logGroup,
  },
  {
    name: 'export-in-use',
    meaning: 'Another stack imports an export that would change or go.',
    matches: hasCode('ExportInUse'),
    summary: () => 'would change or remove an export that another stack imports',
    advice: usualAdvice,
    details: importers,
  },
  {
    name: 'name-taken',
    meaning: 'A resource or export of that name exists already.',
    matches: hasCode('NameTaken', 'AlreadyExists'),
    summary: () => 'wants a name that is taken',
    advice: usualAdvice,
    details: nameOwner,
  },
  {
    name: 'deletion-blocked',
    meaning: 'The resource cannot be deleted while something is in it or uses it.',
    matches: ({ event, reason }) => event.status.startsWith('DELETE_') && (HELD.test(reason) || reason === ''),
    summary: () => 'cannot be deleted while something is in it or uses it',
    advice: () => ['Take away what holds it, once you know that nobody needs that.'],
    details: holders,
  },
  {
    name: 'invalid-state',
    meaning: 'AWS no longer accepts one of its settings, such as a retired runtime.',
    matches: ({ reason }) => OLD_STATE.test(reason),
    summary: () =>
      'is to get a setting that AWS no longer accepts for it, such as a retired runtime or an older version',
    advice: () => ['Give it a current value in your next deploy.'],
    failsAgain: always,
  },
  {
    name: 'unusable-dependency',
    meaning: "A role cannot be assumed, or a secret's key or a stream is not found.",
    matches: hasCode('RoleNotAssumable', 'SecretKeyNotFound', 'StreamNotFound'),
    summary: () => 'needs something that it cannot use',
    advice: usualAdvice,
  },
  {
    name: 'never-stable',
    meaning: 'The resource did not start, signal or pass its health check.',
    matches: (symptoms) =>
      NEVER_STABLE.test(symptoms.reason) ||
      hasCode('NotStabilized')(symptoms) ||
      (symptoms.event.type === ECS_SERVICE && isInProgress(symptoms.event.status)),
    summary: () => 'has not become stable',
    advice: () => ['Mend what keeps it from starting or from passing its health check.'],
    details: stoppedTasks,
  },
  UNKNOWN,
];

export const causeOf = (symptoms: Symptoms): Cause => CAUSES.find(({ matches }) => matches(symptoms)) ?? UNKNOWN;
