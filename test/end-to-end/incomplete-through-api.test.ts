import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { runCli } from '../support/product.ts';
import { deployService } from '../support/service.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.close());

it('reports what the service did check of a place that it checked in part', async () => {
  const service = await deployService(sandbox);
  // The URL names no region to sign for, as behind a custom domain.
  const env = { AWS_REGION: undefined, AWS_DEFAULT_REGION: 'us-east-1' };
  const cli = (...args) => runCli(sandbox, [...args, '--api', service.url, '--json'], { env });
  await deploy(sandbox, 'Orders', { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } } });
  await deploy(sandbox, 'Audit', { Resources: { Logs: { Type: 'AWS::Logs::LogGroup' } } });
  await deleteOutOfBand(sandbox, 'Orders', 'Jobs', { unrecorded: true });
  await sandbox.settle();
  sandbox.faults.deny({ operation: 'DescribeLogGroups' });

  const detected = await cli('detect', '--fail');
  expect(detected.code, detected.stderr).toBe(3);
  const verdicts = detected.json().findings.map(({ logicalId, verdict }) => [logicalId, verdict]);
  expect(Object.fromEntries(verdicts)).toEqual({ Jobs: 'confirmed', Logs: 'unconfirmed' });
  expect((await cli('repair')).json().result).toBe('destruction-consent-required');
});
