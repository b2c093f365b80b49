import { APIGateway } from '@aws-sdk/client-api-gateway';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { KMS } from '@aws-sdk/client-kms';
import { Lambda } from '@aws-sdk/client-lambda';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import type { AwsSession } from '../../adapters/aws/session.ts';
import { Inconclusive } from './trial.ts';

/** The shortest that KMS and Secrets Manager allow. */
export const WAITING_DAYS = 7;

const DELETIONS: Record<string, (session: AwsSession, id: string) => Promise<unknown>> = {
  'AWS::ApiGateway::RestApi': (session, restApiId) => session.client(APIGateway).deleteRestApi({ restApiId }),
  'AWS::DynamoDB::Table': (session, TableName) => session.client(DynamoDB).deleteTable({ TableName }),
  'AWS::KMS::Key': (session, KeyId) =>
    session.client(KMS).scheduleKeyDeletion({ KeyId, PendingWindowInDays: WAITING_DAYS }),
  'AWS::Lambda::Function': (session, FunctionName) => session.client(Lambda).deleteFunction({ FunctionName }),
  'AWS::SecretsManager::Secret': (session, SecretId) =>
    session.client(SecretsManager).deleteSecret({ SecretId, RecoveryWindowInDays: WAITING_DAYS }),
  'AWS::SNS::Topic': (session, TopicArn) => session.client(SNS).deleteTopic({ TopicArn }),
  'AWS::SQS::Queue': (session, QueueUrl) => session.client(SQS).deleteQueue({ QueueUrl }),
};

export async function deleteDirectly(session: AwsSession, { type, physicalId }: { type: string; physicalId: string }) {
  const deletion = DELETIONS[type];
  if (!deletion) throw new Inconclusive(`The rehearsal does not delete ${type}.`);
  await deletion(session, physicalId);
}
