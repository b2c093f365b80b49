import { type Fields, listOf, own } from '../model/values.ts';
import { anyOf } from '../model/word-list.ts';

export type Sibling = { physicalId: string; properties: Fields };

/** Stands for the statements of a resource's own policy, wherever the service keeps that. No type has such a property. */
export const POLICY_STATEMENTS = 'PolicyStatements';

/** Which list gains entries, which of the sibling's properties name the list's owner, and the entries. */
type Attachment = [list: string, owners: string[], entries: (sibling: Sibling) => unknown];

const rule = ({ properties: { GroupId: _, GroupName: __, ...rest } }: Sibling) => rest;
const inline = ({ properties: { PolicyName, PolicyDocument } }: Sibling) => ({ PolicyName, PolicyDocument });
const property = (name: string) => (sibling: Sibling) => own(sibling.properties, name);
const IDENTITIES = ['Roles', 'Users', 'Groups'];

/** A statement that goes by its id. What it says is compared where the resource that declares it is. */
const statement = (Sid: unknown) => ({ Statement: { Sid } });

export const ATTACHMENTS = new Map<string, Attachment>([
  ['AWS::EC2::SecurityGroupIngress', ['SecurityGroupIngress', ['GroupId', 'GroupName'], rule]],
  ['AWS::EC2::SecurityGroupEgress', ['SecurityGroupEgress', ['GroupId'], rule]],
  ['AWS::IAM::Policy', ['Policies', IDENTITIES, inline]],
  ['AWS::IAM::RolePolicy', ['Policies', ['RoleName'], inline]],
  ['AWS::IAM::UserPolicy', ['Policies', ['UserName'], inline]],
  ['AWS::IAM::GroupPolicy', ['Policies', ['GroupName'], inline]],
  ['AWS::IAM::ManagedPolicy', ['ManagedPolicyArns', IDENTITIES, ({ physicalId }) => physicalId]],
  ['AWS::IAM::UserToGroupAddition', ['Groups', ['Users'], property('GroupName')]],
  [
    'AWS::SNS::Subscription',
    ['Subscription', ['TopicArn'], ({ properties: { Protocol, Endpoint } }) => ({ Protocol, Endpoint })],
  ],
  [
    'AWS::AutoScaling::LifecycleHook',
    [
      'LifecycleHookSpecificationList',
      ['AutoScalingGroupName'],
      ({ physicalId }) => ({ LifecycleHookName: physicalId }),
    ],
  ],
  ['AWS::ElasticLoadBalancingV2::ListenerCertificate', ['Certificates', ['ListenerArn'], property('Certificates')]],
  ['AWS::ECS::ClusterCapacityProviderAssociations', ['CapacityProviders', ['Cluster'], property('CapacityProviders')]],
  ['AWS::S3::BucketPolicy', [POLICY_STATEMENTS, ['Bucket'], property('PolicyDocument')]],
  ['AWS::SQS::QueuePolicy', [POLICY_STATEMENTS, ['Queues'], property('PolicyDocument')]],
  ['AWS::SQS::QueueInlinePolicy', [POLICY_STATEMENTS, ['Queue'], property('PolicyDocument')]],
  ['AWS::SNS::TopicPolicy', [POLICY_STATEMENTS, ['Topics'], property('PolicyDocument')]],
  ['AWS::SNS::TopicInlinePolicy', [POLICY_STATEMENTS, ['TopicArn'], property('PolicyDocument')]],
  ['AWS::SecretsManager::ResourcePolicy', [POLICY_STATEMENTS, ['SecretId'], property('ResourcePolicy')]],
  ['AWS::Lambda::ResourcePolicy', [POLICY_STATEMENTS, ['ResourceArn'], property('PolicyDocument')]],
  [
    'AWS::Lambda::Permission',
    [POLICY_STATEMENTS, ['FunctionName'], ({ physicalId }) => statement(physicalId.split('|').at(-1))],
  ],
  [
    'AWS::Events::EventBusPolicy',
    [POLICY_STATEMENTS, ['EventBusName'], ({ properties }) => statement(properties.StatementId)],
  ],
]);

