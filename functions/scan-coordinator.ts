import { Metrics } from '@aws-lambda-powertools/metrics';
import { eventBridgePublisher } from '../adapters/events/publisher.ts';
import { unreservedExecutions } from '../adapters/fleet/concurrency.ts';
import { awsDirectory } from '../adapters/fleet/directory.ts';
import { dropDeparted } from '../core/hub/enrolment/departures.ts';
import {
  METRIC_UNITS,
  METRICS_NAMESPACE,
  METRICS_SERVICE,
  type MetricName,
  measureHealth,
} from '../core/hub/health.ts';
import { HUB_NAMES } from '../core/hub/names.ts';
import { finishScan } from '../core/hub/scans/finish-scan.ts';
import { planScan, workersWithin } from '../core/hub/scans/plan-scan.ts';
import { isWholeFleet } from '../core/hub/scans/scans.ts';
import { openHub } from './wiring/hub.ts';
import { taskHandler } from './wiring/task.ts';

const ports = { ...openHub(), publisher: eventBridgePublisher(HUB_NAMES.changesBus) };
const metrics = new Metrics({ namespace: METRICS_NAMESPACE, serviceName: METRICS_SERVICE });

async function plan(scanId: string) {
  const directory = awsDirectory(ports.config.organization?.listingRole);
  const workers = workersWithin(await unreservedExecutions(), ports);
  return { scanId, workers, accounts: await planScan(scanId, { ...ports, directory }) };
}

async function finish(scanId: string) {
  const scan = await finishScan(scanId, ports);
  if (scan?.state === 'completed' && isWholeFleet(scan.scope)) {
    for (const [name, value] of Object.entries(await measureHealth(ports))) {
      metrics.addMetric(name, METRIC_UNITS[name as MetricName], value);
    }
    metrics.addMetric('ListingFailed', METRIC_UNITS.ListingFailed, scan.listingError ? 1 : 0);
    metrics.publishStoredMetrics();
    await dropDeparted(ports);
  }
  return { scanId, state: scan?.state ?? 'failed' };
}

export const handler = taskHandler<{ step: 'plan' | 'finish'; scanId: string }, object>(({ step, scanId }) =>
  step === 'plan' ? plan(scanId) : finish(scanId),
);
