import * as z from 'zod';
import { stackLabelFields } from './stack-labels.ts';

/** Why something was not checked. A permanent cause is one that nothing can clear, so it leaves a scan complete. */
export const GAP_CAUSES = {
  'cannot-be-probed': {
    permanent: true,
    cure: 'None. No service holds this resource, so there is nothing to ask.',
  },
  'unsupported-type': {
    permanent: true,
    cure: 'None. Unwedge has no probe for this type, and Cloud Control cannot read it.',
  },
  'unresolved-identifier': {
    permanent: true,
    cure: 'None. Its id has a form that the probe does not know, or its name depends on an unread value such as a NoEcho parameter.',
  },
  'no-live-resource': {
    permanent: true,
    cure: 'None. CloudFormation never created it, or has let go of it.',
  },
  'other-place': {
    permanent: true,
    cure: 'None from here. The dependency is in another account or region.',
  },
  'archive-unreadable': {
    permanent: true,
    cure: 'If the bucket that holds the code is yours, grant s3:ListBucket on it.',
  },
  'read-aborted': {
    permanent: false,
    cure: 'Five reads in a row failed. Refresh the credentials or grant the missing action, then scan again.',
  },
  'dependency-unread': {
    permanent: false,
    cure: 'Grant the action named, or wait if it was throttled, then scan again.',
  },
  'stack-in-progress': {
    permanent: false,
    cure: 'Scan again when the operation on the stack has ended.',
  },
  'stack-unreadable': {
    permanent: false,
    cure: 'Grant the action named, or wait if it was throttled, then scan again.',
  },
  'stack-unfinished': {
    permanent: false,
    cure: 'Scan this stack with `unwedge detect`, which has no time limit.',
  },
  'template-unreadable': {
    permanent: false,
    cure: 'Grant cloudformation:GetTemplate and cloudformation:ListExports, or wait if throttled, then scan again.',
  },
  'events-unreadable': {
    permanent: false,
    cure: 'Grant cloudformation:DescribeStackEvents, or wait if it was throttled, then scan again.',
  },
  'ticket-not-issued': {
    permanent: false,
    cure: 'The findings stand, but no repair can be offered yet. Clear the error named, then scan again.',
  },
  'not-recorded': {
    permanent: false,
    cure: 'The findings stand, but the store did not take them. Clear the error named, then scan again.',
  },
  'read-failed': {
    permanent: false,
    cure: 'Properties were not compared. Grant the action named, or wait if it was throttled, then scan again.',
  },
  'properties-unsupported': {
    permanent: true,
    cure: 'None. Cloud Control cannot read the properties of this type; --native may.',
  },
  'secret-read': {
    permanent: true,
    cure: 'None. A read of this type can ask for a secret or stored data, so Unwedge does not make it; --native may.',
  },
  'withheld-right': {
    permanent: true,
    cure: 'None. The read of this resource needs a right that detection never holds, such as kms:Decrypt on your own key.',
  },
  'no-echo': {
    permanent: true,
    cure: 'None. CloudFormation does not give out the value of a NoEcho parameter.',
  },
  'dynamic-reference': {
    permanent: true,
    cure: 'None. Unwedge never resolves a dynamic reference.',
  },
  'unresolved-value': {
    permanent: true,
    cure: 'None. The declared value depends on something that Unwedge does not read, such as an attribute.',
  },
  'write-only': {
    permanent: true,
    cure: 'None. The service takes this value and never returns it.',
  },
  'not-returned': {
    permanent: true,
    cure: 'None. The read leaves this value out, or masks it.',
  },
  'service-managed': {
    permanent: true,
    cure: 'None. Autoscaling, a blue/green deployment or an automatic upgrade sets this value.',
  },
  rewritten: {
    permanent: true,
    cure: 'None. The value has differed in just this way since the deploy that made the resource. Declare the live value to clear this.',
  },
  'list-too-long': {
    permanent: true,
    cure: 'None. Hundreds of entries of this list are not as declared, and not all of them were compared.',
  },
  'tags-unreadable': {
    permanent: false,
    cure: 'The read showed no tags, as it does when listing them is denied. Grant the action that lists them; if the scanner has it, put the tags back.',
  },
  'damaged-record': {
    permanent: false,
    cure: 'Its accepted exceptions cannot be read, so none applies. Restore or remove the record.',
  },
  'native-failed': {
    permanent: false,
    cure: "CloudFormation's detection gave no fresh result for it. Check that the caller may read the type and that no other detection runs, then scan again.",
  },
  'native-omitted': {
    permanent: true,
    cure: "CloudFormation's detection left it out. Scan with --properties.",
  },
} as const satisfies Record<string, { permanent: boolean; cure: string }>;

export type GapCause = keyof typeof GAP_CAUSES;

export const gapSchema = z.object({
  ...stackLabelFields,
  /** The stack's name where the gap is the whole stack. */
  logicalId: z.string(),
  resourceType: z.string(),
  cause: z.enum(Object.keys(GAP_CAUSES) as [GapCause, ...GapCause[]]),
  permanent: z.boolean(),
  cure: z.string(),
  /** Written by Unwedge from call and error names, never from AWS's error text. */
  detail: z.string().optional(),
});
export type Gap = z.infer<typeof gapSchema>;
