import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SQS } from '@aws-sdk/client-sqs';
import { expect, it, onTestFinished } from 'vitest';

const MAIN = ['--import', 'tsx', 'scripts/sandbox.ts'];
const TEMPLATE = `
Parameters:
  Name: { Type: String }
Resources:
  Queue: { Type: AWS::SQS::Queue, Properties: { QueueName: !Ref Name } }
`;

it('stays up, deploys a template, deletes a resource behind its back and stops on a signal', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sandbox-'));
  const server = spawn(process.execPath, MAIN);
  onTestFinished(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, 'queue.yaml'), TEMPLATE);
  const printed = String(await once(server.stdout, 'data'));
  const variables = Object.fromEntries([...printed.matchAll(/^export (\w+)=(.*)$/gm)].map((match) => match.slice(1)));
  const env = { ...process.env, ...variables, INIT_CWD: folder };
  const run = (...args) => promisify(execFile)(process.execPath, [...MAIN, ...args], { env });
  const sqs = new SQS({ endpoint: variables.AWS_ENDPOINT_URL, region: variables.AWS_REGION });

  expect((await run('deploy', 'shop', 'queue.yaml', 'Name=orders')).stdout).toContain('shop: CREATE_COMPLETE');
  expect((await sqs.listQueues()).QueueUrls).toEqual([expect.stringMatching(/orders$/)]);
  await run('delete', 'shop', 'Queue');
  expect((await sqs.listQueues()).QueueUrls ?? []).toEqual([]);

  server.kill('SIGTERM');
  expect(await once(server, 'exit')).toEqual([0, null]);
});
