// What a service still shows, or shows in a resource's place, must not pass for the resource.
import { CloudWatch } from '@aws-sdk/client-cloudwatch';
import { Route53 } from '@aws-sdk/client-route-53';
import { SNS } from '@aws-sdk/client-sns';
import { describe, expect, it } from 'vitest';
import { kindOf } from '../../sandbox/services/model/kind.ts';
import { resourcesFor } from '../probes/stage.ts';
import { liveResource } from '../support/stacks.ts';
import { useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const of = (name, Properties) => ({ Type: `AWS::${name}`, Properties });
const byHand = (name, properties) => kindOf(`AWS::${name}`).create(aws.region, properties);
const verdicts = async () => verdictsOf(await aws.scan());

describe('a subscription', () => {
  const Resources = {
    Topic: r.topic({ TopicName: 'news' }),
    Mail: of('SNS::Subscription', { TopicArn: { Ref: 'Topic' }, Protocol: 'email', Endpoint: 'ops@example.com' }),
  };

  it.each([false, true])('is gone with its topic, and stays so under a namesake (pending: %s)', async (isPending) => {
    await aws.deploy('App', Resources);
    liveResource(aws.sandbox, 'App', 'Mail').data.isPending = isPending;
    expect(await verdicts()).toEqual([]);
    await aws.remove('App', 'Topic');
    expect(await verdicts()).toEqual(['confirmed App/Mail', 'confirmed App/Topic']);
    await aws.client(SNS).createTopic({ Name: 'news' });
    expect(await verdicts()).toContain('confirmed App/Mail');
  });

  it('says that SNS may have deleted it, where the endpoint has to confirm', async () => {
    const Jobs = of('SNS::Subscription', { TopicArn: { Ref: 'Topic' }, Protocol: 'lambda', Endpoint: 'worker' });
    await aws.deploy('App', { ...Resources, Jobs });
    for (const id of ['Jobs', 'Mail']) await aws.remove('App', id);
    const blamed = (await aws.scan()).findings.filter(({ evidence }) => evidence.includes('SNS itself deletes'));
    expect(verdictsOf(blamed)).toEqual(['confirmed App/Mail']);
  });
});

it.each([
  [{ StartTime: '2027-01-01T00:00:00Z' }, true],
  [{ Recurrence: '0 6 * * *' }, false],
])('says of a scheduled action with %j that AWS deletes it: %s', async (when, isSaid) => {
  await aws.deploy('App', { Once: of('AutoScaling::ScheduledAction', { AutoScalingGroupName: 'web', ...when }) });
  await aws.scan();
  await aws.remove('App', 'Once');
  const [{ verdict, evidence }] = (await aws.scan()).findings;
  expect([verdict, evidence.includes('Auto Scaling itself deletes')]).toEqual(['confirmed', isSaid]);
});

it('reads a repository creation template whose prefix ends in a slash', async () => {
  await aws.deploy('App', {
    Cache: of('ECR::RepositoryCreationTemplate', { Prefix: 'hub/', AppliedFor: ['REPLICATION'] }),
  });
  expect(await verdicts()).toEqual([]);
  await aws.remove('App', 'Cache');
  expect(await verdicts()).toEqual(['confirmed App/Cache']);
});

it.each(['SubnetRouteTableAssociation', 'SubnetNetworkAclAssociation'])(
  'does not take a %s made by hand for the one deleted',
  async (name) => {
    await aws.deploy('App', resourcesFor(`EC2::${name}`));
    const { properties } = liveResource(aws.sandbox, 'App', `EC2${name}`);
    await aws.remove('App', `EC2${name}`);
    byHand(`EC2::${name}`, properties);
    expect((await aws.scan()).findings).toMatchObject([
      { logicalId: `EC2${name}`, verdict: 'confirmed', evidence: expect.stringContaining('another association') },
    ]);
  },
);

describe('an alarm', () => {
  const alarm = { AlarmName: 'errors', ComparisonOperator: 'GreaterThanThreshold', EvaluationPeriods: 1 };
  const composite = { AlarmName: 'errors', AlarmRule: 'TRUE' };
  const [Metric, Composite] = [of('CloudWatch::Alarm', alarm), of('CloudWatch::CompositeAlarm', composite)];
  const others = { Second: of('CloudWatch::Alarm', { ...alarm, AlarmName: 'second' }) };

  it.each([
    ['metric', 'metric', Metric, Metric],
    ['metric', 'composite', Metric, Composite],
    ['composite', 'metric', Composite, Metric],
    ['composite', 'composite', Composite, Composite],
  ])('of the %s kind is replaced by a %s namesake', async (_, __, Alarm, namesake) => {
    await aws.deploy('App', { Alarm, ...others });
    await aws.remove('App', 'Alarm');
    aws.pass(60);
    kindOf(namesake.Type).create(aws.region, namesake.Properties);
    expect(await verdicts()).toEqual(['replaced App/Alarm']);
  });

  it('stays replaced when its history has expired', async () => {
    await aws.deploy('App', { Alarm: Metric });
    await aws.remove('App', 'Alarm');
    aws.pass(60);
    await aws.client(CloudWatch).putMetricAlarm(alarm);
    await aws.scan();
    aws.pass(31 * 24 * 3600);
    expect(await verdicts()).toEqual(['replaced App/Alarm']);
  });

  it('is still the same one after an edit, and only then is its history read', async () => {
    await aws.deploy('App', { Alarm: Metric, ...others });
    aws.pass(60);
    await aws.client(CloudWatch).putMetricAlarm({ ...alarm, EvaluationPeriods: 2 });
    expect(await verdicts()).toEqual([]);
    const asked = aws.sandbox.calls.filter(({ operation }) => operation === 'DescribeAlarmHistory');
    expect([...new Set(asked.map(({ input }) => input.AlarmName))]).toEqual(['errors']);
  });
});

describe('a security group that its stack knows by name', () => {
  const group = { GroupName: 'web', GroupDescription: 'web' };

  it.each([
    ['another VPC', false, { VpcId: 'vpc-0123abcd' }, 'confirmed'],
    ['the default VPC', true, {}, 'replaced'],
    ['the default VPC', false, {}, 'unconfirmed'],
  ])('has a namesake in %s (seen before: %s)', async (_, wasSeen, where, verdict) => {
    await aws.deploy('App', { Web: of('EC2::SecurityGroup', group) });
    if (wasSeen) expect(await verdicts()).toEqual([]);
    await aws.remove('App', 'Web');
    byHand('EC2::SecurityGroup', { ...group, ...where });
    expect(await verdicts()).toEqual([`${verdict} App/Web`]);
  });
});

describe('what is lost in part', () => {
  const both = [{ Ref: 'First' }, { Ref: 'Second' }];
  const PolicyDocument = r.allowing('sns:Publish', '*');
  const partly = async () => (await aws.scan()).findings.filter(({ doubt }) => doubt === 'partly-gone');

  it.each([
    ['role', r.role(), r.policy({ Roles: both, PolicyDocument })],
    ['topic', r.topic(), of('SNS::TopicPolicy', { Topics: both, PolicyDocument })],
    ['queue', r.queue(), of('SQS::QueuePolicy', { Queues: both, PolicyDocument })],
  ])('is a finding: a policy without one %s', async (_, host, Policy) => {
    await aws.deploy('App', { First: host, Second: host, Policy });
    expect(await verdicts()).toEqual([]);
    await aws.remove('App', 'Second');
    expect(await partly()).toMatchObject([{ logicalId: 'Policy', evidence: expect.stringContaining('1 of its 2') }]);
  });

  it.each([2, 6])('is a finding: a group of %i without one record', async (count) => {
    const record = (n) => ({ Name: `r${n}.example.com`, Type: 'A', TTL: '60', ResourceRecords: ['192.0.2.1'] });
    const RecordSets = Array.from({ length: count }, (_, n) => record(n));
    const Group = of('Route53::RecordSetGroup', { HostedZoneId: { Ref: 'Zone' }, RecordSets });
    const { ids } = await aws.deploy('App', { Zone: of('Route53::HostedZone', { Name: 'example.com' }), Group });
    expect(await verdicts()).toEqual([]);
    const Changes = [
      { Action: 'DELETE', ResourceRecordSet: { ...record(1), TTL: 60, ResourceRecords: [{ Value: '192.0.2.1' }] } },
    ];
    await aws.client(Route53).changeResourceRecordSets({ HostedZoneId: ids.Zone, ChangeBatch: { Changes } });
    expect(await partly()).toMatchObject([
      { logicalId: 'Group', evidence: expect.stringContaining(`1 of its ${count}`) },
    ]);
  });
});

describe('a deleted database beside an untagged one', () => {
  const addUntagged = () => byHand('RDS::DBCluster', { Engine: 'aurora-postgresql' });
  const deploy = () => aws.deploy('App', { Orders: r.databaseCluster() });

  it.each(['before', 'after'])('is confirmed when the other was made well %s it', async (when) => {
    for (const step of when === 'before' ? [addUntagged, deploy] : [deploy, addUntagged]) {
      await step();
      aws.pass(60);
    }
    await aws.remove('App', 'Orders', { unrecorded: true });
    expect(await verdicts()).toEqual(['confirmed App/Orders']);
  });

  it.each([
    [false, 'confirmed'],
    [true, 'unconfirmed'],
  ])('rests on CloudTrail when both were made at one time (unrecorded: %s)', async (unrecorded, verdict) => {
    await deploy();
    addUntagged().createdAt = liveResource(aws.sandbox, 'App', 'Orders').createdAt;
    await aws.remove('App', 'Orders', { unrecorded });
    expect(await verdicts()).toEqual([`${verdict} App/Orders`]);
  });
});
