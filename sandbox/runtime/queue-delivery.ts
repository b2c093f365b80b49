import { denialMessage, isAllowed } from '../iam/authorize.ts';
import type { IndexKey, Properties, Resource } from '../resource-table.ts';
import type { World } from '../world.ts';
import { executionRole, nameIn } from './access.ts';
import type { Result } from './function-thread.ts';
import { invokeInTurn } from './functions.ts';
import {
  contentsOf,
  type Draft,
  enqueue,
  type Message,
  md5,
  receive,
  systemAttributes,
  visibilitySeconds,
} from './queues.ts';
import { isRunning, pause } from './state.ts';

/** AWS would go on until the message expires, and `settle` would never return. */
const MAX_RECEIVES = 50;
const POLLING_ACTIONS = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'];

const bySource: IndexKey = ({ properties }) => properties.EventSourceArn;

function consumerOf(world: World, queue: Resource): { mapping: Properties; fn: Resource } | undefined {
  const { resources } = world.region(queue.account, queue.region);
  const mapping = resources
    .where('AWS::Lambda::EventSourceMapping', bySource, queue.attributes.Arn)
    .find((each) => isRunning(world, each) && String(each.properties.Enabled) !== 'false')?.properties;
  if (!mapping) return undefined;
  const fn = resources.get('AWS::Lambda::Function', nameIn(mapping.FunctionName));
  if (!fn) throw new Error(`${queue.attributes.Arn} feeds ${mapping.FunctionName}, which does not exist.`);
  const caller = executionRole(world, fn.properties.Role, 'lambda.amazonaws.com', fn);
  for (const action of POLLING_ACTIONS) {
    const permission = { action, resource: queue.attributes.Arn };
    if (!isAllowed(world, caller, permission)) throw new Error(denialMessage(caller, permission));
  }
  if (Number(fn.properties.Timeout ?? 3) > visibilitySeconds(queue)) {
    throw new Error(`The visibility timeout of ${queue.attributes.Arn} is less than its function's timeout.`);
  }
  return { mapping, fn };
}

function recordOf(queue: Resource, message: Message) {
  const attributes = Object.entries(message.attributes ?? {}).map(([name, { StringValue, DataType }]) => [
    name,
    { stringValue: StringValue, dataType: DataType },
  ]);
  return {
    messageId: message.id,
    receiptHandle: message.receiptHandle,
    body: message.body,
    md5OfBody: md5(message.body),
    attributes: systemAttributes(message),
    messageAttributes: Object.fromEntries(attributes),
    eventSource: 'aws:sqs',
    eventSourceARN: queue.attributes.Arn,
    awsRegion: queue.region,
  };
}

/** A reply that names an unknown message fails the whole batch. */
function failedOf(batch: Message[], mapping: Properties, { outcome, payload }: Result): Message[] {
  if (outcome !== 'ok') return batch;
  if (!mapping.FunctionResponseTypes?.includes('ReportBatchItemFailures')) return [];
  const reported: Properties[] = JSON.parse(payload)?.batchItemFailures ?? [];
  const ids = new Set(reported.map(({ itemIdentifier }) => itemIdentifier));
  const failed = batch.filter(({ id }) => ids.has(id));
  return failed.length === ids.size ? failed : batch;
}

async function revealAfter(world: World, queue: Resource, messages: Message[], seconds: number): Promise<void> {
  await pause(world, seconds);
  for (const message of messages) message.visibleAt = 0;
  poll(world, queue);
}

async function consume(world: World, queue: Resource, batch: Message[], mapping: Properties, fn: Resource) {
  if (batch.some(({ receiveCount }) => receiveCount > MAX_RECEIVES)) {
    throw new Error(`A message in ${queue.attributes.Arn} failed ${MAX_RECEIVES} times and was not dead-lettered.`);
  }
  const event = { Records: batch.map((message) => recordOf(queue, message)) };
  const failed = failedOf(batch, mapping, await invokeInTurn(world, fn, JSON.stringify(event)));
  for (const message of batch) if (!failed.includes(message)) contentsOf(queue).messages.delete(message);
  await revealAfter(world, queue, failed, failed.length > 0 ? visibilitySeconds(queue) : 0);
}

function poll(world: World, queue: Resource): void {
  const consumer = consumerOf(world, queue);
  if (!consumer) return;
  const { mapping, fn } = consumer;
  const take = () => receive(world, queue, Number(mapping.BatchSize ?? 10), visibilitySeconds(queue));
  for (let batch = take(); batch.length > 0; batch = take()) world.track(consume(world, queue, batch, mapping, fn));
}

export function sendMessage(world: World, queue: Resource, draft: Draft): Message {
  const { message, isNew } = enqueue(world, queue, draft);
  const delaySeconds = (message.visibleAt - message.sentAt) / 1000;
  if (isNew) world.track(revealAfter(world, queue, delaySeconds > 0 ? [message] : [], delaySeconds));
  return message;
}
