import { STACK } from '../../support/repair/scenarios.ts';
import * as t from '../../support/repair/templates.ts';
import { deleteOutOfBand, deploy, putParameter, stackState, uploadTemplate } from '../../support/stacks.ts';

const forgetQueue = (bystander, rest?) => ({
  template: t.templateOf({ Queue: t.queue(), Bystander: t.topic({ DisplayName: bystander }) }, rest),
  deleted: ['Queue'],
  verb: 'forget',
});

const movedValue = (name, ...template) => ({
  name,
  make(sandbox) {
    putParameter(sandbox, '/name', 'old');
    return forgetQueue(...template);
  },
  afterwards: (sandbox) => putParameter(sandbox, '/name', 'new'),
  ending: 'ssm-value-moved',
});

const nested = (verb) => ({
  make(sandbox) {
    const TemplateURL = uploadTemplate(sandbox, t.templateOf({ Topic: t.topic() }));
    return {
      template: { Resources: { Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } } } },
      verb,
    };
  },
  afterwards: async (sandbox) =>
    deleteOutOfBand(sandbox, (await stackState(sandbox, STACK)).physicalIds.Child, 'Topic'),
});

const generated = (verb) => ({
  template: {
    Transform: 'AWS::Serverless-2016-10-31',
    Resources: {
      Function: {
        Type: 'AWS::Serverless::Function',
        Properties: { Runtime: 'nodejs22.x', Handler: 'index.handler', InlineCode: 'exports.handler = async () => 1;' },
      },
    },
  },
  deleted: ['Function'],
  verb,
});

const bucketOf = (url) => new URL(url).hostname.split('.')[0];

/** Stacks that a careless repair would damage. `ending` is the reason of the deferral, or the operation's last phase. */
export const HARD_TEMPLATES = [
  { name: 'a non-ASCII template', make: forgetQueue({ 'Fn::Sub': 'café' }), ending: 'non-ascii-template' },
  movedValue('a moved SSM-typed parameter', t.ref('Name'), {
    Parameters: { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/name' } },
  }),
  movedValue('a moved SSM reference', '{{resolve:ssm:/name}}'),
  {
    name: 'an imported Output',
    make: {
      ...forgetQueue('one', { Outputs: { Url: { Value: t.ref('Queue'), Export: { Name: 'jobs' } } } }),
      deleted: [],
      converge: 'now',
    },
    async afterwards(sandbox) {
      await deploy(sandbox, 'Importer', { Resources: { Copy: t.parameter({ Value: { 'Fn::ImportValue': 'jobs' } }) } });
      await deleteOutOfBand(sandbox, STACK, 'Queue');
    },
    ending: 'imported-output',
  },
  {
    name: 'a pruned code archive',
    make(sandbox) {
      const Code = { S3Bucket: bucketOf(uploadTemplate(sandbox, 'zip', { key: 'code.zip' })), S3Key: 'code.zip' };
      return {
        template: t.templateOf({ Role: t.role(), Function: t.lambdaFunction({ Code }) }),
        deleted: ['Function'],
        verb: 'recreate',
      };
    },
    afterwards(sandbox) {
      for (const { data } of sandbox.world.region().resources.list('AWS::S3::Bucket')) data.objects?.delete('code.zip');
    },
    ending: 'dependency-missing',
  },
  { name: 'forgetting a nested resource', ...nested('forget'), ending: 'nested-stack' },
  { name: 'recreating a nested resource', ...nested('recreate'), ending: 'completed', writes: { CreateTopic: 1 } },
  { name: 'forgetting a SAM function', make: generated('forget'), ending: 'generated-resource' },
  {
    name: 'recreating a SAM function',
    make: generated('recreate'),
    ending: 'completed',
    writes: { CreateFunction: 1 },
  },
];
