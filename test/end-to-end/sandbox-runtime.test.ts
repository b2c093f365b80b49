import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EventBridge } from '@aws-sdk/client-eventbridge';
import { Lambda } from '@aws-sdk/client-lambda';
import { SFN } from '@aws-sdk/client-sfn';
import { SQS } from '@aws-sdk/client-sqs';
import * as cdk from 'aws-cdk-lib';
import { AwsClient } from 'aws4fetch';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { deployStack } from '../../sandbox/deploy.ts';
import { deployAssembly } from '../../sandbox/runtime/assembly.ts';
import { matchesPattern } from '../../sandbox/runtime/event-pattern.ts';
import { definitionOf } from '../../sandbox/runtime/machine-definition.ts';
import { startSandbox } from '../../sandbox/start.ts';

const { aws_lambda: lambda, aws_events: events, aws_events_targets: targets, aws_stepfunctions: sfn } = cdk;
const MEMBER = '222222222222';
const BUS = 'arn:aws:events:us-east-1:111111111111:event-bus/hub';

const HANDLER = `
let calls = 0;
export async function handler(event, context) {
  console.log('call', ++calls);
  if (event.hang) await new Promise(() => {});
  if (event.fail) throw new RangeError('asked to');
  if (event.url) return fetch(event.url).then(({ status }) => status, (error) => error.cause.message);
  if (event.bytes) return 'x'.repeat(event.bytes);
  if (event.Records) {
    return { batchItemFailures: event.Records.filter((r) => r.body === 'bad').map((r) => ({ itemIdentifier: r.messageId })) };
  }
  if (event.ResponseURL) {
    const response = { ...event, Status: 'SUCCESS', PhysicalResourceId: 'made', Data: { Got: typeof event.ResourceProperties.Count } };
    await fetch(event.ResponseURL, { method: 'PUT', body: JSON.stringify(response) });
  }
  return { event, calls, greeting: process.env.GREETING, left: context.getRemainingTimeInMillis() };
}`;
const LISTER = `const { SNS } = require('@aws-sdk/client-sns'); exports.handler = async () => (await new SNS().listTopics()).Topics.length;`;

