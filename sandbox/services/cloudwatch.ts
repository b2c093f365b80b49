import type { AlarmType } from '@aws-sdk/client-cloudwatch';
import { AwsError } from '../aws-error.ts';
import { isAllowed } from '../iam/authorize.ts';
import type { Resource } from '../resource-table.ts';
import type { Call } from '../service.ts';
import { defineSwitch } from '../switches.ts';
import type { Region } from '../world.ts';
import { defineApi, joined, pager, present, withPrefix } from './model/api.ts';
import { graveOf } from './model/graves.ts';
import { defineKind, type KindDefinition } from './model/kind.ts';
import { getOne, lister } from './model/reads.ts';
import { tagList, tagsWithStack } from './model/tags.ts';
import { arnOf, DAY } from './model/values.ts';

const alarm: KindDefinition = {
  update(one, _, region) {
    one.data.changedAt = region.world.clock.now();
  },
  deletedBy: ['monitoring:DeleteAlarms', ({ physicalId }) => ({ AlarmNames: [physicalId] })],
};

const alarms = {
  MetricAlarm: defineKind('AWS::CloudWatch::Alarm', alarm),
  CompositeAlarm: defineKind('AWS::CloudWatch::CompositeAlarm', alarm),
};

const missingAlarmIsRefused = defineSwitch({
  name: 'missingAlarmIsRefused',
  about: "CloudWatch's ListTagsForResource refuses an alarm that does not exist. Off, it gives an empty list.",
  default: true,
});

/** Composite alarms are shown only to a caller who holds the action on every resource. */
function typesShown(call: Call, action: string, wanted: AlarmType[] = ['MetricAlarm']) {
  const context = { 'aws:RequestedRegion': call.region.name };
  const seesAll = isAllowed(call.world, call.caller, { action: `cloudwatch:${action}`, resource: '*', context });
  return (['MetricAlarm', 'CompositeAlarm'] as const).filter(
    (type) => wanted.includes(type) && (type === 'MetricAlarm' || seesAll),
  );
}

/** The changes of configuration under one name. They outlast the alarm. */
function historyOf(region: Region, AlarmType: keyof typeof alarms, AlarmName: string) {
  const kind = alarms[AlarmType];
  const [grave, live] = [graveOf(region, kind.type, AlarmName), kind.find(region, AlarmName)];
  const changes: [string, Date | undefined][] = [
    ['Create', grave?.resource.createdAt],
    ['Delete', grave?.at],
    ['Create', live?.createdAt],
    ['Update', live?.data.changedAt],
  ];
  return changes.flatMap(([type, Timestamp]) =>
    Timestamp ? [{ AlarmName, AlarmType, Timestamp, HistoryData: JSON.stringify({ version: '1.0', type }) }] : [],
  );
}

const alarmView = (one: Resource) => ({
  AlarmName: one.physicalId,
  AlarmArn: arnOf(one),
  AlarmConfigurationUpdatedTimestamp: one.data.changedAt ?? one.createdAt,
});

const dashboards = defineKind('AWS::CloudWatch::Dashboard', {
  missing: 'DashboardNotFoundError',
  deletedBy: ['monitoring:DeleteDashboards', ({ physicalId }) => ({ DashboardNames: [physicalId] })],
});

const dashboardView = ({ physicalId }: Resource) => ({ DashboardName: physicalId });

export const cloudWatch = defineApi({
  name: 'cloudwatch',
  signingName: 'monitoring',
  iamPrefix: 'cloudwatch',
  sdk: () => import('@aws-sdk/client-cloudwatch'),
  resource: ({ AlarmName, AlarmNames = AlarmName && [AlarmName], DashboardName, ResourceARN }, region) =>
    ResourceARN ??
    AlarmNames?.map((name: string) => region.arn('cloudwatch', `alarm:${name}`)) ??
    (DashboardName && `arn:aws:cloudwatch::${region.account}:dashboard/${DashboardName}`),
})({
  DescribeAlarms({ AlarmNames, AlarmNamePrefix, AlarmTypes, NextToken: token, MaxRecords }, call) {
    if ((AlarmNames?.length ?? 0) > 100) throw new AwsError('ValidationError', 'At most 100 names can be asked for.');
    const byType = typesShown(call, 'DescribeAlarms', AlarmTypes).map((type) => {
      const kind = alarms[type];
      return AlarmNames ? present(kind, call.region, AlarmNames) : withPrefix(kind.all(call.region), AlarmNamePrefix);
    });
    const [page, NextToken] = pager(50, 100)(call, joined(...byType), [token, MaxRecords], (one) => one);
    const ofType = (type: string) => page.filter((one) => one.type === type).map(alarmView);
    return {
      MetricAlarms: ofType(alarms.MetricAlarm.type),
      CompositeAlarms: ofType(alarms.CompositeAlarm.type),
      NextToken,
    };
  },
  DescribeAlarmHistory({ AlarmName = '', AlarmTypes, StartDate, ScanBy, NextToken: token, MaxRecords }, call) {
    const from = Math.max(StartDate?.getTime() ?? 0, call.world.clock.now().getTime() - 30 * DAY);
    const items = typesShown(call, 'DescribeAlarmHistory', AlarmTypes)
      .flatMap((type) => historyOf(call.region, type, AlarmName))
      .filter(({ Timestamp }) => Timestamp.getTime() >= from)
      .sort((a, b) => a.Timestamp.getTime() - b.Timestamp.getTime());
    if (ScanBy !== 'TimestampAscending') items.reverse();
    const [AlarmHistoryItems, NextToken] = pager(100)(call, items, [token, MaxRecords], (item) => item);
    return { AlarmHistoryItems, NextToken };
  },
  PutMetricAlarm(properties, { region, world }) {
    const existing = alarms.MetricAlarm.find(region, properties.AlarmName);
    if (!existing) return void alarms.MetricAlarm.create(region, properties);
    existing.data.changedAt = world.clock.now();
    alarms.MetricAlarm.change(region, existing, properties);
  },
  ListTagsForResource({ ResourceARN = '' }, { world, region }) {
    const name = ResourceARN.replace(/^.*?:alarm:/, '');
    const [found] = Object.values(alarms).flatMap((kind) => present(kind, region, [name]));
    if (found) return { Tags: tagList(tagsWithStack(found)) };
    if (!world.switches.isOn(missingAlarmIsRefused)) return { Tags: [] };
    throw new AwsError('ResourceNotFoundException', 'The named resource does not exist.', { status: 404 });
  },
  DeleteAlarms({ AlarmNames = [] }, { region }) {
    for (const kind of Object.values(alarms))
      for (const one of present(kind, region, AlarmNames)) kind.delete(region, one);
  },
  GetDashboard: getOne(dashboards, 'DashboardName', dashboardView),
  ListDashboards: lister({ token: 'NextToken', limit: 'Limit', size: 1000 })(
    'DashboardEntries',
    ({ DashboardNamePrefix }, region) => withPrefix(dashboards.all(region), DashboardNamePrefix),
    dashboardView,
  ),
});
