import { Duration, Stack } from 'aws-cdk-lib';
import { OrganizationPrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import type { ConfigInput } from '../../core/hub/config/schema.ts';
import { validateConfig } from '../../core/hub/config/validate.ts';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { COMPONENT_TAG } from '../../core/model/tokens.ts';
import { UnwedgeMember } from '../member/member.ts';
import { type BoundaryProps, boundRoles } from '../permissions-boundary.ts';
import { Api } from './api.ts';
import { DeadLetterQueue } from './dead-letter-queue.ts';
import { Detection } from './detection.ts';
import { Foundation } from './foundation.ts';
import { defaultBundles } from './function-code.ts';
import { HubFunction } from './hub-function.ts';
import { Monitoring } from './monitoring.ts';
import { PARTITIONS, SCANNER_WRITES } from './partitions.ts';
import { Repairing } from './repairing.ts';
import { Scanning } from './scanning.ts';
import { Slack } from './slack.ts';

export interface UnwedgeHubProps extends BoundaryProps {
  /** Plain values, not tokens. `readConfigFile` reads the same from a file. */
  config?: ConfigInput;
  /** The folder of the functions' prebuilt bundles. Defaults to the package's own. */
  bundles?: string;
  /** A symmetric KMS key in the hub's region, for the forensics bucket. By default S3 manages the key. */
  forensicsKeyArn?: string;
}

/** The service, with its own account and region as its first member. Give it a stack to itself: it repairs none there. */
export class UnwedgeHub extends Construct {
  readonly foundation: Foundation;
  readonly scanning: Scanning;
  readonly detection: Detection;
  readonly repairing: Repairing;
  readonly api: Api;
  readonly slack: Slack | undefined;
  readonly monitoring: Monitoring;

  constructor(scope: Construct, id: string, props: UnwedgeHubProps = {}) {
    super(scope, id);
    const config = validateConfig(props.config ?? {}, () => this.node.path);
    const { bundles = defaultBundles(), forensicsKeyArn } = props;
    boundRoles(this, props);
    const foundation = new Foundation(this, 'Foundation', { config, bundles, forensicsKeyArn });
    this.foundation = foundation;
    this.scanning = new Scanning(this, 'Scan', foundation);
    this.detection = new Detection(this, 'Detection', foundation);
    this.repairing = new Repairing(this, 'Repair', foundation, this.detection.probes);
    this.api = new Api(this, 'Api', foundation);
    const { httpApi } = this.api;
    this.slack = config.slack && new Slack(this, 'Slack', { foundation, httpApi, settings: config.slack });

    const enrol = new HubFunction(this, 'Enrol', {
      foundation,
      bundle: 'enrol',
      functionName: HUB_NAMES.enrolFunction,
      description: 'Checks and records the enrolment of a member',
      timeout: Duration.minutes(2),
      writes: PARTITIONS.fleet,
      publishes: true,
      assumes: 'scan',
    });
    const hook = new HubFunction(this, 'Hook', {
      foundation,
      bundle: 'hook',
      functionName: HUB_NAMES.hookFunction,
      description: "Runs the pre-flight for a member's Hook",
      timeout: Duration.seconds(22),
      reads: [...PARTITIONS.fleet, ...PARTITIONS.journal, ...SCANNER_WRITES, 'type-schemas'],
      writes: PARTITIONS.pacing,
      assumes: 'scan',
    });
    for (const { lambda } of [enrol, hook]) {
      if (config.organization) lambda.grantInvoke(new OrganizationPrincipal(config.organization.id));
    }

    const stack = Stack.of(this);
    const member = new UnwedgeMember(this, 'Member', {
      hub: { account: stack.account, region: stack.region },
      repair: config.repair.enabled,
      recreateIam: config.repair.iam,
      revert: config.repair.revert,
      hook: config.hook,
    });
    // A member addresses the hub by name, which CloudFormation cannot see as a dependency.
    member.node.addDependency(enrol, this.detection.inbound);
    // A rate can fire as soon as its rule exists. The machine's right to start its children is attached after it.
    this.scanning.schedule?.node.addDependency(member, this.scanning.machine);
    this.monitoring = new Monitoring(this, 'Monitoring', {
      schedule: config.schedule,
      repairMachine: this.repairing.machine,
      deadLetters: this.node.findAll().filter((child) => child instanceof DeadLetterQueue),
    });
    stack.tags.setTag(COMPONENT_TAG, 'hub');
  }
}
