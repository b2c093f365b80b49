import { Duration } from 'aws-cdk-lib';
import { CfnEventBusPolicy, EventBus, EventField, Match, Rule, RuleTargetInput } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { SqsDestination } from 'aws-cdk-lib/aws-lambda-destinations';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { SECOND_LOOK_SECONDS } from '../../core/hub/scans/probe-requests.ts';
import { API_CALL, STACK_STATUS_PATTERN } from '../event-patterns.ts';
import { DeadLetterQueue } from './dead-letter-queue.ts';
import type { Foundation } from './foundation.ts';
import { HubFunction } from './hub-function.ts';
import { PARTITIONS, SCANNER_WRITES } from './partitions.ts';

const DETECTOR_TIMEOUT = Duration.minutes(5);
// Lets a burst of events gather into one batch, and a deletion reach the service's read replicas.
const SETTLING_TIME = Duration.seconds(15);
// Detectors in one account divide its quota share, so more of them would only wait.
const MAX_DETECTORS = 4;

/** Turns members' events into scans of the root stacks that they concern. */
export class Detection extends Construct {
  readonly inbound: EventBus;
  readonly probes: Queue;

  constructor(scope: Construct, id: string, foundation: Foundation) {
    super(scope, id);
    this.inbound = new EventBus(this, 'Inbound', { eventBusName: HUB_NAMES.inboundBus });
    if (foundation.config.organization) this.admitOrganization(foundation.config.organization.id);

    const failed = new DeadLetterQueue(this, 'FailedProbes', { fifo: true });
    // A FIFO queue has one delay for all its messages, so the later look needs a queue of its own.
    const probeQueue = (name: string, deliveryDelay: Duration) =>
      new Queue(this, name, {
        fifo: true,
        enforceSSL: true,
        deliveryDelay,
        visibilityTimeout: DETECTOR_TIMEOUT.plus(Duration.minutes(1)),
        deadLetterQueue: { queue: failed, maxReceiveCount: 3 },
      });
    this.probes = probeQueue('Probes', SETTLING_TIME);
    const secondLooks = probeQueue('SecondLooks', Duration.seconds(SECOND_LOOK_SECONDS));
    const router = new HubFunction(this, 'Router', {
      foundation,
      bundle: 'event-router',
      description: 'Finds the root stacks that an event concerns',
      timeout: Duration.minutes(2),
      reads: [...PARTITIONS.fleet, ...PARTITIONS.journal, 'findings', 'inventory/*'],
      assumes: 'scan',
      environment: { PROBE_QUEUE_URL: this.probes.queueUrl },
    });
    router.allow(['sqs:SendMessage'], [this.probes.queueArn]);
    router.lambda.configureAsyncInvoke({ onFailure: new SqsDestination(new DeadLetterQueue(this, 'FailedEvents')) });

    // A stack event's reason can quote a secret, so it stays out of the invocation and the dead letters.
    const idsOnly = RuleTargetInput.fromObject({
      id: EventField.eventId,
      account: EventField.account,
      stackId: EventField.fromPath('$.detail.stack-id'),
    });
    new Rule(this, 'StackEvents', {
      eventBus: this.inbound,
      eventPattern: STACK_STATUS_PATTERN,
      targets: [new LambdaFunction(router.lambda, { event: idsOnly })],
    });
    new Rule(this, 'Deletions', {
      eventBus: this.inbound,
      // Only AWS can send an event whose source starts this way.
      eventPattern: { source: Match.prefix('aws.'), detailType: [API_CALL] },
      targets: [new LambdaFunction(router.lambda)],
    });

    const detector = new HubFunction(this, 'Detector', {
      foundation,
      bundle: 'detector',
      description: 'Scans the root stacks that events point at',
      timeout: DETECTOR_TIMEOUT,
      reads: [...PARTITIONS.journal, 'enrolments'],
      writes: SCANNER_WRITES,
      asksClerk: true,
      assumes: 'scan',
      starts: ['repairMachine'],
      publishes: true,
      environment: { PROBE_QUEUE_URL: secondLooks.queueUrl },
    });
    detector.allow(['sqs:SendMessage'], [secondLooks.queueArn]);
    // Two is the lowest limit that Lambda takes.
    detector.lambda.addEventSource(
      new SqsEventSource(secondLooks, { batchSize: 10, maxConcurrency: 2, reportBatchItemFailures: true }),
    );
    detector.lambda.addEventSource(
      new SqsEventSource(this.probes, { batchSize: 10, maxConcurrency: MAX_DETECTORS, reportBatchItemFailures: true }),
    );
  }

  private admitOrganization(organizationId: string): void {
    new CfnEventBusPolicy(this, 'Members', {
      eventBusName: this.inbound.eventBusName,
      statementId: 'MembersOfTheOrganization',
      statement: {
        Effect: 'Allow',
        Principal: '*',
        Action: 'events:PutEvents',
        Resource: this.inbound.eventBusArn,
        Condition: { StringEquals: { 'aws:PrincipalOrgID': organizationId } },
      },
    });
  }
}
