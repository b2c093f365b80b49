import * as z from 'zod';
import { UnwedgeError } from '../../model/errors.ts';
import { placeOfStack } from '../../model/place.ts';
import { isInProgress } from '../../model/stack.ts';
import { findingsRecords } from '../../records/findings.ts';
import { lockRecords } from '../../records/locks.ts';
import { stacksHitBy } from '../../scan/deletion-event.ts';
import type { Directory } from '../../scan/directory.ts';
import { isWatched, regionsOf } from '../enrolment/roster.ts';
import type { Hub, Members } from '../ports.ts';
import type { ProbeQueue } from './probe-requests.ts';

// These report in one region, whichever region's stack holds the resource.
const GLOBAL_SOURCES = ['iam.amazonaws.com', 'route53.amazonaws.com', 'cloudfront.amazonaws.com'];

const envelope = z.object({ id: z.string(), account: z.string() });
const stackEventSchema = envelope.extend({ stackId: z.string() });
const apiCallSchema = envelope.extend({ region: z.string(), detail: z.looseObject({ eventSource: z.string() }) });

type Ports = Hub & { members: Members; queue: ProbeQueue; directory: Directory };

/** Most stacks are deleted on purpose. Only one with something open needs a last look. */
async function hasAnythingOpen(stackId: string, { store }: Ports): Promise<boolean> {
  const records = await Promise.all([findingsRecords(store).read(stackId), lockRecords(store).read(stackId)]);
  return records.some(Boolean);
}

async function routeStackEvent({ id, account, stackId }: z.infer<typeof stackEventSchema>, ports: Ports) {
  const place = placeOfStack(stackId);
  if (place.account !== account || !(await isWatched(place, ports))) return;
  const { stacks } = await ports.members.open(place);
  const stack = await stacks.describeStack(stackId);
  if (!stack) return;
  const probe = (rootStackId: string) => ports.queue.send({ rootStackId, deletions: [] }, id);
  if (stack.status === 'DELETE_COMPLETE' && (await hasAnythingOpen(stackId, ports))) await probe(stackId);

  const root = stack.rootId ? await stacks.describeStack(stack.rootId) : stack;
  if (!root || root.status === 'DELETE_COMPLETE') return;
  // A nested stack's event needs no probe while its root is changing: the root's own last event is still to come.
  if (root === stack || !isInProgress(root.status)) await probe(root.id);
}

async function routeApiCall({ id, account, region, detail }: z.infer<typeof apiCallSchema>, ports: Ports) {
  for (const candidate of GLOBAL_SOURCES.includes(detail.eventSource) ? regionsOf(ports) : [region]) {
    const place = { partition: ports.place.partition, account, region: candidate };
    if (!(await isWatched(place, ports))) continue;
    const cloud = await ports.members.open(place);
    for (const hit of await stacksHitBy(detail, cloud, ports.directory))
      await ports.queue.send({ ...hit, mayLag: true }, id);
  }
}

/** Queues a probe of each root stack that an event concerns. What the event says is never taken as fact. */
export async function routeEvent(event: unknown, ports: Ports): Promise<void> {
  const { data } = z.union([stackEventSchema, apiCallSchema]).safeParse(event);
  if (!data) throw new UnwedgeError('BadInput', 'The event is neither a stack event nor a CloudTrail record.');
  await ('stackId' in data ? routeStackEvent(data, ports) : routeApiCall(data, ports));
}
