export interface Quota {
  /** Calls with the same name draw on one budget. */
  name: string;
  perSecond: number;
  burst: number;
  /** One budget for all regions of the account. */
  global: boolean;
  /** Why others may be drawing on it even while no stack in the place is in progress. */
  keepsHalf?: string;
}

/** How much of a quota's rate, and how much of its burst. */
export interface Fractions {
  rate: number;
  burst: number;
}

/** Deploys draw on the same quotas, so by default Unwedge leaves them half. */
export const SHARE_BESIDE_DEPLOY = 0.5;
export const SHARE_WHILE_IDLE = 0.9;

/** A rate is AWS's published default, from the General Reference or the service's guide, unless it is marked as a guess. */
type Rate = { perSecond: number; burst?: number; isGuess?: true };

const GLOBAL_SERVICES = new Set(['CloudFront', 'IAM', 'Route 53']);

/** By service, or by a quota's name. AWS publishes no such list: these are calls that its own libraries and agents make. */
const USED_BY_OTHERS: Record<string, string> = {
  'Auto Scaling': 'Cluster autoscalers poll it.',
  CloudControl: 'Its handlers spend the quotas of other services, those that span regions among them.',
  'CloudFormation:DetectStackDrift': 'It runs the same handlers as Cloud Control.',
  'CloudFormation:DetectStackResourceDrift': 'It runs the same handlers as Cloud Control.',
  'DynamoDB:DescribeTable': 'Object mappers and stream consumers read the schema.',
  EC2: 'Autoscalers, network plugins and service discovery poll it.',
  ECS: 'Service discovery and task runners poll it.',
  'Elastic Load Balancing': 'Controllers register targets and poll their health.',
  'Elastic Load Balancing v2': 'Controllers register targets and poll their health.',
  'Kinesis:DescribeStreamSummary': 'Stream consumers poll it.',
  'KMS:DescribeKey': 'Services that encrypt for an application check its key.',
  S3: 'Applications read the same buckets, and the list of buckets spans regions.',
  'Secrets Manager:DescribeSecret': 'Caching clients poll it for a new version.',
  'SQS:GetQueueAttributes': 'Consumers and autoscalers poll it.',
  'SQS:GetQueueUrl': 'Producers and consumers look their queue up.',
  'SSM:GetParameter': 'Applications read their settings.',
  'SSM:GetParameters': 'Applications read their settings.',
  STS: 'Applications get their credentials from it.',
};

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
  const global = GLOBAL_SERVICES.has(service);
  const keepsHalf = global ? 'Deploys in other regions draw on it.' : (USED_BY_OTHERS[name] ?? USED_BY_OTHERS[service]);
  return { name, perSecond, burst, global, keepsHalf };
}
