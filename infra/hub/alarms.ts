import { Duration } from 'aws-cdk-lib';
import {
  ComparisonOperator,
  type CreateAlarmOptions,
  type IMetric,
  MathExpression,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { METRICS_NAMESPACE, METRICS_SERVICE, type MetricName } from '../../core/hub/health.ts';

export interface Watched {
  schedule: string;
  deadLetters: IQueue[];
  repairMachine: IStateMachine;
}

/** `name` is also the heading of its entry in the runbook. */
export interface AlarmDefinition extends CreateAlarmOptions {
  name: string;
  summary: string;
  metric: IMetric;
}

const HOUR = Duration.hours(1);
// CloudWatch lets an alarm look back seven days at most.
const LONGEST_WINDOW_HOURS = 7 * 24;
// An update of a stack takes minutes, and the repair machine waits out another deploy for less than this.
const STALLED_AFTER = Duration.hours(2);
// The shortest window that KMS or Secrets Manager allows is seven days. Three leave a weekend to act.
const RECOVERY_WARNING = Duration.days(3);

export const hubMetric = (metricName: MetricName, statistic: string): Metric =>
  new Metric({
    namespace: METRICS_NAMESPACE,
    dimensionsMap: { service: METRICS_SERVICE },
    metricName,
    statistic,
    period: HOUR,
  });

/** At most how many hours lie between two scans. Undefined if they are off, or skip days by a cron expression. */
function hoursBetweenScans(schedule: string): number | undefined {
  const rate = /^rate\((\d+) (minute|hour|day)/.exec(schedule);
  if (rate)
    return Math.ceil(Number(rate[1]) * { minute: 1 / 60, hour: 1, day: 24 }[rate[2] as 'minute' | 'hour' | 'day']);
  const daily = /^cron\(\S+ (\S+) [*?] \* [*?] \*\)$/.exec(schedule);
  return daily ? (daily[1] === '*' ? 1 : 24) : undefined;
}

export function alarmDefinitions({ schedule, deadLetters, repairMachine }: Watched): AlarmDefinition[] {
  const between = hoursBetweenScans(schedule) ?? LONGEST_WINDOW_HOURS;
  const whenAny = {
    threshold: 0,
    comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
    treatMissingData: TreatMissingData.NOT_BREACHING,
    evaluationPeriods: 1,
  };
  // These metrics come once a scan, so an alarm on one looks back to the last scan.
  const atLastScan = {
    ...whenAny,
    evaluationPeriods: Math.min(between + 1, LONGEST_WINDOW_HOURS),
    datapointsToAlarm: 1,
  };
  const sumOf = (label: string, metrics: IMetric[], period: Duration) => {
    const usingMetrics = Object.fromEntries(metrics.map((metric, index) => [`m${index}`, metric]));
    return new MathExpression({ expression: 'SUM(METRICS())', usingMetrics, label, period });
  };

  const missedScan: AlarmDefinition = {
    name: 'MissedScan',
    summary: 'Two scheduled scans in a row did not complete.',
    metric: hubMetric('ScanCompleted', 'Sum'),
    threshold: 1,
    comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    treatMissingData: TreatMissingData.BREACHING,
    evaluationPeriods: 2 * between + 1,
  };
  return [
    ...(missedScan.evaluationPeriods <= LONGEST_WINDOW_HOURS ? [missedScan] : []),
    {
      ...atLastScan,
      name: 'LostCoverage',
      summary: 'An account or region was not scanned, or the organisation was not listed.',
      metric: sumOf(
        'Not reached',
        [hubMetric('PlacesUnreached', 'Maximum'), hubMetric('ListingFailed', 'Maximum')],
        HOUR,
      ),
    },
    {
      ...atLastScan,
      name: 'StalledRepair',
      summary: 'A repair has been open for two hours, and is not waiting for a deploy.',
      metric: hubMetric('OldestOpenRepair', 'Maximum'),
      threshold: STALLED_AFTER.toSeconds(),
    },
    {
      ...whenAny,
      name: 'RepairWorkerFailed',
      summary: 'An execution of the repair machine failed.',
      metric: repairMachine.metricFailed(),
    },
    {
      ...whenAny,
      name: 'DeadLetters',
      summary: 'An event or a message could not be handled.',
      metric: sumOf(
        'Dead letters',
        deadLetters.map((queue) => queue.metricApproximateNumberOfMessagesVisible()),
        Duration.minutes(5),
      ),
    },
    {
      ...atLastScan,
      name: 'RecoveryWindowClosing',
      summary: 'A deleted key or secret can be restored for less than three more days.',
      metric: hubMetric('SoonestRecoveryDeadline', 'Minimum'),
      threshold: RECOVERY_WARNING.toSeconds(),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    },
  ];
}
