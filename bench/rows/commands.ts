import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileStore } from '../../adapters/store/file-store.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import { builtCli } from '../../scripts/build-cache.ts';
import { FIRST_STACK, multiplyRecords } from '../fleets/copies.ts';
import { listableTemplate, withQueuesChanged } from '../fleets/listable.ts';
import { atEachSize, DELETED_ONE_IN, STORED_STACKS } from '../fleets/sizes.ts';
import type { Settings } from '../model.ts';
import { node } from '../node.ts';
import { newHome } from '../scratch.ts';
import { type Aws, withAws } from '../stage.ts';

const NOTE_CPU_TIME = `process.on('exit', () =>
  require('node:fs').writeFileSync(process.env.CPU_FILE, JSON.stringify(process.cpuUsage())))`;

export async function openCli(aws: Aws, account?: string) {
  const home = newHome();
  const [cli, variables] = await Promise.all([builtCli(), aws.variables(account)]);
  const [preload, cpuFile] = [join(home, 'cpu.cjs'), join(home, 'cpu.json')];
  writeFileSync(preload, NOTE_CPU_TIME);
  async function runWith(more: object, ...args: string[]) {
    const own = { ...variables, ...more, UNWEDGE_HOME: home, CPU_FILE: cpuFile };
    const { result, seconds } = await node(['--require', preload, cli, ...args, '--json'], own);
    const { user, system }: NodeJS.CpuUsage = JSON.parse(readFileSync(cpuFile, 'utf8'));
    return { ...JSON.parse(result.stdout), cost: { seconds, cpuSeconds: (user + system) / 1e6 } };
  }
  /** Counts the calls too, for which the model must have been started. */
  async function run(...args: string[]) {
    const output = await runWith({}, ...args);
    const { calls, byOperation } = await aws.takeUsage();
    return { ...output, cost: { ...output.cost, calls, byOperation } };
  }
  return { home, run, runWith };
}

/** The built CLI, from its start to its exit, with nothing stored. */
export function preflight({ seed }: Settings) {
  return withAws(async (aws) => {
    await aws.seedFleet({ templates: [listableTemplate(100)], stacks: 1, seed });
    await aws.startModel(1);
    const { run } = await openCli(aws);
    const { cost, blockers, warnings } = await run('preflight', FIRST_STACK);
    assert.equal(blockers.length + warnings.length, 1);
    return cost;
  });
}

export function commands({ seed }: Settings) {
  return atEachSize(({ template, findings }) =>
    withAws(async (aws) => {
      await aws.seedFleet({ templates: [template], stacks: 1, seed, deletedOneIn: DELETED_ONE_IN });
      await aws.addBucket('templates');
      await aws.startModel(1);
      const { home, run } = await openCli(aws);
      const [next, page] = [join(home, 'next.json'), join(home, 'report.html')];
      writeFileSync(next, withQueuesChanged(template));

      const detect = await run('detect');
      const diff = await run('diff', '--stack', FIRST_STACK, '--template', next);
      assert.equal(diff.error, undefined);
      await multiplyRecords(fileStore(home), STORED_STACKS);
      const report = await run('report', '--html', page);
      assert.equal(report.findings, findings);

      const [{ items }]: [Ticket] = detect.tickets;
      const consents = items.flatMap(({ consentName }) => ['--remediate', `${consentName}=recreate`]);
      const repair = await run('repair', '--stack', FIRST_STACK, '--template-bucket', 'templates', ...consents);
      const left = await run('detect', FIRST_STACK);
      assert.equal(left.result, 'no-drift-detected', JSON.stringify([repair.result, repair.error, repair.deferrals]));
      return {
        templateBytes: template.length,
        detect: detect.cost,
        diff: diff.cost,
        report: report.cost,
        repair: repair.cost,
        repaired: items.length,
        reportBytes: statSync(page).size,
      };
    }),
  );
}
