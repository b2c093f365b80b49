import { OPERATION_TAG } from '../../../core/catalog/remedies.ts';
import type { Presence } from '../../../core/model/ports/prober.ts';
import { isAwsError } from '../../aws/errors.ts';

export type Present = Extract<Presence, { state: 'present' }>;

/** What a probe makes of a reply. The runner puts the name of the call before its evidence. */
export type ProbeAnswer = Extract<Presence, { state: 'present' | 'gone' | 'unknown' }>;

export const PRESENT: Present = Object.freeze({ state: 'present' });

export type Tags = Record<string, string> | { Key?: string; Value?: string }[] | undefined;

interface Identity {
  created?: Date | number;
  uniqueId?: string;
  tags?: Tags | 'unread';
}

/** Present, with whatever tells this resource from an earlier one of the same name. */
export function present({ created, uniqueId, tags }: Identity): Present {
  const recreatedBy = tags === 'unread' ? undefined : tagValue(tags, OPERATION_TAG);
  return {
    state: 'present',
    ...(created ? { createdAt: new Date(created).toISOString() } : {}),
    ...(uniqueId ? { uniqueId } : {}),
    ...(recreatedBy ? { recreatedBy } : {}),
    ...(tags === 'unread' ? { tagsUnread: true } : {}),
  };
}

/** Where tags take a call of their own, only a suspect is worth it. Its failure does not unsay that the resource exists. */
export async function tagsOfSuspect(
  { singly }: { singly?: boolean },
  read: () => Promise<Tags>,
): Promise<Identity['tags']> {
  return singly ? read().catch(() => 'unread' as const) : undefined;
}

export function tagValue(tags: Tags, key: string): string | undefined {
  return Array.isArray(tags) ? tags.find((tag) => tag.Key === key)?.Value : tags?.[key];
}

export const gone = (evidence: string): Extract<ProbeAnswer, { state: 'gone' }> => ({ state: 'gone', evidence });

export const ambiguous = (evidence: string): ProbeAnswer => ({ state: 'unknown', cause: 'ambiguous', evidence });

/** For a call that answers "no such thing" by leaving it out of a complete reply. */
export const presentIf = (isShown: unknown): ProbeAnswer => (isShown ? PRESENT : gone('does not show it'));

/** For a call that fails when there is no such thing. */
export const answers = (call: Promise<unknown>): Promise<ProbeAnswer> => call.then(() => PRESENT);

/** For services that go on showing a resource for a while after its deletion. */
export function unlessState(state: string | undefined, tombstones: string[], live: Present = PRESENT): ProbeAnswer {
  return state !== undefined && tombstones.includes(state) ? gone(`shows the state ${state}`) : live;
}

/** For something in several parts, such as a policy on several hosts: present only if whole, and gone only if all gone. */
export async function onAllOf<Part>(parts: Part[], read: (part: Part) => Promise<ProbeAnswer>): Promise<ProbeAnswer> {
  const readings: ProbeAnswer[] = [];
  for (const part of parts) readings.push(await read(part));
  const [first] = readings;
  if (!first) throw new NotProbeable('unresolved-identifier');
  const lost = readings.flatMap((reading, index) => (reading.state === 'gone' ? [index + 1] : []));
  if (lost.length === 0 || !readings.some(({ state }) => state === 'present')) {
    return readings.find(({ state }) => state === 'unknown') ?? first;
  }
  const partlyGone = `shows it gone from ${lost.length} of its ${parts.length} hosts or records, starting with number ${lost[0]}`;
  return { ...PRESENT, partlyGone };
}

/** For something that may be on any one of several hosts. */
export async function onAnyOf<Host>(hosts: Host[], read: (host: Host) => Promise<ProbeAnswer>): Promise<ProbeAnswer> {
  let verdict: ProbeAnswer | undefined;
  for (const host of hosts) {
    const reading = await read(host);
    if (reading.state === 'present') return reading;
    if (verdict?.state !== 'unknown') verdict = reading;
  }
  if (!verdict) throw new NotProbeable('unresolved-identifier');
  return verdict;
}

/** For `.catch`: one host's not-found, which must not end the look at the others. */
export const goneOn =
  (...names: string[]) =>
  (error: unknown): ProbeAnswer => {
    if (isAwsError(error, ...names)) return gone(`answered ${error.name}`);
    throw error;
  };

/** The target cannot be looked up at all, so no call may decide about it. */
export class NotProbeable extends Error {
  readonly reason: Extract<Presence, { state: 'not-read' }>['cause'];

  constructor(reason: NotProbeable['reason']) {
    super(reason);
    this.reason = reason;
  }
}

export class SecondCallFailed extends Error {
  readonly call: string;

  constructor(call: string, cause: unknown) {
    super(call, { cause });
    this.call = call;
  }
}

/** A second opinion within one read. Its errors are reported under its own name, and never mean "gone". */
export function secondCall<Reply>(call: string, reply: Promise<Reply>): Promise<Reply> {
  return reply.catch((error: unknown) => {
    throw new SecondCallFailed(call, error);
  });
}
