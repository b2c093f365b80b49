import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Role } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { COMPONENT_TAG } from '../../core/model/tokens.ts';
import { type BoundaryProps, boundRoles } from '../permissions-boundary.ts';
import { DeployHook } from './deploy-hook.ts';
import { Enrolment } from './enrolment.ts';
import { Forwarding } from './forwarding.ts';
import { managedPolicy, memberRole, readPolicies } from './member-role.ts';
import { RepairAccess } from './repair-access.ts';
import { onlyWhen, type Switch, textOf, valueWhen } from './when.ts';

export interface UnwedgeMemberProps extends BoundaryProps {
  hub: { account: string; region: string };
  /** Creates the repair role and the staging bucket. Off unless set. */
  repair?: Switch;
  /** Lets the repair role create IAM roles again, which makes it as strong as an administrator. Off unless set. */
  recreateIam?: Switch;
  /** Lets the repair role patch queues, topics, log groups and alarms back. Off unless set. */
  revert?: Switch;
  /** Runs the pre-flight before every stack update here. Off unless set. */
  hook?: Switch;
}

/** What one region of one account needs to be part of a fleet. It has no assets. */
export class UnwedgeMember extends Construct {
  readonly scanRole: Role;

  constructor(scope: Construct, id: string, props: UnwedgeMemberProps) {
    super(scope, id);
    const { hub, repair = false, recreateIam = false, revert = false, hook = false } = props;
    boundRoles(this, props);
    const stack = Stack.of(this);
    const inHub = (service: string, name: string) =>
      `arn:${stack.partition}:${service}:${hub.region}:${hub.account}:${name}`;

    const scan = new Construct(this, 'Scan');
    this.scanRole = memberRole(scan, 'scan', hub.account);
    const reads = readPolicies().flatMap((statements, index) => {
      const reason = 'A scan asks about any resource of any stack. Reads of values and data are denied.';
      const policy = managedPolicy(scan, `Reads${index + 1}`, statements, reason);
      this.scanRole.addManagedPolicy(policy);
      return statements.some(({ Effect }) => Effect === 'Allow') ? [policy] : [];
    });
    new Forwarding(this, 'Forwarding', inHub('events', `event-bus/${HUB_NAMES.inboundBus}`));

    const access = repair
      ? new RepairAccess(this, 'Repair', { hubAccount: hub.account, recreateIam, revert, reads })
      : undefined;
    if (access) onlyWhen(repair, access);
    new Enrolment(this, 'Enrolment', {
      enrolFunctionArn: inHub('lambda', `function:${HUB_NAMES.enrolFunction}`),
      repair: textOf(repair),
      recreateIam: textOf(recreateIam),
      revert: textOf(revert),
      waitsFor: [this.scanRole.roleName, ...(access?.names.map((name) => valueWhen(repair, name)) ?? [])],
    });
    if (hook) {
      const deployHook = new DeployHook(this, 'Hook', inHub('lambda', `function:${HUB_NAMES.hookFunction}`));
      onlyWhen(hook, deployHook);
      new CfnOutput(this, 'HookMode', {
        value: deployHook.mode,
        description: 'FAIL if the Hook blocks deploys, WARN if this account has too few Lambda executions for that',
        condition: hook === true ? undefined : hook,
      }).overrideLogicalId('HookMode');
    }
    stack.tags.setTag(COMPONENT_TAG, 'member');
  }
}
