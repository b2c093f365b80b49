import { stringify } from 'yaml';
import * as t from '../support/repair/templates.ts';

export const CANARY = 'CANARY';
export const SETTING = '/outside/setting';
export const MACRO = 'Stamp';

const allow = (Action) => ({ Statement: [{ Effect: 'Allow', Principal: '*', Action, Resource: '*' }] });
const resource = (Type, Properties) => ({ Type, Properties });
const attribute = (logicalId, name) => ({ 'Fn::GetAtt': [logicalId, name] });
/** It holds data, and a new key replaces it. */
const fileSystem = (KmsKeyId) => resource('AWS::EFS::FileSystem', { Encrypted: true, KmsKeyId });

/** Resources that belong together. Those after the first are optional, and need the ones before them. */
const FAMILIES = [
  (dice) => ({
    Table: t.table({ PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: dice.chance(0.2) } }),
  }),
  () => ({
    Bucket: t.bucket({ VersioningConfiguration: { Status: 'Enabled' } }),
    BucketPolicy: resource('AWS::S3::BucketPolicy', { Bucket: t.ref('Bucket'), PolicyDocument: allow('s3:GetObject') }),
  }),
  () => ({
    Queue: t.queue({ VisibilityTimeout: 77 }),
    QueuePolicy: resource('AWS::SQS::QueuePolicy', { Queues: [t.ref('Queue')], PolicyDocument: allow('sqs:*') }),
  }),
  () => ({ Topic: t.topic({ DisplayName: t.ref('Plain') }) }),
  () => ({ Key: t.key({ Description: `${CANARY}-template` }), Alias: t.alias() }),
  () => ({ Secret: t.secret({ SecretString: t.ref('Password') }) }),
  (dice) => ({ Parameter: t.parameter({ Value: t.ref(dice.pick(['Plain', 'Plain', 'Password'])) }) }),
  () => ({ Logs: resource('AWS::Logs::LogGroup', { RetentionInDays: 7 }) }),
  () => ({ Role: t.role(), Policy: t.rolePolicy() }),
  () => ({
    Role: t.role(),
    Function: t.lambdaFunction({ Environment: { Variables: { TOKEN: `${CANARY}-environment` } } }),
    Permission: t.permission(),
  }),
];

/** These come back with a new id or attribute, which takes the most updates, so they are drawn twice as often. */
const WITH_NEW_IDS = [
  () => ({
    Group: t.securityGroup(),
    Ingress: resource('AWS::EC2::SecurityGroupIngress', {
      GroupId: attribute('Group', 'GroupId'),
      IpProtocol: '-1',
      CidrIp: '10.0.0.0/8',
    }),
  }),
  () => ({ Key: t.key(), Disk: fileSystem(t.arnOf('Key')) }),
  () => ({
    Events: t.table({ StreamSpecification: { StreamViewType: 'NEW_IMAGE' } }),
    Role: t.role(),
    Function: t.lambdaFunction(),
    Mapping: resource('AWS::Lambda::EventSourceMapping', {
      FunctionName: t.ref('Function'),
      EventSourceArn: attribute('Events', 'StreamArn'),
      StartingPosition: 'LATEST',
    }),
  }),
];

const WITH_ARN = ['Table', 'Bucket', 'Queue', 'Key', 'Logs', 'Role', 'Function'];
/** These only read others. */
const READERS = ['BucketPolicy', 'QueuePolicy', 'Policy', 'Permission', 'Ingress', 'Mapping', 'Disk'];
const POLICIES = ['Retain', 'Retain', 'Delete', 'RetainExceptOnCreate'];

/** What can make an update do more than it seems to: each gives the bystander's display name. */
const TRAPS = {
  none: 'plain',
  // Inside a function, where the live value cannot put the character back.
  'non-ascii': { 'Fn::Sub': 'café' },
  'ssm-parameter': t.ref('Setting'),
  'ssm-reference': `{{resolve:ssm:${SETTING}}}`,
  macro: 'plain',
};

const FORMATS = {
  json: (template) => JSON.stringify(template, null, 2),
  minified: (template) => JSON.stringify(template),
  yaml: (template) => `# Kept by hand\n${stringify(template, { aliasDuplicateObjects: false })}`,
  crlf: (template) => FORMATS.yaml(template).replaceAll('\n', '\r\n'),
};

