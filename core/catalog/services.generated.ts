// Written by `npm run generate` from core/catalog/services. Do not edit.
import { types as acm } from './services/acm.ts';
import { types as api_gateway } from './services/api-gateway.ts';
import { types as appsync } from './services/appsync.ts';
import { types as auto_scaling } from './services/auto-scaling.ts';
import { types as cloudfront } from './services/cloudfront.ts';
import { types as cloudwatch } from './services/cloudwatch.ts';
import { types as cognito } from './services/cognito.ts';
import { types as dynamodb } from './services/dynamodb.ts';
import { types as ec2 } from './services/ec2.ts';
import { types as ecr } from './services/ecr.ts';
import { types as ecs } from './services/ecs.ts';
import { types as efs } from './services/efs.ts';
import { types as elb } from './services/elb.ts';
import { types as eventbridge } from './services/eventbridge.ts';
import { types as iam } from './services/iam.ts';
import { types as kinesis } from './services/kinesis.ts';
import { types as kms } from './services/kms.ts';
import { types as lambda } from './services/lambda.ts';
import { types as logs } from './services/logs.ts';
import { types as others } from './services/others.ts';
import { types as rds } from './services/rds.ts';
import { types as route53 } from './services/route53.ts';
import { types as s3 } from './services/s3.ts';
import { types as secrets_manager } from './services/secrets-manager.ts';
import { types as sns } from './services/sns.ts';
import { types as sqs } from './services/sqs.ts';
import { types as ssm } from './services/ssm.ts';
import { types as step_functions } from './services/step-functions.ts';

export const TYPES = /* @__PURE__ */ (() => ({
  ...acm,
  ...api_gateway,
  ...appsync,
  ...auto_scaling,
  ...cloudfront,
  ...cloudwatch,
  ...cognito,
  ...dynamodb,
  ...ec2,
  ...ecr,
  ...ecs,
  ...efs,
  ...elb,
  ...eventbridge,
  ...iam,
  ...kinesis,
  ...kms,
  ...lambda,
  ...logs,
  ...others,
  ...rds,
  ...route53,
  ...s3,
  ...secrets_manager,
  ...sns,
  ...sqs,
  ...ssm,
  ...step_functions,
}))();
