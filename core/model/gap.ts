import * as z from 'zod';
import { stackLabelFields } from './stack-labels.ts';

/** Why something was not checked. A permanent cause is one that nothing can clear, so it leaves a scan complete. */
export const GAP_CAUSES = {
  'cannot-be-probed': {
    permanent: true,
    meaning: 'No service holds it. It is a custom resource, a wait condition or CDK metadata.',
    cure: 'None. No service holds this resource, so there is nothing to ask.',
  },
  'unsupported-type': {
    permanent: true,
    meaning: 'Unwedge has no way to look up a resource of this type.',
    cure: 'None. Cloud Control cannot read this type either.',
  },
  'unresolved-identifier': {
    permanent: true,
    meaning: 'Unwedge could not work out which name or id to ask for.',
    cure: 'None. Its id has a form that Unwedge does not know, or its name depends on an unread value such as a NoEcho parameter.',
  },
  'no-live-resource': {
    permanent: true,
    meaning: 'The stack lists it, but has no physical resource for it.',
    cure: 'None. CloudFormation never created it, or has let go of it.',
  },
  'other-place': {
    permanent: true,
    meaning: 'It depends on something in another account or region.',
    cure: 'None from here. The dependency is in another account or region.',
  },
  'archive-unreadable': {
    permanent: true,
    meaning: "The bucket that holds its code cannot be listed, as is usual for a publisher's bucket.",
    cure: 'If the bucket that holds the code is yours, grant s3:ListBucket on it.',
  },
  'read-aborted': {
    permanent: false,
    meaning: 'Several reads before it failed, so it was not tried.',
    cure: 'Five reads in a row failed. Refresh the credentials or grant the missing action, then scan again.',
  },
  'dependency-unread': {
    permanent: false,
    meaning: 'Something that it depends on could not be looked up.',
    cure: 'Grant the action named, or wait if it was throttled, then scan again.',
  },
  'stack-in-progress': {
    permanent: false,
    meaning: 'A deploy or another operation is running on the stack.',
    cure: 'Scan again when the operation on the stack has ended.',
  },
  'stack-unreadable': {
    permanent: false,
    meaning: 'The stack or its list of resources could not be read.',
    cure: 'Grant the action named, or wait if it was throttled, then scan again.',
  },
  'stack-unfinished': {
    permanent: false,
    meaning: "The hub's scan timed out or crashed on this stack, and passed over it and its nested stacks.",
    cure: 'Scan this stack from the command line, without --api. That has no time limit.',
  },
  'template-unreadable': {
    permanent: false,
    meaning:
      'The template could not be read, so dependencies and resources that are found by their properties were not checked.',
    cure: 'Grant cloudformation:GetTemplate and cloudformation:ListExports, or wait if throttled, then scan again.',
  },
  'events-unreadable': {
    permanent: false,
    meaning: "The failures of the stack's last deploy could not be read.",
    cure: 'Grant cloudformation:DescribeStackEvents, or wait if it was throttled, then scan again.',
  },
  'ticket-not-issued': {
    permanent: false,
    meaning: 'Something that a ticket needs could not be read.',
    cure: 'The findings stand, but no repair can be offered yet. Clear the error named, then scan again.',
  },
  'not-recorded': {
    permanent: false,
    meaning: 'The results of the scan could not be saved.',
    cure: 'The findings stand, but the store did not take them. Clear the error named, then scan again.',
  },
  'read-failed': {
    permanent: false,
    meaning: "Its properties could not be read, or its type's schema, its policy or another stack could not.",
    cure: 'Properties were not compared. Grant the action named, or wait if it was throttled, then scan again.',
  },
  'properties-unsupported': {
    permanent: true,
    meaning:
      'Its properties cannot be read. That goes for some types, and for a security group that declares no VpcId.',
    cure: 'None. Cloud Control cannot read the properties of this type; --native may.',
  },
  'secret-read': {
    permanent: true,
    meaning: "Reading it could return a secret, as with a parameter, an API key or an instance's user data.",
    cure: 'None. A read of this type can ask for a secret or stored data, so Unwedge does not make it; --native may.',
  },
  'withheld-right': {
    permanent: true,
    meaning:
      "Reading it takes a permission that the published policies deny, so the hub never sees a function's variables, for example.",
    cure: 'None. The read of this resource needs a right that detection never holds, such as kms:Decrypt on your own key.',
  },
  'no-echo': {
    permanent: true,
    meaning: 'The declared value comes from a NoEcho parameter.',
    cure: 'None. CloudFormation does not give out the value of a NoEcho parameter.',
  },
  'dynamic-reference': {
    permanent: true,
    meaning: 'The declared value comes from a dynamic reference to a secret or a parameter.',
    cure: 'None. Unwedge never resolves a dynamic reference.',
  },
  'unresolved-value': {
    permanent: true,
    meaning: 'The declared value could not be worked out.',
    cure: 'None. The declared value depends on something that Unwedge does not read, such as an attribute.',
  },
  'write-only': {
    permanent: true,
    meaning: 'The live value cannot be read back.',
    cure: 'None. The service takes this value and never returns it.',
  },
  'not-returned': {
    permanent: true,
    meaning:
      'The value is masked, or missing and never yet seen in a read of this type. Once one read has shown it, its absence is drift.',
    cure: 'None. The read leaves this value out, or masks it.',
  },
  'service-managed': {
    permanent: true,
    meaning: 'The value differs, but AWS is meant to change it.',
    cure: 'None. Autoscaling, a blue/green deployment or an automatic upgrade sets this value.',
  },
  rewritten: {
    permanent: true,
    meaning:
      'Within two minutes of the deploy, the service already held the value in another form. It is drift as soon as either value changes.',
    cure: 'None. The value has differed in just this way since the deploy that made the resource. Declare the live value to clear this.',
  },
  'list-too-long': {
    permanent: true,
    meaning: 'A list has over 200 entries that differ, or too many to pair up. What was found by then is reported.',
    cure: 'None. Hundreds of entries of this list are not as declared, and not all of them were compared.',
  },
  'tags-unreadable': {
    permanent: false,
    meaning: 'No resource of this type in the stack showed any tag.',
    cure: 'The read showed no tags, as it does when listing them is denied. Grant the action that lists them; if the scanner has it, put the tags back.',
  },
  'damaged-record': {
    permanent: false,
    meaning: 'A stored record about this resource is damaged.',
    cure: 'Its accepted exceptions cannot be read, so none applies. Restore or remove the record.',
  },
  'native-failed': {
    permanent: false,
    meaning: "CloudFormation's own drift detection failed, took over ten minutes, or had only an older result.",
    cure: "CloudFormation's detection gave no fresh result for it. Check that the caller may read the type and that no other detection runs, then scan again.",
  },
  'native-omitted': {
    permanent: true,
    meaning: "CloudFormation's own drift detection does not cover it.",
    cure: "CloudFormation's detection left it out. Scan with --properties.",
  },
} as const satisfies Record<string, { permanent: boolean; meaning: string; cure: string }>;

export type GapCause = keyof typeof GAP_CAUSES;

/** What a stored or printed gap says of its cause. */
export function gapFields(cause: GapCause) {
  const { permanent, cure } = GAP_CAUSES[cause];
  return { cause, permanent, cure };
}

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
  /** Set where it is the resource itself that was not looked up, and not a property of it or something that it uses. */
  existenceUnknown: z.literal(true).optional(),
});
export type Gap = z.infer<typeof gapSchema>;
