import * as z from 'zod';
import { cureStepsSchema } from './cure.ts';
import { screened, shownPath } from './shown-values.ts';
import { stackLabelFields } from './stack-labels.ts';
import { VERDICTS } from './verdict.ts';
import { wayOutSchema } from './way-out.ts';

/** Why a finding is `unconfirmed`. */
export const DOUBTS = [
  'denied',
  'throttled',
  'timed-out',
  'ambiguous',
  'too-new',
  'never-read',
  'renamed',
  'partly-gone',
  'half-applied',
  'absence-spike',
  'not-checked',
] as const;
export type Doubt = (typeof DOUBTS)[number];

export const missingSchema = z.object({
  kind: z.enum(['service-role', 'provider', 'dynamic-reference', 'rollback-code', 'external']),
  id: z.string(),
});
export type Missing = z.infer<typeof missingSchema>;

export const dependantSchema = z.object({
  /** `importer` is another stack that imports an Output built from the resource. */
  kind: z.enum(['resource', 'output', 'importer']),
  /** A logical id, an Output key or a stack name. */
  name: z.string(),
  resourceType: z.string().optional(),
  exportName: z.string().optional(),
});
export type Dependant = z.infer<typeof dependantSchema>;

export const differenceSchema = z.object({
  path: z.string(),
  kind: z.enum(['changed', 'missing', 'added']),
  /** JSON text, cut short if long, with `<hidden>` for what may be a secret. Both values are left out where the path is sensitive. */
  declared: z.string().optional(),
  live: z.string().optional(),
  /** Identifies the pair of values, so that a later change to either can be noticed without keeping them. */
  fingerprint: z.string(),
  /** A Cloud Control read, or CloudFormation's own drift detection. */
  source: z.enum(['read', 'native']).optional(),
});
export type Difference = z.infer<typeof differenceSchema>;

/** Screens values whenever a record is read or written, since an earlier version stored some that are now hidden. */
export const differencesSchema = z.array(differenceSchema).overwrite((differences) =>
  differences.map(({ path, kind, declared, live, ...rest }) => ({
    path: shownPath(path),
    kind,
    ...screened(path, { declared, live }),
    ...rest,
  })),
);

/** Ends the path of an entry that was added to a list and has no name. A position would change with the list's order. */
export const UNNAMED_ENTRY = '+';

/** Several such differences can share a path, and only their fingerprints tell them apart. */
export const isUnnamedEntry = ({ path }: { path: string }): boolean => path.endsWith(`.${UNNAMED_ENTRY}`);

export const findingSchema = z.object({
  verdict: z.enum(VERDICTS),
  ...stackLabelFields,
  rootStackId: z.string(),
  /** The stack's name where the finding is about the stack itself. */
  logicalId: z.string(),
  resourceType: z.string(),
  physicalId: z.string(),
  /** Written by Unwedge from call and error names, never from AWS's error text. */
  evidence: z.string(),
  cure: z.string().optional(),
  cureSteps: cureStepsSchema,
  doubt: z.enum(DOUBTS).optional(),
  /** A Cloud Control identifier that was once read successfully, so that a not-found on it proves a deletion. */
  genericIdentifier: z.string().optional(),
  /** Set where a deploy tool made the stack for itself, so that its other deploys in this place fail too. */
  toolStack: z.enum(['cdk-bootstrap', 'sam-managed']).optional(),
  recoverableUntil: z.iso.datetime().optional(),
  /** The API that cancels a pending deletion. Its presence says that the resource can still be restored. */
  reversal: z.string().optional(),
  constructPath: z.string().optional(),
  deletedBy: z.string().optional(),
  deletedAt: z.iso.datetime().optional(),
  dependants: z.array(dependantSchema),
  /** For `dependency-missing`: the thing outside the resource list that is gone. */
  missing: missingSchema.optional(),
  /** For `unfinished`: its operation has ended, and only `adopt` closes it. */
  canBeAdopted: z.boolean().optional(),
  /** For `stuck`: the names of its causes, and the rollback that Unwedge can carry out, if there is one. */
  causes: z.array(z.string()).optional(),
  wayOut: wayOutSchema.optional(),
  /** When CloudFormation had last written the resource. */
  lastWrittenAt: z.string().optional(),
  /** For `modified`. */
  differences: differencesSchema.optional(),
  snoozedUntil: z.iso.datetime().optional(),
  firstSeenAt: z.iso.datetime(),
});
export type Finding = z.infer<typeof findingSchema>;

/** What a finding is about. A stack has at most one finding per key. */
export function findingKey({
  logicalId,
  missing,
  differences,
  verdict,
}: Pick<Finding, 'logicalId' | 'missing' | 'differences'> & Partial<Pick<Finding, 'verdict'>>) {
  // A resource can have its stack's name.
  if (verdict === 'stuck') return `${logicalId} stuck`;
  if (missing) return `${logicalId} ${missing.kind} ${missing.id}`;
  return differences ? `${logicalId} properties` : logicalId;
}

/** Changes when there is something new to say of the subject: another verdict, resource or live value. */
export function identityOf(finding: Finding): string {
  const values = (finding.differences ?? []).map(({ fingerprint }) => fingerprint).sort();
  return [finding.verdict, findingKey(finding), finding.physicalId, ...values, ...(finding.causes ?? [])].join(' ');
}

type Recovery = Pick<Finding, 'recoverableUntil' | 'reversal'>;

/** The nearest recovery deadline first, then what can be restored until an unknown time, then the rest. */
export function byUrgency(a: Recovery, b: Recovery): number {
  const keyOf = ({ recoverableUntil, reversal }: Recovery) => recoverableUntil ?? (reversal ? 'later' : 'never');
  return keyOf(a).localeCompare(keyOf(b));
}
