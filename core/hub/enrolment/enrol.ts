import * as z from 'zod';
import { hasCode, UnwedgeError } from '../../model/errors.ts';
import { placeKey, placeOfStack } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import { isInProgress, type StackResource } from '../../model/stack.ts';
import { type MemberRole, memberRoleName } from '../names.ts';
import type { Hub, Members, Publisher } from '../ports.ts';
import { placeGap } from '../scans/coverage.ts';
import { recordCoverage } from '../scans/record-coverage.ts';
import { EMPTY_TALLY } from '../scans/tally.ts';
import { enrolmentRecords } from './enrolments.ts';
import { isInFleet } from './roster.ts';

// A new role can be refused for some seconds. These waits add up to a minute, well within the provider's time.
const WAITS_FOR_NEW_ROLE_MS = [1000, 2000, 4000, 8000, 15_000, 30_000];

const stackIdSchema = z
  .string()
  .regex(/^arn:[a-z-]+:cloudformation:[a-z0-9-]{1,32}:\d{12}:stack\/[\w-]{1,128}\/[\w-]{1,64}$/);

const requestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('withdraw'), stackId: stackIdSchema }),
  z.object({
    action: z.literal('enrol'),
    stackId: stackIdSchema,
    repair: z.stringbool(),
    recreateIam: z.stringbool(),
    revert: z.stringbool().default(false),
  }),
]);
type EnrolRequest = Extract<z.infer<typeof requestSchema>, { action: 'enrol' }>;

type Ports = Hub & { members: Members; publisher: Publisher };

/**
 * Lambda does not say who invoked it, so a request is believed only as far as the member's own stack bears it out:
 * the stack must be changing now, and must own the scan role through which it is read.
 */
async function resourcesOfChangingMember(stackId: string, { members }: Ports): Promise<StackResource[]> {
  const { stacks } = await members.open(placeOfStack(stackId));
  const stack = await stacks.describeStack(stackId);
  const resources = stack && isInProgress(stack.status) ? await stacks.listResources(stackId) : [];
  if (holdsRole(resources, 'scan', stackId)) return resources;
  throw new UnwedgeError('BadInput', 'The request does not come from a member stack that is being deployed.');
}

function holdsRole(resources: StackResource[], role: MemberRole, stackId: string): boolean {
  const name = memberRoleName(role, placeOfStack(stackId).region);
  return resources.some(({ type, physicalId }) => type === 'AWS::IAM::Role' && physicalId === name);
}

async function onceRoleWorks<T>(attempt: () => Promise<T>, { clock }: Ports): Promise<T> {
  for (const wait of WAITS_FOR_NEW_ROLE_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'AccessDenied', 'Throttled')) throw error;
      await clock.sleep(wait);
    }
  }
  return attempt();
}

async function enrol({ stackId, ...wishes }: EnrolRequest, ports: Ports): Promise<void> {
  const resources = await onceRoleWorks(() => resourcesOfChangingMember(stackId, ports), ports);
  const repair = wishes.repair && holdsRole(resources, 'repair', stackId);
  const bucket = resources.find(({ type, logicalId }) => type === 'AWS::S3::Bucket' && logicalId.includes('Staging'));
  const records = enrolmentRecords(ports.store);
  const key = placeKey(placeOfStack(stackId));
  const earlier = await records.read(key);
  const isOwn = earlier?.kind === 'whole' && earlier.value.stackId === stackId;
  await records.put(key, {
    stackId,
    repair,
    recreateIam: repair && wishes.recreateIam,
    revert: repair && wishes.revert,
    stagingBucket: repair ? bucket?.physicalId : undefined,
    enrolledAt: isOwn ? earlier.value.enrolledAt : isoNow(ports.clock),
  });
}

async function withdraw(stackId: string, ports: Ports): Promise<void> {
  const records = enrolmentRecords(ports.store);
  const key = placeKey(placeOfStack(stackId));
  const entry = await records.read(key);
  if (entry?.kind !== 'whole' || entry.value.stackId !== stackId) return;
  // A member whose scan role no longer works is lost to the hub anyway, and must still be able to leave.
  await resourcesOfChangingMember(stackId, ports).catch((error: unknown) => {
    if (!hasCode(error, 'AccessDenied')) throw error;
  });
  const place = placeOfStack(stackId);
  if (await isInFleet(place, ports)) {
    // Its findings must not look current until the next scan misses it.
    const withdrawal = { id: `withdrawal-${entry.revision}`, scope: {}, createdAt: isoNow(ports.clock) };
    await recordCoverage(withdrawal, place, { gap: placeGap('not-enrolled'), tally: EMPTY_TALLY }, ports);
  }
  await records.delete(key, entry.revision);
}

/** The hub's half of a member's custom resource. The same request twice has the effect of one. */
export async function handleEnrolment(input: unknown, ports: Ports): Promise<void> {
  const { data: request } = requestSchema.safeParse(input);
  if (!request) throw new UnwedgeError('BadInput', 'The enrolment request is malformed.');
  await (request.action === 'enrol' ? enrol(request, ports) : withdraw(request.stackId, ports));
}
