import { Aws, CustomResource, Duration, Stack } from 'aws-cdk-lib';
import { PolicyDocument, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Code, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { acknowledge } from '../acknowledge.ts';
import { functionBasics } from '../function-basics.ts';
import { HOOK_INSTALLER_SOURCE, HOOK_STACK_PREFIX } from './hook-installer-source.ts';
import { HOOK_SOURCE } from './hook-source.ts';

const STACK_ACTIONS = ['CreateStack', 'UpdateStack', 'DeleteStack', 'DescribeStacks', 'TagResource'];
// The Hook's stack has no service role, so the type's handlers call these under the installer's session.
const HOOK_HANDLER_ACTIONS = [
  'ActivateType',
  'BatchDescribeTypeConfigurations',
  'DeactivateType',
  'DescribeType',
  'ListTypes',
  'SetTypeConfiguration',
];

const mayInvoke = (functionArn: string) =>
  new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [functionArn] });

/** Runs the hub's pre-flight before every stack update in this account and region. */
export class DeployHook extends Construct {
  /** `FAIL`, or `WARN` where the account has too few Lambda executions to block safely. */
  readonly mode: string;

  constructor(scope: Construct, id: string, hubFunctionArn: string) {
    super(scope, id);
    const basics = functionBasics(this);
    const witness = new Role(this, 'Witness', {
      assumedBy: basics.role,
      description: 'Allows nothing. A session of it shows the Unwedge hub which account is asking',
    });
    witness.grantAssumeRole(basics.role);
    const relay = new LambdaFunction(this, 'Relay', {
      ...basics,
      code: Code.fromInline(HOOK_SOURCE),
      description: 'Asks the Unwedge hub whether a deploy may go ahead',
      timeout: Duration.seconds(28),
      memorySize: 256,
      environment: { HUB: hubFunctionArn, WITNESS: witness.roleArn },
    });
    relay.addToRolePolicy(mayInvoke(hubFunctionArn));
    const invoker = new Role(this, 'Invoker', {
      assumedBy: new ServicePrincipal('hooks.cloudformation.amazonaws.com'),
      inlinePolicies: { Invoke: new PolicyDocument({ statements: [mayInvoke(relay.functionArn)] }) },
    });
    const installer = new LambdaFunction(this, 'Installer', {
      ...functionBasics(new Construct(this, 'Installing')),
      code: Code.fromInline(HOOK_INSTALLER_SOURCE),
      description: "Keeps the Hook's own stack",
      timeout: Duration.minutes(10),
      memorySize: 256,
    });
    const hookStacks = Stack.of(this).formatArn({ service: 'cloudformation', resource: `stack/${HOOK_STACK_PREFIX}*` });
    const allow = (actions: string[], resource: string) =>
      installer.addToRolePolicy(new PolicyStatement({ actions, resources: [resource] }));
    allow(
      STACK_ACTIONS.map((action) => `cloudformation:${action}`),
      hookStacks,
    );
    allow(
      HOOK_HANDLER_ACTIONS.map((action) => `cloudformation:${action}`),
      '*',
    );
    allow(['iam:PassRole'], invoker.roleArn);
    allow(['lambda:PutFunctionConcurrency'], relay.functionArn);
    acknowledge(
      this,
      'IAM5',
      "The Hook's stack is named after this one's id, and its type has no ARN until it is activated.",
    );

    const installed = new CustomResource(this, 'Installed', {
      resourceType: 'Custom::UnwedgeHook',
      serviceToken: installer.functionArn,
      serviceTimeout: Duration.minutes(12),
      properties: { Relay: relay.functionArn, Invoker: invoker.roleArn, Member: Aws.STACK_NAME },
    });
    this.mode = installed.getAttString('Mode');
  }
}
