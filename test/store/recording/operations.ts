import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../../sandbox/start.ts';
import { builtCli } from '../../support/bundles.ts';
import { scratchFolder } from '../../support/product.ts';
import { STACK } from '../../support/repair/scenarios.ts';
import { writeFixture } from '../fixtures.ts';
import { HOME, stage } from '../operations/stage.ts';
import { STORIES } from '../operations/stories.ts';

/** Leaves out locks and half-written files, and the cache of AWS's schemas. */
function filesIn(home) {
  const paths = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(json|template)$/.test(entry.name))
    .map(({ parentPath, name }) => relative(home, join(parentPath, name)))
    .filter((path) => !path.includes('type-schemas'));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(home, path), 'utf8').replaceAll(home, HOME)]));
}

/** What tells one open state from another. Undefined once the operation is closed. */
function stateIn(files) {
  const journal = Object.keys(files).find((path) => path.startsWith('records/operations/'));
  if (!journal) return 'an open ticket';
  const { phase, update, items } = JSON.parse(files[journal]).value;
  const ofItems = items.map(({ protection, progress, request }) => [protection, progress, request?.id && 'requested']);
  const words = [phase, update && (update.sent ? 'sent' : 'unsent'), ...ofItems.flat()];
  return phase === 'completed' ? undefined : words.filter(Boolean).join(' ');
}

/** One run of the CLI, with what a kill at each of its calls would have left on the disk and in AWS. */
async function record(sandbox, cli, story) {
  const startedAt = new Date(Date.now() - 2 * 3_600_000).toISOString();
  const staged = await stage(sandbox, story, { startedAt });
  const home = scratchFolder();
  const env = { ...process.env, ...sandbox.env(), UNWEDGE_HOME: home, UNWEDGE_QUOTA_SHARE: '100' };
  const run = async (...args) => {
    const all = [cli, ...args, '--stack', STACK, '--json', ...(story.modified ? ['--properties'] : [])];
    return JSON.parse((await promisify(execFile)(process.execPath, all, { env }).catch((failed) => failed)).stdout);
  };
  const [writes, moments] = [[], []];
  let before = {};
  function look() {
    const files = filesIn(home);
    const state = stateIn(files);
    if (!state || (state === moments.at(-1)?.state && writes.length === moments.at(-1).writes)) return;
    const paths = Object.keys({ ...before, ...files }).filter((path) => files[path] !== before[path]);
    const changed = Object.fromEntries(paths.map((path) => [path, files[path] ?? null]));
    moments.push({ state, writes: writes.length, newestEventId: staged.newestEventId(), changed });
    before = files;
  }

  const [ticket] = (await run('detect')).tickets;
  look();
  sandbox.faults.before({}, ({ write }) => {
    look();
    if (write) staged.beforeWrite();
  });
  sandbox.faults.after({ write: true }, async ({ service, operation, input, performed }) => {
    await staged.stack.idle;
    if (performed) writes.push({ service, operation, input });
    look();
  });
  const { operations } = await run(
    'repair',
    ...ticket.items.flatMap(({ logicalId, consentName }) => [
      '--remediate',
      `${consentName}=${story.verbs[logicalId]}`,
    ]),
    ...['--destruction-consent-digest', ticket.digest, '--converge', story.converge ?? 'deploy'],
    ...(story.reason ? ['--reason', story.reason] : []),
  );
  expect(operations).toHaveLength(1);
  look();
  staged.letTimeRun();
  const { stack, ids } = staged;
  return { story, stackId: stack.id, startedAt, endedAt: new Date().toISOString(), ids, writes, moments };
}

it('records repairs in every open state', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const cli = process.env.OLD_CLI ?? (await builtCli());
  const recordings = {};
  for (const [name, story] of Object.entries(STORIES)) recordings[name] = await record(sandbox, cli, story);
  writeFixture('operations', recordings);
});
