import type { Place } from '../model/place.ts';
import { listOf, own } from '../model/values.ts';

export interface AttributeSource extends Place {
  physicalId: string;
  /** A declared property, resolved; undefined when it is left out. */
  property(name: string): unknown;
}

type Derivation = (source: AttributeSource) => string | undefined;

export function urlSuffixOf(partition: string): string | undefined {
  if (partition === 'aws-cn') return 'amazonaws.com.cn';
  return partition === 'aws' || partition === 'aws-us-gov' ? 'amazonaws.com' : undefined;
}

const id: Derivation = ({ physicalId }) => physicalId;

/** For an id that has had other forms: anything unexpected is left unresolved. */
const partOfId =
  (pattern: RegExp): Derivation =>
  ({ physicalId }) =>
    pattern.exec(physicalId)?.[1];

const idAsArn = partOfId(/^(arn:.+)$/);
const lastSegment = partOfId(/[:/]([^:/]+)$/);
const idAsName = partOfId(/^(?!arn:)([^|]+)$/);

const arn =
  (service: string, prefix: string, name = idAsName, suffix = ''): Derivation =>
  (source) => {
    const { partition, region, account } = source;
    const resource = name(source);
    return resource && `arn:${partition}:${service}:${region}:${account}:${prefix}${resource}${suffix}`;
  };

const iamArn =
  (kind: string): Derivation =>
  ({ partition, account, physicalId, property }) => {
    const path = property('Path') ?? '/';
    return typeof path === 'string' ? `arn:${partition}:iam::${account}:${kind}${path}${physicalId}` : undefined;
  };

/** Only attributes that follow with certainty from the physical id, the declared properties and the place. */
const DERIVATIONS: Record<string, Record<string, Derivation>> = {
  'AWS::ApiGateway::Resource': { ResourceId: idAsName },
  'AWS::ApiGateway::RestApi': { RestApiId: id },
  'AWS::ApiGatewayV2::Api': { ApiId: id },
  'AWS::AppSync::GraphQLApi': { Arn: idAsArn, ApiId: partOfId(/:apis\/([^/]+)$/) },
  'AWS::CloudFront::Distribution': { Id: id },
  'AWS::CloudWatch::Alarm': { Arn: arn('cloudwatch', 'alarm:') },
  'AWS::Cognito::UserPool': { Arn: arn('cognito-idp', 'userpool/'), UserPoolId: id },
  'AWS::Cognito::UserPoolClient': { ClientId: idAsName },
  'AWS::DynamoDB::GlobalTable': { Arn: arn('dynamodb', 'table/') },
  'AWS::DynamoDB::Table': { Arn: arn('dynamodb', 'table/') },
  'AWS::EC2::Instance': { InstanceId: id },
  'AWS::EC2::InternetGateway': { InternetGatewayId: id },
  'AWS::EC2::LaunchTemplate': { LaunchTemplateId: id },
  'AWS::EC2::NatGateway': { NatGatewayId: id },
  'AWS::EC2::RouteTable': { RouteTableId: id },
  'AWS::EC2::SecurityGroup': { GroupId: partOfId(/^(sg-[0-9a-f]+)$/) },
  'AWS::EC2::Subnet': { SubnetId: id },
  'AWS::EC2::VPC': { VpcId: id },
  'AWS::ECR::Repository': { Arn: arn('ecr', 'repository/') },
  'AWS::ECS::Cluster': { Arn: arn('ecs', 'cluster/') },
  'AWS::ECS::Service': { ServiceArn: idAsArn, Name: lastSegment },
  'AWS::ECS::TaskDefinition': { TaskDefinitionArn: idAsArn },
  'AWS::EFS::FileSystem': { Arn: arn('elasticfilesystem', 'file-system/'), FileSystemId: id },
  'AWS::ElasticLoadBalancingV2::Listener': { ListenerArn: idAsArn },
  'AWS::ElasticLoadBalancingV2::LoadBalancer': {
    LoadBalancerArn: idAsArn,
    LoadBalancerFullName: partOfId(/:loadbalancer\/(.+)$/),
  },
  'AWS::ElasticLoadBalancingV2::TargetGroup': {
    TargetGroupArn: idAsArn,
    TargetGroupFullName: partOfId(/:(targetgroup\/.+)$/),
  },
  'AWS::Events::EventBus': { Arn: arn('events', 'event-bus/'), Name: idAsName },
  'AWS::Events::Rule': { Arn: arn('events', 'rule/', ruleOnItsBus) },
  'AWS::IAM::Group': { Arn: iamArn('group') },
  'AWS::IAM::InstanceProfile': { Arn: iamArn('instance-profile') },
  'AWS::IAM::ManagedPolicy': { PolicyArn: idAsArn },
  'AWS::IAM::Role': { Arn: iamArn('role') },
  'AWS::IAM::User': { Arn: iamArn('user') },
  'AWS::Kinesis::Stream': { Arn: arn('kinesis', 'stream/') },
  'AWS::KinesisFirehose::DeliveryStream': { Arn: arn('firehose', 'deliverystream/') },
  'AWS::KMS::Key': { Arn: arn('kms', 'key/'), KeyId: idAsName },
  'AWS::Lambda::Alias': { AliasArn: idAsArn },
  'AWS::Lambda::Function': { Arn: arn('lambda', 'function:') },
  'AWS::Lambda::LayerVersion': { LayerVersionArn: idAsArn },
  'AWS::Lambda::Version': { Version: partOfId(/:(\d+)$/) },
  'AWS::Logs::LogGroup': { Arn: arn('logs', 'log-group:', idAsName, ':*') },
  'AWS::Route53::HostedZone': { Id: id },
  'AWS::S3::Bucket': { Arn: ({ partition, physicalId }) => `arn:${partition}:s3:::${physicalId}` },
  'AWS::SecretsManager::Secret': { Id: idAsArn },
  'AWS::SNS::Topic': { TopicArn: idAsArn, TopicName: lastSegment },
  'AWS::SQS::Queue': { Arn: arn('sqs', '', lastSegment), QueueName: lastSegment, QueueUrl: id },
  'AWS::StepFunctions::StateMachine': { Arn: idAsArn, Name: lastSegment },
};