export const textOf = (template, format) => FORMATS[format](template);

export function randomStack(dice) {
  const Resources = {};
  for (const family of dice.some([...FAMILIES, ...WITH_NEW_IDS, ...WITH_NEW_IDS], 1 + dice.below(3))) {
    const members = Object.entries(family(dice));
    Object.assign(Resources, Object.fromEntries(members.slice(0, members.length - Number(dice.chance(0.4)))));
    Object.assign(Resources, Object.fromEntries(members.slice(0, 1)));
  }
  const hosts = Object.keys(Resources).filter((id) => !READERS.includes(id));
  function reference(id = dice.pick(hosts)) {
    if (id === 'Events') return attribute(id, 'StreamArn');
    return WITH_ARN.includes(id) && dice.chance(0.5) ? t.arnOf(id) : t.ref(id);
  }
  if (dice.chance(0.35)) Resources.Link = t.parameter({ Value: reference() });
  for (const id of hosts) if (dice.chance(0.25)) Resources[id].DeletionPolicy = dice.pick(POLICIES);

  const trap = dice.weighted({ none: 12, 'non-ascii': 1, 'ssm-parameter': 1, 'ssm-reference': 1, macro: 1 });
  Resources.Bystander = t.topic(
    { DisplayName: TRAPS[trap] },
    dice.chance(0.1) ? { DependsOn: [dice.pick(hosts)] } : {},
  );
  const Parameters = { Plain: { Type: 'String', Default: 'unset' }, Password: { Type: 'String', NoEcho: true } };
  if (trap === 'ssm-parameter') Parameters.Setting = { Type: 'AWS::SSM::Parameter::Value<String>', Default: SETTING };
  const template = { ...(trap === 'macro' && { Transform: MACRO }), Parameters, Resources };
  const isNested = dice.chance(0.25);
  const output = dice.weighted({ none: isNested ? 1 : 5, plain: isNested ? 6 : 3, exported: 1, imported: 1 });
  if (output !== 'none') {
    template.Outputs = { Shared: { Value: reference(), ...(output !== 'plain' && { Export: { Name: 'shared' } }) } };
  }
  const deletable = Object.keys(Resources).filter((id) => id !== 'Bystander' && !READERS.includes(id));
  const format = dice.pick(Object.keys(FORMATS));
  const sharesKey = mentions(template.Outputs ?? {}, ['Key']);
  const parent = isNested ? (sharesKey && dice.chance(0.5) ? 'Vault' : 'Reader') : undefined;
  return { template, format, trap, isImported: output === 'imported', deletable, parent };
}

/** The root stack above a nested `child`. `reader` names what reads the child's Output, if it has one. */
export function parentOf(child, TemplateURL, reader) {
  const { Plain, Password } = child.Parameters;
  const Parameters = { Plain: t.ref('Plain'), Password: t.ref('Password') };
  const Value = attribute('Child', 'Outputs.Shared');
  const readers = child.Outputs && { [reader]: reader === 'Vault' ? fileSystem(Value) : t.parameter({ Value }) };
  return {
    Parameters: { Plain, Password },
    Resources: { Child: resource('AWS::CloudFormation::Stack', { TemplateURL, Parameters }), ...readers },
  };
}

export const mentions = (value, logicalIds) => logicalIds.some((id) => JSON.stringify(value).includes(`"${id}"`));

/** The template without these resources and whatever needs them. */
export function withoutResources(template, logicalIds) {
  const { Bystander, ...others } = template.Resources;
  const needy = Object.keys(others).filter((id) => !logicalIds.includes(id) && mentions(others[id], logicalIds));
  if (needy.length > 0) return withoutResources(template, [...logicalIds, ...needy]);
  const kept = Object.entries(others).filter(([id]) => !logicalIds.includes(id));
  return {
    ...template,
    Resources: { ...Object.fromEntries(kept), Bystander: { ...Bystander, DependsOn: undefined } },
    Outputs: mentions(template.Outputs ?? {}, logicalIds) ? undefined : template.Outputs,
  };
}
