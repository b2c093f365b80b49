import { uploadTemplate } from './stacks.ts';

const NAMED = { Ref: 'Names' };
/** Fails on a stand-in for the parameter, which has no second part. */
export const SELECTED = { 'Fn::Select': [1, { 'Fn::Split': ['-', NAMED] }] };

export const producer = (Value = 'first-second') => ({
  Resources: { Topic: { Type: 'AWS::SNS::Topic' } },
  Outputs: { Names: { Value } },
});

/** Holds data under a name that its parameter gives, so a new value replaces it. */
export const consumer = (BucketName: object = NAMED, more = {}) => ({
  Parameters: { Names: { Type: 'String' } },
  Resources: { Files: { Type: 'AWS::S3::Bucket', Properties: { BucketName } }, ...more },
});

/** Its template's key in the bucket is `key`, by which a test can overwrite it. */
export const child = (sandbox, key, template, Parameters?) => ({
  Type: 'AWS::CloudFormation::Stack',
  Properties: { TemplateURL: uploadTemplate(sandbox, template, { key }), Parameters },
});

/** Two nested stacks, of which the second takes an output of the first. */
export const siblings = (sandbox, consuming: object = consumer()) => ({
  Producer: child(sandbox, 'producer', producer()),
  Consumer: child(sandbox, 'consumer', consuming, { Names: { 'Fn::GetAtt': ['Producer', 'Outputs.Names'] } }),
});
