import type { Provider } from '../cloudformation/provider.ts';
import type { Service } from '../service.ts';
import { acm } from './acm.ts';
import { httpApi } from './api-gateway/http-api.ts';
import { restApi } from './api-gateway/rest-api.ts';
import { appSync } from './appsync.ts';
import { autoScaling } from './auto-scaling.ts';
import { backup } from './backup.ts';
import { cloudFront } from './cloudfront.ts';
import { cloudTrail } from './cloudtrail.ts';
import { cloudWatch } from './cloudwatch.ts';
import { codeDeploy } from './codedeploy.ts';
import { cognito } from './cognito.ts';
import { config } from './config.ts';
import { providerOf } from './deletion.ts';
import { dynamoDb } from './dynamodb.ts';
import { ebsBackups } from './ebs-backups.ts';
import { ec2 } from './ec2/api.ts';
import { ecr } from './ecr.ts';
import { ecs } from './ecs.ts';
import { efs } from './efs.ts';
import { eventBridge } from './eventbridge.ts';
import { iam } from './iam/api.ts';
import { kinesis } from './kinesis.ts';
import { kms } from './kms.ts';
import { lambdaAttachments } from './lambda/attachment-api.ts';
import { lambdaFunctions } from './lambda/function-api.ts';
import { classicLoadBalancing, loadBalancing } from './load-balancing.ts';
import { logs } from './logs.ts';
import { allKinds } from './model/kind.ts';
import { organizations } from './organizations.ts';
import { rds } from './rds.ts';
import { route53 } from './route53.ts';
import { s3Buckets } from './s3/bucket-api.ts';
import { s3Objects } from './s3/object-api.ts';
import { s3Settings } from './s3/settings-api.ts';
import { scheduler } from './scheduler.ts';
import { secretsManager } from './secrets-manager.ts';
import { sns } from './sns.ts';
import { sqs } from './sqs.ts';
import { ssm } from './ssm.ts';
import { stepFunctions } from './step-functions.ts';

export const services: Service[] = [
  acm,
  appSync,
  autoScaling,
  backup,
  classicLoadBalancing,
  cloudFront,
  cloudTrail,
  cloudWatch,
  codeDeploy,
  cognito,
  config,
  dynamoDb,
  ebsBackups,
  ec2,
  ecr,
  ecs,
  efs,
  eventBridge,
  httpApi,
  iam,
  kinesis,
  kms,
  lambdaAttachments,
  lambdaFunctions,
  loadBalancing,
  logs,
  organizations,
  rds,
  restApi,
  route53,
  s3Buckets,
  s3Objects,
  s3Settings,
  scheduler,
  secretsManager,
  sns,
  sqs,
  ssm,
  stepFunctions,
];

export const providers: Record<string, Provider> = Object.fromEntries(
  allKinds().map((kind) => [kind.type, providerOf(kind)]),
);
