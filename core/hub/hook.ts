import * as z from 'zod';
import { safeTextOf, UnwedgeError } from '../model/errors.ts';
import { nameOfStack, placeOfStack } from '../model/place.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { discardingWrites } from '../model/ports/store.ts';
import { rootIdOf, type Stack } from '../model/stack.ts';
import { withinTime } from '../model/time-limit.ts';
import { COMPONENT_TAG, TOKEN_PREFIX } from '../model/tokens.ts';
import { preflight } from '../preview/preflight/preflight.ts';
import type { PreflightNote } from '../preview/preflight/report.ts';
import { ruleUnread } from '../preview/preflight/unread.ts';
import { passesFilter } from '../stacks/select.ts';
import { parseTemplate } from '../template/parse.ts';
import { isWatched } from './enrolment/roster.ts';
import type { Hub, Members } from './ports.ts';

const proofSchema = z.object({ accessKeyId: z.string(), secretAccessKey: z.string(), sessionToken: z.string() });

/** The account that these credentials belong to. */
export type AccountOf = (proof: z.infer<typeof proofSchema>, region: string) => Promise<string | undefined>;

type Ports = Hub & { members: Members; accountOf: AccountOf };

const requestSchema = z.object({
  /** Lambda does not say who invoked it, so the member sends a session of a role of its own that allows nothing. */
  proof: proofSchema,
  stackId: z.string().regex(/^arn:[\w-]+:cloudformation:[\w-]+:\d{12}:stack\/[\w-]+\/[\w-]+$/),
  changeSetId: z.string().nullish(),
  template: z.string(),
  previousTemplate: z.string(),
});

export type HookAnswer = { blocks: false } | { blocks: true; message: string };

const ALLOW: HookAnswer = { blocks: false };

const DATA_REASONS: PreflightNote['reason'][] = ['removal-destroys-data', 'data-in-doubt'];

// The member waits 22 seconds, some of which go to fetching the templates and to a cold start.
const PATIENCE_MS = 16_000;
// Reads that are under way need the rest.
const READING_MS = 14_000;

/** The pre-flight of an update that CloudFormation has begun and not yet acted on. An error passes it as not checked. */
export async function judgeDeploy(input: unknown, hub: Ports): Promise<HookAnswer> {
  const request = requestSchema.safeParse(input).data;
  if (!request) throw new UnwedgeError('BadInput', "The request is not a Hook's.");
  const { proof, stackId, changeSetId, template, previousTemplate } = request;
  // The name alone decides, because a repair from the CLI is in no journal of the hub's.
  if (changeSetId?.split('/')[1]?.startsWith(TOKEN_PREFIX)) return ALLOW;
  const place = placeOfStack(stackId);
  const watched = isWatched(place, hub);
  if (!(await watched.catch(() => true))) return ALLOW;
  if ((await hub.accountOf(proof, place.region)) !== place.account) {
    throw new UnwedgeError('AccessDenied', "The request does not come from the stack's account.");
  }

  // A stack that was not read is ruled on by its templates alone, which the request holds.
  let stack: Stack | undefined;
  const deadline = hub.clock.now() + READING_MS;
  const reading = async () => {
    await watched;
    const cloud = await hub.members.open(place);
    stack = await cloud.stacks.describeStack(stackId);
    return stack && isJudged(stack, hub) ? blockersOf(stack, { ...request, deadline }, cloud, hub) : [];
  };
  const blockers = await withinTime(PATIENCE_MS, reading(), giveUp).catch(async (error: unknown) => {
    const isExempt = stack ? !isJudged(stack, hub) : !passesFilter(hub.config.stacks)(nameOfStack(stackId));
    const unread = isExempt ? [] : await ruleUnread(stackId, [previousTemplate, template], safeTextOf(error));
    if (unread.length === 0) throw error;
    return unread;
  });
  return blockers.length === 0 ? ALLOW : { blocks: true, message: blockers.map(sentenceOf).join(' ') };
}

const isJudged = (stack: Stack, hub: Hub): boolean =>
  stack.status === 'UPDATE_IN_PROGRESS' &&
  !(COMPONENT_TAG in stack.tags) &&
  passesFilter(hub.config.stacks)(nameOfStack(rootIdOf(stack)));

function giveUp(): never {
  throw new UnwedgeError('Unreachable', 'Reading it took longer than CloudFormation waits for a Hook.');
}

async function blockersOf(
  stack: Stack,
  request: z.infer<typeof requestSchema> & { deadline: number },
  cloud: Cloud,
  hub: Hub,
) {
  if (await servesRepairOrRollback(stack, cloud)) return [];
  // What is seen through the pretence that the stack is at rest must not be remembered.
  const store = discardingWrites(hub.store);
  const ports = { cloud: beforeUpdate(cloud, stack, request.previousTemplate), store, clock: hub.clock };
  // A running update shows its new parameters.
  const { Parameters: declared } = parseTemplate(request.template);
  const parameters = stack.parameters.filter(({ key }) => key in declared);
  // Only a change set imports, and the Hook cannot read whether this one does. A nested stack is shown none.
  const importsExisting = Boolean(request.changeSetId) || stack.rootId !== undefined;
  const told = { parameters, importsExisting, ignore: hub.config.ignore, deadline: request.deadline };
  const report = await preflight(
    { stacks: [stack.id], templateText: request.template, ...told, leavesNestedUpdates: true },
    ports,
  );
  // An operation whose worker is down must not hold up deploys. A nested stack that may stay is asked again.
  const blockers = report.blockers.filter(({ stackName, reason }) =>
    stackName === stack.name ? reason !== 'operation-running' : DATA_REASONS.includes(reason),
  );
  const [unread] = report.unread;
  if (unread && blockers.length === 0)
    throw new UnwedgeError('AwsFailure', `${unread.stackPath}: ${unread.explanation}`);
  // It comes first, since CloudFormation cuts a long message short.
  return unread?.isPartlyRead ? [{ explanation: unread.explanation, cure: [] }, ...blockers] : blockers;
}

/** A nested stack is updated under no change set of Unwedge's, whatever its root is doing. */
async function servesRepairOrRollback({ rootId }: Stack, { stacks }: Cloud): Promise<boolean> {
  if (rootId === undefined) return false;
  if ((await stacks.describeStack(rootId))?.status.includes('ROLLBACK')) return true;
  for await (const { token } of stacks.events(rootId)) return token?.startsWith(TOKEN_PREFIX) ?? false;
  return false;
}

const sentenceOf = ({ explanation, cure }: Pick<PreflightNote, 'explanation' | 'cure'>): string =>
  [explanation, ...cure].join(' ');

/** Shows the stack at rest and on its own, with the template that made the resources it still has. */
function beforeUpdate(cloud: Cloud, stack: Stack, previousTemplate: string): Cloud {
  // Its parameters are the new ones already. Left unknown, they cannot point a probe at a name that never existed.
  const atRest: Stack = { ...stack, status: 'UPDATE_COMPLETE', parameters: [], parentId: undefined, rootId: undefined };
  const isIt = (nameOrId: string) => nameOrId === stack.id || nameOrId === stack.name;
  const { stacks } = cloud;
  return {
    ...cloud,
    stacks: {
      ...stacks,
      describeStack: async (id) => (isIt(id) ? atRest : stacks.describeStack(id)),
      getTemplate: async (id, stage) => (isIt(id) ? previousTemplate : stacks.getTemplate(id, stage)),
    },
  };
}
