import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { createLimiter } from '../../adapters/aws/limiter.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { printable } from '../../core/model/printable.ts';
import { cleanUpAfter, rehearse, type Setting } from './rehearse.ts';
import { rehearsalLines, remainsLines } from './report.ts';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const { region, profile, clean } = new Command('npm run rehearse --')
  .description('Proves the repair in a scratch account of your own, and reports how AWS behaved.')
  .option('-r, --region <region>', 'the AWS region')
  .option('--profile <name>', 'the AWS profile')
  .option('--clean <prefix>', 'only delete what an earlier rehearsal left')
  .parse()
  .opts<{ region?: string; profile?: string; clean?: string }>();

const say = (line: string) => console.log(printable(line));
const interruption = new AbortController();

// Every signal is caught, not just the first: npm passes on the Ctrl-C that the terminal has sent already.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
interruption.signal.addEventListener('abort', () => say('Stopping. Whatever was created is deleted first.'));

/** The end of input, or Ctrl-C, is an empty answer. */
async function ask(question: string): Promise<string> {
  process.stdout.write(question);
  const lines = createInterface({ input: process.stdin, signal: interruption.signal });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  say('');
  return value;
}

const setting: Setting = {
  connection: { region, profile },
  clock: systemClock,
  // Nothing else deploys in a scratch account, so the whole of each quota is free.
  limiter: createLimiter(systemClock, 1),
  home: await mkdtemp(join(tmpdir(), 'unwedge-rehearsal-')),
  signal: interruption.signal,
  say,
  ask,
};

let isJournalOfUse = false;
try {
  if (clean === undefined) {
    const rehearsal = await rehearse(setting);
    rehearsalLines(rehearsal).forEach(say);
    const hasFailed = rehearsal.repairs.some(({ failure }) => failure);
    isJournalOfUse = hasFailed && !interruption.signal.aborted;
    if (hasFailed || rehearsal.leftBehind.length > 0) process.exitCode = 1;
  } else {
    const remains = await cleanUpAfter(clean, setting);
    remainsLines(clean, remains).forEach(say);
    if (remains.leftBehind.length > 0) process.exitCode = 1;
  }
} catch (error) {
  if (!(error instanceof UnwedgeError)) throw error;
  console.error(printable([error.message, error.cure].filter(Boolean).join(' ')));
  process.exitCode = 1;
}
if (isJournalOfUse) say(`The journal and the forensics are in ${setting.home}`);
else await rm(setting.home, { recursive: true, force: true });
