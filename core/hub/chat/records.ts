import * as z from 'zod';
import { DAY_MS } from '../../model/durations.ts';
import { missingSchema } from '../../model/finding.ts';
import { CONVERGE_MODES } from '../../model/operation.ts';
import type { Clock } from '../../model/ports/clock.ts';
import type { Store } from '../../model/ports/store.ts';
import { VERBS } from '../../model/verbs.ts';
import { collection } from '../../records/collection.ts';

// These records only say what was shown, so a damaged one costs a repeated message and is written anew.

const KEPT_MS = 30 * DAY_MS;

/** When a record that is no longer needed may go. Events that come late have all come by then. */
export const keptUntil = (clock: Clock): string => new Date(clock.now() + KEPT_MS).toISOString();

const expiring = z.object({ expiresAt: z.iso.datetime().optional() });
const expiryOf = ({ expiresAt }: z.infer<typeof expiring>) => expiresAt;

const postingSchema = expiring.extend({
  channel: z.string(),
  mark: z.string(),
  attemptedAt: z.number(),
  /** Missing while it is not known whether the post arrived. */
  messageId: z.string().optional(),
  /** A digest of the card that it shows. */
  shown: z.string().optional(),
  isFinal: z.boolean().optional(),
});
export type Posting = z.infer<typeof postingSchema>;

/** The latest message about each stack (by its id) and each group (by its key). */
export const postings = (store: Store) => collection(store, 'chat-messages', postingSchema, expiryOf);

const groupSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('summary'), account: z.string(), region: z.string() }),
  z.object({ kind: z.literal('incident'), channel: z.string(), missing: missingSchema, place: z.string().optional() }),
]);
/** Stacks that share one message. */
export type Group = z.infer<typeof groupSchema>;

const memberSchema = z.object({
  stackId: z.string(),
  stackPath: z.string(),
  /** What is wrong, in a line. */
  gist: z.string(),
  cure: z.string().optional(),
  deadline: z.iso.datetime().optional(),
  hasTicket: z.boolean(),
});
export type Member = z.infer<typeof memberSchema>;

/** By a digest of the stack id, which is short enough for a menu's option. */
export const members = (store: Store, groupKey: string) => collection(store, `chat-members/${groupKey}`, memberSchema);

const episodeSchema = expiring.extend({
  stackPath: z.string(),
  channel: z.string(),
  /** The open findings that people have been told of. */
  told: z.array(z.string()),
  /** When the stack's message last had news. */
  since: z.iso.datetime(),
  operationId: z.string().optional(),
  isInSummary: z.boolean(),
  /** A catch-up found it, and no event has told of its findings since. */
  mayBeNews: z.literal(true).optional(),
  /** Those it has left too, so that a crash cannot leave it in one. */
  groups: z.array(groupSchema),
});

/** What has been said of each stack, and where. */
export const episodes = (store: Store) => collection(store, 'chat-stacks', episodeSchema, expiryOf);

const choiceSchema = expiring.extend({
  approver: z.string(),
  verbs: z.array(z.object({ logicalId: z.string(), verb: z.enum(VERBS) })),
  converge: z.enum(CONVERGE_MODES),
});
export type Choice = z.infer<typeof choiceSchema>;

/** By `digest/approver`: what a first approver chose, for the second to read. */
export const choices = (store: Store) => collection(store, 'chat-choices', choiceSchema, expiryOf);

/** Signed requests that have been served. */
export const servedRequests = (store: Store) => collection(store, 'chat-requests', expiring, expiryOf);
