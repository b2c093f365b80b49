import * as z from 'zod';
import { allow, type Grant } from '../../model/grant.ts';
import { arnIn, type Place } from '../../model/place.ts';
import { textOf } from '../../model/values.ts';
import { type Grants, ID_AS_ARN, itsArn, type Types } from '../description.ts';
import { allowIn, keysThrough, passedTo } from '../grants.ts';
import { count, flag, optionals, tags, text, textMap, texts } from '../property-values.ts';

export const holdNoData = `
  AWS::Lambda::(Alias|CodeSigningConfig|EventInvokeConfig|EventSourceMapping|Function|LayerVersion)
  AWS::Lambda::(LayerVersionPermission|Permission|Url|Version)`;
export const haveUrl = 'AWS::Lambda::Url';
export const carryIdentity = 'AWS::Lambda::Url';

export const lambdaFunction = () =>
  optionals({
    FunctionName: text,
    Description: text,
    Handler: text,
    Runtime: text,
    MemorySize: count,
    Timeout: count,
    PackageType: z.enum(['Zip', 'Image']),
    Architectures: z.array(z.enum(['x86_64', 'arm64'])),
    Layers: texts,
    KmsKeyArn: text,
    CodeSigningConfigArn: text,
    ReservedConcurrentExecutions: count,
    Environment: optionals({ Variables: textMap }),
    DeadLetterConfig: optionals({ TargetArn: text }),
    TracingConfig: optionals({ Mode: z.enum(['Active', 'PassThrough']) }),
    EphemeralStorage: z.strictObject({ Size: count }),
    VpcConfig: optionals({ SubnetIds: texts, SecurityGroupIds: texts, Ipv6AllowedForDualStack: flag }),
    FileSystemConfigs: z.array(z.strictObject({ Arn: text, LocalMountPath: text })),
    ImageConfig: optionals({ Command: texts, EntryPoint: texts, WorkingDirectory: text }),
    SnapStart: z.strictObject({ ApplyOn: z.enum(['None', 'PublishedVersions']) }),
    LoggingConfig: optionals({
      LogGroup: text,
      LogFormat: z.enum(['JSON', 'Text']),
      ApplicationLogLevel: z.enum(['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL']),
      SystemLogLevel: z.enum(['DEBUG', 'INFO', 'WARN']),
    }),
    Tags: tags,
  }).extend({
    Role: text,
    Code: optionals({
      S3Bucket: text,
      S3Key: text,
      S3ObjectVersion: text,
      ImageUri: text,
      ZipFile: z.string(),
    }),
  });

const permission = () =>
  optionals({
    SourceArn: text,
    SourceAccount: text,
    PrincipalOrgID: text,
    EventSourceToken: text,
    FunctionUrlAuthType: z.enum(['AWS_IAM', 'NONE']),
    InvokedViaFunctionUrl: flag,
  }).extend({ FunctionName: text, Action: text, Principal: text });

/** Lambda fetches the archive or the image with its caller's rights. */
function codeGrants(declared: unknown, place: Place): Grant[] {
  const { S3Bucket, S3Key, ImageUri } = Object(declared ?? { S3Bucket: '*', S3Key: '*', ImageUri: '*./*' });
  const [, account = '', repository] = /^([^.]+)\.[^/]*\/([^:@]+)/.exec(textOf(ImageUri) ?? '') ?? [];
  // A key can hold any character, but a session policy takes Latin-1 alone, and reads `${` as a variable.
  const archive = `arn:${place.partition}:s3:::${S3Bucket}/${String(S3Key).replace(/([^ -~]|\$)+/g, '*')}`;
  const image = arnIn({ ...place, account }, 'ecr', `repository/${repository}`);
  return [
    ...(S3Bucket ? [allow(['s3:GetObject', 's3:GetObjectVersion'], [archive])] : []),
    ...(repository ? [allow(['ecr:BatchGetImage', 'ecr:GetDownloadUrlForLayer'], [image])] : []),
  ];
}

/** What Lambda looks up with its caller's rights, by the property that makes it. */
const LAMBDA_CHECKS = {
  CodeSigningConfigArn: ['lambda:GetCodeSigningConfig', 'lambda:GetFunctionCodeSigningConfig'],
  FileSystemConfigs: ['elasticfilesystem:DescribeMountTargets'],
  Layers: ['lambda:GetLayerVersion'],
  VpcConfig: ['ec2:DescribeSecurityGroups', 'ec2:DescribeSubnets', 'ec2:DescribeVpcs', 'ec2:GetSecurityGroupsForVpc'],
};

const functionGrants: Grants = ({ arn, place, properties: { Role, Code }, declares }) => [
  allowIn(
    'lambda',
    'AddPermission CreateFunction GetFunction GetPolicy ListTags PutFunctionConcurrency TagResource',
    arn,
  ),
  passedTo('lambda', [typeof Role === 'string' ? Role : '*']),
  ...codeGrants(Code, place),
  // The environment is encrypted, and so is every archive in a CDK bootstrap bucket.
  keysThrough(['lambda', 's3'], place),
  ...Object.entries(LAMBDA_CHECKS).flatMap(([property, actions]) =>
    declares(property) ? [allow(actions, ['*'])] : [],
  ),
];

export const types = {
  'AWS::Lambda::Alias': { attributes: { AliasArn: ID_AS_ARN } },
  'AWS::Lambda::Function': {
    arn: 'lambda:function:',
    idInArn: /^lambda:function:([\w-]+)/,
    attributes: { Arn: itsArn },
    recreate: { schema: lambdaFunction, grants: functionGrants },
  },
  'AWS::Lambda::LayerVersion': { idInArn: /^lambda:layer:[\w-]+:\d+$/, attributes: { LayerVersionArn: ID_AS_ARN } },
  'AWS::Lambda::Permission': { hangsOn: { host: 'AWS::Lambda::Function', via: 'FunctionName', schema: permission } },
  'AWS::Lambda::Version': { attributes: { Version: /:(\d+)$/ } },
} satisfies Types;
