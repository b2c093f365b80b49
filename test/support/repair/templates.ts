/** Resources for repair tests. Each takes attributes to add, such as a DeletionPolicy. */
const resource =
  (Type, defaults = {}) =>
  (properties = {}, attributes = {}) => ({ Type, Properties: { ...defaults, ...properties }, ...attributes });

export const RETAIN = { DeletionPolicy: 'Retain' };
export const ref = (Ref) => ({ Ref });
export const arnOf = (logicalId) => ({ 'Fn::GetAtt': [logicalId, 'Arn'] });

const policyOf = (Statement) => ({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', ...Statement }] });

export const queue = resource('AWS::SQS::Queue');
export const topic = resource('AWS::SNS::Topic');
export const bucket = resource('AWS::S3::Bucket');
export const key = resource('AWS::KMS::Key');
export const secret = resource('AWS::SecretsManager::Secret', { SecretString: 'initial' });
export const parameter = resource('AWS::SSM::Parameter', { Type: 'String', Value: 'one' });
export const alias = resource('AWS::KMS::Alias', { AliasName: 'alias/app', TargetKeyId: arnOf('Key') });
export const table = resource('AWS::DynamoDB::Table', {
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
  AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
});
export const streamingTable = () => table({ StreamSpecification: { StreamViewType: 'NEW_IMAGE' } });
export const role = resource('AWS::IAM::Role', {
  AssumeRolePolicyDocument: policyOf({ Action: 'sts:AssumeRole', Principal: { Service: 'lambda.amazonaws.com' } }),
});
export const rolePolicy = resource('AWS::IAM::Policy', {
  PolicyName: 'logs',
  Roles: [ref('Role')],
  PolicyDocument: policyOf({ Action: 'logs:PutLogEvents', Resource: '*' }),
});
export const lambdaFunction = resource('AWS::Lambda::Function', {
  Runtime: 'nodejs22.x',
  Handler: 'index.handler',
  Role: arnOf('Role'),
  Code: { ZipFile: 'exports.handler = async () => 1;' },
});
export const permission = resource('AWS::Lambda::Permission', {
  FunctionName: ref('Function'),
  Action: 'lambda:InvokeFunction',
  Principal: 'events.amazonaws.com',
});
export const securityGroup = resource('AWS::EC2::SecurityGroup', { GroupDescription: 'web' });

/** A template with a topic named Bystander beside the given resources, so that a later deploy has something to change. */
export const templateOf = (Resources, rest = {}) => ({ Resources: { Bystander: topic(), ...Resources }, ...rest });

/** The template as a release would have it: the bystander changed, and these resources and their Outputs gone. */
export function released(template, without = []) {
  const mentions = (value) => without.some((id) => JSON.stringify(value).includes(`"${id}"`));
  const Resources = Object.entries(template.Resources).filter(([id]) => !without.includes(id));
  const Outputs = Object.entries(template.Outputs ?? {}).filter(([, output]) => !mentions(output));
  return {
    ...template,
    Resources: { ...Object.fromEntries(Resources), Bystander: topic({ DisplayName: 'released' }) },
    Outputs: Outputs.length > 0 ? Object.fromEntries(Outputs) : undefined,
  };
}
