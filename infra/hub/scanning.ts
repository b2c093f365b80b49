import { Duration } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { SCAN_TIMEOUT_HOURS } from '../../core/hub/scans/scans.ts';
import { scanDefinition } from '../../statemachines/scan.ts';
import { acknowledge } from '../acknowledge.ts';
import type { Foundation } from './foundation.ts';
import { HubFunction } from './hub-function.ts';
import { PARTITIONS, SCANNER_WRITES } from './partitions.ts';
import { standardMachine } from './state-machine.ts';

/** The scan of the fleet, on a schedule and on request. */
export class Scanning extends Construct {
  readonly machine: StateMachine;
  readonly schedule: Rule | undefined;

  constructor(scope: Construct, id: string, foundation: Foundation) {
    super(scope, id);
    const { organization, schedule } = foundation.config;
    const coordinator = new HubFunction(this, 'Coordinator', {
      foundation,
      bundle: 'scan-coordinator',
      description: 'Lists the accounts to scan, and records the outcome',
      timeout: Duration.minutes(10),
      reads: [...PARTITIONS.journal, 'tickets'],
      writes: [...PARTITIONS.scans, 'departed-places', 'findings', 'inventory/*', 'current-tickets', 'announced'],
      publishes: true,
    });
    coordinator.allow(['lambda:GetAccountSettings'], ['*']);
    acknowledge(
      coordinator,
      'IAM5',
      "Neither the account's settings nor the units below the listed ones can be named.",
    );
    if (organization?.listingRole) {
      coordinator.allow(['sts:AssumeRole'], [organization.listingRole]);
    } else if (organization?.units.length) {
      coordinator.allow(
        ['organizations:ListAccountsForParent', 'organizations:ListOrganizationalUnitsForParent'],
        ['*'],
      );
    }
    const worker = new HubFunction(this, 'Worker', {
      foundation,
      bundle: 'scan-worker',
      description: "Scans one account's regions until its deadline",
      timeout: Duration.minutes(15),
      memorySize: 2048,
      reads: [...PARTITIONS.fleet, ...PARTITIONS.journal, 'exceptions'],
      writes: [...SCANNER_WRITES, ...PARTITIONS.scans, 'type-schemas', 'rewrites'],
      asksClerk: true,
      assumes: 'scan',
      starts: ['repairMachine'],
      publishes: true,
    });

    const definition = scanDefinition(this, { coordinator: coordinator.lambda, worker: worker.lambda });
    this.machine = standardMachine(this, HUB_NAMES.scanMachine, definition, Duration.hours(SCAN_TIMEOUT_HOURS));
    if (schedule === 'off') return;
    this.schedule = new Rule(this, 'Schedule', {
      schedule: Schedule.expression(schedule),
      targets: [new SfnStateMachine(this.machine, { input: RuleTargetInput.fromObject({}) })],
    });
  }
}