function defineHub(stack, code) {
  const fn = (id, props) =>
    new lambda.Function(stack, id, {
      functionName: id,
      runtime: lambda.Runtime.NODEJS_24_X,
      code: lambda.Code.fromAsset(code),
      handler: 'index.handler',
      timeout: cdk.Duration.seconds(30),
      ...props,
    });
  const echo = fn('echo', { environment: { GREETING: 'hello' } });
  fn('hasty', { timeout: cdk.Duration.seconds(1) });
  fn('misnamed', { handler: 'index.other' });
  fn('lister', { code: lambda.Code.fromInline(LISTER) });

  const deadLetterQueue = { queue: new cdk.aws_sqs.Queue(stack, 'Dead', { fifo: true }), maxReceiveCount: 2 };
  const queue = new cdk.aws_sqs.Queue(stack, 'Work', { fifo: true, deadLetterQueue });
  echo.addEventSource(new cdk.aws_lambda_event_sources.SqsEventSource(queue, { reportBatchItemFailures: true }));

  const task = new cdk.aws_stepfunctions_tasks.LambdaInvoke(stack, 'Call', {
    lambdaFunction: echo,
    outputPath: '$.Payload',
  });
  task.addRetry({ errors: ['RangeError'], maxAttempts: 1, interval: cdk.Duration.hours(1) });
  const map = new sfn.DistributedMap(stack, 'Each', { itemsPath: '$.items', maxConcurrency: 1 }).itemProcessor(task);
  const wait = new sfn.Wait(stack, 'Wait', { time: sfn.WaitTime.duration(cdk.Duration.hours(1)) });
  const machine = new sfn.StateMachine(stack, 'Machine', {
    definitionBody: sfn.DefinitionBody.fromChainable(wait.next(map)),
  });
  const input = events.RuleTargetInput.fromObject({ items: [{ scheduled: true }] });
  new events.Rule(stack, 'Hourly', {
    schedule: events.Schedule.rate(cdk.Duration.hours(1)),
    targets: [new targets.SfnStateMachine(machine, { input })],
  });

  const eventBus = new events.EventBus(stack, 'Bus', { eventBusName: 'hub' });
  const Statement = { Effect: 'Allow', Principal: { AWS: MEMBER }, Action: 'events:PutEvents', Resource: BUS };
  new events.CfnEventBusPolicy(stack, 'BusPolicy', {
    eventBusName: eventBus.eventBusName,
    statementId: 'member',
    statement: Statement,
  });
  const receivers = [new targets.LambdaFunction(echo), new targets.SnsTopic(new cdk.aws_sns.Topic(stack, 'Topic'))];
  new events.Rule(stack, 'Forwarded', { eventBus, eventPattern: { source: ['test'] }, targets: receivers });
  new events.CfnRule(stack, 'Unpermitted', {
    eventPattern: { source: ['unpermitted'] },
    targets: [{ id: 'a', arn: echo.functionArn }],
  });

  const api = new cdk.aws_apigatewayv2.HttpApi(stack, 'Api');
  const integration = new cdk.aws_apigatewayv2_integrations.HttpLambdaIntegration('Echo', echo);
  api.addRoutes({
    path: '/items/{id}',
    methods: ['POST'],
    integration,
    authorizer: new cdk.aws_apigatewayv2_authorizers.HttpIamAuthorizer(),
  });
  api.addRoutes({ path: '/items/open', methods: ['POST'], integration });

  const custom = new cdk.CustomResource(stack, 'Custom', { serviceToken: echo.functionArn, properties: { Count: 1 } });
  const outputs = {
    Url: api.url,
    Queue: queue.queueUrl,
    Machine: machine.stateMachineArn,
    Got: custom.getAttString('Got'),
    Role: echo.role.roleArn,
  };
  for (const [key, value] of Object.entries(outputs)) new cdk.CfnOutput(stack, `${key}Output`, { key, value });
}

let folder;
let sandbox;
let outputs;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'runtime-'));
  mkdirSync(join(folder, 'code'));
  writeFileSync(join(folder, 'code', 'index.mjs'), HANDLER);
  const app = new cdk.App({ outdir: join(folder, 'out') });
  defineHub(new cdk.Stack(app, 'Hub'), join(folder, 'code'));
  for (const account of [MEMBER, '333333333333']) {
    const stack = new cdk.Stack(app, `Member${account}`, { env: { account, region: 'eu-west-1' } });
    const hub = new targets.EventBus(events.EventBus.fromEventBusArn(stack, 'Hub', BUS));
    new events.Rule(stack, 'Forward', { eventPattern: { source: ['test'] }, targets: [hub] });
  }
  sandbox = await startSandbox();
  ({ outputs } = (await deployAssembly(sandbox, app.synth().directory)).Hub);
  await sandbox.settle();
});

afterAll(async () => {
  await sandbox?.close();
  rmSync(folder, { recursive: true });
});

async function invoke(FunctionName, event = {}) {
  const { Payload } = await new Lambda(sandbox.connection()).invoke({ FunctionName, Payload: JSON.stringify(event) });
  return JSON.parse(Payload.transformToString());
}

