import { describe, expect, it } from 'vitest';
import { summariseSchema } from '../../core/catalog/schema.ts';
import { compareAsRead } from '../../core/properties/compare-resource.ts';
import { gapsOf, pathsOf, resource, useChangingAccount, verdictsOf } from './account.ts';

const aws = useChangingAccount();
const compare = (more = {}) => aws.scan({ properties: true, ...more });
const account = '111122223333';
const workGroup = (Name, Description = 'Reports') => resource('Athena::WorkGroup', { Name, Description });

describe("the registry's transforms", () => {
  const key = (id) => `arn:aws:kms:eu-west-1:${account}:key/${id}`;
  const rule = (IpProtocol, FromPort) => ({ IpProtocol, FromPort, CidrIp: '10.0.0.0/8' });

  it.each([
    ['MediaConnect::BridgeOutput', 'Name', 'feed', 'Output:feed', 'Output:other'],
    ['Lambda::EventSourceMapping', 'StartingPositionTimestamp', 1700000, 1700000000, 1700001000],
    ['ImageBuilder::ImageRecipe', 'Version', '1.x.0', '1.12.0', '2.12.0'],
    ['Lambda::Permission', 'Principal', '999999999999', 'arn:aws:iam::999999999999:root', '*'],
    [
      'ECS::Service',
      'TaskDefinition',
      'web:1',
      `arn:aws:ecs:eu-west-1:${account}:task-definition/web:1`,
      'arn:aws:ecs:eu-west-1:999999999999:task-definition/web:1',
    ],
    ['EFS::FileSystem', 'KmsKeyId', key('one'), key('one'), key('two')],
    ['RDS::DBInstance', 'EngineVersion', '8.0', '8.0.45', '8.01'],
    ['Cognito::UserPool', 'Schema', [{ Name: 'team' }], [{ Name: 'custom:team' }], [{ Name: 'custom:teams' }]],
    [
      'EC2::SecurityGroup',
      'SecurityGroupIngress',
      [rule('-1', 80), rule('tcp', 80)],
      [rule('-1', -1), rule('tcp', 80)],
      [rule('-1', -1), rule('tcp', -1)],
    ],
  ])('explain %s %s, and not the change next to it', async (type, name, declared, same, changed) => {
    const around = { type: `AWS::${type}`, physicalId: 'x', account, region: 'eu-west-1', schema: summariseSchema({}) };
    const differs = async (live) =>
      (await compareAsRead({ [name]: declared }, { [name]: live }, around)).comparison.differences.length > 0;
    expect([await differs(same), await differs(changed)]).toEqual([false, true]);
  });
});

describe('a declared value that the read leaves out', () => {
  it('is a gap while nothing shows that the type returns it', async () => {
    await aws.deploy('App', { Reports: workGroup('a') });
    aws.edit('App', 'Reports', { Description: undefined });
    const report = await compare();
    expect([pathsOf(report), gapsOf(report)]).toEqual([[], ['not-returned App/Reports']]);
  });

  it('is drift in an entry of a list only where another entry shows it', async () => {
    const around = { type: 'AWS::X::Y', physicalId: 'x', account, region: 'eu-west-1', schema: summariseSchema({}) };
    const declared = {
      Routes: [
        { Port: 1, Mode: 'a' },
        { Port: 2, Mode: 'b' },
      ],
    };
    const paths = async (...Routes) =>
      (await compareAsRead(declared, { Routes }, around)).comparison.differences.map(({ path }) => path);
    expect(await paths({ Port: 1 }, { Port: 2 })).toEqual([]);
    expect(await paths({ Port: 1, Mode: 'a' }, { Port: 2 })).toEqual(['Routes.1.Mode']);
  });

  it('is drift where another resource of the type shows it', async () => {
    await aws.deploy('App', { Reports: workGroup('a'), Other: workGroup('b') });
    aws.edit('App', 'Reports', { Description: undefined });
    expect(pathsOf(await compare())).toEqual(['Reports Description']);
  });

  it('is drift where an earlier read showed it, and stays so when that is forgotten', async () => {
    await aws.deploy('App', { Reports: workGroup('a') });
    await compare();
    aws.edit('App', 'Reports', { Description: undefined });
    expect(pathsOf(await compare())).toEqual(['Reports Description']);
    const [{ id }] = (await aws.ports.store.list('returned-paths')).items;
    await aws.ports.store.delete('returned-paths', id);
    expect(verdictsOf(await compare())).toEqual(['modified App/Reports']);
  });

  it('is drift at the first read of a type that is known to return it', async () => {
    await aws.deploy('App', { Logs: resource('Logs::LogGroup', { RetentionInDays: 7 }) });
    aws.edit('App', 'Logs', { RetentionInDays: undefined });
    expect(pathsOf(await compare())).toEqual(['Logs RetentionInDays']);
  });
});

it("leaves a listener rule's target to the ECS service, of any stack, that shifts its traffic", async () => {
  const forward = (TargetGroupArn) => [{ Type: 'forward', TargetGroupArn }];
  const Conditions = [{ Field: 'path-pattern', Values: ['/'] }];
  const rule = (Priority) =>
    resource('ElasticLoadBalancingV2::ListenerRule', {
      ListenerArn: 'listener',
      Priority,
      Conditions,
      Actions: forward('blue'),
    });
  const { ids } = await aws.deploy('App', { Shifted: rule(1), Plain: rule(2) });
  const AdvancedConfiguration = { AlternateTargetGroupArn: 'green', ProductionListenerRule: ids.Shifted };
  await aws.deploy('Web', {
    Service: resource('ECS::Service', { LoadBalancers: [{ TargetGroupArn: 'blue', AdvancedConfiguration }] }),
  });
  aws.edit('App', 'Shifted', { Actions: forward('green'), Priority: 3 });
  aws.edit('App', 'Plain', { Actions: forward('green') });
  const report = await compare({ stacks: ['App'] });
  expect(pathsOf(report).sort()).toEqual(['Plain Actions.0.TargetGroupArn', 'Shifted Priority']);
  expect(gapsOf(report)).toContain('service-managed App/Shifted');
});

describe('a value that differs just after the deploy that made the resource', () => {
  async function justMade(Description) {
    aws.sandbox.world.clock.catchUp();
    await aws.deploy('App', { Reports: workGroup('a') });
    aws.edit('App', 'Reports', { Description });
  }

  it('is learnt as a rewrite, and reported as not compared until it changes', async () => {
    await justMade('[managed] Reports');
    await compare();
    aws.ports.clock.skip(3600_000);
    const report = await compare();
    expect([pathsOf(report), gapsOf(report)]).toEqual([[], ['rewritten App/Reports']]);
    aws.edit('App', 'Reports', { Description: '[mine] Reports' });
    expect(pathsOf(await compare())).toEqual(['Reports Description']);
  });

  it.each([
    ['it is another value altogether', 'Mine', 0],
    ['the first read comes later', '[managed] Reports', 5 * 60_000],
  ])('is drift if %s', async (_, description, delay) => {
    await justMade(description);
    aws.ports.clock.skip(delay);
    expect(pathsOf(await compare())).toEqual(['Reports Description']);
  });
});
