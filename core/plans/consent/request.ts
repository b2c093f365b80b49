import * as z from 'zod';
import { UnwedgeError } from '../../model/errors.ts';
import { CONVERGE_MODES } from '../../model/operation.ts';
import type { Ticket } from '../../model/ticket.ts';

/** Four full stacks of 500 resources. */
export const MAX_CONSENTS = 2000;
/** The longest ARN. */
const MAX_NAME_LENGTH = 2048;
const MAX_VERB_LENGTH = 64;
const MAX_PERSON_LENGTH = 256;

// The verb is any short text here, so that a misspelt one gets a verdict beside its name.
const namedVerbSchema = z.strictObject({
  name: z.string().min(1).max(MAX_NAME_LENGTH),
  verb: z.string().min(1).max(MAX_VERB_LENGTH),
});
export type NamedVerb = z.infer<typeof namedVerbSchema>;

export const MAX_REASON_LENGTH = 500;
export const DEFAULT_ACCEPT_DAYS = 30;
const MAX_ACCEPT_DAYS = 365;

const termsSchema = z.object({
  reason: z
    .string()
    .max(MAX_REASON_LENGTH)
    .optional()
    .describe('Why. It is kept with the operation, and `accept` needs it.'),
  acceptDays: z.int().min(1).max(MAX_ACCEPT_DAYS).optional().describe(`${DEFAULT_ACCEPT_DAYS} unless given.`),
});
/** What `accept` records beside the approver. */
export type Terms = z.infer<typeof termsSchema>;

/** The body of a consent over HTTP. */
export const consentBodySchema = z.strictObject({
  ...termsSchema.shape,
  remediate: z.array(namedVerbSchema).max(MAX_CONSENTS).default([]),
  approve: z.literal(true).optional().describe("Consents to each item's `recommended` verb, in place of `remediate`."),
  converge: z.enum(CONVERGE_MODES).default('deploy'),
  onBehalfOf: z
    .string()
    .trim()
    .min(1)
    .max(MAX_PERSON_LENGTH)
    .optional()
    .describe('The person whom the caller acts for. It is recorded as a claim, and counts as no approver.'),
  dryRun: z.boolean().optional().describe('Checks the consent and gives its plan (200). Nothing is changed or spent.'),
});

/** A digest is 64 characters, and this many of them tell it from any other that a person will meet. */
export const SHORT_DIGEST_LENGTH = 12;

export function checkApprovals(digests: readonly string[], remediate: readonly NamedVerb[]): void {
  if (digests.length > 0 && remediate.length > 0) {
    throw new UnwedgeError(
      'BadInput',
      'An approval stands for the recommended verbs, and cannot be mixed with others.',
      {
        cure: 'Either approve the ticket, or name a verb for each of its resources.',
      },
    );
  }
  const wrong = digests.find((digest) => !new RegExp(`^[0-9a-f]{${SHORT_DIGEST_LENGTH},64}$`).test(digest));
  if (wrong === undefined) return;
  throw new UnwedgeError('BadInput', `${JSON.stringify(wrong.slice(0, 80))} is not a ticket's digest.`, {
    cure: `Give the digest, or its first ${SHORT_DIGEST_LENGTH} or more characters.`,
  });
}

/** The consent that an approval of the ticket stands for. */
export const recommendedConsent = ({ items }: Pick<Ticket, 'items'>): NamedVerb[] =>
  items.map(({ consentName, recommended }) => ({ name: consentName, verb: recommended }));

export const recommendsRepair = ({ items }: Pick<Ticket, 'items'>): boolean =>
  items.some(({ recommended }) => recommended !== 'leave');

/** Splits `NAME=VERB` at the last `=`, because names can hold one and verbs cannot. */
export function parseNamedVerb(text: string): NamedVerb {
  const split = text.lastIndexOf('=');
  if (split < 1 || split === text.length - 1) {
    throw new UnwedgeError('BadInput', `${JSON.stringify(text.slice(0, 200))} is not NAME=VERB.`, {
      cure: 'Give the exact physical name, "=" and a verb from the ticket.',
    });
  }
  return { name: text.slice(0, split), verb: text.slice(split + 1) };
}

export function checkConsentLimits(remediate: readonly NamedVerb[], terms: Terms): void {
  if (!termsSchema.safeParse(terms).success) {
    throw new UnwedgeError(
      'BadInput',
      `An exception lasts 1 to ${MAX_ACCEPT_DAYS} whole days, and its reason takes up to ${MAX_REASON_LENGTH} characters.`,
    );
  }
  if (consentBodySchema.safeParse({ remediate }).success) return;
  throw new UnwedgeError(
    'LimitExceeded',
    `A consent takes up to ${MAX_CONSENTS} names of 1 to ${MAX_NAME_LENGTH} characters, each with a verb of 1 to ${MAX_VERB_LENGTH}.`,
  );
}
