import { describe, expect, test } from 'vitest';
import { deriveAttribute } from '../../core/catalog/types.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { createResolver } from '../../core/template/resolve.ts';
import {
  DYNAMIC_REFERENCE,
  mayHaveLostText,
  NO_ECHO,
  UNRESOLVED,
  unresolvedCause,
} from '../../core/template/unresolved.ts';

const BASE = `
Parameters:
  Env: {Type: String, Default: dev}
  Zones: {Type: CommaDelimitedList}
  Image: {Type: 'AWS::SSM::Parameter::Value<String>'}
  Unfetched: {Type: 'AWS::SSM::Parameter::Value<String>'}
  Password: {Type: String, NoEcho: 'true'}
Mappings:
  Sizes: {prod: {Count: 3}}
Conditions:
  Prod: !Equals [!Ref Env, prod]
  Dev: !Not [!Condition Prod]
  Hidden: !Equals [!Ref Password, '']
  Either: !Or [!Condition Hidden, !Condition Prod]
  Both: !And [!Condition Hidden, !Condition Prod]
  Loop: !Not [!Condition Loop]
Resources:
  Role: {Type: AWS::IAM::Role, Properties: {Path: !Sub '/\${Env}/'}}
  HiddenRole: {Type: AWS::IAM::Role, Properties: {Path: !Ref Password}}
  Logs: {Type: AWS::Logs::LogGroup}
  Queue: {Type: AWS::SQS::Queue}
  Rule: {Type: AWS::Events::Rule}
  Group: {Type: AWS::EC2::SecurityGroup}
`;
const IDS = {
  Role: 'r',
  HiddenRole: 'h',
  Logs: '/app',
  Queue: 'https://sqs.eu-west-1.amazonaws.com/111122223333/q',
  Rule: 'bus|nightly',
  Group: 'by-name',
};

function open(subject, supplied = {}) {
  const template = parseTemplate(`${BASE}  Subject: ${subject}`);
  const stack = {
    id: 'arn:aws:cloudformation:eu-west-1:111122223333:stack/app/1',
    name: 'app',
    notificationArns: [],
    parameters: [
      { key: 'Env', value: 'prod' },
      { key: 'Zones', value: 'a, b' },
      { key: 'Image', value: '/image', resolvedValue: 'ami-1' },
      { key: 'Unfetched', value: '/other' },
      { key: 'Password', value: '****' },
    ],
  };
  const resources = Object.entries(IDS).map(([logicalId, physicalId]) => ({ logicalId, physicalId }));
  return {
    resolver: createResolver(template, { stack, resources, ...supplied }, deriveAttribute),
    subject: template.Resources.Subject,
  };
}

const withProperty = (source, supplied) => open(`{Type: T, Properties: {P: ${source}}}`, supplied);

