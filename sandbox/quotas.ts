import type { CallRecord } from './gateway.ts';

interface Quota {
  perSecond: number;
  /** By default one second's worth. */
  burst?: number;
}

/** Each operation's own budget, where AWS publishes none. */
const UNPUBLISHED: Quota = { perSecond: 10 };

/** By `service:Operation`; a bare `service` is one budget that its other operations share. `core/model/quotas.ts` marks the guesses. */
const QUOTAS: Record<string, Quota> = {
  'kms:DescribeKey': { perSecond: 2000 },
  'kms:ListKeys': { perSecond: 500 },
  'kms:ListAliases': { perSecond: 500 },
  'kms:CancelKeyDeletion': { perSecond: 5 },
  'lambda:GetFunction': { perSecond: 100 },
  'lambda:GetPolicy': { perSecond: 15 },
  lambda: { perSecond: 15 },
  'apigateway:GetResources': { perSecond: 2.5, burst: 5 },
  apigateway: { perSecond: 10, burst: 40 },
  'sfn:DescribeStateMachine': { perSecond: 20, burst: 200 },
  'sfn:ListStateMachines': { perSecond: 5, burst: 100 },
  'kinesis:DescribeStreamSummary': { perSecond: 20 },
  'kinesis:ListStreams': { perSecond: 5 },
  'sns:ListTopics': { perSecond: 30 },
  sts: { perSecond: 600 },
  'route-53': { perSecond: 5 },
  iam: { perSecond: 10 },
  'cloudtrail:LookupEvents': { perSecond: 2 },
  'cloudwatch:DescribeAlarms': { perSecond: 9 },
  'dynamodb:ListBackups': { perSecond: 5 },
  'ssm:DescribeParameters': { perSecond: 3 },
  'ssm:GetParameter': { perSecond: 40 },
  'ssm:GetParameters': { perSecond: 40 },
  'ssm:PutParameter': { perSecond: 3 },
  'cloudwatch-logs:DescribeMetricFilters': { perSecond: 5 },
  'cloudwatch-logs:DescribeSubscriptionFilters': { perSecond: 5 },
  'cloudwatch-logs:ListTagsForResource': { perSecond: 5 },
  'cloudwatch-logs:PutMetricFilter': { perSecond: 5 },
  'cloudwatch-logs:PutRetentionPolicy': { perSecond: 5 },
  'cloudwatch-logs:PutSubscriptionFilter': { perSecond: 5 },
  'cloudwatch:DescribeAlarmHistory': { perSecond: 20 },
  'sns:ListSubscriptionsByTopic': { perSecond: 30 },
  'acm:ListCertificates': { perSecond: 8 },
  'cognito-identity-provider:ListUserPoolClients': { perSecond: 5 },
  'elastic-load-balancing': { perSecond: 10, burst: 40 },
  'elastic-load-balancing-v2': { perSecond: 10, burst: 40 },
  'sfn:DescribeStateMachineAlias': { perSecond: 1, burst: 200 },
  'secrets-manager:ListSecrets': { perSecond: 100 },
};

const EC2_EACH: Quota = { perSecond: 20, burst: 100 };
const ACCOUNT_WIDE = new Set(['iam', 'route-53', 'cloudfront', 'organizations']);

/** The budget that a call draws on. Calls with the same `key` share it. */
export function quotaOf(call: Pick<CallRecord, 'service' | 'operation' | 'account' | 'region'>) {
  const service = call.service.replace(/^api-?gateway(v2)?$/, 'apigateway');
  const own = `${service}:${call.operation}`;
  const name = !QUOTAS[own] && QUOTAS[service] ? service : own;
  const { perSecond, burst = perSecond } = QUOTAS[name] ?? (service === 'ec2' ? EC2_EACH : UNPUBLISHED);
  return { key: `${call.account}/${ACCOUNT_WIDE.has(service) ? 'global' : call.region}/${name}`, perSecond, burst };
}

export class TokenBuckets {
  readonly #buckets = new Map<string, { tokens: number; filledAt: number }>();
  readonly #speed: number;

  constructor(speed: number) {
    this.#speed = speed;
  }

  take(call: CallRecord): boolean {
    const { key, perSecond, burst } = quotaOf(call);
    const now = performance.now();
    const { tokens, filledAt } = this.#buckets.get(key) ?? { tokens: burst, filledAt: now };
    const available = Math.min(burst, tokens + ((now - filledAt) / 1000) * perSecond * this.#speed);
    const admitted = available >= 1;
    this.#buckets.set(key, { tokens: admitted ? available - 1 : available, filledAt: now });
    return admitted;
  }
}
