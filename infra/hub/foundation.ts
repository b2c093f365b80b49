import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table } from 'aws-cdk-lib/aws-dynamodb';
import { EventBus, Rule } from 'aws-cdk-lib/aws-events';
import { SnsTopic } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { CHANGE_SOURCE } from '../../core/hub/changes.ts';
import type { Config } from '../../core/hub/config/schema.ts';
import { HUB_NAMES } from '../../core/hub/names.ts';
import { privateBucket } from '../private-bucket.ts';
import { forensicsKey } from './forensics-key.ts';
import { HubFunction } from './hub-function.ts';
import { PARTITIONS } from './partitions.ts';

/** What every part of the hub builds on: the configuration, the stored state, and where changes are published. */
export class Foundation extends Construct {
  readonly config: Config;
  readonly bundles: string;
  readonly table: Table;
  /** Makes the few changes to the journal that a scan may ask for. */
  readonly clerk: IFunction;
  readonly forensics: IBucket;
  /** Apart from the bus that members write to, so that no member can forge a change. */
  readonly changes: EventBus;
  readonly topic: Topic;

  constructor(scope: Construct, id: string, props: { config: Config; bundles: string; forensicsKeyArn?: string }) {
    super(scope, id);
    this.config = props.config;
    this.bundles = props.bundles;

    // The table and the bucket are the audit trail. Only an install that fails takes them away again.
    const kept = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
    this.table = new Table(this, 'Table', {
      partitionKey: { name: 'partition', type: AttributeType.STRING },
      sortKey: { name: 'id', type: AttributeType.STRING },
      timeToLiveAttribute: 'expires',
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy: kept,
    });
    this.clerk = new HubFunction(this, 'Clerk', {
      foundation: this,
      bundle: 'clerk',
      description: 'Closes the operations that a scan finds finished',
      timeout: Duration.seconds(10),
      writes: PARTITIONS.journal,
    }).lambda;
    const key = props.forensicsKeyArn === undefined ? undefined : forensicsKey(this, props.forensicsKeyArn);
    this.forensics = privateBucket(this, 'Forensics', Duration.days(this.config.forensicsDays), kept, key);

    this.changes = new EventBus(this, 'Changes', { eventBusName: HUB_NAMES.changesBus });
    this.topic = new Topic(this, 'Topic', { enforceSSL: true });
    new Rule(this, 'ToTopic', {
      eventBus: this.changes,
      eventPattern: { source: [CHANGE_SOURCE] },
      targets: [new SnsTopic(this.topic)],
    });
  }
}
