import { execFile } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { configSchema, DEPLOYED_CONFIG_FILE } from '../../core/hub/config/schema.ts';

// What a deploy gives a function. Loading calls nothing, so the values need only be there.
const CONFIG = configSchema.parse({ slack: { workspace: 'T0123456789', channel: 'C0123456789' } });
const VARIABLES = {
  AWS_REGION: 'us-east-1',
  HUB_PARTITION: 'aws',
  HUB_ACCOUNT: '111111111111',
  TABLE_NAME: 'table',
  FORENSICS_BUCKET: 'bucket',
  PROBE_QUEUE_URL: 'http://127.0.0.1:9/probes',
  SLACK_QUEUE_URL: 'http://127.0.0.1:9/notifications',
};

/** Loads the bundle's entry and all its chunks in an empty folder, and gives the type of its handler. */
export async function loadBundle(bundle, folder) {
  cpSync(bundle, folder, { recursive: true });
  writeFileSync(join(folder, DEPLOYED_CONFIG_FILE), JSON.stringify(CONFIG));
  const modules = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.mjs'));
  const script = `for (const file of ${JSON.stringify(modules)}) await import('./' + file);
    process.stdout.write(typeof (await import('./index.mjs')).handler);`;
  const options = { cwd: folder, env: { ...process.env, ...VARIABLES, LAMBDA_TASK_ROOT: folder } };
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], options)).stdout;
}
