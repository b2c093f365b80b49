import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cloudControlIdentifier } from '../../adapters/probes/cloud-control/identifier.ts';
import { factsOf } from '../../core/catalog/facts.ts';
import { identifyingProperties } from '../../core/catalog/identifying-properties.ts';
import { cloudControlPolicies, probeStatements } from '../../core/catalog/policies.ts';
import { REGISTRY_TYPES } from '../../core/catalog/registry-types.generated.ts';
import { READ_RETURNS_SECRET, whyUnprobeable } from '../../core/catalog/unprobeable.ts';
import { UNRESOLVED } from '../../core/template/unresolved.ts';
import { generateAll } from '../../scripts/generate/generators.ts';
import { readHandlers } from '../../scripts/generate/read-handlers.ts';
import { PLACE } from './stage.ts';

it('has no stale generated file', async () => {
  expect(await generateAll({ write: false })).toEqual([]);
});

it('takes any type that nobody described to hold data under a reusable name', () => {
  const types = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'AWS::S3::constructor', 'AWS::Glue::Workflow'));
  fc.assert(
    fc.property(types, (type) => {
      expect(factsOf(type)).toMatchObject({ holdsData: true, idIsNeverReissued: false });
    }),
    { seed: 1 },
  );
});

it('keeps only identifying properties, and marks those that did not resolve', () => {
  const RecordSets = [{ Name: 'a.', Type: 'TXT', SetIdentifier: UNRESOLVED, ResourceRecords: ['secret'] }, UNRESOLVED];
  expect(
    identifyingProperties('AWS::Route53::RecordSetGroup', { HostedZoneId: UNRESOLVED, Comment: 'x', RecordSets }),
  ).toEqual({
    HostedZoneId: null,
    RecordSets: [{ Name: 'a.', Type: 'TXT', SetIdentifier: null }, null],
  });
});

it('assumes no default where the properties as a whole did not resolve', () => {
  expect(identifyingProperties('AWS::Scheduler::Schedule', { 'Fn::If': UNRESOLVED })).toEqual({ GroupName: null });
});

const SCALING_POLICY = 'AWS::ApplicationAutoScaling::ScalingPolicy';

it.each([
  ['AWS::Athena::WorkGroup', 'primary', {}, 'primary'],
  ['AWS::ApiGateway::Stage', 'prod', { RestApiId: 'api' }, 'api|prod'],
  ['AWS::ApiGateway::Deployment', 'dep', { RestApiId: 'api' }, 'dep|api'],
  ['AWS::ApiGateway::Model', 'Order', { RestApiId: 'api' }, 'api|Order'],
  ['AWS::ApiGateway::Method', 'api|res|GET', {}, 'api|res|GET'],
  ['AWS::Lambda::Permission', 'sid', { FunctionName: 'fn' }, 'fn|sid'],
  ['AWS::Logs::MetricFilter', 'errors', { LogGroupName: '/app' }, '/app|errors'],
  ['AWS::Logs::SubscriptionFilter', 'errors', { LogGroupName: '/app' }, 'errors|/app'],
  ['AWS::ECS::Service', 'arn:aws:ecs:r:1:service/main/web', {}, 'arn:aws:ecs:r:1:service/main/web|main'],
  ['AWS::Events::Rule', 'bus|nightly', {}, 'arn:aws:events:us-east-1:111111111111:rule/bus/nightly'],
  ['AWS::ApiGateway::Stage', 'prod', { RestApiId: null }, undefined],
  ['AWS::ApiGateway::RequestValidator', 'check', { RestApiId: 'api' }, 'api|check'],
  ['AWS::AppSync::GraphQLApi', 'arn:aws:appsync:r:1:apis/abc', {}, 'arn:aws:appsync:r:1:apis/abc'],
  [SCALING_POLICY, 'arn:p', { ScalableDimension: 'ecs:service:DesiredCount' }, 'arn:p|ecs:service:DesiredCount'],
  [SCALING_POLICY, 'arn:p', { ScalingTargetId: 'table/t|dynamodb:table:Read|dynamodb' }, 'arn:p|dynamodb:table:Read'],
  [SCALING_POLICY, 'arn:p', { ScalingTargetId: UNRESOLVED }, undefined],
  [
    'AWS::EC2::TransitGatewayRouteTablePropagation',
    'tgw-attach-1_tgw-rtb-2',
    { TransitGatewayAttachmentId: 'tgw-attach-1', TransitGatewayRouteTableId: 'tgw-rtb-2' },
    'tgw-rtb-2|tgw-attach-1',
  ],
  ['AWS::EC2::EIP', '192.0.2.1', {}, undefined],
  ['Custom::Thing', 'x', {}, undefined],
])('builds the Cloud Control identifier of %s from %s', (type, physicalId, declared, identifier) => {
  // A scan keeps only these of the properties of a type that it reads through Cloud Control.
  const properties = factsOf(type).probe === 'generic' ? identifyingProperties(type, declared) : declared;
  expect(cloudControlIdentifier({ type, physicalId, properties }, PLACE)).toBe(identifier);
});

