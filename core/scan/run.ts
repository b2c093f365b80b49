import pLimit, { type LimitFunction } from 'p-limit';
import type { Finding } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import { once } from '../model/once.ts';
import type { Place } from '../model/place.ts';
import type { Presence, Survey } from '../model/ports/prober.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { Attribution } from '../model/ports/trail.ts';
import type { Stack } from '../model/stack.ts';
import { lockedRoots } from '../records/locks.ts';
import { type KnowingReader, type KnownStacks, knowStacks } from '../stacks/known-stacks.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';
import { answeringFrom, type Selection } from '../stacks/select.ts';
import { orderOf, type ScanOrder } from './order.ts';
import { isCurrent } from './read-stack.ts';
import { type SpikeWatch, watchForSpikes } from './spike.ts';
import type { StoredState } from './stored-state.ts';

/** What the stacks of one scan share. */
export interface ScanRun extends ScanPorts {
  request: ScanRequest;
  place: Place;
  stored: StoredState;
  survey: Survey;
  spikes: SpikeWatch;
  attribute: Attributor;
  /** Every live stack by id, as of the start, where the scan began with a listing. */
  listing?: Map<string, Stack>;
  childrenByParent?: Map<string, Stack[]>;
  /** The stacks that were selected, and not reached through a parent. */
  topIds: ReadonlySet<string>;
  /** Whether the request leaves out no stack of the place. */
  isWholePlace: boolean;
  covers: Selection['covers'];
  /** Answers from what the scan has read before, where it can. */
  sharedReader: StackReader;
  /** Many stacks share one role, secret or provider, and it is asked about once. */
  sharedAnswers: Map<string, Promise<Presence | undefined>>;
  known: KnownStacks;
  order: ScanOrder;
  /** The root stacks that an operation held when the scan first asked. */
  lockedRoots(): Promise<Set<string>>;
  /** For the reads of a stack that is not cached. */
  inTurn: LimitFunction;
}

// Enough to fill CloudFormation's quotas. A longer queue would hold up a ticket's reads until its probes were stale.
const STACKS_READ_AT_ONCE = 16;

export function startRun(request: ScanRequest, ports: ScanPorts, selection: Selection, stored: StoredState): ScanRun {
  const { cloud } = ports;
  const listing = selection.listing && new Map(selection.listing.map((stack) => [stack.id, stack]));
  const topIds = new Set(selection.tops.map(({ stack }) => stack.id));
  const nestedCount = selection.listing?.filter(({ id, rootId = id }) => !topIds.has(id) && topIds.has(rootId)).length;
  const stackCount = topIds.size + (nestedCount ?? 0);
  const isWholePlace = stackCount === listing?.size;
  const order = orderOf(selection.tops, request, ports.clock.now());
  const sharedReader = answeringFrom(selection.listing, cloud.stacks);
  const known = knowStacks(sharedReader, {
    // A search in the scan's own order waits for reads that are under way, and takes no quota from them.
    listing: selection.listing && [...new Set([...order.tops.map(({ stack }) => stack), ...selection.listing])],
    async storedReach(stack) {
      const inventory = await stored.inventory.peek(stack.id).catch(() => undefined);
      return inventory && isCurrent(inventory, stack) ? inventory.reach : undefined;
    },
  });
  const stacks: KnowingReader = { ...cloud.stacks, known };
  return {
    ...ports,
    cloud: { ...cloud, stacks },
    request,
    place: cloud.place,
    stored,
    survey: cloud.prober.survey({ stackCount, wholePlace: isWholePlace }),
    sharedAnswers: new Map(),
    listing,
    childrenByParent: selection.listing && groupBy(selection.listing, ({ parentId }) => parentId ?? ''),
    topIds,
    isWholePlace,
    covers: selection.covers,
    spikes: watchForSpikes(topIds.size),
    attribute: createAttributor(request, ports),
    known,
    order,
    lockedRoots: once(() => lockedRoots(ports.store, cloud.place)),
    inTurn: pLimit(STACKS_READ_AT_ONCE),
    sharedReader,
  };
}

/** The same run with no memory of earlier answers, for a stack that must be looked at again. */
export function afresh(run: ScanRun): ScanRun {
  const { prober, stacks } = run.cloud;
  return { ...run, survey: prober.survey(), sharedAnswers: new Map(), sharedReader: stacks, known: knowStacks(stacks) };
}

/** `isFinal` says that CloudTrail was searched late enough to have had the event, so it is not worth asking again. */
type Attributor = (
  finding: Finding,
  state: 'new' | 'known' | 'searched',
) => Promise<Partial<Attribution> & { isFinal?: boolean }>;

// Unwedge's share of LookupEvents is one call a second. What finds the queue full waits for a later scan.
const MAX_WAITING = 3;
const TRAIL_LAG_MS = 15 * 60_000;

/** Names who deleted a resource, where that is cheap to learn. It never fails. */
function createAttributor({ deletions = [], tickets = true }: ScanRequest, { cloud, clock }: ScanPorts): Attributor {
  let waiting = 0;
  let isAvailable = tickets;
  return async ({ verdict, resourceType: type, physicalId, deletedBy, firstSeenAt }, state) => {
    if (deletedBy !== undefined || (verdict !== 'confirmed' && verdict !== 'replaced')) return {};
    const reported = deletions.find((deletion) => deletion.type === type && deletion.physicalId === physicalId);
    if (reported) return { deletedBy: reported.deletedBy, deletedAt: reported.deletedAt };

    const hasCaughtUp = clock.now() >= Date.parse(firstSeenAt) + TRAIL_LAG_MS;
    const isDue = state === 'new' || (state === 'known' && hasCaughtUp);
    if (!isDue || !isAvailable || waiting >= MAX_WAITING) return {};
    waiting++;
    try {
      return { ...(await cloud.trail.findDeletion({ type, physicalId })), isFinal: hasCaughtUp };
    } catch {
      isAvailable = false;
      return {};
    } finally {
      waiting--;
    }
  };
}
