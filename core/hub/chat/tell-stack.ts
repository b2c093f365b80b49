import * as z from 'zod';
import { digestOf } from '../../model/digest.ts';
import { type Finding, findingKey } from '../../model/finding.ts';
import type { Operation } from '../../model/operation.ts';
import { isClosed } from '../../model/phases.ts';
import { someOf } from '../../model/phrases.ts';
import { nameOfStack, placeOfStack } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import type { Store } from '../../model/ports/store.ts';
import { isDrift } from '../../model/verdict.ts';
import { readWhole } from '../../records/collection.ts';
import { lockRecords } from '../../records/locks.ts';
import { readOperation } from '../../records/operations.ts';
import type { Change } from '../changes.ts';
import { retire, show } from './board.ts';
import { incidentsIn, keyOfGroup, type Share } from './groups.ts';
import type { NotifierPorts, SlackConfig } from './ports.ts';
import { episodes, type Group, keptUntil, members } from './records.ts';
import { gistOf, type StackName, stackCard, supersededCard, unwatchedCard, withStaleness } from './stack-card.ts';
import { readStory, type Story } from './story.ts';

/** All that is taken from an event. What a message says comes from the store, so order and repeats do not matter. */
export const hintSchema = z.object({
  /** The event's, or `Catch-up`. */
  type: z.string().optional(),
  stackId: z.string(),
  tags: z.record(z.string(), z.string()).default({}),
  firstScan: z.boolean().default(false),
  operationId: z.string().optional(),
  unwatched: z.boolean().optional(),
});
export type Hint = z.infer<typeof hintSchema>;

/** A tag only picks among the configured channels. */
function channelFor({ tags }: Hint, { channelTag, channels, channel }: SlackConfig): string {
  return Object.entries(channels).find(([value]) => value === tags[channelTag])?.[1] ?? channel;
}

const topicOf = (finding: Pick<Finding, 'logicalId' | 'physicalId' | 'missing' | 'differences'>): string =>
  digestOf([findingKey(finding), finding.physicalId]).slice(0, 16);

/** A snooze holds a message back until it ends, unless a recovery deadline is running meanwhile. */
const isHeld = ({ snoozedUntil, reversal }: Finding): boolean => snoozedUntil !== undefined && reversal === undefined;

/** The stack's newest operation, unless it ended before the message's news. */
async function operationOf(hint: Hint, story: Story, known: string | undefined, since: string, store: Store) {
  const rootStackId = (story.ticket ?? story.findings[0])?.rootStackId ?? hint.stackId;
  const lock = await lockRecords(store).get(rootStackId);
  const ids = new Set([known, hint.operationId, lock?.value.id].filter((id) => id !== undefined));
  const operations = await Promise.all([...ids].map((id) => readOperation(id, { store })));
  return operations
    .filter((operation): operation is Operation => operation?.stackId === hint.stackId)
    .filter(({ phase, updatedAt }) => !isClosed(phase) || updatedAt >= since)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
    .at(-1);
}

async function updateMemberships(stack: StackName, groups: Group[], shares: Share[], story: Story, store: Store) {
  const { stackId, stackPath } = stack;
  for (const group of groups) {
    const records = members(store, keyOfGroup(group));
    const findings = shares.find((share) => keyOfGroup(share.group) === keyOfGroup(group))?.findings ?? [];
    if (findings.length === 0) {
      await records.delete(digestOf(stackId));
      continue;
    }
    await records.put(digestOf(stackId), {
      stackId,
      stackPath,
      gist:
        group.kind === 'summary'
          ? gistOf(findings)
          : withStaleness(someOf(findings.map(({ logicalId }) => logicalId)), findings),
      cure: group.kind === 'incident' ? findings[0]?.cure : undefined,
      // `sort` puts undefined last.
      deadline: findings.map(({ recoverableUntil }) => recoverableUntil).sort()[0],
      hasTicket: story.ticket !== undefined,
    });
  }
}

/** Brings a stack's own message up to date, and gives the groups whose messages may now be behind. */
export async function tellStack(hint: Hint, ports: NotifierPorts): Promise<Group[]> {
  const { stackId } = hint;
  const { store, clock } = ports;
  const [earlier, stored] = await Promise.all([readWhole(episodes(store), stackId), readStory(stackId, store)]);
  const wasTold = new Set(earlier?.told);
  const isNews = (finding: Parameters<typeof topicOf>[0]) => !wasTold.has(topicOf(finding));
  // A doubt is no news, and it does not resolve what was reported either.
  const findings = stored.findings.filter((one) => (isDrift(one.verdict) && !isHeld(one)) || !isNews(one));
  const held = new Set(stored.findings.filter(isHeld).map(topicOf));
  const items = (stored.ticket?.items ?? []).filter((item) => !held.has(topicOf(item)) || !isNews(item));
  const story = { ...stored, ticket: items.length > 0 ? stored.ticket : undefined };
  const open = [...findings, ...items];
  if (!earlier && open.length === 0) return [];

  const hasNews = open.some(isNews);
  const channel = earlier && !hasNews ? earlier.channel : channelFor(hint, ports.slack);
  const incidents = incidentsIn(findings, channel);
  const shared = new Set(incidents.flatMap((incident) => incident.findings));
  const own = findings.filter((finding) => !shared.has(finding));
  const hasOwnNews = [...own, ...items].some(isNews);
  const since = earlier && !hasOwnNews ? earlier.since : isoNow(clock);
  const operation = await operationOf(hint, story, earlier?.operationId, since, store);

  // A catch-up takes all that it finds for old, and may have been ahead of the event that says otherwise.
  const mayBeNews = earlier ? earlier.mayBeNews : hint.type === 'Catch-up';
  const tellsOfFindings = hint.type === ('Findings Changed' satisfies Change['type']);
  const isFresh = hasNews || (mayBeNews && tellsOfFindings);
  const isOldNews = earlier ? earlier.isInSummary && (hint.firstScan || !isFresh) : hint.firstScan;
  const isInSummary = isOldNews && !operation && story.waiting.length === 0;
  const { account, region } = placeOfStack(stackId);
  const shares: Share[] = isInSummary ? [{ group: { kind: 'summary', account, region }, findings }] : incidents;
  const everyGroup = [...(earlier?.groups ?? []), ...shares.map(({ group }) => group)];
  const groups = [...new Map(everyGroup.map((group) => [keyOfGroup(group), group])).values()];

  const stackPath = (story.ticket ?? findings[0] ?? earlier)?.stackPath ?? nameOfStack(stackId);
  const stack = { stackId, stackPath };
  const current = stackCard(stack, { ...story, findings: own }, operation);
  const card = current.isFinal && hint.unwatched ? unwatchedCard(stack) : current;
  if (hasOwnNews) await retire(stackId, supersededCard(stack), ports);
  await episodes(store).put(stackId, {
    stackPath,
    channel,
    told: [...new Set(open.map(topicOf))],
    since,
    operationId: operation?.id,
    isInSummary,
    mayBeNews: (mayBeNews && !tellsOfFindings) || undefined,
    groups,
    expiresAt: open.length === 0 && card.isFinal ? keptUntil(clock) : undefined,
  });
  await updateMemberships(stack, groups, shares, story, store);
  if (!isInSummary) await show(stackId, channel, card, ports);
  return groups;
}
