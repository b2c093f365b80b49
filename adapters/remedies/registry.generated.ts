// Written by `npm run generate` from core/catalog/services. Do not edit.
import type { RecreatableType, RestorableType } from '../../core/catalog/remedies.ts';
import type { Recreator, Restorer } from './recreator.ts';

// Loaded on demand: a repair touches one or two services, and each SDK client costs start-up time.
export const RESTORERS: Record<RestorableType, () => Promise<Restorer>> = {
  'AWS::KMS::Key': async () => (await import('./kms.ts')).key,
  'AWS::SecretsManager::Secret': async () => (await import('./secrets-manager.ts')).secret,
};

export const RECREATORS: { [Type in RecreatableType]: () => Promise<Recreator<Type>> } = {
  'AWS::DynamoDB::Table': async () => (await import('./dynamodb.ts')).table,
  'AWS::ECR::Repository': async () => (await import('./ecr.ts')).repository,
  'AWS::IAM::Role': async () => (await import('./iam.ts')).role,
  'AWS::KMS::Alias': async () => (await import('./kms.ts')).alias,
  'AWS::Lambda::Function': async () => (await import('./lambda.ts')).lambdaFunction,
  'AWS::Logs::LogGroup': async () => (await import('./logs.ts')).logGroup,
  'AWS::S3::Bucket': async () => (await import('./s3.ts')).bucket,
  'AWS::SNS::Topic': async () => (await import('./sns.ts')).topic,
  'AWS::SQS::Queue': async () => (await import('./sqs.ts')).queue,
  'AWS::SSM::Parameter': async () => (await import('./ssm.ts')).parameter,
};

export const LISTERS = {
  tableBackups: async () => (await import('./backups/dynamodb.ts')).tableBackups,
  volumeSnapshots: async () => (await import('./backups/ebs.ts')).volumeSnapshots,
  inRecycleBin: async () => (await import('./backups/ebs.ts')).inRecycleBin,
  instanceSnapshots: async () => (await import('./backups/rds.ts')).instanceSnapshots,
  clusterSnapshots: async () => (await import('./backups/rds.ts')).clusterSnapshots,
  instanceAutomatedBackups: async () => (await import('./backups/rds.ts')).instanceAutomatedBackups,
  clusterAutomatedBackups: async () => (await import('./backups/rds.ts')).clusterAutomatedBackups,
};
