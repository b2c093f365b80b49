import * as z from 'zod';
import type { RecreatableType } from './blueprints.ts';
import { flag, jsonText, optionals, text, texts } from './property-values.ts';

const permission = optionals({
  SourceArn: text,
  SourceAccount: text,
  PrincipalOrgID: text,
  EventSourceToken: text,
  FunctionUrlAuthType: z.enum(['AWS_IAM', 'NONE']),
  InvokedViaFunctionUrl: flag,
}).extend({ FunctionName: text, Action: text, Principal: text });

const subscription = optionals({
  Endpoint: text,
  RawMessageDelivery: flag,
  FilterPolicy: jsonText,
  FilterPolicyScope: text,
  DeliveryPolicy: jsonText,
  RedrivePolicy: jsonText,
  SubscriptionRoleArn: text,
}).extend({ TopicArn: text, Protocol: text });

const resourcePolicy = z.object({ PolicyDocument: jsonText });

interface AttachmentRule {
  host: RecreatableType;
  /** The property that names the host, or a list of hosts. */
  via: string;
  schema: z.ZodType;
}

/** What goes, or comes loose, when its host is deleted, and is put back with it. Other hosts' fields are not read. */
export const ATTACHMENTS = {
  'AWS::IAM::InstanceProfile': { host: 'AWS::IAM::Role', via: 'Roles', schema: z.object({}) },
  'AWS::IAM::ManagedPolicy': {
    host: 'AWS::IAM::Role',
    via: 'Roles',
    schema: z.object({ PolicyDocument: z.unknown().optional() }),
  },
  'AWS::IAM::Policy': {
    host: 'AWS::IAM::Role',
    via: 'Roles',
    schema: z.object({ PolicyName: text, PolicyDocument: jsonText }),
  },
  'AWS::IAM::RolePolicy': {
    host: 'AWS::IAM::Role',
    via: 'RoleName',
    schema: z.object({ PolicyName: text, PolicyDocument: jsonText }),
  },
  'AWS::Lambda::Permission': { host: 'AWS::Lambda::Function', via: 'FunctionName', schema: permission },
  'AWS::S3::BucketPolicy': { host: 'AWS::S3::Bucket', via: 'Bucket', schema: resourcePolicy },
  'AWS::SNS::Subscription': { host: 'AWS::SNS::Topic', via: 'TopicArn', schema: subscription },
  'AWS::SNS::TopicInlinePolicy': { host: 'AWS::SNS::Topic', via: 'TopicArn', schema: resourcePolicy },
  'AWS::SNS::TopicPolicy': { host: 'AWS::SNS::Topic', via: 'Topics', schema: resourcePolicy },
  'AWS::SQS::QueueInlinePolicy': { host: 'AWS::SQS::Queue', via: 'Queue', schema: resourcePolicy },
  'AWS::SQS::QueuePolicy': { host: 'AWS::SQS::Queue', via: 'Queues', schema: resourcePolicy },
} as const satisfies Record<string, AttachmentRule>;

export type AttachmentType = keyof typeof ATTACHMENTS;
export type AttachmentProperties<Type extends AttachmentType> = z.output<(typeof ATTACHMENTS)[Type]['schema']>;

/** A bucket, queue or topic has one policy, which each of these overwrites. */
export const isResourcePolicy = (type: string): boolean =>
  Object.hasOwn(ATTACHMENTS, type) && ATTACHMENTS[type as AttachmentType].schema === resourcePolicy;

export const hostNames = z.union([texts, text.transform((name) => [name])]);
