import assert from 'node:assert/strict';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import type { UnwedgeConfig } from '../../infra/index.ts';
import { requireStack } from '../../sandbox/cloudformation/stacks.ts';
import { memberAt } from '../../sandbox/cloudformation/template/values.ts';
import { gatewayOf } from '../../sandbox/gateway.ts';
import { deleteResource } from '../../sandbox/services/deletion.ts';
import { synthesizedService } from '../../scripts/demo/assembly.ts';
import { APPROVER, deployHub } from '../../scripts/demo/hub.ts';
import { deploy } from '../../test/support/stacks.ts';
import { FIRST_STACK, multiplyRecords } from '../fleets/copies.ts';
import { timed } from '../model.ts';
import { sandbox } from './sandbox.ts';

let tableName = '';

/** Deploys the synthesized app. Gives its API's URL, and what its cost depends on. */
export async function installService(more: UnwedgeConfig = {}) {
  await sandbox.settle();
  const assembly = await synthesizedService({ approvers: [APPROVER], repair: { enabled: true }, ...more });
  const { outputs, url } = await deployHub(sandbox, assembly);
  tableName = outputs.TableName ?? '';
  const stack = requireStack(sandbox.world.region(), 'Unwedge');
  const worker = sandbox.world
    .region()
    .resources.list('AWS::Lambda::Function')
    .find(({ stack }) => stack?.logicalId.includes('ScanWorker'));
  return {
    url,
    types: [...stack.resources.values()].map(({ type }) => type),
    workerMegabytes: Number(worker?.properties.MemorySize),
  };
}

export const settle = () => sandbox.settle();

export const multiplyStoredRecords = (stacks: number) =>
  multiplyRecords(dynamoStore(tableName, sandbox.connection()), stacks);

/** Deletes a queue unseen, deploys a template that trips over it, and times the way from the rollback to a ticket. */
export async function secondsFromFailureToTicket(logicalId: string, TemplateBody: string): Promise<number> {
  const region = sandbox.world.region();
  const stack = requireStack(region, FIRST_STACK);
  const queue = region.resources.get('AWS::SQS::Queue', stack.resources.get(logicalId)?.instance?.key);
  assert(queue);
  deleteResource(region, queue, { unrecorded: true });

  const times: { failed?: number; ticket?: number } = {};
  sandbox.world.events.subscribe(({ detail }) => {
    if (memberAt(detail, ['status-details', 'status']) === 'UPDATE_ROLLBACK_COMPLETE')
      times.failed ??= performance.now();
  });
  sandbox.faults.after(
    { operation: 'PutItem', when: ({ input }) => input.Item.partition.S === 'current-tickets' },
    () => {
      times.ticket ??= performance.now();
    },
  );
  const Capabilities = ['CAPABILITY_IAM' as const];
  await new CloudFormation(sandbox.connection()).updateStack({ StackName: FIRST_STACK, TemplateBody, Capabilities });
  await sandbox.settle();
  assert(times.failed && times.ticket, 'The deploy did not fail, or no ticket came.');
  return (times.ticket - times.failed) / 1000;
}

/** From an update's request to its rollback, which the Hook must have caused by naming a deleted resource. */
export async function secondsToBlockDeploy(template: string): Promise<number> {
  const { result, seconds } = await timed(1, () => deploy(sandbox, FIRST_STACK, template, { tags: { release: '2' } }));
  assert.match(result.failures.join(), /CloudFormation still tracks/);
  return seconds;
}

export function runScheduledScan(): Promise<void> {
  sandbox.runtime.fireSchedules();
  return sandbox.settle();
}

/** Runs one scheduled scan, and counts what AWS bills for. */
export async function countScheduledScan() {
  const { calls, runtime } = sandbox;
  const before = {
    calls: calls.length,
    invocations: runtime.invocations.length,
    executions: runtime.executions.length,
  };
  const { seconds } = await timed(1, runScheduledScan);
  const made = calls.slice(before.calls);
  const invocations = runtime.invocations.slice(before.invocations);
  const executions = runtime.executions.slice(before.executions);
  assert(executions.length > 0 && executions.every(({ status }) => status === 'SUCCEEDED'));

  // Each request is sent again, now asking the table what it consumes. A write goes without its condition.
  const units = { read: 0, write: 0 };
  for (const call of made.filter(({ service, dataPlane }) => service === 'dynamodb' && dataPlane)) {
    const { TableName, Item, Key } = call.input;
    const input = { ...(call.write ? { TableName, Item, Key } : call.input), ReturnConsumedCapacity: 'TOTAL' };
    const { ConsumedCapacity } = await gatewayOf(sandbox.world).call({ ...call, input });
    units[call.write ? 'write' : 'read'] += ConsumedCapacity.CapacityUnits;
  }
  return {
    seconds,
    invocations: invocations.length,
    logBytes: invocations.reduce((sum, { logs }) => sum + logs.length, 0),
    transitions: executions.flatMap(({ history }) => history).filter(({ type }) => type === 'StateEntered').length,
    readUnits: units.read,
    writeUnits: units.write,
    s3Requests: made.filter(({ service }) => service === 's3').length,
    otherPaidRequests: made.filter(({ service }) =>
      ['kms', 'secrets-manager', 'sqs', 'sns', 'cloudwatch'].includes(service),
    ).length,
  };
}

export const holdDeliveries = () => void sandbox.runtime.hold();
