import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { stopRequest } from '../sandbox/commands/stop-request.ts';
import { adminOf } from '../sandbox/iam/caller.ts';
import { credentialsOf } from '../sandbox/iam/credentials.ts';
import type { Connection } from '../sandbox/start.ts';
import { DEFAULT_ACCOUNT, DEFAULT_REGION } from '../sandbox/world.ts';

const MAX_PORT = 65_535;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT) throw new InvalidArgumentError(`It must be 0 to ${MAX_PORT}.`);
  return Number(text);
}

function addParameter(text: string, parameters: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new InvalidArgumentError('A parameter is written Key=Value.');
  return { ...parameters, [key]: value };
}

const program = new Command('npm run sandbox --')
  .description('Runs a simulated AWS on loopback, or acts on one that is running.')
  .option('--port <number>', "the sandbox's port (default: a free one, or that of AWS_ENDPOINT_URL)", parsePort)
  .option('--hub', "also run Unwedge's hub in it, to try the HTTP API and --api");

/** These commands delete things, so they take neither another host nor the user's credentials. */
function connect(): Connection {
  const { port } = program.opts();
  const endpoint = port ? `http://127.0.0.1:${port}` : (process.env.AWS_ENDPOINT_URL ?? '');
  if (!/^http:\/\/127\.0\.0\.1:\d+\/?$/.test(endpoint)) {
    throw new Error('Start `npm run sandbox` first, then export the variables that it prints, or pass its --port.');
  }
  const region = process.env.AWS_REGION ?? DEFAULT_REGION;
  return { endpoint, region, credentials: credentialsOf(adminOf(DEFAULT_ACCOUNT)) };
}

program.action(async ({ port, hub }) => {
  const stopped = stopRequest();
  const { serveUntilStopped } = await import('../sandbox/commands/serve.ts');
  await serveUntilStopped(port, stopped, hub ? (await import('./sandbox-hub.ts')).addHub : undefined);
});

program
  .command('deploy')
  .description('create or update a stack from a template file')
  .argument('<name>')
  .argument('<file>')
  .argument('[parameters...]', 'each as Key=Value', addParameter)
  .action(async (name: string, file: string, parameters: Record<string, string>) => {
    const connection = connect();
    // npm runs scripts in the package's folder, and names the user's own in INIT_CWD.
    const template = readFileSync(resolve(process.env.INIT_CWD ?? '', file), 'utf8');
    const { deployStack } = await import('../sandbox/deploy.ts');
    const { findServiceRole } = await import('../sandbox/commands/service-role.ts');
    const role = await findServiceRole(connection);
    const { status, physicalIds } = await deployStack(connection, name, template, parameters, role);
    const rows = Object.entries(physicalIds).map(([logicalId, physicalId]) => `  ${logicalId}  ${physicalId}\n`);
    process.stdout.write(`${name}: ${status}\n${rows.join('')}`);
  });

program
  .command('delete')
  .description("delete a stack's resource behind CloudFormation's back")
  .argument('<stack>')
  .argument('<logical-id>')
  .action(async (stack: string, logicalId: string) => {
    const connection = connect();
    const { deleteBehindBack } = await import('../sandbox/commands/delete-resource.ts');
    process.stdout.write(`${await deleteBehindBack(connection, stack, logicalId)}\n`);
  });

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
await program.parseAsync().catch((error: Error) => {
  process.stderr.write(`${error.message}\n`);
  process.exitCode = 1;
});
