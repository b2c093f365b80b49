import * as z from 'zod';
import { OVERTAKEN, untilNotOvertaken } from '../model/contention.ts';
import { type Finding, findingKey, findingSchema } from '../model/finding.ts';
import { isInPlace, placeOfStack } from '../model/place.ts';
import type { Store } from '../model/ports/store.ts';
import { deferralSchema } from '../model/ticket.ts';
import type { Verdict } from '../model/verdict.ts';
import { narrowedToStack } from './by-stack.ts';
import { type Collection, collection, type Entry } from './collection.ts';
import { cursorAt, type Position, positionOf } from './cursor.ts';

const findingsRecordSchema = z.object({
  findings: z.array(findingSchema),
  /** The state of the stack from which dependants and construct paths were worked out. */
  version: z.string().optional(),
  /** Subjects for which CloudTrail was searched late enough to have had the event. */
  trailSearched: z.array(z.string()).optional(),
  /** What the last attempt at a ticket gave, and a digest of all that went into it. */
  offer: z
    .object({
      basis: z.string(),
      madeAt: z.number(),
      digest: z.string().optional(),
      deferrals: z.array(deferralSchema),
    })
    .optional(),
  /** Set once the stack is gone: nothing else would ever clear its record. */
  expiresAt: z.iso.datetime().optional(),
});
/** One stack's open findings. A stack with none has no record. */
export type FindingsRecord = z.infer<typeof findingsRecordSchema>;

/** By stack id. */
export function findingsRecords(store: Store): Collection<FindingsRecord> {
  return collection(store, 'findings', findingsRecordSchema, (record) => record.expiresAt);
}

interface FindingsFilter {
  account?: string;
  region?: string;
  /** A stack's name or id. A root stack's also selects its nested stacks. */
  stack?: string;
  verdict?: Verdict;
}

export interface FindingsQuery extends FindingsFilter {
  /** What the ids of the wanted stacks start with. It saves reads. */
  prefix?: string;
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

export interface FindingsPage {
  /** Can be short, or empty, while there is a `next`. */
  findings: (Finding & { dependantsUnknown?: true })[];
  damagedRecords: Pick<Extract<Entry<unknown>, { kind: 'damaged' }>, 'partition' | 'id' | 'problem'>[];
  next?: string;
}

const DEFAULT_LIMIT = 100;
const FIRST_READ = 10;
const MOST_PER_READ = 250;
// A filter that matches little must not keep a request reading past API Gateway's 30 seconds.
const MAX_READS = 10;
// Lambda answers with 6 MB at most, and a finding can have hundreds of dependants.
const MAX_PAGE_CHARACTERS = 2_000_000;

/** Stored findings in order of stack id and subject. */
export async function listFindings(store: Store, query: FindingsQuery, now: string): Promise<FindingsPage> {
  const { limit = DEFAULT_LIMIT } = query;
  const page: FindingsPage = { findings: [], damagedRecords: [] };
  const start = query.after === undefined ? undefined : positionOf(query.after);
  let position = start;
  let characters = 0;
  const shareFilled = () => page.findings.length / limit;
  for await (const entry of entriesFrom(
    findingsRecords(narrowedToStack(store, query.stack)),
    query.prefix,
    start,
    shareFilled,
  )) {
    if ('pausedAfter' in entry) return { ...page, next: entry.pausedAfter && cursorAt({ id: entry.pausedAfter }) };
    page.damagedRecords.push(...damageIn(entry, query));
    for (const finding of wantedIn(entry, query, now)) {
      const subject = findingKey(finding);
      if (entry.id === start?.id && subject <= (start.within ?? '')) continue;
      if (page.findings.length >= limit || characters > MAX_PAGE_CHARACTERS)
        return { ...page, next: position && cursorAt(position) };
      page.findings.push(finding);
      characters += JSON.stringify(finding).length;
      position = { id: entry.id, within: subject };
    }
    position = { id: entry.id };
  }
  return page;
}

/** All that `listFindings` would give page by page, for a caller with no time limit. */
export async function allFindings(store: Store, filter: FindingsFilter, now: string): Promise<FindingsPage> {
  const all: FindingsPage = { findings: [], damagedRecords: [] };
  for await (const entry of findingsRecords(narrowedToStack(store, filter.stack)).all()) {
    all.damagedRecords.push(...damageIn(entry, filter));
    all.findings.push(...wantedIn(entry, filter, now));
  }
  return all;
}

/** A record holds one finding or hundreds. So each read is sized by how far the earlier ones have filled the page. */
async function* entriesFrom(
  records: Collection<FindingsRecord>,
  prefix: string | undefined,
  start: Position | undefined,
  shareFilled: () => number,
) {
  const begun = start?.within === undefined ? undefined : await records.read(start.id);
  if (begun) yield begun;
  let after = start?.id;
  let limit = FIRST_READ;
  let seen = 0;
  for (let reads = 0; reads < MAX_READS; reads++) {
    const { items, next } = await records.page({ prefix, after, limit });
    yield* items;
    if (next === undefined) return;
    after = next;
    seen += Math.max(1, items.length);
    const stillNeeded = Math.ceil(seen / shareFilled()) - seen + 1;
    limit = Math.min(MOST_PER_READ, Math.max(seen, stillNeeded));
  }
  yield { pausedAfter: after };
}

function damageIn(entry: Entry<FindingsRecord>, filter: FindingsFilter): FindingsPage['damagedRecords'] {
  if (entry.kind !== 'damaged' || !isInPlace(filter, placeOfStack(entry.id))) return [];
  return [{ partition: entry.partition, id: entry.id, problem: entry.problem }];
}

function wantedIn(entry: Entry<FindingsRecord>, filter: FindingsFilter, now: string): FindingsPage['findings'] {
  const isOpen = entry.kind === 'whole' && !(entry.value.expiresAt && entry.value.expiresAt <= now);
  if (!isOpen || !isInPlace(filter, placeOfStack(entry.id))) return [];
  const wanted = entry.value.findings.filter((finding) => matches(finding, filter)).sort(bySubject);
  const isUndescribed = ({ verdict }: Finding) => verdict === 'confirmed' && entry.value.version === undefined;
  return wanted.map((finding) => (isUndescribed(finding) ? { ...finding, dependantsUnknown: true } : finding));
}

function matches({ stackId, stackName, stackPath, rootStackId, verdict }: Finding, filter: FindingsFilter): boolean {
  if ((filter.verdict ?? verdict) !== verdict) return false;
  return !filter.stack || [stackId, stackName, stackPath, rootStackId, stackPath.split('~')[0]].includes(filter.stack);
}

const bySubject = (a: Finding, b: Finding): number => (findingKey(a) < findingKey(b) ? -1 : 1);

/** A scan that does not look at these findings would carry them on, so its write is no reason to give way. */
export function closeFindings(store: Store, stackId: string, isClosed: (finding: Finding) => boolean): Promise<void> {
  const records = findingsRecords(store);
  return untilNotOvertaken(`findings/${stackId}`, async () => {
    const entry = await records.read(stackId);
    if (entry?.kind !== 'whole' || !entry.value.findings.some(isClosed)) return;
    const findings = entry.value.findings.filter((finding) => !isClosed(finding));
    const isWritten = await (findings.length === 0
      ? records.delete(stackId, entry.revision)
      : records.put(stackId, { ...entry.value, findings }, entry.revision));
    return isWritten ? undefined : OVERTAKEN;
  });
}
