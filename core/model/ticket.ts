import * as z from 'zod';
import { dependantSchema, differencesSchema } from './finding.ts';
import { stackLabelFields } from './stack-labels.ts';

/** Safest first. */
export const VERBS = ['abort', 'restore', 'recreate', 'forget', 'accept', 'revert'] as const;
export type Verb = (typeof VERBS)[number];

/** Something that cannot be repaired now, with the exact cure for that reason. */
export const deferralSchema = z.object({
  stackName: z.string(),
  logicalId: z.string().optional(),
  physicalId: z.string().optional(),
  verb: z.enum(VERBS).optional(),
  reason: z.string(),
  explanation: z.string(),
  /** Steps in order. A step that is a shell command is quoted already and starts with `$ `. */
  cure: z.array(z.string()),
});
export type Deferral = z.infer<typeof deferralSchema>;

/** What planning needs to know of a deleted resource, so that a consent can be checked without calling AWS. */
export const itemFactsSchema = z.object({
  /** The deployed template retains it already. */
  retained: z.boolean(),
  /** Its deletion is only pending. */
  recoverable: z.boolean(),
  /** What a removal without Retain would destroy: nothing, whatever has come back by then, or what is recoverable now. */
  removalRisks: z.enum(['nothing', 'what-comes-back', 'what-is-recoverable']),
  usedBy: z.array(
    z.object({
      kind: z.enum(['resource', 'output']),
      name: z.string(),
      by: z.enum(['Ref', 'GetAtt', 'DependsOn']),
      /** False where a condition switches the reference off. */
      inForce: z.boolean(),
    }),
  ),
  /** Stacks that import an Output built from it. */
  importers: z.array(z.string()),
  /** `with-host` is for something that hung on another deleted resource, and comes back with it. */
  recreation: z.enum(['by-name', 'with-host', 'redeploy']).optional(),
  /** Whether Unwedge may take it out of the deployed template. */
  editable: z.boolean(),
  /** What hung on it, by logical id. */
  attachments: z.array(z.string()),
});
export type ItemFacts = z.infer<typeof itemFactsSchema>;

const stackFactsSchema = z.object({
  /** Stands for the status, the last-updated time and the template. */
  fingerprint: z.string(),
  changedAt: z.iso.datetime(),
  /** Present when a repair continues the root stack's failed rollback: the resources that it may have to skip. */
  failedRollback: z.array(z.string()).optional(),
});

export const ticketItemSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string(),
  /** What a consent must say: the physical id, or `stack/logicalId` where two items share one. */
  consentName: z.string(),
  verdict: z.enum(['confirmed', 'modified']),
  evidence: z.string(),
  recoverableUntil: z.iso.datetime().optional(),
  dependants: z.array(dependantSchema),
  differences: differencesSchema.optional(),
  whatIsLost: z.string(),
  verbs: z.array(z.enum(VERBS)),
  steps: z.partialRecord(z.enum(VERBS), z.array(z.string())),
  /** Verbs that a person might expect here, and why they are not on offer. */
  withheld: z.array(deferralSchema),
  facts: itemFactsSchema,
});
export type TicketItem = z.infer<typeof ticketItemSchema>;

export const ticketSchema = z.object({
  digest: z.string(),
  ...stackLabelFields,
  rootStackId: z.string(),
  stackStatus: z.string(),
  items: z.array(ticketItemSchema),
  facts: stackFactsSchema,
  /** The last `abort`. It changes nothing, and does not bar a later consent. */
  declined: z.object({ by: z.string(), at: z.iso.datetime() }).optional(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** A ticket lists deletions or changed properties, never both. */
export const isPropertyTicket = ({ items }: Pick<Ticket, 'items'>): boolean =>
  items.some(({ verdict }) => verdict === 'modified');
