import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SNS } from '@aws-sdk/client-sns';
import { expect, it, onTestFinished } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';

const MAIN = ['--import', 'tsx', 'scripts/sandbox.ts'];

it('runs a hub through which a newcomer detects and repairs a deletion, with the printed variables alone', async () => {
  const server = spawn(process.execPath, [...MAIN, '--hub']);
  onTestFinished(() => void server.kill());
  const printed = String(await once(server.stdout, 'data'));
  const variables = Object.fromEntries([...printed.matchAll(/^export (\w+)=(.*)$/gm)].map((match) => match.slice(1)));
  const run = (file, ...args) => promisify(execFile)(file, args, { env: { ...process.env, ...variables } });
  // With no endpoint for AWS itself, whatever the CLI achieves is the hub's work.
  const cli = (...args) =>
    runCli(undefined, [...args, '--json'], { env: { ...variables, AWS_ENDPOINT_URL: 'http://127.0.0.1:9' } });
  const template = join(scratchFolder(), 'orders.yaml');
  writeFileSync(template, 'Resources: { Alerts: { Type: "AWS::SNS::Topic" } }');
  await run(process.execPath, ...MAIN, 'deploy', 'Orders', template);
  await run(process.execPath, ...MAIN, 'delete', 'Orders', 'Alerts');

  expect((await cli('detect')).json().findings).toMatchObject([{ logicalId: 'Alerts', verdict: 'confirmed' }]);
  const { items } = JSON.parse((await run('sh', '-c', /curl .*/.exec(printed)[0])).stdout);
  const repaired = await cli('repair', 'Orders', '--approve', items[0].digest);
  expect(repaired.json().operations, repaired.stderr).toMatchObject([{ phase: 'completed' }]);
  const sns = new SNS({ endpoint: variables.AWS_ENDPOINT_URL, region: variables.AWS_REGION });
  expect((await sns.listTopics()).Topics).toContainEqual({ TopicArn: items[0].items[0].physicalId });

  server.kill('SIGTERM');
  expect(await once(server, 'exit')).toEqual([0, null]);
}, 120_000);
