import { defineSwitch, type Switch } from '../switches.ts';
import type { Region } from '../world.ts';

/** CloudFormation's unsettled behaviours: the default, and what happens when the switch is on. */
const BEHAVIOURS = {
  policyOnlyEditIsAChange: [true, 'An edit of DeletionPolicy or UpdateReplacePolicy alone is a change'],
  policyDetailSaysNever: [true, 'The detail row of a policy edit has RequiresRecreation: Never'],
  additionSaysReplacement: [false, 'With property values, an Add row has Replacement: True, as in April 2025'],
  outputsOnlyEditIsAChange: [true, 'An edit of Outputs alone gives an executable change set with no rows'],
  changeSetHidesLostCharacters: [false, 'A change set has no row for non-ASCII text that came back as "?"'],
  changeSetShowsMovedSsmReference: [true, 'A change set has a row for a {{resolve:ssm}} value that has moved'],
  everyAttributeIsRead: [true, 'Each update reads every Fn::GetAtt live, also between untouched resources'],
  policyEditReadsReferences: [true, 'A policy or Metadata edit reads the references to and from the resource live'],
  refIsReadLive: [true, 'A Ref to or from a modified resource fails when its target is gone'],
  metadataEditCallsHandler: [false, 'A Metadata edit calls the update handler, and so fails on a deleted resource'],
  pinShowsRow: [
    true,
    'A change set lists a reference that gives way to its value, as a replacement if the property is fixed',
  ],
  pinCallsHandler: [
    false,
    'A reference that gives way to its value calls the update handler, although nothing changed',
  ],
  firstMetadataListsPolicies: [
    false,
    "A resource's first Metadata also lists UpdatePolicy and CreationPolicy as changed",
  ],
  deletingWhatIsGoneSucceeds: [true, 'Deleting a resource that is already gone counts as success'],
  rollbackRetriesFunction: [true, 'A rollback calls the handler of a function whose update failed'],
  rollbackRetriesAnyType: [false, 'A rollback calls the handler of any resource whose update failed'],
  nestedTemplatesAreFetchedAgain: [true, 'Each update of a parent fetches the templates of its children again'],
  nestedChangeSetLacksOutputs: [
    true,
    "A nested change set takes a sibling's output for a new value, and so shows changes or fails",
  ],
  failedChangeSetKeepsTemplate: [true, 'GetTemplate gives the template of a nested change set that failed'],
  serviceRoleFetchesTemplate: [false, 'The service role, not the caller, reads TemplateURL'],
  reusedRoleNeedsPassRole: [false, "An update under the stack's own service role needs iam:PassRole"],
  changeSetNameKeyIsAsGiven: [false, 'cloudformation:ChangeSetName holds the ARN when the call names a set by ARN'],
  stackPolicyCoversPolicyEdits: [true, 'A stack policy can deny a policy or Metadata edit'],
  listImportsThrowsWhenUnused: [true, 'ListImports throws for an export that nothing imports'],
  sameTokenReturnsChangeSet: [true, 'CreateChangeSet with a known name and token returns the existing set'],
  repeatedTokenSucceeds: [false, 'A write repeated with its ClientRequestToken succeeds and does nothing'],
  executeDisablesRollback: [false, 'ExecuteChangeSet without DisableRollback does not roll back'],
  staleDescribeAfterExecute: [false, 'The first DescribeStacks after ExecuteChangeSet shows the stack as it was'],
  staleDriftRowsRemain: [true, 'A resource that drift detection skips keeps its row from an earlier run'],
  revertDriftRecreates: [true, 'A drift-aware change set adds a deleted resource again'],
} as const;

type Behaviour = keyof typeof BEHAVIOURS;

export const cloudFormationSwitches = Object.fromEntries(
  Object.entries(BEHAVIOURS).map(([name, [on, about]]) => [name, defineSwitch({ name, about, default: on })]),
) as Record<Behaviour, Switch>;

export function isOn(region: Region, behaviour: Behaviour): boolean {
  return region.world.switches.isOn(cloudFormationSwitches[behaviour]);
}
