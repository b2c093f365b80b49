import { inlineCommand, type Prose, paragraph, prose, proseCure } from '../model/cure.ts';
import { cloudFormationCommand, repairCommand } from '../model/deferrals.ts';
import type { Doubt, Finding } from '../model/finding.ts';
import { NESTED_STACK_TYPE, type Stack } from '../model/stack.ts';
import type { Check } from './checks.ts';
import { cureForMissing } from './dependency-cures.ts';
import { SPIKE_HOLD_MINUTES } from './spike.ts';

export const FOR_DOUBT: Record<Doubt, string> = {
  denied: 'Grant the action named in the evidence, then scan again.',
  throttled: 'Scan again when the service is less busy.',
  'timed-out': 'Check the network, then scan again.',
  ambiguous: 'The answer could mean more than one thing. Look the resource up in its service, and scan again.',
  'too-new': 'A new resource can read as missing. Scan again when it is two minutes old.',
  'never-read':
    'Cloud Control has never read this identifier, so it may be malformed, and CloudFormation did not confirm a deletion. Look the resource up by hand.',
  renamed: 'Give it back the name that the stack knows, or import it under the new one.',
  'partly-gone': 'Put the missing part back by hand, or take it out of the template and deploy.',
  'half-applied':
    'An update or its rollback stopped part of the way, so the template may not say what this resource is called now. Finish the rollback or deploy again, then scan.',
  'absence-spike': `Most resources of this type read as missing at once, as in an AWS incident. Check AWS Health. A scan ${SPIKE_HOLD_MINUTES} minutes after the first confirms what is still missing.`,
  'not-checked': 'Clear what kept it from being checked, then scan again.',
};

const FOR_TOOL_STACK: Record<NonNullable<Finding['toolStack']>, string> = {
  'cdk-bootstrap':
    'This is the CDK bootstrap stack: every CDK deploy in this account and region depends on it, and `cdk bootstrap` does not notice the loss. Recreate the resource under its name; deleting the stack takes its roles from every CDK stack.',
  'sam-managed':
    'This stack belongs to the SAM CLI: every `sam deploy --resolve-s3` in this account and region uses it. Recreate the resource, or delete the stack and SAM makes a new one.',
};

export function toolStackOf({ name, parameters, outputs, tags }: Stack): Finding['toolStack'] {
  const isBootstrap =
    parameters.some(({ key }) => key === 'Qualifier') && outputs.some(({ key }) => key === 'BootstrapVersion');
  if (isBootstrap || name === 'CDKToolkit') return 'cdk-bootstrap';
  return name === 'aws-sam-cli-managed-default' || tags.ManagedStackSource === 'AwsSamCli' ? 'sam-managed' : undefined;
}

export function cureFor(finding: Finding, stack: Stack, target?: Check['target']): Partial<Finding> {
  const { verdict, doubt, missing, reversal, toolStack } = finding;
  if (doubt) return proseCure(FOR_DOUBT[doubt]);
  if (verdict === 'recovered') return { cure: undefined, cureSteps: undefined };
  const cure = paragraph(
    toolStack && FOR_TOOL_STACK[toolStack],
    reversal && `The deletion is only pending, and ${reversal} cancels it.`,
    missing && typeof target === 'object' ? cureForMissing(finding, missing, target) : cureForResource(finding, stack),
  );
  return proseCure(cure);
}

function cureForResource(finding: Finding, stack: Stack): Prose {
  const { verdict, logicalId, resourceType } = finding;
  if (verdict === 'replaced') return cureForReplaced(finding);
  if (verdict === 'unfinished') return prose`Resume that repair where it was started, or set what it lacks by hand.`;
  if (stack.status === 'DELETE_FAILED') {
    return prose`To finish deleting the stack, run: ${cloudFormationCommand(finding, 'delete-stack', '--retain-resources', logicalId)}`;
  }
  const nested = resourceType === NESTED_STACK_TYPE && 'Only this nested stack is gone, so keep its parent.';
  return paragraph(nested, prose`See the ways to repair it with: ${repairCommand(finding)}`);
}

function cureForReplaced(finding: Finding): Prose {
  const { stackName, logicalId, resourceType, physicalId, region } = finding;
  const aws = (...words: string[]) => inlineCommand(region, 'aws', ...words);
  const resource = ['--stack-name', stackName, '--logical-resource-id', logicalId];
  const table = ['--table-name', physicalId];
  const stream = ['--stream-specification', 'StreamEnabled=true,StreamViewType=VIEW_TYPE'];
  const ofTable = [
    prose`A restored table has no stream. If the template declares one, run ${aws('dynamodb', 'update-table', ...table, ...stream)}.`,
    prose`Whatever holds the old stream's ARN needs the LatestStreamArn in ${aws('dynamodb', 'describe-table', ...table)}.`,
  ];
  return paragraph(
    'Do not remove it: it may hold data.',
    prose`Set by hand what ${aws('cloudformation', 'detect-stack-resource-drift', ...resource)} lists as different, since a deploy sends only what has changed in the template.`,
    ...(resourceType === 'AWS::DynamoDB::Table' ? ofTable : []),
    prose`To take it as the stack's own, adopt it: \`${repairCommand(finding)}\`.`,
    'The next deploy that updates it, or an import, closes this finding too.',
  );
}
