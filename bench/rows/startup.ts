import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configSchema, DEPLOYED_CONFIG_FILE } from '../../core/hub/config/schema.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';
import { builtCli, builtFunctions } from '../../scripts/build-cache.ts';
import { bundleAlone } from '../../scripts/bundle.ts';
import { node } from '../node.ts';
import { SCRATCH } from '../scratch.ts';

const STARTS = 21;
const SLACK = { workspace: 'T0123456789', channel: 'C0123456789' };

async function bundleOneClient(): Promise<string> {
  const folder = join(SCRATCH, 'one-client');
  await bundleAlone('bench/contenders/one-client.ts', folder);
  return join(folder, 'index.mjs');
}

/** The median time of each, as a multiple of that of a bare `node`. They take turns, so that all meet the same load. */
export async function startup() {
  const [cli, functions] = await Promise.all([builtCli(), builtFunctions()]);
  writeFileSync(join(SCRATCH, DEPLOYED_CONFIG_FILE), JSON.stringify(configSchema.parse({ slack: SLACK })));
  const variables = {
    HUB_PARTITION: 'aws',
    HUB_ACCOUNT: DEFAULT_ACCOUNT,
    TABLE_NAME: 'unused',
    AWS_REGION: 'us-east-1',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
    AWS_ACCESS_KEY_ID: 'offline',
    AWS_SECRET_ACCESS_KEY: 'offline',
    LAMBDA_TASK_ROOT: SCRATCH,
  };
  const starts = Object.entries({
    bare: ['-e', ''],
    sdkAlone: [await bundleOneClient()],
    help: [cli, '--help'],
    consent: [join(functions, 'consent/index.mjs')],
    slack: [join(functions, 'slack-interactions/index.mjs')],
  }).map(([name, args]) => ({ name, args, times: [] as number[] }));
  for (let round = 0; round < STARTS; round++) {
    for (const { args, times } of starts) times.push((await node(args, variables)).seconds);
  }
  const medians = starts.map(({ name, times }) => [name, times.sort((a, b) => a - b)[STARTS >> 1] ?? 0] as const);
  const bare = medians[0]?.[1] ?? 0;
  return Object.fromEntries(medians.map(([name, seconds]) => [name, { seconds, vsBare: seconds / bare }]));
}
