import { Aws, BootstraplessSynthesizer, CfnCondition, CfnParameter, Fn, Stack, Validations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { BoundaryProps } from '../permissions-boundary.ts';
import { UnwedgeMember } from './member.ts';
import { onlyWhen } from './when.ts';

export interface UnwedgeMemberStackProps extends BoundaryProps {
  /** Accounts that get the repair role whatever the parameter `Repair` says. */
  repairAccounts?: string[];
}

/** One template for every member: no assets, no bootstrap, and all that varies is a parameter. For a StackSet. */
export class UnwedgeMemberStack extends Stack {
  constructor(
    scope: Construct,
    id: string,
    { repairAccounts = [], permissionsBoundaryName }: UnwedgeMemberStackProps = {},
  ) {
    super(scope, id, {
      description: 'Enrols this account and region with an Unwedge hub',
      synthesizer: new BootstraplessSynthesizer(),
      analyticsReporting: false,
    });
    const parameter = (name: string, description: string, allowedPattern: string) =>
      new CfnParameter(this, name, { description, allowedPattern }).valueAsString;
    const hub = {
      account: parameter('HubAccount', "The hub's account id", '\\d{12}'),
      region: parameter('HubRegion', "The hub's region", '[a-z]{2,4}(-[a-z]+)+-\\d+'),
    };

    // The hub's stack holds the member for its own place. A StackSet that reaches that place too must leave it alone.
    const isHub = Fn.conditionAnd(
      Fn.conditionEquals(Aws.ACCOUNT_ID, hub.account),
      Fn.conditionEquals(Aws.REGION, hub.region),
    );
    const isMember = new CfnCondition(this, 'IsMember', { expression: Fn.conditionNot(isHub) });
    const optIn = (name: string, description: string, needs: CfnCondition, alwaysIn: string[] = []) => {
      const choice = new CfnParameter(this, name, { description, allowedValues: ['false', 'true'], default: 'false' });
      const isNamed = alwaysIn.map((account) => Fn.conditionEquals(Aws.ACCOUNT_ID, account));
      const expression = Fn.conditionAnd(
        needs,
        Fn.conditionOr(Fn.conditionEquals(choice.valueAsString, 'true'), ...isNamed),
      );
      return new CfnCondition(this, `${name}Enabled`, { expression });
    };
    const repair = optIn(
      'Repair',
      'Whether the hub may repair stacks here, once an approver consents',
      isMember,
      repairAccounts,
    );
    const recreateIam = optIn('RecreateIam', 'Whether a repair may create IAM roles again', repair);
    const revert = optIn('Revert', 'Whether a repair may patch queues, topics, log groups and alarms back', repair);
    const hook = optIn('Hook', 'Whether to block a stack update that would trip over a deleted resource', isMember);

    onlyWhen(
      isMember,
      new UnwedgeMember(this, 'Member', { hub, repair, recreateIam, revert, hook, permissionsBoundaryName }),
    );
    Validations.of(this).acknowledge({
      id: 'CloudFormation-Validate::W1028',
      reason: 'The branch that it calls unreachable is the default: a member with Repair=false.',
    });
  }
}