/** The list of another resource to which a resource of this type adds an entry. */
export const listFilledBy = (type: string): string | undefined => ATTACHMENTS.get(type)?.[0];

/** What Application Auto Scaling moves, by dimension. */
const DIMENSIONS = new Map([
  ['ecs:service:DesiredCount', 'DesiredCount'],
  ['dynamodb:table:ReadCapacityUnits', 'ProvisionedThroughput.ReadCapacityUnits'],
  ['dynamodb:table:WriteCapacityUnits', 'ProvisionedThroughput.WriteCapacityUnits'],
  ['dynamodb:index:ReadCapacityUnits', 'GlobalSecondaryIndexes.*.ProvisionedThroughput.ReadCapacityUnits'],
  ['dynamodb:index:WriteCapacityUnits', 'GlobalSecondaryIndexes.*.ProvisionedThroughput.WriteCapacityUnits'],
  ['lambda:function:ProvisionedConcurrency', 'ProvisionedConcurrencyConfig'],
  ['ec2:spot-fleet-request:TargetCapacity', 'SpotFleetRequestConfigData.TargetCapacity'],
]);

const forwarding = (actions: string) => [`${actions}.*.TargetGroupArn`, `${actions}.*.ForwardConfig`];
const GROUP_SIZES = ['MinSize', 'MaxSize'];

/** A type that has a service set values of another resource, its paths that name that resource, and the paths set. */
type Manager = [type: string, owners: string[], managed: (properties: Fields) => string[]];

export const MANAGERS: Manager[] = [
  [
    'AWS::ApplicationAutoScaling::ScalableTarget',
    ['ResourceId'],
    ({ ScalableDimension }) => listOf(DIMENSIONS.get(String(ScalableDimension))).map(String),
  ],
  ['AWS::AutoScaling::ScalingPolicy', ['AutoScalingGroupName'], () => ['DesiredCapacity']],
  [
    'AWS::AutoScaling::ScheduledAction',
    ['AutoScalingGroupName'],
    (properties) => ['DesiredCapacity', ...GROUP_SIZES.filter((name) => properties[name] !== undefined)],
  ],
  ['AWS::ECS::CapacityProvider', ['AutoScalingGroupProvider.AutoScalingGroupArn'], () => ['DesiredCapacity']],
  [
    'AWS::ECS::Service',
    ['Production', 'Test'].map((stage) => `LoadBalancers.*.AdvancedConfiguration.${stage}ListenerRule`),
    () => [...forwarding('Actions'), ...forwarding('DefaultActions')],
  ],
  [
    'AWS::CodeDeploy::DeploymentGroup',
    ['Prod', 'Test'].map((stage) => `LoadBalancerInfo.TargetGroupPairInfoList.*.${stage}TrafficRoute.ListenerArns.*`),
    () => forwarding('DefaultActions'),
  ],
  ['AWS::CodeDeploy::DeploymentGroup', ['ECSServices.*.ServiceName'], () => ['TaskDefinition', 'LoadBalancers']],
];

const MAY_BE_MANAGED = anyOf(`
  AWS::ECS::Service.(DesiredCount|TaskDefinition|LoadBalancers) AWS::AutoScaling::AutoScalingGroup.(DesiredCapacity|M..Size)
  AWS::DynamoDB::Table.(ProvisionedThroughput|GlobalSecondaryIndexes) AWS::Lambda::Alias.ProvisionedConcurrencyConfig
  AWS::ElasticLoadBalancingV2::Listener(Rule.|.Default)Actions AWS::EC2::SpotFleet.SpotFleetRequestConfigData
`);

/** Whether one of the managers above, in whichever stack, could be what changed this property. */
export const mayBeManaged = (type: string, name: string): boolean => MAY_BE_MANAGED.test(`${type}.${name}`);

export const isFilledList = (name: string): boolean => [...ATTACHMENTS.values()].some(([list]) => list === name);

export const affectsOthers = (type: string): boolean => ATTACHMENTS.has(type) || MANAGERS.some(([one]) => one === type);
