import { type Sandbox, startSandbox } from '../start.ts';
import { DEFAULT_CLOCK_BEHIND_MS } from '../world.ts';
import { cloudControlDeletion } from './cloud-control-deletion.ts';

const REPORT_EVERY_MS = 1000;

/** What the user must know of something that was deployed into the sandbox for them. */
export interface Addition {
  variables: Record<string, string>;
  notes: string[];
}

/** Standard output holds only shell commands and comments, so that it can be saved and sourced. */
export async function serveUntilStopped(
  port: number | undefined,
  stopped: Promise<unknown>,
  add?: (sandbox: Sandbox) => Promise<Addition>,
): Promise<void> {
  const sandbox = await startSandbox({ port, pageSizes: 'aws', services: [cloudControlDeletion] });
  const addition = await add?.(sandbox).catch(async (error: unknown) => {
    await sandbox.close();
    throw error;
  });
  const env = sandbox.env();
  // Version 1 of the AWS CLI does not read AWS_REGION.
  const variables = { ...env, AWS_DEFAULT_REGION: env.AWS_REGION, ...addition?.variables };
  const lines = [
    '# A simulated AWS is up. Its state lives in memory. In another terminal:',
    'unset AWS_PROFILE AWS_SESSION_TOKEN',
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${value}`),
    '#',
    '#   npm run sandbox -- deploy NAME FILE [Key=Value...]   creates or updates a stack',
    "#   npm run sandbox -- delete STACK LOGICAL_ID           deletes a resource behind the stack's back",
    '#',
    ...(addition ? [...addition.notes, ''] : []).map((note) => `# ${note}`.trim()),
    `# Its clock is ${DEFAULT_CLOCK_BEHIND_MS / 60_000} minutes behind, so a new resource is old enough to be confirmed as deleted.`,
    '# Ctrl-C stops it.',
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  const reporter = setInterval(() => {
    for (const problem of sandbox.world.problems.splice(0)) process.stderr.write(`${problem.stack}\n`);
  }, REPORT_EVERY_MS);
  await stopped;
  clearInterval(reporter);
  await sandbox.close();
}
