import { hasCode, type UnwedgeError } from '../model/errors.ts';
import { allow, type Grant } from '../model/grant.ts';
import type { Place } from '../model/place.ts';
import type { AccessAnswer, AccessQuestion, AccessSimulator } from '../model/ports/access.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { NESTED_STACK_TYPE } from '../model/stack.ts';
import { simulateAll, subjectOf } from '../plans/access/simulation.ts';
import { repairRoleStatements } from '../repair/session-policy.ts';
import { checkStacksWithoutRole } from './no-service-role.ts';
import { grantsAddedBy, probeGrants, stackReadGrants } from './policies.ts';
import type { DoctorCheck } from './report.ts';

export interface Intent {
  /** Whether the rights to repair count as needed. */
  repair?: boolean;
  templateBucket?: string;
}

interface Group {
  name: string;
  /** The policy in docs/policies that holds it. */
  policy: string;
  needed: boolean;
  grants: Grant[];
}

type Answered = { grant: Grant; answerTo: (action: string) => AccessAnswer };

function groupsFor({ repair = false, templateBucket }: Intent, place: Place): Group[] {
  const generic = [allow(['cloudformation:GetResource'], ['*'])];
  const staging = grantsAddedBy({ templateBucket }, place);
  return [
    { name: 'read-stacks', policy: 'read', needed: true, grants: stackReadGrants() },
    { name: 'probe-resources', policy: 'read', needed: true, grants: probeGrants() },
    { name: 'cloud-control', policy: 'cloud-control-*', needed: false, grants: generic },
    { name: 'repair', policy: 'repair', needed: repair, grants: repairRoleStatements(place, {}) },
    { name: 'repair-iam', policy: 'repair-iam', needed: false, grants: grantsAddedBy({ allowIam: true }, place) },
    { name: 'template-bucket', policy: 'template-bucket', needed: true, grants: staging },
  ].filter(({ grants }) => grants.length > 0);
}

/** Only reads. What a real read shows outranks what the simulator says. */
export async function checkPermissions(
  intent: Intent,
  cloud: Cloud,
  simulator: AccessSimulator,
): Promise<DoctorCheck[]> {
  const groups = groupsFor(intent, cloud.place);
  const questions = groups.flatMap(({ grants }) => grants).map((grant) => questionAbout(grant, cloud.place));
  const [tried, { answers, refusal }] = await Promise.all([tryReads(cloud), simulateAll(questions, simulator)]);

  function answer(grant: Grant): Answered {
    const simulated = answers.get(subjectOf(questionAbout(grant, cloud.place)));
    return { grant, answerTo: (action) => combined(tried.get(action), simulated?.get(standInFor(action))) };
  }
  const checks = groups.map((group) => checkOf(group, group.grants.map(answer), refusal));
  return intent.repair ? [...checks, ...(await checkStacksWithoutRole(cloud, simulator))] : checks;
}

/** A real denial of what the policies allow comes from elsewhere, and no grant cures it. */
function combined(tried: AccessAnswer | undefined, simulated: AccessAnswer = 'unknown'): AccessAnswer {
  if (tried === 'not-granted' && (simulated === 'allowed' || simulated === 'barred')) return 'barred';
  return tried ?? simulated;
}

function checkOf({ name, policy, needed, grants }: Group, answered: Answered[], refusal?: UnwedgeError): DoctorCheck {
  const grantsAnswered = (wanted: AccessAnswer) =>
    answered
      .map(({ grant, answerTo }) => ({ ...grant, Action: grant.Action.filter((one) => answerTo(one) === wanted) }))
      .filter(({ Action }) => Action.length > 0);
  const grant = grantsAnswered('not-granted');
  const barred = actionsOf(grantsAnswered('barred'));
  const unknownActions = actionsOf(grantsAnswered('unknown'));
  const denied = new Set([...actionsOf(grant), ...barred]).size;
  const total = actionsOf(grants).length;

  if (denied > 0) {
    const cures = [
      grant.length > 0 && `Attach docs/policies/${policy}.json.`,
      barred.length > 0 &&
        `Lift the explicit denial, boundary, session policy or service control policy on ${barred.join(', ')}.`,
    ];
    const cure = cures.filter(Boolean).join(' ');
    const untold = unknownActions.length > 0 ? ` Cannot tell for ${unknownActions.length} more.` : '';
    const detail = `Denied: ${denied} of ${total}.${untold}`;
    return { name, needed, status: 'missing', detail, cure, grant, unknownActions };
  }
  if (unknownActions.length === 0) return { name, needed, status: 'ok', detail: `Allowed: ${total} of ${total}.` };
  const why = refusal?.message ?? "IAM's simulator cannot decide them without a real request.";
  const detail = `Cannot tell for ${unknownActions.length} of ${total}: ${why}`;
  return { name, needed, status: 'unknown', detail, cure: refusal?.cure, unknownActions };
}