/** A rule's id is `name` or `bus|name`, and its ARN names any bus but the default one. */
function ruleOnItsBus({ physicalId, property }: AttributeSource): string | undefined {
  const [, bus, name] = /^([\w.-]+)\|([\w.-]+)$/.exec(physicalId) ?? [];
  if (bus) return bus === 'default' ? name : `${bus}/${name}`;
  const isOnDefaultBus = (property('EventBusName') ?? 'default') === 'default';
  return isOnDefaultBus && /^[\w.-]+$/.test(physicalId) ? physicalId : undefined;
}

/** What AWS issues anew each time that a resource is made, even under its old name. */
const REISSUED: Record<string, string[]> = {
  'AWS::DynamoDB::GlobalTable': ['StreamArn', 'TableId'],
  'AWS::DynamoDB::Table': ['StreamArn'],
  'AWS::IAM::Role': ['RoleId'],
  'AWS::RDS::DBCluster': ['DBClusterResourceId', 'MasterUserSecret.SecretArn'],
  'AWS::RDS::DBInstance': ['DbiResourceId', 'MasterUserSecret.SecretArn'],
};

export const isNewAttribute = (type: string, { attribute = '' }: { attribute?: string }): boolean =>
  listOf(own(REISSUED, type)).includes(attribute);

export function deriveAttribute(type: string, attribute: string, source: AttributeSource): string | undefined {
  const derivations = Object.hasOwn(DERIVATIONS, type) ? DERIVATIONS[type] : undefined;
  return derivations && Object.hasOwn(derivations, attribute) ? derivations[attribute]?.(source) : undefined;
}