describe('permissions', () => {
  const policies = [probeStatements(), ...cloudControlPolicies()];
  const actionsWith = (effect) =>
    policies.flat().flatMap(({ Effect, Action, Resource }) => (Effect === effect && Resource === '*' ? Action : []));
  const covers = (patterns, action) =>
    patterns.some((it) => new RegExp(`^${it.replaceAll('*', '.*')}$`, 'i').test(action));

  it("fit IAM's limits, with room on the role for other policies", () => {
    for (const Statement of policies)
      expect(JSON.stringify({ Version: '2012-10-17', Statement }).length).toBeLessThanOrEqual(6144);
    expect(policies.length).toBeLessThanOrEqual(7);
  });

  it('only read', () => {
    expect(
      actionsWith('Allow').filter(
        (action) => !/:(Admin|Batch|Gateway)?(Describe|Get|List|Query|Search|Validate)/i.test(action),
      ),
    ).toEqual([]);
  });

  it('deny the read of no type that a scan asks Cloud Control about', () => {
    const denied = actionsWith('Deny').map((action) => action.replaceAll('-', ''));
    const types = [...REGISTRY_TYPES].flatMap(([service, entries]) =>
      entries.split(' ').map((entry) => `${service}::${entry.split('=')[0]}`),
    );
    const isDenied = (type) => {
      const [, service, name] = type.split('::');
      const ofService = denied.filter((action) => action.startsWith(`${service.toLowerCase()}:`));
      return ['Get', 'Describe'].some((verb) => covers(ofService, `${service}:${verb}${name}`));
    };
    const routes = types
      .filter((type) => isDenied(type) || READ_RETURNS_SECRET.test(type))
      .map((type) => [type, factsOf(type).probe]);
    expect(routes).toContainEqual(['AWS::Wisdom::Content', 'none']);
    expect(routes.filter(([, route]) => route === 'generic')).toEqual([]);
  });

  it('deny nothing that a probe needs', () => {
    expect(probeStatements()[0].Action.filter((action) => covers(actionsWith('Deny'), action))).toEqual([]);
  });

  it.each([
    'secretsmanager:GetSecretValue',
    'ssm:GetParametersByPath',
    's3:GetObjectVersion',
    'dynamodb:GetItem',
    'kms:Decrypt',
    'logs:GetLogEvents',
    'sqs:ReceiveMessage',
    'kinesis:GetRecords',
    'ecr:GetDownloadUrlForLayer',
    'ec2:DescribeInstanceAttribute',
    'ec2:DescribeLaunchTemplateVersions',
    'ec2:DescribeVpnConnections',
    'lambda:GetDurableExecutionHistory',
  ])('deny %s', (action) => {
    expect(covers(actionsWith('Deny'), action)).toBe(true);
  });

  it('allow every read of each handler that is called, and call none that lists a denied one', async () => {
    const [allowed, denied] = [actionsWith('Allow'), actionsWith('Deny')].map(
      (patterns) => new RegExp(`^(${patterns.join('|').replaceAll('*', '.*')})$`, 'i'),
    );
    const called = [...(await readHandlers())].filter(([type]) => !whyUnprobeable(type));
    expect(called.length).toBeGreaterThan(1400);
    for (const [type, actions] of called) {
      const reads = actions.filter((action) => /:(Batch)?(Describe|Get|List|Search)/.test(action));
      expect(
        reads.filter((action) => !allowed.test(action)),
        type,
      ).toEqual([]);
      expect(
        actions.some((action) => allowed.test(action)),
        type,
      ).toBe(true);
      expect(
        actions.filter((action) => action !== 'kms:Decrypt' && denied.test(action)),
        type,
      ).toEqual([]);
    }
  });
});
