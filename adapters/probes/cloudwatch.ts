import {
  CloudWatchClient,
  type DescribeAlarmsOutput,
  ListTagsForResourceCommand,
  paginateDescribeAlarmHistory,
  paginateDescribeAlarms,
  paginateListDashboards,
} from '@aws-sdk/client-cloudwatch';
import { parsedJson } from '../../core/model/parsed-json.ts';
import { arnIn } from '../../core/model/place.ts';
import { own } from '../../core/model/values.ts';
import { isAfter } from '../../core/stacks/written.ts';
import { allOf, firstOf } from '../aws/paging.ts';
import { ambiguous, answers, gone, goneOn, PRESENT, present, presentIf, secondCall } from './runner/answer.ts';
import { type ListedEntry, listOf } from './runner/bulk.ts';
import { defineService, type Probe } from './runner/declaration.ts';

type Kind = 'MetricAlarm' | 'CompositeAlarm';

// Without the types, only metric alarms are shown. The two kinds share one set of names.
const AlarmTypes: Kind[] = ['MetricAlarm', 'CompositeAlarm'];

const alarmPages = (client: CloudWatchClient, AlarmNames?: string[]) =>
  paginateDescribeAlarms({ client }, { AlarmNames, AlarmTypes, MaxRecords: 100 });

const alarmsIn = (page: DescribeAlarmsOutput) =>
  AlarmTypes.flatMap((kind) =>
    (page[`${kind}s`] ?? []).map((it) => ({
      kind,
      name: it.AlarmName,
      changed: it.AlarmConfigurationUpdatedTimestamp,
    })),
  );

/** An alarm does not say when it was made. Its history does, for 30 days, and outlasts it. */
function lastInHistory(client: CloudWatchClient, AlarmName: string, ...types: ('Create' | 'Delete')[]) {
  const pages = paginateDescribeAlarmHistory(
    { client },
    { AlarmName, AlarmTypes, HistoryItemType: 'ConfigurationUpdate', ScanBy: 'TimestampDescending' },
  );
  const last = firstOf(pages, ({ AlarmHistoryItems = [] }) =>
    AlarmHistoryItems.map((item) => ({ at: item.Timestamp, type: own(parsedJson(item.HistoryData), 'type') })).find(
      ({ type }) => types.some((wanted) => wanted === type),
    ),
  );
  return secondCall('CloudWatch DescribeAlarmHistory', last);
}

function alarmOf(kind: Kind): Probe<CloudWatchClient> {
  return {
    actions: ['cloudwatch:DescribeAlarms', 'cloudwatch:DescribeAlarmHistory'],
    deletedBy: { DeleteAlarms: 'alarmNames' },
    id: /^.{1,255}$/,
    call: 'DescribeAlarms',
    goneOn: [],
    async read(aws, { id, written }) {
      const alarm = await firstOf(alarmPages(aws, [id]), (page) => alarmsIn(page).find(({ name }) => name === id));
      if (!alarm || !isAfter(alarm.changed, written?.at)) return presentIf(alarm);
      // No edit changes an alarm's kind, so the other kind was made anew, and no later than its last change.
      const created = (await lastInHistory(aws, id, 'Create'))?.at ?? (alarm.kind === kind ? undefined : alarm.changed);
      return present({ created });
    },
    list: alarmList,
    batch: alarmBatch,
  };
}

const sightings = (page: DescribeAlarmsOutput): ListedEntry[] =>
  alarmsIn(page).map(({ name, changed }) => [name, { ...PRESENT, changedAt: changed?.toISOString() }]);
const alarmList = listOf('DescribeAlarms', (aws: CloudWatchClient) => alarmPages(aws), sightings);
const alarmBatch = {
  call: 'DescribeAlarms',
  size: 100,
  read: (aws: CloudWatchClient, names: string[]) => allOf(alarmPages(aws, names), sightings),
};

const showsAnyComposite = (client: CloudWatchClient) =>
  firstOf(paginateDescribeAlarms({ client }, { AlarmTypes: ['CompositeAlarm'] }), (page) => page.CompositeAlarms?.[0]);

// Composite alarms are shown only to a caller whose permission is scoped to `*`, so their absence needs more proof.
const asShown = alarmOf('CompositeAlarm');
const compositeAlarm: Probe<CloudWatchClient> = {
  ...asShown,
  actions: [...asShown.actions, 'cloudwatch:ListTagsForResource'],
  async read(aws, subject) {
    const reading = await asShown.read(aws, subject);
    if (reading.state !== 'gone' || (await subject.share(aws, showsAnyComposite))) return reading;
    const ResourceARN = arnIn(subject.place, 'cloudwatch', `alarm:${subject.id}`);
    const tags = answers(aws.send(new ListTagsForResourceCommand({ ResourceARN })));
    const { state } = await secondCall(
      'CloudWatch ListTagsForResource',
      tags.catch(goneOn('ResourceNotFoundException')),
    );
    if (state === 'gone') return gone('does not show it, and ListTagsForResource answered ResourceNotFoundException');
    return (await lastInHistory(aws, subject.id, 'Create', 'Delete'))?.type === 'Delete'
      ? gone('does not show it, and its history ends with its deletion')
      : ambiguous('shows no composite alarm at all, as it does when its permission is not scoped to *');
  },
};

export const service = defineService<CloudWatchClient>({
  client: CloudWatchClient,
  eventSource: 'monitoring.amazonaws.com',
  probes: {
    'AWS::CloudWatch::Alarm': alarmOf('MetricAlarm'),
    'AWS::CloudWatch::CompositeAlarm': compositeAlarm,
    'AWS::CloudWatch::Dashboard': {
      actions: ['cloudwatch:ListDashboards'],
      deletedBy: { DeleteDashboards: 'dashboardNames' },
      id: /^[\w-]+$/,
      call: 'ListDashboards',
      goneOn: [],
      async read(client, { id }) {
        const pages = paginateListDashboards({ client }, { DashboardNamePrefix: id });
        return presentIf(await firstOf(pages, (page) => page.DashboardEntries?.find((it) => it.DashboardName === id)));
      },
    },
  },
});
