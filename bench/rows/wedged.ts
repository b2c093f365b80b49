import assert from 'node:assert/strict';
import { openApi } from '../../adapters/api/client.ts';
import type { PreflightReport } from '../../core/preview/preflight/report.ts';
import { FIRST_STACK } from '../fleets/copies.ts';
import { listableTemplate } from '../fleets/listable.ts';
import { type Settings, timed } from '../model.ts';
import { type Aws, withAws } from '../stage.ts';
import { openCli } from './commands.ts';

const RESOURCES = 500;
const DELETED = 400;

const logGroups = Array.from({ length: RESOURCES }, (_, index) => [`Logs${index}`, { Type: 'AWS::Logs::LogGroup' }]);

/** Eight types share the reads among their quotas. One type leaves them all to a single one. */
const TEMPLATES = {
  eightTypes: listableTemplate(RESOURCES),
  oneType: JSON.stringify({ Resources: Object.fromEntries(logGroups) }),
};

function reasonsOf({ result, blockers }: PreflightReport): number {
  assert.equal(result, 'deploy-blocked');
  return blockers.length;
}

async function measure(aws: Aws, template: string, seed: number) {
  await aws.seedFleet({ templates: [template], stacks: 1, seed, deletedOneIn: RESOURCES / DELETED });
  const client = await openApi((await aws.installService({ hook: true })).url, await aws.connection());
  await aws.holdDeliveries();
  assert.deepEqual((await client('listFindings')).items, []);
  await aws.startModel(1);
  const cli = await (await openCli(aws)).run('preflight', FIRST_STACK);
  const api = await timed(1, () => client('preflight', { body: { stacks: [FIRST_STACK], template } }));
  return {
    cli: { seconds: cli.cost.seconds, cpuSeconds: cli.cost.cpuSeconds, reasons: reasonsOf(cli) },
    api: { seconds: api.seconds, reasons: reasonsOf(api.result) },
    hook: { seconds: await aws.secondsToBlockDeploy(template) },
  };
}

/** The pre-flight of a stack of 500 with 400 deleted, each way with nothing stored and with cold functions. */
export async function wedged({ seed }: Settings) {
  const results: Record<string, object> = {};
  for (const [name, template] of Object.entries(TEMPLATES)) {
    results[name] = await withAws((aws) => measure(aws, template, seed));
  }
  return results;
}
