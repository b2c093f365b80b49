import type { DeferralReason } from '../../core/model/deferrals.ts';
import type { Doubt, Missing } from '../../core/model/finding.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import type { NameVerdict } from '../../core/plans/consent/review.ts';
import type { Hazard, NativeRow } from '../../core/preview/diff/report.ts';
import type { PreflightNote } from '../../core/preview/preflight/report.ts';

// The product words these codes anew for each resource, so their general meaning is needed only for the reference page.
// Each table is keyed by the product's own type: a code that is added or removed there does not compile until it is here.

type WithCure<Code extends string> = Record<Code, [meaning: string, cure: string]>;

export const VERDICT_MEANINGS: WithCure<Verdict> = {
  confirmed: [
    'The service that owns the resource says that it is gone, or is waiting to be deleted.',
    'Run `unwedge repair`.',
  ],
  unconfirmed: ['It may be gone, but there is a [doubt](#doubts). No repair is offered.', 'Clear the doubt.'],
  'stack-missing': [
    'A stack that you named, or that had findings, no longer exists.',
    'Deploy it again, if you want it.',
  ],
  recovered: ['The resource of an earlier finding is there again. This is reported once.', 'Nothing is needed.'],
  replaced: [
    'Someone made another resource under the same name. Unwedge never removes it.',
    '`adopt` it, import it or delete it.',
  ],
  'dependency-missing': ['[Something outside the stack](#missing-dependencies) is gone.', 'Bring it back.'],
  modified: ['A property differs from the template.', '`revert` or `accept` it.'],
  unfinished: [
    'A repair took it out of the stack, left it half made, or is forgetting it without `Retain`.',
    '`resume` the repair, deploy your source, or complete the resource and `adopt` it.',
  ],
  stuck: ['The stack itself takes no deploy.', 'Run `unwedge explain`.'],
};

export const DOUBT_MEANINGS: Record<Doubt, string> = {
  denied: 'The read was refused.',
  throttled: 'The read was throttled.',
  'timed-out': 'The service did not answer.',
  ambiguous: 'The service did not clearly say that it is missing.',
  'too-new': 'The resource is under two minutes old.',
  'never-read': 'Cloud Control says "not found", as it also does for a malformed identifier.',
  renamed: 'The resource exists under another name.',
  'partly-gone': 'A policy is gone from some of its roles, queues or topics, or a group has lost some of its records.',
  'half-applied': 'It was not found under the name in the template.',
  'absence-spike':
    'At least 25 resources of one type, in at least 5 root stacks, newly read as missing, and fewer were present.',
  'not-checked': 'An open finding could not be checked this time.',
};

export const DEPENDENCY_MEANINGS: WithCure<Missing['kind']> = {
  'service-role': [
    "The stack's role is gone, or its trust policy does not name CloudFormation. Conditions are not weighed.",
    'Create a role of that name that trusts `cloudformation.amazonaws.com`, or mend its trust policy.',
  ],
  provider: [
    "A custom resource's `ServiceToken` is gone.",
    "Repair the provider's stack before you touch the custom resource. A deploy does not bring it back.",
  ],
  'dynamic-reference': [
    'The secret or parameter behind a `{{resolve:...}}` is gone. Its value, keys and versions are not read.',
    'Bring it back, then deploy without the reference.',
  ],
  'rollback-code': [
    'The S3 object of a function or layer is gone, and a rollback would need it.',
    'Upload the archive to that bucket and key. If an object version is pinned, deploy another archive.',
  ],
  external: [
    'A VPC, subnet, security group or ARN that a failure names is gone, or a secret or image repository of a failed ECS service.',
    'Bring it back, or deploy with another.',
  ],
};

const NEW_TICKET = 'Get a new ticket.';
const ACCEPT_OR_EDIT = 'Accept it, change the template, or set it back by hand.';
const BY_HAND = 'Create it by hand, or remove it in one deploy and put it back in the next.';

