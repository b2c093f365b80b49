import { paginateListSchedules, SchedulerClient } from '@aws-sdk/client-scheduler';
import { firstOf } from '../aws/paging.ts';
import { presentIf } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService } from './runner/declaration.ts';
import type { ProbedResource } from './runner/probed-resource.ts';

const NAME = /^[\w.-]+$/;

const keyOf = ({ id, optionalText }: ProbedResource) => `${optionalText('GroupName', NAME) ?? 'default'}/${id}`;

// GetSchedule would return the input that the schedule sends.
const schedulePages = (client: SchedulerClient, NamePrefix?: string) =>
  paginateListSchedules({ client }, { NamePrefix, MaxResults: 100 });

const keysOf = (page: { Schedules?: { GroupName?: string; Name?: string }[] }) =>
  page.Schedules?.map(({ GroupName, Name }) => `${GroupName}/${Name}`);

export const service = defineService<SchedulerClient>({
  client: SchedulerClient,
  eventSource: 'scheduler.amazonaws.com',
  probes: {
    'AWS::Scheduler::Schedule': {
      needs: ['GroupName'],
      deletedBy: { DeleteSchedule: 'name' },
      id: NAME,
      call: 'ListSchedules',
      async read(aws, subject) {
        const key = keyOf(subject);
        return presentIf(await firstOf(schedulePages(aws, subject.id), (page) => keysOf(page)?.includes(key)));
      },
      key: keyOf,
      list: listOf('ListSchedules', (aws) => schedulePages(aws), keysOf),
    },
  },
});
