export interface Quota {
  /** Calls with the same name draw on one budget. */
  name: string;
  perSecond: number;
  burst: number;
  /** One budget for all regions of the account. */
  global: boolean;
}

/** Deploys draw on the same quotas, so by default Unwedge leaves them half. */
export const DEFAULT_QUOTA_SHARE = 0.5;

/** A rate is AWS's published default, from the General Reference or the service's guide, unless it is marked as a guess. */
type Rate = { perSecond: number; burst?: number; isGuess?: true };

const GLOBAL_SERVICES = new Set(['CloudFront', 'IAM', 'Route 53']);

// For every call without a line below, CloudFormation's and Cloud Control's among them.
const UNPUBLISHED: Rate = { perSecond: 10, isGuess: true };

/** Keyed by the SDK's service id. `Service:*` is one budget shared by the calls that have no line of their own. */
const RATES: Record<string, Rate> = {
  'ACM:ListCertificates': { perSecond: 8 },
  'API Gateway:*': { perSecond: 10, burst: 40 },
  'API Gateway:GetResources': { perSecond: 2.5 },
  'CloudTrail:LookupEvents': { perSecond: 2 },
  'CloudWatch:DescribeAlarmHistory': { perSecond: 20 },
  'CloudWatch:DescribeAlarms': { perSecond: 9 },
  'CloudWatch:ListDashboards': { perSecond: 10 },
  'CloudWatch:ListTagsForResource': { perSecond: 10 },
  'CloudWatch Logs:DescribeLogGroups': { perSecond: 10 },
  'CloudWatch Logs:DescribeMetricFilters': { perSecond: 5 },
  'CloudWatch Logs:DescribeSubscriptionFilters': { perSecond: 5 },
  'CloudWatch Logs:ListTagsForResource': { perSecond: 5 },
  'CloudWatch Logs:PutMetricFilter': { perSecond: 5 },
  'CloudWatch Logs:PutRetentionPolicy': { perSecond: 5 },
  'CloudWatch Logs:PutSubscriptionFilter': { perSecond: 5 },
  // Five for one pool, and fifteen for the account.
  'Cognito Identity Provider:ListUserPoolClients': { perSecond: 5 },
  'DynamoDB:ListBackups': { perSecond: 5 },
  // AWS gives this to each call by itself. One budget for all of them errs on the safe side.
  'EC2:*': { perSecond: 20, burst: 100 },
  // The shared budget and its burst are published. The rate was not checked.
  'Elastic Load Balancing:*': { perSecond: 10, burst: 40, isGuess: true },
  'Elastic Load Balancing v2:*': { perSecond: 10, burst: 40, isGuess: true },
  'IAM:*': { perSecond: 10, isGuess: true },
  'Kinesis:DescribeStreamSummary': { perSecond: 20 },
  'Kinesis:ListStreams': { perSecond: 5 },
  'KMS:CancelKeyDeletion': { perSecond: 5 },
  'KMS:DescribeKey': { perSecond: 2000 },
  'KMS:ListAliases': { perSecond: 500 },
  'KMS:ListKeys': { perSecond: 500 },
  'Lambda:*': { perSecond: 15 },
  'Lambda:GetFunction': { perSecond: 100 },
  'Lambda:GetPolicy': { perSecond: 15 },
  'Route 53:*': { perSecond: 5 },
  'Secrets Manager:ListSecrets': { perSecond: 100, isGuess: true },
  'SFN:DescribeStateMachine': { perSecond: 20, burst: 200 },
  'SFN:DescribeStateMachineAlias': { perSecond: 1, burst: 200, isGuess: true },
  'SFN:ListStateMachines': { perSecond: 5 },
  'SNS:ListSubscriptionsByTopic': { perSecond: 30 },
  'SNS:ListTopics': { perSecond: 30 },
  'SSM:DescribeParameters': { perSecond: 3 },
  'SSM:GetParameter': { perSecond: 40 },
  'SSM:GetParameters': { perSecond: 40 },
  'SSM:PutParameter': { perSecond: 3 },
  'STS:*': { perSecond: 600 },
};

export function quotaOf(serviceId: string, operation: string): Quota {
  // REST, HTTP and WebSocket APIs have one budget for management calls between them.
  const service = serviceId === 'ApiGatewayV2' ? 'API Gateway' : serviceId;
  const own = `${service}:${operation}`;
  const shared = `${service}:*`;
  const name = RATES[own] || !RATES[shared] ? own : shared;
  const { perSecond, burst = perSecond } = RATES[name] ?? UNPUBLISHED;
  return { name, perSecond, burst, global: GLOBAL_SERVICES.has(service) };
}
