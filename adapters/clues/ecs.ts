import { DescribeTasksCommand, ECSClient, ListTasksCommand } from '@aws-sdk/client-ecs';
import type { StoppedTask } from '../../core/model/ports/clues.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

/** One page of them, the latest first. An ARN of the old form names no cluster, and stands for the default one. */
export async function stoppedTasks(session: AwsSession, serviceArn: string): Promise<StoppedTask[]> {
  const client = session.client(ECSClient);
  const [, cluster, serviceName] = /:service\/(?:([\w-]+)\/)?([\w-]+)$/.exec(serviceArn) ?? [];
  if (!serviceName) return [];
  const listed = await unlessError('ecs:ListTasks', ['ClusterNotFoundException', 'ServiceNotFoundException'], () =>
    client.send(new ListTasksCommand({ cluster, serviceName, desiredStatus: 'STOPPED' })),
  );
  if (!listed?.taskArns?.length) return [];
  const { tasks = [] } = await callAws('ecs:DescribeTasks', () =>
    client.send(new DescribeTasksCommand({ cluster, tasks: listed.taskArns })),
  );
  return tasks
    .sort((a, b) => Number(b.stoppingAt ?? 0) - Number(a.stoppingAt ?? 0))
    .map(({ stoppedReason = '', containers = [] }) => ({
      reason: stoppedReason,
      containers: containers.map(({ name = '', exitCode, reason }) => ({ name, exitCode, reason })),
    }));
}