export const DEFERRAL_MEANINGS: WithCure<DeferralReason> = {
  'operation-in-flight': [
    'Another repair holds the root stack.',
    'Resume it, abandon it, or run the deploy that it waits for.',
  ],
  'foreign-operation': [
    'The template is marked by a repair whose records are on another machine.',
    'Resume it there, or deploy without the resource.',
  ],
  'marker-not-adoptable': [
    "A repair's marker in the template is malformed, or its resource has lost `Retain`.",
    'Finish that repair, or deploy without the marker.',
  ],
  'stack-busy': ['An operation is running on the stack or its root.', 'Wait for it to end.'],
  'stack-status': ["The stack's status takes no update.", 'Run the printed command.'],
  'nested-stack': ['A `forget` would not last in a nested stack.', 'Edit the source and deploy the root.'],
  'generated-resource': ['A `forget` cannot edit what a transform generates.', 'Edit what generates it.'],
  'owned-stack': [
    'By its name or tags, the stack belongs to a StackSet, an AWS service or Unwedge.',
    "Edit the owner's source.",
  ],
  'dependency-missing': [
    "The service role, a dynamic reference's target, a code archive or a resource of another stack is gone.",
    'Bring that back first.',
  ],
  'still-recoverable': ['Its deletion is only pending.', 'Choose `restore`.'],
  'backup-exists': [
    'It has a backup, so an empty copy is not offered.',
    'Choose `restore`, or run the printed commands.',
  ],
  'backup-unknown': ['Its backups could not be listed.', 'Grant the action named, or look for them by hand.'],
  'unresolved-property': ['A value to be written is secret or unknown.', BY_HAND],
  'unsupported-property': [
    'Unwedge can neither set one of its properties nor update the stack. For `revert`, no patch sets back just these paths.',
    BY_HAND,
  ],
  'conflicting-verbs': [
    'One resource would come back without another that it needs.',
    'Bring back both, or forget both.',
  ],
  'nothing-recommended': ['The approved ticket recommends only `leave`.', 'Name each resource and its verb.'],
  'live-dependants': [
    'Something that uses it cannot be pinned, would lose its provider, or cannot be replaced under its custom name.',
    'Restore it by hand, or remove it with every reference.',
  ],
  'would-replace-data': [
    'Its new id could replace a resource that can hold data.',
    'Restore the old id, or back that resource up and give it `UpdateReplacePolicy: Retain`.',
  ],
  'protection-at-risk': ['It would come back without a policy that it had.', 'Create it by hand, with its policies.'],
  'imported-output': [
    'Another stack imports an Output that would go or change.',
    'Deploy that stack without the import.',
  ],
  'unprotected-removal': [
    'It cannot be given `Retain`, and removing it could destroy data.',
    'Restore it, or choose another verb.',
  ],
  'awaiting-approver': ['Two approvers are needed.', 'Have another approver give the same consent.'],
  'stale-ticket': ['The facts changed after the ticket was made.', NEW_TICKET],
  'absence-unproved': ['The check that it is still gone was denied, or got no answer.', 'Clear that, and resume.'],
  'resource-is-back': ['It exists again, and is left alone.', 'Nothing is needed.'],
  'name-taken': [
    'Someone else made a resource of that name, or a deleted nested stack retained it.',
    'Adopt or import it, or delete it.',
  ],
  'no-longer-recoverable': ['Its recovery window has closed.', NEW_TICKET],
  'iam-not-enabled': ['The hub may not create IAM resources.', 'Enable `repair.iam`, or use the CLI.'],
  'no-service-role': [
    'The stack has no service role, and the hub or you lack the rights that CloudFormation would use.',
    'Use the CLI with the rights named.',
  ],
  'non-ascii-template': [
    'A `?` in the template may be a character that CloudFormation lost.',
    'Pass `--template` with the deployed file or cloud assembly.',
  ],
  'template-mismatch': ['That file is not the deployed template.', 'Give the file of the last successful deploy.'],
  'template-not-editable': [
    'The template could not be edited, or the edit did not read back as intended.',
    'Make the edit in the source.',
  ],
  'template-too-large': [
    'The template is over 51,200 bytes, and no CDK or SAM bucket can take it.',
    "Pass `--template-bucket` with a bucket of the stack's account and region.",
  ],
  'change-set-waiting': ["Someone else's change set is waiting.", 'Execute or delete it, and resume.'],
  'change-set-failed': ['CloudFormation could not make the change set.', 'Read the reason in forensics, and resume.'],
  'unplanned-change': ['The change set does more than the plan.', 'Deploy that change on purpose first.'],
  'edit-not-seen': ['The change set lacks a planned change.', 'Make the edit in the source, and deploy.'],
  'ssm-value-moved': [
    'An update would apply a new value from Parameter Store.',
    'Deploy it on purpose, or pin the version.',
  ],
  'stack-changed': ['Someone deployed after the consent.', NEW_TICKET],
  'retain-stripped': ['A deploy took `Retain` off and kept the resource.', NEW_TICKET],
  'forensics-missing': ["The repair's saved files have expired or were deleted.", NEW_TICKET],
  'repairs-stopped': ['The kill switch is on.', 'Release it, and resume.'],
  'deletions-first': ["The changed resource's stack has a deletion too.", 'Repair the deletion first.'],
  'not-compared': [
    'The changed resource could not be read again, or only `--native` compared it.',
    'Clear the cause, and scan with `--properties`.',
  ],
  'needs-replacement': [
    'What differs is fixed when the resource is created.',
    'Accept it, or change the template. Delete a resource made by hand once its data is moved.',
  ],
  'could-lose-data': ['Setting it back is not known to keep all data.', ACCEPT_OR_EDIT],
  'write-only-values': ['An update would drop a value that cannot be read, or that the read masks.', ACCEPT_OR_EDIT],
  'revert-not-permitted': [
    'You, or the repair role, may not update the resource.',
    'Use the CLI with credentials that may.',
  ],
  'damaged-record': ["The resource's accepted changes cannot be read from the store.", 'Restore or remove the record.'],
  'aws-error': [
    'A call failed three times running, or ten if it refused a role that may be too new.',
    "Read AWS's reason in forensics, clear it, and resume.",
  ],
  'timed-out': ['A [phase](#phases) waited too long, or a step outlived its checks.', 'Resume to wait on.'],
  'update-rolled-back': ['The stack update failed.', 'Read its events in forensics, and resume.'],
  'not-applied': [
    'The update completed, but the stack has another template.',
    'Read its events in forensics, and resume.',
  ],
  'rollback-failed-again': [
    'The rollback failed on something that the ticket does not cover.',
    'Run `unwedge explain`, then get a new ticket.',
  ],
  'not-verified': ['The last check found that the repair is not whole.', 'Resume, which sets what is missing.'],
};

