import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { split } from 'shlex';
import { expect, it, onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { cloudControlDeletion } from '../../sandbox/commands/cloud-control-deletion.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { builtCli } from '../support/bundles.ts';
import { scratchFolder } from '../support/product.ts';

const REFRESH = 'To take the new output, run: REFRESH_MANUAL=1 npm run test:end-to-end -- manual';
const CLI = 'npx unwedge ';
const SANDBOX = 'npm run -s sandbox -- ';
const APPROVAL = /(?<=--approve )(?:[0-9a-f]{12}|DIGEST)\b/;

/** Leaves out what differs from run to run: times, ids and digests. */
const steady = (text) =>
  text
    .replaceAll(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, 'TIME')
    .replaceAll(/\b(?:[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{10,})\b/g, 'ID')
    .replaceAll(/(?<=-Role-)\w{12}\b/g, 'ID');

const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(
    ([, body]) => body,
  );

/** A reader's second terminal, beside a new sandbox. Like a reader, it approves the digest that it last saw. */
async function openTerminal() {
  const sandbox = await startSandbox({ pageSizes: 'aws', services: [cloudControlDeletion] });
  onTestFinished(() => sandbox.close());
  const home = scratchFolder();
  const env = { ...process.env, ...sandbox.env(), INIT_CWD: '', UNWEDGE_HOME: home, UNWEDGE_QUOTA_SHARE: '100' };
  const programs = { [CLI]: [await builtCli()], [SANDBOX]: split(manifest.scripts.sandbox).slice(1) };
  let digest = '';
  return async (line) => {
    const command = line.replace(APPROVAL, digest);
    const start =
      Object.keys(programs).find((prefix) => command.startsWith(prefix)) ?? expect.fail(`Cannot run ${line}`);
    const args = [...programs[start], ...split(command.slice(start.length))];
    const { code, stdout, stderr } = await new Promise<{ code; stdout; stderr }>((resolve) =>
      execFile(process.execPath, args, { env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
    digest = APPROVAL.exec(stdout)?.[0] ?? digest;
    // Unless a command fails, standard error holds only progress, which the pages leave out.
    const output = (code === 1 ? stdout + stderr : stdout).replaceAll(home, '~/.unwedge').replaceAll(/ +$/gm, '');
    return { command, code, output };
  };
}

/** Runs the page's `console` blocks in order, and holds each against what was printed. */
async function checkTranscripts(page, run) {
  const blocks: { shown: string; printed: string }[] = [];
  for (const shown of blocksOf(page, 'console')) {
    let printed = '';
    for (const line of shown.match(/(?<=^\$ ).+/gm) ?? []) {
      const { command, output } = await run(line);
      printed += `$ ${command}\n${output}`;
    }
    blocks.push({ shown, printed });
  }
  expect(blocks).not.toEqual([]);
  const textOf = (side) => steady(blocks.map((block) => block[side]).join(''));
  if (process.env.REFRESH_MANUAL && textOf('printed') !== textOf('shown')) {
    const refresh = (text, { shown, printed }) => text.replace(`console\n${shown}`, () => `console\n${printed}`);
    writeFileSync(page, blocks.reduce(refresh, readFileSync(page, 'utf8')));
  }
  expect(textOf('printed'), REFRESH).toBe(steady(blocksOf(page, 'console').join('')));
  return textOf('printed');
}

it('shows a real ticket and its cure at the top of the README', async () => {
  const run = await openTerminal();
  await run(`${SANDBOX}deploy Shop examples/shop.yaml`);
  await run(`${SANDBOX}delete Shop Api`);
  expect(await checkTranscripts('README.md', run)).toContain('Done');
});

it('repairs a deleted API and a failed rollback with the commands of the README', async () => {
  const run = await openTerminal();
  const lines = blocksOf('README.md', 'sh').flatMap((block) => block.split('\n'));
  const outputs: string[] = [];
  for (const line of lines.filter((each) => each.startsWith(CLI) || each.startsWith(SANDBOX))) {
    const [command, comment = ''] = line.split(/ +# /);
    const { code, output } = await run(command);
    expect(code, `${line}\n${output}`).toBe(Number(/exits (\d)/.exec(comment)?.[1] ?? 0));
    outputs.push(output);
  }
  expect(outputs.join('')).toMatch(/UPDATE_ROLLBACK_FAILED.*Orders: UPDATE_COMPLETE/s);
  expect(outputs.at(-1)).toContain('No drift found');
});

it('follows the getting-started page from a failed deploy to a good one', async () => {
  const printed = await checkTranscripts('docs/getting-started.md', await openTerminal());
  expect(printed).toMatch(/UPDATE_ROLLBACK_FAILED.*Orders: UPDATE_COMPLETE/s);
});