describe('a function', () => {
  it('runs with its environment, stays warm and has its output kept', async () => {
    const first = await invoke('echo');
    expect(first.left).toBeLessThanOrEqual(30_000);
    expect(await invoke('echo')).toMatchObject({ greeting: 'hello', calls: first.calls + 1 });
    expect(sandbox.runtime.invocations.at(-1).logs).toBe(`call ${first.calls + 1}\n`);
  });

  it('is held to its timeout and to 6 MB', async () => {
    expect((await invoke('hasty', { hang: true })).errorType).toBe('Sandbox.Timedout');
    expect((await invoke('echo', { bytes: 6 * 1024 * 1024 })).errorType).toBe('Function.ResponseSizeTooLarge');
  });

  it('reaches no host but 127.0.0.1', async () => {
    expect(await invoke('echo', { url: sandbox.endpoint })).toBe(403);
    const byName = sandbox.endpoint.replace('127.0.0.1', 'localhost');
    expect(await invoke('echo', { url: byName })).toContain('only 127.0.0.1');
  });

  it('can be killed, and then starts cold', async () => {
    const call = invoke('echo', { hang: true });
    await expect.poll(() => sandbox.runtime.killInvocations(), { timeout: 20_000 }).toBe(1);
    expect((await call).errorType).toBe('Runtime.ExitError');
    expect((await invoke('echo')).calls).toBe(1);
  });

  it.each([
    ['misnamed', 'index.other'],
    ['lister', 'sns:ListTopics'],
  ])('%s fails loudly', async (name, cause) => {
    await invoke(name);
    await expect(sandbox.settle()).rejects.toThrow(cause);
  });

  it('is never run from a stack that was only deployed', async () => {
    const Properties = {
      FunctionName: 'foreign',
      Runtime: 'nodejs24.x',
      Handler: 'index.handler',
      Role: outputs.Role,
      Code: { ZipFile: LISTER },
    };
    await deployStack(
      sandbox.connection(),
      'other',
      JSON.stringify({ Resources: { F: { Type: 'AWS::Lambda::Function', Properties } } }),
    );
    await expect(invoke('foreign')).rejects.toMatchObject({ name: 'NotImplemented' });
  });

  it('answers for a custom resource, whose numbers arrive as text', () => expect(outputs.Got).toBe('string'));
});

describe('an event', () => {
  const put = (connection, Source) =>
    new EventBridge(connection).putEvents({ Entries: [{ Source, DetailType: 'd', Detail: '{"n":1}' }] });

  it("crosses accounts and regions to the hub's targets", async () => {
    await put(sandbox.connection(MEMBER, 'eu-west-1'), 'test');
    await sandbox.settle();
    expect(sandbox.runtime.invocations.at(-1).event).toMatchObject({
      account: MEMBER,
      region: 'eu-west-1',
      detail: { n: 1 },
    });
    expect(sandbox.runtime.published.map(({ Message }) => JSON.parse(Message).source)).toEqual(['test']);
  });

  it("fails loudly where a bus's or a function's policy does not admit it", async () => {
    await put(sandbox.connection('333333333333', 'eu-west-1'), 'test');
    await expect(sandbox.settle()).rejects.toThrow('events:PutEvents');
    await put(sandbox.connection(), 'unpermitted');
    await expect(sandbox.settle()).rejects.toThrow('lambda:InvokeFunction');
  });

  it.each([
    [{ detail: { status: [{ suffix: '_FAILED' }] } }, true],
    [{ detail: { status: [{ 'anything-but': { prefix: 'UPDATE' } }] } }, false],
    [{ detail: { absent: [{ 'anything-but': 'x' }] } }, false],
    [{ detail: { absent: { deeper: [{ exists: false }] } } }, true],
    [{ detail: { n: [{ numeric: ['>', 1, '<=', 2] }] } }, true],
    [{ detail: { n: ['2'] } }, false],
    [{ resources: ['b'], $or: [{ source: ['other'] }, { source: [{ wildcard: 'aws.*' }] }] }, true],
  ])('against %j matches: %s', (pattern, expected) => {
    const event = { source: 'aws.x', resources: ['a', 'b'], detail: { status: 'UPDATE_FAILED', n: 2 } };
    expect(matchesPattern(pattern, event)).toBe(expected);
  });
});

it('delivers a FIFO queue in order and once, and dead-letters what keeps failing', async () => {
  const before = sandbox.runtime.invocations.length;
  const release = sandbox.runtime.hold();
  for (const body of ['a', 'a', 'b', 'bad']) {
    await new SQS(sandbox.connection()).sendMessage({
      QueueUrl: outputs.Queue,
      MessageBody: body,
      MessageGroupId: 'g',
      MessageDeduplicationId: body,
    });
  }
  release();
  await sandbox.settle();
  const batches = sandbox.runtime.invocations.slice(before).map(({ event }) => event.Records.map(({ body }) => body));
  expect(batches).toEqual([['a', 'b', 'bad'], ['bad']]);
  expect(sandbox.runtime.messages('Dead').map(({ body }) => body)).toEqual(['bad']);
});