export const NAME_MEANINGS: Record<NameVerdict['verdict'], string> = {
  accepted: 'The name is on the ticket, and the verb is offered for it.',
  missing: 'A resource on the ticket was not named.',
  misspelt: 'The name is close to one on the ticket, or is its logical id.',
  surplus: 'The name is not on the ticket.',
  illegal: 'The verb is not offered for this resource.',
  duplicate: 'The resource is named twice.',
  ambiguous: 'Several resources have this name. Use `stack/logicalId`.',
};

export const PREFLIGHT_MEANINGS: Record<PreflightNote['reason'], [effect: string, meaning: string]> = {
  'resource-deleted': ['Blocks, unless snoozed', 'The stack still tracks a deleted resource, and the deploy keeps it.'],
  'forgotten-still-declared': [
    'Blocks',
    'A repair is forgetting the resource, and the template still declares it or was not given.',
  ],
  'removal-destroys-data': [
    'Blocks',
    'The deploy would delete something that can still be restored, was made outside the stack, or has come back without `Retain`.',
  ],
  'absence-unproved': [
    'Blocks',
    'A resource is being forgotten without `Retain`, and cannot be shown to be still gone.',
  ],
  'data-in-doubt': [
    'Blocks',
    'The deploy may remove or replace something that can hold data and could not be checked, or a custom resource that reads data made outside the stack.',
  ],
  'operation-running': ['Blocks', 'A repair is working on the stack.'],
  'stack-status': [
    'Blocks or warns',
    "The stack's status takes no update. It only warns while an operation runs, and in `ROLLBACK_COMPLETE`, `CREATE_FAILED` and `UPDATE_FAILED`, from which a deploy tool can go on.",
  ],
  'dependency-missing': [
    'Blocks or warns',
    'It blocks for the service role, and for a dynamic reference in a resource that the deploy leaves as it is, unless snoozed.',
  ],
  'name-taken': [
    'Blocks or warns',
    'A new resource or export needs a name that exists, two resources need one name, or a replaced one keeps its name. It only warns for a type that is created by a put, such as an alarm.',
  ],
  'export-in-use': [
    'Blocks or warns',
    'The deploy removes or changes an export that is imported. It only warns if the value may stay the same.',
  ],
  'export-missing': [
    'Blocks or warns',
    'The deploy imports an export that does not exist. It only warns if another stack may export it first.',
  ],
  'imports-existing': ['Warns', 'The name exists, and the deploy is to import that resource.'],
  'deploy-order': ['Warns', 'Another stack must be deployed first, to let go of a name or an import.'],
  unconfirmed: ['Warns', 'A resource may be gone, and the deploy cannot delete its data.'],
  replaced: ['Warns', 'A resource was made again outside the stack, and the deploy cannot delete its data.'],
  'resource-is-back': ['Warns', 'A resource that is being forgotten exists again, and the deploy will not delete it.'],
  'cannot-tell': ['Warns', 'The outcome is hidden by a transform, a condition, a parameter or a read that failed.'],
  'data-not-checked': [
    'Warns',
    'The deploy removes or replaces a custom resource, or another type that cannot be read.',
  ],
  'open-finding': ['Warns', 'The stack has some other finding, such as an unfinished repair.'],
  'removes-deleted-resource': ['Passes', 'The resource is gone, and this deploy removes or replaces it.'],
};

export const HAZARD_MEANINGS: Record<Hazard, string> = {
  'destroys-data':
    'It removes or replaces a store of data that no policy retains, or a secret that could still be restored.',
  'may-destroy-data':
    'It may do that, as when a nested stack gets a new template, or a custom resource or an unknown type goes.',
  'leaves-only-snapshot': 'It deletes a store of data after a last snapshot.',
  'overwrites-drift': 'It sets a drifted property to something other than its live value, or replaces the resource.',
  'may-overwrite-drift':
    "It updates another part of a drifted resource, and the type's handler may set the drift back.",
  replaces: 'A property that is fixed at creation changes, itself or through a reference to a replaced resource.',
  'may-replace':
    'The property replaces only under some conditions, its new value is unknown, or the resource is a custom one.',
  'touches-deleted': 'It changes, removes or reads a deleted resource, or changes one that uses it.',
};

export const NATIVE_ROW_MEANINGS: Record<NativeRow['verdict'], string> = {
  agrees: "Unwedge's preview has the same change.",
  'reverts-drift': 'It undoes drift or a deletion that Unwedge sees too, and that an ordinary deploy may leave.',
  unexplained: 'Neither the templates nor a live read account for it, so it may not be real.',
  unverified: 'Unwedge could not compare that property or resource.',
};
