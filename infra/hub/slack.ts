import { ArnFormat, Duration, Stack } from 'aws-cdk-lib';
import { type HttpApi, HttpMethod, HttpNoneAuthorizer, HttpRoute, HttpRouteKey } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { CHANGE_SOURCE } from '../../core/hub/changes.ts';
import { SLACK_PATH, SLACK_QUEUE_GROUP } from '../../core/hub/chat/names.ts';
import type { SlackConfig } from '../../core/hub/chat/ports.ts';
import { acknowledge } from '../acknowledge.ts';
import { DeadLetterQueue } from './dead-letter-queue.ts';
import type { Foundation } from './foundation.ts';
import { HubFunction } from './hub-function.ts';
import { PARTITIONS } from './partitions.ts';

const NOTIFIER_TIMEOUT = Duration.minutes(3);

interface SlackProps {
  foundation: Foundation;
  httpApi: HttpApi;
  settings: SlackConfig;
}

/** Messages to Slack, and consent from it. Neither function reaches a member account. */
export class Slack extends Construct {
  readonly requestUrl: string;

  constructor(scope: Construct, id: string, { foundation, httpApi, settings }: SlackProps) {
    super(scope, id);
    const queue = new Queue(this, 'Messages', {
      fifo: true,
      // Every event has an id of its own, so this drops nothing but a repeated delivery.
      contentBasedDeduplication: true,
      enforceSSL: true,
      visibilityTimeout: NOTIFIER_TIMEOUT.plus(Duration.minutes(1)),
      deadLetterQueue: { queue: new DeadLetterQueue(this, 'Unsent', { fifo: true }), maxReceiveCount: 5 },
    });
    const targets = [new SqsQueue(queue, { messageGroupId: SLACK_QUEUE_GROUP })];
    new Rule(this, 'CatchUp', { schedule: Schedule.rate(Duration.minutes(15)), targets });
    new Rule(this, 'Changes', {
      eventBus: foundation.changes,
      eventPattern: { source: [CHANGE_SOURCE] },
      targets,
    });

    const notifier = new HubFunction(this, 'Notifier', {
      foundation,
      bundle: 'slack-notifier',
      description: "Keeps Slack's messages up to date",
      timeout: NOTIFIER_TIMEOUT,
      reads: [...PARTITIONS.tickets, ...PARTITIONS.journal, 'findings', 'announced', 'coverage', 'chat-choices'],
      writes: ['chat-messages', 'chat-stacks', 'chat-members/*'],
    });
    notifier.lambda.addEventSource(new SqsEventSource(queue, { batchSize: 10, reportBatchItemFailures: true }));
    this.allowSecrets(notifier, [settings.botTokenSecret]);

    const interactions = new HubFunction(this, 'Interactions', {
      foundation,
      bundle: 'slack-interactions',
      description: 'Takes consents from Slack',
      // Slack stops waiting after three seconds, but a consent under way is better finished than cut off.
      timeout: Duration.seconds(29),
      // A whole processor, for the cold start.
      memorySize: 1769,
      reads: [...PARTITIONS.fleet, 'findings', 'kill-switch', 'chat-members/*'],
      writes: [...PARTITIONS.tickets, ...PARTITIONS.journal, 'announced', 'chat-choices', 'chat-requests'],
      starts: ['repairMachine'],
      publishes: true,
      environment: { SLACK_QUEUE_URL: queue.queueUrl },
    });
    interactions.allow(['sqs:SendMessage'], [queue.queueArn]);
    this.allowSecrets(interactions, [settings.botTokenSecret, settings.signingSecret]);

    const route = new HttpRoute(this, 'Route', {
      httpApi,
      routeKey: HttpRouteKey.with(SLACK_PATH, HttpMethod.POST),
      integration: new HttpLambdaIntegration('Integration', interactions.lambda),
      authorizer: new HttpNoneAuthorizer(),
    });
    acknowledge(
      route,
      'APIG4',
      "Slack signs the request's body, which an authorizer is not given. The function checks.",
    );
    this.requestUrl = httpApi.apiEndpoint + SLACK_PATH;
  }

  private allowSecrets(reader: HubFunction, names: string[]): void {
    // A secret's ARN ends in six random characters.
    const arns = names.map((name) =>
      Stack.of(this).formatArn({
        service: 'secretsmanager',
        resource: 'secret',
        resourceName: `${name}-??????`,
        arnFormat: ArnFormat.COLON_RESOURCE_NAME,
      }),
    );
    reader.allow(['secretsmanager:GetSecretValue'], arns);
  }
}
