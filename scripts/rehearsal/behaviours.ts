/** What AWS may or may not do, where no source settles it. Unwedge is built to be safe both ways. */
export const BEHAVIOURS = {
  policyOnlyEditIsAChange: 'Is an edit of DeletionPolicy alone a change?',
  policyDetailSaysNever: 'Does the detail of that change say RequiresRecreation: Never?',
  additionSaysReplacement: 'Does an added resource show Replacement: True when property values are included?',
  firstMetadataListsPolicies: "Does a resource's first Metadata also list UpdatePolicy or CreationPolicy?",
  outputsOnlyEditIsAChange: 'Is an edit of Outputs alone a change?',
  changeSetHidesLostCharacters: 'Does a change set overlook non-ASCII text that GetTemplate turned into "?"?',
  changeSetShowsMovedSsmReference: 'Does a change set show a {{resolve:ssm}} value that has moved?',
  sameTokenReturnsChangeSet: 'Does CreateChangeSet, sent twice with one token, return the same set?',
  repeatedTokenSucceeds: 'Does ExecuteChangeSet, sent twice with one token, succeed?',
  staleDescribeAfterExecute: 'Did the first DescribeStacks after ExecuteChangeSet show the stack as it was?',
  listImportsThrowsWhenUnused: 'Does ListImports fail for an export that nothing imports?',
  stackPolicyCoversPolicyEdits: 'Does a stack policy stop an edit of UpdateReplacePolicy?',
  everyAttributeIsRead: 'Does an update fail on a Fn::GetAtt to a deleted resource, when it touches neither end?',
  refIsReadLive: 'Does updating a resource fail on its Ref to a deleted one?',
  policyEditReadsReferences: "Does editing a resource's policy fail on its reference to a deleted one?",
  metadataEditCallsHandler: 'Does editing the Metadata of a deleted resource fail?',
  pinShowsRow: 'Does a change set list a reference that gives way to its value?',
  pinCallsHandler: "Does that edit call the reader's update handler?",
  nestedChangeSetLacksOutputs: "Does an unchanged child that takes a sibling's output show changes?",
  failedChangeSetKeepsTemplate: 'Does GetTemplate give the template of a nested change set that failed?',
  nestedTemplatesAreFetchedAgain: "Does a parent's change set fetch a child's template again from the same URL?",
  deletingWhatIsGoneSucceeds: 'Does removing a deleted resource from its stack succeed?',
  executeDisablesRollback: 'Does ExecuteChangeSet, without DisableRollback, leave a failed update as it is?',
  rollbackRetriesAnyType: 'Does the rollback fail too, after the update of a deleted topic failed?',
  rollbackRetriesFunction: 'Does the rollback fail too, after the update of a deleted function failed?',
  restoreSummaryStays: 'Does a restored table still show its RestoreSummary?',
  deletionsLinger: 'Did a queue still answer just after its deletion?',
  secretDeletedDateIsDeadline: "Is a secret's DeletedDate the end of its recovery window?",
  listKeysHidesPendingKeys: 'Does ListKeys leave out a key that awaits deletion?',
  subscriptionOutlivesTopic: 'Could a subscription still be read after its topic was deleted?',
  missingIdFailsBatch: 'Does DescribeRepositories fail when one of two names is missing?',
  missingAlarmIsRefused: "Does CloudWatch's ListTagsForResource fail for an alarm that does not exist?",
  headBucketAnswers403WhenMissing: 'Does HeadBucket answer 403 for a bucket that does not exist?',
  bucketPolicyIdIsOpaque: "Is a new bucket policy's physical id other than its bucket's name?",
  hiddenEnvironmentIsLeftOut: "Does Cloud Control leave out a function's Environment that it may not decrypt?",
  describeParametersStartsEmpty: 'Was the first page of DescribeParameters empty, with a token?',
} as const;
export type Behaviour = keyof typeof BEHAVIOURS;

const NEEDS_ROLES = 'It takes a role with chosen permissions.';
const NEEDS_TRAIL = 'CloudTrail can take a quarter of an hour to show a call.';
const NEEDS_DRIFT = "It takes runs of CloudFormation's drift detection.";

/** Those that the rehearsal does not try, and why. */
export const OUT_OF_REACH = {
  serviceRoleFetchesTemplate: NEEDS_ROLES,
  reusedRoleNeedsPassRole: NEEDS_ROLES,
  changeSetNameKeyIsAsGiven: NEEDS_ROLES,
  restoreWritesViaService: NEEDS_ROLES,
  staleDriftRowsRemain: NEEDS_DRIFT,
  revertDriftRecreates: NEEDS_DRIFT,
  lookupEventsLags: NEEDS_TRAIL,
  lookupEventsNamesAreArns: NEEDS_TRAIL,
  newFunctionStartsSlowly: 'It is a race between IAM and Lambda.',
  aliasOutlivesKey: 'A key takes seven days to go.',
  ecsServiceArnLacksCluster: 'It takes an ECS service from before the long ARN format.',
};