describe('values', () => {
  test.each([
    ['!Ref Zones', ['a', 'b']],
    ['!Ref Image', 'ami-1'],
    ['!Ref Unfetched', UNRESOLVED],
    ['!Ref constructor', UNRESOLVED],
    ['!Ref AWS::NoValue', undefined],
    ['[a, !If [Dev, b, !Ref AWS::NoValue], !Ref Password]', ['a', NO_ECHO]],
    ['!Sub "${AWS::StackName}.${AWS::URLSuffix}/${!Env}/${Role}"', 'app.amazonaws.com/${Env}/r'],
    ['!Sub ["${Env}-${Queue.QueueName}", {Env: own}]', 'own-q'],
    ['!Sub "x${Password}"', NO_ECHO],
    ['!GetAtt Role.Arn', 'arn:aws:iam::111122223333:role/prod/r'],
    ['!GetAtt HiddenRole.Arn', UNRESOLVED],
    ['!GetAtt Logs.Arn', 'arn:aws:logs:eu-west-1:111122223333:log-group:/app:*'],
    ['{Fn::GetAtt: Queue.Arn}', 'arn:aws:sqs:eu-west-1:111122223333:q'],
    ['!GetAtt Rule.Arn', 'arn:aws:events:eu-west-1:111122223333:rule/bus/nightly'],
    ['!GetAtt Group.GroupId', UNRESOLVED],
    ['!Join ["-", !Ref Zones]', 'a-b'],
    ['!Select ["1", !Split ["|", "a|b"]]', 'b'],
    ['!Select [1, [!If [Hidden, a, !Ref AWS::NoValue], b, c]]', UNRESOLVED],
    ['!Select [0, !GetAZs ""]', UNRESOLVED],
    ['!If [Either, a, b]', 'a'],
    ['!If [Both, a, b]', UNRESOLVED],
    ['!If [Loop, a, b]', UNRESOLVED],
    ['!FindInMap [Sizes, !Ref Env, Count]', 3],
    ['!FindInMap [Sizes, dev, Count, {DefaultValue: 1}]', 1],
    ['!FindInMap [Sizes, !Ref Unfetched, Count, {DefaultValue: 1}]', UNRESOLVED],
    ['!Base64 é', 'w6k='],
    ['!Cidr [192.168.0.0/24, 2, 5]', ['192.168.0.0/27', '192.168.0.32/27']],
    ['!Cidr [192.168.0.0/24, 9, 5]', UNRESOLVED],
    ['!ToJsonString {a: !Length [x, y]}', '{"a":2}'],
    ['!ToJsonString {a: !Ref Password}', NO_ECHO],
    ['!Join ["", ["{{resolve:", "ssm:a}}"]]', DYNAMIC_REFERENCE],
    ['!Base64 "{{resolve:ssm:a}}"', DYNAMIC_REFERENCE],
    ['{a: 1, Fn::Transform: {Name: M}}', UNRESOLVED],
  ])('%s', (source, expected) => expect(withProperty(source).resolver.propertiesOf('Subject').P).toEqual(expected));

  test('names what it missed, and uses it once supplied', () => {
    const source = '[!ImportValue shared, !GetAtt Role.RoleId]';
    const { resolver } = withProperty(source);
    expect(unresolvedCause(resolver.propertiesOf('Subject'))).toBe('unresolved');
    expect(resolver.missingAttributes()).toEqual([{ logicalId: 'Role', attribute: 'RoleId' }]);
    const supplied = { exports: new Map([['shared', 'x']]), attributes: new Map([['Role', { RoleId: 'y' }]]) };
    expect(withProperty(source, supplied).resolver.propertiesOf('Subject')).toEqual({ P: ['x', 'y'] });
  });

  test('a text that doubles at every level is given up', () => {
    const source = `${'!Sub ["${a}${a}", {a: '.repeat(30)}x${'}]'.repeat(30)}`;
    expect(withProperty(source).resolver.propertiesOf('Subject')).toEqual({ P: UNRESOLVED });
  });

  test.each([
    ['!Sub "${Env}"', true],
    ['!If [Dev, a, b]', true],
    ['!If [Loop, !Ref AWS::Region, !Ref Queue]', false],
  ])('whether %s uses a parameter', (source, expected) => {
    const { resolver, subject } = withProperty(source);
    expect(resolver.usesParameter(subject.Properties.P)).toBe(expected);
  });

  test('a chain of attributes, each nested to the limit, does not overflow the stack', () => {
    const role = (index) =>
      `{Type: AWS::IAM::Role, Properties: {Path: ${'{a: '.repeat(92)}!GetAtt R${index + 1}.Arn ${'}'.repeat(92)}}}`;
    const ids = Array.from({ length: 30 }, (_, index) => `R${index}`);
    const roles = ids.map((id, index) => `\n  ${id}: ${role(index)}`).join('');
    const resources = ids.map((logicalId) => ({ logicalId, physicalId: 'r' }));
    expect(open(`{Type: T}${roles}`, { resources }).resolver.resolve({ 'Fn::GetAtt': 'R0.Arn' })).toBe(UNRESOLVED);
  });

  test('any question mark may be a lost character', () => {
    expect([{ a: ['caf?'] }, { 'caf?': 1 }, { a: 'cafe' }].map(mayHaveLostText)).toEqual([true, true, false]);
  });
});

test('dynamic references in force are listed when their text is known', () => {
  const arn = 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf';
  const { resolver } = withProperty(`[
    "{{resolve:secretsmanager:${arn}:SecretString:password::v1}}",
    !Sub "\${Password} {{resolve:ssm-secure:/\${Env}/key:2}} {{resolve:ssm:\${Unfetched}}}",
    !If [Dev, "{{resolve:ssm:unused}}", x]]`);
  expect(resolver.dynamicReferencesOf('Subject')).toEqual([
    { service: 'ssm-secure', name: '/prod/key', version: '2' },
    { service: 'secretsmanager', name: arn, jsonKey: 'password', version: 'v1' },
  ]);
});

test.each([
  ['{Type: T}', 'Delete', false],
  ['{Type: T, DeletionPolicy: RetainExceptOnCreate}', 'RetainExceptOnCreate', true],
  ['{Type: T, DeletionPolicy: !If [Prod, Retain, Delete]}', 'Retain', true],
  ['{Type: T, DeletionPolicy: !If [Hidden, Retain, Delete]}', undefined, false],
  ['{Type: AWS::RDS::DBCluster}', 'Snapshot', false],
  ['{Type: AWS::RDS::DBInstance}', 'Snapshot', false],
  ['{Type: AWS::RDS::DBInstance, Properties: {DBClusterIdentifier: c}}', 'Delete', false],
])('the deletion policy of %s', (source, policy, retained) => {
  const { resolver } = open(source);
  expect([resolver.deletionPolicyOf('Subject'), resolver.isRetained('Subject')]).toEqual([policy, retained]);
});

test.each([
  ['Prod', true],
  ['Dev', false],
  ['Hidden', false],
])('a resource the stack does not list, under the condition %s', (condition, active) => {
  expect(open(`{Type: T, Condition: ${condition}}`).resolver.isActive('Subject')).toBe(active);
});
