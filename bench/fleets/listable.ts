const AssumeRolePolicyDocument = {
  Statement: [{ Effect: 'Allow', Principal: { Service: 'lambda.amazonaws.com' }, Action: 'sts:AssumeRole' }],
};

export const TABLE = {
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
  AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
};

const KINDS: [type: string, properties: object][] = [
  ['AWS::IAM::Role', { AssumeRolePolicyDocument }],
  [
    'AWS::Lambda::Function',
    { Runtime: 'nodejs22.x', Handler: 'index.handler', Code: { ZipFile: '//' }, Role: { 'Fn::GetAtt': 'Role0.Arn' } },
  ],
  ['AWS::Logs::LogGroup', { RetentionInDays: 30 }],
  ['AWS::SQS::Queue', { VisibilityTimeout: 60 }],
  ['AWS::SNS::Topic', { DisplayName: 'Orders' }],
  ['AWS::DynamoDB::Table', TABLE],
  ['AWS::S3::Bucket', {}],
  ['AWS::Events::Rule', { ScheduleExpression: 'rate(1 day)' }],
];

/** Eight common types that can be listed, in turn. `padding` is the length of each resource's Metadata. */
export function listableTemplate(size: number, padding = 0): string {
  const resources = Array.from({ length: size }, (_, index) => {
    const [Type = '', Properties] = KINDS[index % KINDS.length] ?? [];
    const Metadata = padding > 0 ? { Note: 'x'.repeat(padding) } : undefined;
    return [`${Type.split('::')[2]}${index}`, { Type, Properties, Metadata }];
  });
  return JSON.stringify({ Resources: Object.fromEntries(resources) }, null, 1);
}

export const withQueuesChanged = (template: string): string =>
  template.replaceAll('"VisibilityTimeout": 60', '"VisibilityTimeout": 90');
