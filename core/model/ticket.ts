import * as z from 'zod';
import { backupSchema } from './backup.ts';
import { cureStepsSchema } from './cure.ts';
import { dependantSchema, differencesSchema } from './finding.ts';
import { remarksSchema } from './remarks.ts';
import { stackLabelFields } from './stack-labels.ts';
import { VERBS } from './verbs.ts';
import { wayOutSchema } from './way-out.ts';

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
  cureSteps: cureStepsSchema,
});
export type Deferral = z.infer<typeof deferralSchema>;

const PIN_OBSTACLES = ['unknown-value', 'fixed-at-creation'] as const;
export type PinObstacle = (typeof PIN_OBSTACLES)[number];

/** What a new id does to one of its readers, mildest first. `imports` is said of another stack. */
export const EFFECTS = [
  'updated',
  'may-be-replaced',
  'replaced',
  'keeps-name',
  'loses-provider',
  'imports',
  'unknown',
] as const;
export type Effect = (typeof EFFECTS)[number];

const affectedReaderSchema = z.object({
  stackPath: z.string(),
  logicalId: z.string(),
  resourceType: z.string(),
  effect: z.enum(EFFECTS),
  /** The top-level properties that get a new value. */
  properties: z.array(z.string()),
});
export type AffectedReader = z.infer<typeof affectedReaderSchema>;

const consequencesSchema = z.object({
  /** Whether anything reads what changes, be it only an Output. */
  isRead: z.boolean(),
  readers: z.array(affectedReaderSchema),
  /** Whether a parent reads an Output that changes, so that only an update of the root carries it on. */
  reachesParent: z.boolean(),
  /** Stacks that read a changed value from Parameter Store, and keep the old one until their own next deploy. */
  staleStacks: z.array(z.string()).optional(),
});
export type Consequences = z.infer<typeof consequencesSchema>;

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
      /** Why its last value cannot be written in the reference's place. */
      unpinnable: z.enum(PIN_OBSTACLES).optional(),
    }),
  ),
  /** Stacks that import an Output built from it. */
  importers: z.array(z.string()),
  /** `with-host` is for something that hung on another deleted resource, and comes back with it. */
  recreation: z.enum(['by-name', 'with-host', 'redeploy']).optional(),
  /** The backup from which `restore` makes it again by name. */
  backup: backupSchema.optional(),
  /** Why bringing it back takes a consent by name, and is not recommended. */
  caution: z.enum(['older-backup', 'other-trust']).optional(),
  /** Only version 0.1 stored it: whether that version could take it out of the deployed template. */
  editable: z.boolean().optional(),
  /** It exists, so references to it hold up no update. */
  isPresent: z.boolean().optional(),
  /** What would change if CloudFormation made it anew. */
  ofNewId: consequencesSchema.optional(),
  /** What would change even under its old name, because an attribute such as a stream's ARN would be new. */
  ofNewAttributes: consequencesSchema.optional(),
  /** For a stuck stack, which is itself the item. */
  wayOut: wayOutSchema.optional(),
  /** What hung on it, by logical id. */
  attachments: z.array(z.string()),
  /** What `recreate` does not bring back, beside its data: a custom resource's work, or a code archive. */
  notPutBack: z.array(z.string()).optional(),
  /** The ways of repairing it for which whoever repairs here lacks the rights. */
  lacksRights: z.array(z.object({ route: z.string(), takesUpdate: z.boolean(), obstacle: deferralSchema })).optional(),
});
export type ItemFacts = z.infer<typeof itemFactsSchema>;

const plannedItemSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string(),
  facts: itemFactsSchema,
});

const stackFactsSchema = z.object({
  /** Stands for the status, the last-updated time and the template. */
  fingerprint: z.string(),
  changedAt: z.iso.datetime(),
  /** Present when a repair continues the root stack's failed rollback: the resources that it may have to skip. */
  failedRollback: z.array(z.string()).optional(),
  /** The status in which the root stack is stuck, where a repair of these items does not free it. */
  leavesRootIn: z.string().optional(),
  /** Another stack under the root that the repair updates, and what is deleted there that the update needs. */
  waitsFor: z.object({ stackPath: z.string(), logicalIds: z.array(z.string()) }).optional(),
  /** What ended the stack's last incident, if it has had one since its last update. */
  lastIncident: z.string().optional(),
  /** Why Unwedge cannot update the stack, if it cannot. */
  noUpdate: deferralSchema.optional(),
  /** The CDK's or SAM's own bucket, through which a large template will go. */
  templateBucket: z.string().optional(),
  /** Deleted resources that no verb can help. They are not on the ticket, and every plan leaves them. */
  beyondRepair: z.array(plannedItemSchema).optional(),
});

export const ticketItemSchema = z.object({
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string(),
  /** What a consent must say: the physical id, or `stack/logicalId` where two items share one. */
  consentName: z.string(),
  verdict: z.enum(['confirmed', 'modified', 'replaced', 'unfinished', 'stuck']),
  evidence: z.string(),
  recoverableUntil: z.iso.datetime().optional(),
  dependants: z.array(dependantSchema),
  differences: differencesSchema.optional(),
  whatIsLost: z.string(),
  verbs: z.array(z.enum(VERBS)),
  /** The verb that an approval of the ticket's digest stands for. */
  recommended: z.enum(VERBS).default('leave'),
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
  declined: z.object({ by: z.string(), at: z.iso.datetime(), ...remarksSchema.shape }).optional(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** A ticket lists deletions, changed properties, namesakes or a stuck stack, never two of these. */
export const isPropertyTicket = ({ items }: Pick<Ticket, 'items'>): boolean =>
  items.some(({ verdict }) => verdict === 'modified');