describe('a state machine', () => {
  const start = (name, ...items) =>
    new SFN(sandbox.connection()).startExecution({
      stateMachineArn: outputs.Machine,
      name,
      input: JSON.stringify({ items }),
    });

  async function finish(name, ...items) {
    const { executionArn } = await start(name, ...items);
    await sandbox.settle();
    return new SFN(sandbox.connection()).describeExecution({ executionArn });
  }

  it('is started by its schedule', async () => {
    sandbox.runtime.fireSchedules('Hourly');
    await sandbox.settle();
    expect(JSON.parse(sandbox.runtime.executions.at(-1).output)).toMatchObject([{ event: { scheduled: true } }]);
  });

  it('takes a name twice only with the same input and while it runs', async () => {
    const taken = { name: 'ExecutionAlreadyExists' };
    const release = sandbox.runtime.hold();
    expect((await start('once', {})).startDate).toEqual((await start('once', {})).startDate);
    await expect(start('once', { other: 1 })).rejects.toMatchObject(taken);
    release();
    await sandbox.settle();
    await expect(start('once', {})).rejects.toMatchObject(taken);
  });

  it("retries by the function's error name, and is held to 256 KiB", async () => {
    expect(await finish('failing', { fail: true })).toMatchObject({ status: 'FAILED', error: 'RangeError' });
    expect(sandbox.runtime.executions.at(-1).history.filter(({ type }) => type === 'StateRetried')).toHaveLength(1);
    expect((await finish('large', { bytes: 262_144 })).error).toBe('States.DataLimitExceeded');
    expect((await finish('sum', { bytes: 150_000 }, { bytes: 150_000 })).error).toBe('States.DataLimitExceeded');
  });

  it.each([{ QueryLanguage: 'JSONata' }, { ItemBatcher: {} }, { Assign: {} }])('is refused with %j', (feature) => {
    const Definition = { States: { Outer: { Type: 'Map', ItemProcessor: { States: { Inner: feature } } } } };
    expect(() => definitionOf({ properties: { Definition } })).toThrow('in Inner');
  });
});

describe('the HTTP API', () => {
  const request = { method: 'POST', body: '{"a":1}', headers: { 'content-type': 'application/json' } };
  const sign = (credentials) =>
    new AwsClient({ ...credentials, service: 'execute-api', region: 'us-east-1' }).sign(
      `${outputs.Url}items/a%20b?x=1&x=2&y=%2F`,
      request,
    );

  it('hands a signed request to the function with its caller', async () => {
    const { event } = await (await fetch(await sign(sandbox.connection().credentials))).json();
    expect(event).toMatchObject({
      routeKey: 'POST /items/{id}',
      pathParameters: { id: 'a b' },
      queryStringParameters: { x: '1,2', y: '/' },
      body: request.body,
      requestContext: { authorizer: { iam: { userArn: 'arn:aws:iam::111111111111:user/admin' } } },
    });
  });

  it('refuses a missing or wrong signature, a changed body, another account and a role without leave', async () => {
    const { credentials } = sandbox.connection();
    const signed = await sign(credentials);
    const replies = await Promise.all([
      fetch(signed.url, request),
      fetch(await sign({ ...credentials, secretAccessKey: 'wrong' })),
      fetch(signed.url, { method: 'POST', headers: signed.headers, body: '{"a":2}' }),
      fetch(await sign(sandbox.connection(MEMBER).credentials)),
      fetch(await sign(sandbox.roleCredentials(outputs.Role))),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
  });

  it('serves an open route, with a form in base64, and no other path', async () => {
    const reply = await fetch(`${sandbox.runtime.apiUrl()}/items/open`, {
      method: 'POST',
      body: new URLSearchParams({ a: '1' }),
    });
    expect((await reply.json()).event).toMatchObject({ isBase64Encoded: true, body: btoa('a=1') });
    expect((await fetch(`${outputs.Url}other`)).status).toBe(404);
  });
});
