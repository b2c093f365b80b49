import { join } from 'node:path';
import { App, CfnStackSet, Stack, type StackProps, Stage } from 'aws-cdk-lib';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import type { Construct } from 'constructs';
import { type ConfigInput, isAccountId } from '../../core/hub/config/schema.ts';
import { validateConfig } from '../../core/hub/config/validate.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { COMPONENT_TAG } from '../../core/model/tokens.ts';
import type { BoundaryProps } from '../permissions-boundary.ts';
import { UnwedgeMemberStack, type UnwedgeMemberStackProps } from './member-stack.ts';

// Also the name of a StackSet made by hand. Two would fight over the roles' names, so the second is refused at once.
const NAME = 'UnwedgeMember';
const ACCOUNTS_AT_ONCE = 10;

export interface UnwedgeStackSetProps extends StackProps, BoundaryProps {
  /** The hub's own configuration, with `organization.stackSet`. */
  config: ConfigInput;
}

const parametersOf = (values: Record<string, string | boolean>) =>
  Object.entries(values).map(([parameterKey, value]) => ({ parameterKey, parameterValue: String(value) }));

/** The template is too large to send inline. It has an app of its own, so that nobody is offered it as a stack. */
function memberTemplate(scope: Construct, props: UnwedgeMemberStackProps): Asset {
  const outdir = join(Stage.of(scope)?.outdir ?? '', '.unwedge', scope.node.addr);
  const app = new App({ outdir, autoSynth: false, builtinCloudFormationValidation: false });
  const { artifactId } = new UnwedgeMemberStack(app, NAME, props);
  return new Asset(scope, 'Template', { path: app.synth().getStackArtifact(artifactId).templateFullPath });
}

/**
 * Keeps a member in every account of the configured units. Deploy it where the hub is, and after it. It is a stack
 * apart, so that one account's failure does not roll the hub back.
 */
export class UnwedgeStackSet extends Stack {
  constructor(scope: Construct, id: string, props: UnwedgeStackSetProps) {
    super(scope, id, { description: "Unwedge: deploys the members to the organisation's accounts", ...props });
    const { organization, regions, repair } = validateConfig(props.config, () => this.node.path);
    if (!organization?.stackSet) throw new UnwedgeError('BadInput', `${this.node.path} needs organization.stackSet.`);
    const { callAs, repairIn, hook } = organization.stackSet;
    const units = [...new Set(organization.units)];
    const excluded = [...new Set(organization.exclude)];

    // CloudFormation takes one set of parameters for a unit, so single accounts are named in the template itself.
    const template = memberTemplate(this, {
      permissionsBoundaryName: props.permissionsBoundaryName,
      repairAccounts: repairIn.filter(isAccountId),
    });
    new CfnStackSet(this, 'Members', {
      stackSetName: NAME,
      description: 'Enrols each account and region with the Unwedge hub',
      templateUrl: template.httpUrl,
      capabilities: ['CAPABILITY_NAMED_IAM'],
      permissionModel: 'SERVICE_MANAGED',
      callAs,
      autoDeployment: { enabled: true, retainStacksOnAccountRemoval: false },
      // Queues a deploy behind the enrolment of a new account. CDK passes this property on as it is written.
      managedExecution: { Active: true },
      // A tolerated failure would let a deploy succeed with members missing or out of date.
      operationPreferences: {
        failureToleranceCount: 0,
        maxConcurrentCount: ACCOUNTS_AT_ONCE,
        concurrencyMode: 'SOFT_FAILURE_TOLERANCE',
        regionConcurrencyType: 'PARALLEL',
      },
      parameters: parametersOf({
        HubAccount: this.account,
        HubRegion: this.region,
        // An account that joins later gets these values and no override, whichever unit it joins.
        Repair: units.every((unit) => repairIn.includes(unit)),
        RecreateIam: repair.iam,
        Revert: repair.revert,
        Hook: hook,
      }),
      stackInstancesGroup: units.map((unit) => ({
        deploymentTargets: {
          organizationalUnitIds: [unit],
          ...(excluded.length > 0 && { accountFilterType: 'DIFFERENCE', accounts: excluded }),
        },
        regions: regions.length > 0 ? [...new Set(regions)] : [this.region],
        // Stated even when false, because an update that gives no overrides keeps the old ones.
        parameterOverrides: parametersOf({ Repair: repairIn.includes(unit) }),
      })),
      tags: [{ key: COMPONENT_TAG, value: 'member' }],
    });
    this.tags.setTag(COMPONENT_TAG, 'member');
  }
}
