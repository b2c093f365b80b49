import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';
import { reportJson } from '../support/report.ts';
import { RETIRED, useStuckBench, withFunction } from './bench.ts';

const open = useStuckBench();

const filesIn = (home) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

it("shows AWS's words in `explain` alone, which stores nothing", { timeout: 120_000 }, async () => {
  const lab = await open();
  await lab.deploy(withFunction());
  lab.fail('Function', `${RETIRED} CANARY-reason \u001b[2J`);
  await lab.deploy(withFunction({ Environment: { Variables: { A: 'CANARY-environment' } } }));
  const home = scratchFolder();
  const unwedge = (...args) => runCli(lab.sandbox, args, { home });

  lab.sandbox.calls.length = 0;
  const explained = await unwedge('explain', 'App');
  expect(explained.stdout).toContain('CANARY-reason \\u001b[2J');
  expect(explained.stdout).not.toContain('CANARY-environment');
  expect([explained.code, filesIn(home), lab.sandbox.calls.filter(({ write }) => write)]).toEqual([0, [], []]);

  const detected = await unwedge('detect', 'App', '--fail', '--json');
  const page = join(scratchFolder(), 'report.html');
  await unwedge('report', '--html', page);
  const repaired = await unwedge('repair', 'App', '--verbose', '--approve', detected.json().tickets[0].digest);
  expect([detected.code, repaired.code]).toEqual([3, 0]);
  expect(repaired.stdout).toContain('It skipped Function.');
  const records = filesIn(home).filter((path) => !path.includes('forensics'));
  const stored = [reportJson(page), ...records.map((path) => readFileSync(path, 'utf8'))];
  expect(stored[0]).toContain('UPDATE_ROLLBACK_FAILED');
  expect(JSON.stringify([detected, repaired, stored])).not.toContain('CANARY');
});