const actionsOf = (grants: Grant[]): string[] => [...new Set(grants.flatMap(({ Action }) => Action))];

/** IAM's simulator takes no wildcard in an action, so one action that Unwedge calls is asked about in its place. */
const STAND_INS = new Map([
  ['kms:GenerateDataKey*', 'kms:GenerateDataKey'],
  ['dynamodb:Describe*', 'dynamodb:DescribeContinuousBackups'],
  ['ecr:Get*Policy', 'ecr:GetRepositoryPolicy'],
  ['iam:List*Role*', 'iam:ListRolePolicies'],
  ['logs:Tag*', 'logs:TagResource'],
  ['s3:GetBucket*', 's3:GetBucketTagging'],
  ['s3:Get*Configuration', 's3:GetEncryptionConfiguration'],
  ['s3:PutBucket*', 's3:PutBucketTagging'],
  ['s3:Put*Configuration', 's3:PutEncryptionConfiguration'],
  ['sns:List*', 'sns:ListTagsForResource'],
]);

const standInFor = (action: string): string => STAND_INS.get(action) ?? action;

/** Asks about the grant's first resource, with a made-up name for each wildcard. */
function questionAbout({ Action, Resource: [resource = '*'], Condition }: Grant, place: Place): AccessQuestion {
  const conditions = Object.entries({ ...Condition?.StringEquals, ...Condition?.StringLike, ...Condition?.Bool }).map(
    ([key, values]) => [
      key,
      // The only patterns are service endpoints, such as `lambda.*`.
      String([values].flat()[0]).replace('*', `${place.region}.amazonaws.com`),
    ],
  );
  return {
    actions: Action.map(standInFor).filter((action) => !action.includes('*')),
    resource: resource === '*' ? resource : resource.replaceAll('*', SAMPLE_NAME),
    context: { 'aws:RequestedRegion': place.region, ...Object.fromEntries(conditions) },
  };
}

/** Stands for any stack or resource. */
const SAMPLE_NAME = 'unwedge-doctor';

/** What real reads show, by action. They see what the simulator cannot, such as a session policy. */
async function tryReads({ stacks, trail }: Cloud): Promise<Map<string, AccessAnswer>> {
  const answers = new Map<string, AccessAnswer>();

  async function attempt<T>(action: string, read: () => Promise<T>): Promise<T | undefined> {
    try {
      const reply = await read();
      answers.set(action, 'allowed');
      return reply;
    } catch (error) {
      if (hasCode(error, 'AccessDenied')) answers.set(action, 'not-granted');
      else if (!hasCode(error, 'Throttled', 'Unreachable', 'AwsFailure')) throw error;
      return undefined;
    }
  }

  await Promise.all([
    attempt('cloudformation:DescribeStacks', () => stacks.describeStack(SAMPLE_NAME)),
    attempt('cloudformation:ListExports', () => stacks.listExports()),
    attempt('cloudtrail:LookupEvents', () => trail.findDeletion({ type: NESTED_STACK_TYPE, physicalId: SAMPLE_NAME })),
  ]);
  // Describing all stacks takes the right to list them as well.
  if (answers.get('cloudformation:DescribeStacks') !== 'allowed') return answers;
  const id = (await attempt('cloudformation:ListStacks', () => stacks.listStacks()))?.[0]?.id;
  if (id === undefined) return answers;
  await Promise.all([
    attempt('cloudformation:ListStackResources', () => stacks.listResources(id)),
    attempt('cloudformation:GetTemplate', () => stacks.getTemplate(id, 'Processed')),
    attempt('cloudformation:DescribeStackEvents', () => stacks.events(id)[Symbol.asyncIterator]().next()),
  ]);
  return answers;
}
