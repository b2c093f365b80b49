import type { ServiceReads } from '../../core/model/ports/property-reader.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

type PolicyRead = (session: AwsSession, physicalId: string) => Promise<string | undefined>;

/** Types whose policy is not among the properties that Cloud Control reads. A client is loaded when first needed. */
const POLICY_READS: Record<string, PolicyRead> = {
  async 'AWS::S3::Bucket'(session, Bucket) {
    const { S3Client, GetBucketPolicyCommand } = await import('@aws-sdk/client-s3');
    const read = () => session.client(S3Client).send(new GetBucketPolicyCommand({ Bucket }));
    return (await unlessError('s3:GetBucketPolicy', ['NoSuchBucketPolicy'], read))?.Policy;
  },
  async 'AWS::SQS::Queue'(session, QueueUrl) {
    const { SQSClient, GetQueueAttributesCommand } = await import('@aws-sdk/client-sqs');
    const command = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['Policy'] });
    return (await callAws('sqs:GetQueueAttributes', () => session.client(SQSClient).send(command))).Attributes?.Policy;
  },
  async 'AWS::SNS::Topic'(session, TopicArn) {
    const { SNSClient, GetTopicAttributesCommand } = await import('@aws-sdk/client-sns');
    const read = () => session.client(SNSClient).send(new GetTopicAttributesCommand({ TopicArn }));
    return (await callAws('sns:GetTopicAttributes', read)).Attributes?.Policy;
  },
  async 'AWS::Lambda::Function'(session, FunctionName) {
    const { LambdaClient, GetPolicyCommand } = await import('@aws-sdk/client-lambda');
    const read = () => session.client(LambdaClient).send(new GetPolicyCommand({ FunctionName }));
    return (await unlessError('lambda:GetPolicy', ['ResourceNotFoundException'], read))?.Policy;
  },
  async 'AWS::SecretsManager::Secret'(session, SecretId) {
    const { SecretsManagerClient, GetResourcePolicyCommand } = await import('@aws-sdk/client-secrets-manager');
    const read = () => session.client(SecretsManagerClient).send(new GetResourcePolicyCommand({ SecretId }));
    return (await callAws('secretsmanager:GetResourcePolicy', read)).ResourcePolicy;
  },
};

export function awsServiceReads(session: AwsSession): ServiceReads {
  return {
    policyOf: async (type, physicalId) => POLICY_READS[type]?.(session, physicalId),
    async hidesEnvironment(FunctionName) {
      const { LambdaClient, GetFunctionCommand } = await import('@aws-sdk/client-lambda');
      const read = () => session.client(LambdaClient).send(new GetFunctionCommand({ FunctionName }));
      return (await callAws('lambda:GetFunction', read)).Configuration?.Environment?.Error !== undefined;
    },
  };
}
