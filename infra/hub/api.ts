import { Duration } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, HttpStage, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpIamAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Construct } from 'constructs';
import { type ApiFunction, ROUTES } from '../../core/hub/api/routes.ts';
import { logGroupIn } from '../function-basics.ts';
import type { Foundation } from './foundation.ts';
import { HubFunction, type HubFunctionProps } from './hub-function.ts';
import { PARTITIONS, SCANNER_WRITES } from './partitions.ts';

// API Gateway gives up at 30 seconds.
const TIMEOUT = Duration.seconds(29);

const RIGHTS: Record<ApiFunction, Omit<HubFunctionProps, 'foundation' | 'bundle' | 'timeout'>> = {
  api: {
    description: 'Answers queries, and starts scans',
    reads: [
      ...PARTITIONS.tickets,
      'findings',
      'inventory/*',
      'operations',
      'coverage',
      'scan-reports/*',
      'kill-switch',
    ],
    writes: ['scans'],
    starts: ['scanMachine'],
  },
  consent: {
    description: "Takes approvers' consents and commands",
    reads: [...PARTITIONS.fleet, 'findings'],
    writes: [...PARTITIONS.tickets, ...PARTITIONS.journal, 'announced', 'kill-switch'],
    starts: ['repairMachine'],
    publishes: true,
  },
  preflight: {
    description: 'Previews a deploy, and says whether it would trip over a deleted resource',
    reads: [...PARTITIONS.fleet, ...PARTITIONS.journal, 'exceptions', 'type-schemas'],
    writes: SCANNER_WRITES,
    asksClerk: true,
    assumes: 'scan',
  },
};

const ACCESS_LOG = {
  at: '$context.requestTime',
  requestId: '$context.requestId',
  caller: '$context.identity.userArn',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
};

/** The HTTP API. Every route is under IAM authorisation. */
export class Api extends Construct {
  readonly httpApi: HttpApi;

  constructor(scope: Construct, id: string, foundation: Foundation) {
    super(scope, id);
    const integrate = (bundle: ApiFunction) => {
      const { lambda } = new HubFunction(this, bundle, { foundation, bundle, timeout: TIMEOUT, ...RIGHTS[bundle] });
      return new HttpLambdaIntegration(bundle, lambda);
    };
    const integrations = { api: integrate('api'), consent: integrate('consent'), preflight: integrate('preflight') };

    this.httpApi = new HttpApi(this, 'Http', {
      apiName: 'unwedge',
      defaultAuthorizer: new HttpIamAuthorizer(),
      // So that an unknown route is answered in problem+json too.
      defaultIntegration: integrations.api,
      createDefaultStage: false,
    });
    new HttpStage(this, 'Stage', {
      httpApi: this.httpApi,
      autoDeploy: true,
      throttle: { rateLimit: 100, burstLimit: 200 },
      accessLogSettings: {
        destination: new LogGroupLogDestination(logGroupIn(this)),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });
    for (const { method, path, servedBy } of Object.values(ROUTES)) {
      this.httpApi.addRoutes({ path, methods: [HttpMethod[method]], integration: integrations[servedBy] });
    }
  }
}
