import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/product.ts';

const MAIN = ['--import', 'tsx', 'scripts/sandbox.ts'];

it("runs a hub through which a newcomer repairs the README's examples, with the printed variables alone", async () => {
  const server = spawn(process.execPath, [...MAIN, '--hub']);
  onTestFinished(() => void server.kill());
  const printed = String(await once(server.stdout, 'data'));
  const variables = Object.fromEntries([...printed.matchAll(/^export (\w+)=(.*)$/gm)].map((match) => match.slice(1)));
  const run = (file, ...args) => promisify(execFile)(file, args, { env: { ...process.env, ...variables } });
  // With no endpoint for AWS itself, whatever the CLI achieves is the hub's work.
  const cli = (...args) =>
    runCli(undefined, [...args, '--json'], { env: { ...variables, AWS_ENDPOINT_URL: 'http://127.0.0.1:9' } });
  const sandbox = (...args) => run(process.execPath, ...MAIN, ...args);
  async function approveTicket(stack) {
    expect((await cli('repair', stack)).code).toBe(4);
    const { items } = JSON.parse((await run('sh', '-c', /curl .*/.exec(printed)[0])).stdout);
    const repaired = await cli('repair', stack, '--approve', items.find(({ stackName }) => stackName === stack).digest);
    expect(repaired.json().operations, repaired.stdout).toMatchObject([{ phase: 'completed' }]);
  }

  await sandbox('deploy', 'Shop', 'examples/shop.yaml');
  await sandbox('delete', 'Shop', 'Api');
  expect((await cli('detect', '--fail')).code).toBe(3);
  await approveTicket('Shop');

  const deployOrders = (...parameters) => sandbox('deploy', 'Orders', 'examples/orders.yaml', ...parameters);
  await deployOrders();
  await sandbox('delete', 'Orders', 'Worker');
  await expect(deployOrders('Memory=512')).rejects.toThrow('UPDATE_ROLLBACK_FAILED');
  await approveTicket('Orders');
  expect((await deployOrders('Memory=512')).stdout).toContain('UPDATE_COMPLETE');
  expect((await cli('detect', '--fail')).code).toBe(0);

  server.kill('SIGTERM');
  expect(await once(server, 'exit')).toEqual([0, null]);
}, 240_000);
